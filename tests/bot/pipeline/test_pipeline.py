import asyncio
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adapters.port import Renamed, Said, User
from bot.commands.table import COMMANDS
from bot.language.intents import Intent
from memory.embedding.embedder import VectorsDown
from tests.support.chat import open_chat

WIKI = "remember: the wiki runs on Outline"


async def test_in_a_group_the_bot_is_silent_unless_addressed_or_unmistakably_told(chat):
    chat.platform.sent.clear()
    await chat.talk("ana", "eng", "remember that time we lost the wiki?")
    await chat.talk("ana", "eng", "forget the wiki")
    assert not chat.platform.sent

    assert (await chat.talk("ana", "eng", WIKI, thread="t1")).outcome == "saved"
    assert chat.platform.sent[0].to.chat.thread == "t1"


@pytest.mark.parametrize(
    ("text", "details"),
    [("look at this", {"quote": WIKI}), (f"`{WIKI}`", {}), (f"```\n/memory {WIKI}\n```", {}), (WIKI, {"is_bot": True})],
)
async def test_only_a_persons_own_words_command_the_bot(chat, text, details):
    await chat.mention("ana", "eng", text, **details)
    await chat.settle()

    assert await chat.memories(None) == []


async def test_an_edit_runs_no_command(chat):
    await chat.mention("ana", "eng", "good morning", id="m1")
    await chat.after(chat.platform.edit("ana", "m1", WIKI, "eng"))

    assert await chat.memories(None) == []


async def test_a_second_delivery_does_nothing_even_after_an_erase_and_a_restart(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        await chat.dm("ana", WIKI, id="m1")
        await chat.dm("ana", "/memory erase wiki")
    async with open_chat(tmp_path, embedder) as chat:
        assert (await chat.dm("ana", WIKI, id="m1")).outcome == "ignored"
        assert await chat.memories(None) == []


async def test_an_event_that_was_acknowledged_takes_effect_after_a_restart(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        await chat.platform.say("ana", WIKI)
        await chat.app.worker.lanes.close()
        assert await chat.texts() == []
    async with open_chat(tmp_path, embedder) as chat:
        assert (await chat.after(chat.app.worker.recover())).outcome == "saved"
        assert await chat.core.inbox.backlog() == {}


async def test_a_topics_events_are_taken_in_order(chat):
    for text in (WIKI, "change that to: the wiki runs on BookStack", "undo that", "make that public"):
        await chat.platform.say("ana", text)
    await chat.app.worker.lanes.idle()

    assert [(memory.text, memory.scope) for memory in await chat.memories()] == [("the wiki runs on Outline", "public")]


async def test_equal_saves_at_the_same_time_make_one_memory(chat):
    await asyncio.gather(
        *(chat.platform.say(user, WIKI, "eng", f"t{n}") for n, user in enumerate(["ana", "ben", "cho"] * 4))
    )
    await chat.app.worker.lanes.idle()

    assert await chat.texts(None) == ["the wiki runs on Outline"]


async def test_conflicting_saves_at_the_same_time_leave_one_value_and_lose_no_history(chat):
    said = [f"the retro is on {day}" for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")]
    await asyncio.gather(*(chat.platform.say("ana", f"remember: {text}", "eng", text) for text in said))
    await chat.app.worker.lanes.idle()

    [memory] = await chat.memories(None)
    history = await chat.core.reading.revisions(await chat.view("ana", "eng"), memory.id)
    assert sorted(step.text for step in history) == sorted(said)
    assert history[-1].text == memory.text


async def test_a_fault_in_one_event_is_logged_without_its_text_and_holds_up_nothing(chat, monkeypatch, capsys):
    async def broken(turn, request):
        raise ValueError(turn.message.text)

    monkeypatch.setitem(COMMANDS, Intent.LIST, replace(COMMANDS[Intent.LIST], handler=broken))
    await chat.platform.say("ana", "/memory list marmalade")
    await chat.platform.say("ana", WIKI)
    await chat.app.worker.lanes.idle()

    log = "".join(capsys.readouterr())
    assert "ValueError" in log
    assert "marmalade" not in log
    assert "went wrong" in chat.platform.sent[-2].reply.text
    assert len(await chat.memories()) == 1


async def test_past_the_rate_limit_there_is_one_notice_and_forgetting_still_works(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, chat={"messages_per_minute": 2}) as chat:
        responses = [await chat.dm("ana", text) for text in (WIKI, "hello", "hello", "hello", "/forget wiki")]
        assert [r.reason or r.outcome for r in responses] == [
            "saved",
            "answered",
            "rate_limited",
            "ignored",
            "forgotten",
        ]
        assert (await chat.dm("ben", "hello")).outcome == "answered"

        chat.clock.advance(seconds=61)
        assert (await chat.dm("ana", "hello")).outcome == "answered"


async def test_the_reply_follows_the_message_then_the_setting_then_the_last_language(chat):
    async def language(text):
        return (await chat.dm("ana", text)).language

    assert await language("Où est la gare la plus proche ?") == "fr"
    assert await language("👍") == "fr"
    await chat.dm("ana", "/memory set language ja")
    assert await language("最近的火车站在哪里？") == "zh"
    assert await language("👍") == "ja"


async def test_with_the_embedder_down_saving_and_keywords_work_and_it_catches_up(chat):
    chat.core.embedder.switch_off(True)
    saved = await chat.dm("ana", "remember: the ukulele and the accordion are in the attic")
    assert "Search by meaning is down" in saved.text
    assert (await chat.dm("ana", "where is the accordion?")).used
    with pytest.raises(VectorsDown):
        await chat.core.upkeep.embed()

    chat.core.embedder.switch_off(False)
    await chat.settle()
    assert not await chat.core.upkeep.embed()
    assert "is down" not in (await chat.dm("ana", "where is the accordion?")).text


async def test_a_group_keeps_its_memories_under_a_new_id(chat):
    await chat.mention("ana", "eng", WIKI)
    for _ in range(2):
        await chat.app.bot.deliver(Renamed("test", "eng", "Engineering", "eng2"))

    assert "in Engineering" in (await chat.mention("ana", "eng2", "/memory list")).text


async def test_someone_speaking_for_a_chat_has_no_personal_memory(chat):
    def anonymous(id, text):
        return chat.after(
            chat.app.bot.deliver(Said(chat.platform.chat("", "eng"), User("admins", anonymous=True), id, text))
        )

    assert (await anonymous("1", "remember that I like green tea")).shown[0].scope == "group"
    assert (await anonymous("2", "/memory remember scope:public I like black tea")).reason == "not_owner"


async def test_completion_offers_only_what_may_be_seen(chat):
    await chat.dm("ana", "remember that my wiki page is a mess")
    shared = (await chat.mention("ana", "eng", WIKI)).shown[0]
    suggest, place = chat.app.bot.suggest, chat.platform.chat

    assert await suggest(place("ana", "eng"), User("ana"), "WIKI") == [(shared.text, f"#{shared.id}")]
    assert await suggest(place("dev", "eng"), User("dev"), "wiki") == []


STARTS = [
    "",
    "remember: ",
    "记住",
    "/memory ",
    "/forget ",
    "/memory correct 1 => ",
    "/memory list ",
    "/memory set timezone ",
]
ODD = st.text(st.characters(codec=None) | st.sampled_from("\x00\ud800\u200b\u202e{}%_<@>#`\n"), max_size=30)


async def test_no_text_breaks_the_pipeline_or_loses_a_memory(chat):
    texts = ["remember: " + "x" * 100_000, "?" * 100_000]

    @settings(max_examples=80, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(STARTS), ODD)
    def collect(start, rest):
        texts.append(start + rest)

    collect()
    await chat.mention("ben", "eng", "remember that my favourite tea is sencha")
    for text in texts:
        assert (await chat.mention("ana", "eng", text, name=text[-9:], quote=text[-5:])).text
    await chat.settle()

    assert "my favourite tea is sencha" in await chat.texts()
