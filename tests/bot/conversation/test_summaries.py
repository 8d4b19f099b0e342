import pytest
from sqlalchemy import select

from bot.conversation import extracts
from bot.llm.budget import tokens
from memory.model import Place
from memory.store.schema import summaries
from tests.bot.conversation.helpers import pass_time, prompt_of
from tests.bot.conversation.provider import Fails, open_talk
from tests.support.chat import open_chat

SMALL = {"limits": {"window_messages": 2}, "learning": {"enabled": False}}


@pytest.fixture
async def chat(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, **SMALL) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        yield chat


@pytest.fixture
async def talk(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, **SMALL) as chat:
        yield chat


async def topic_of(chat):
    view = await chat.view("ben", "eng")
    return view, await chat.core.history.topic_at(Place(view.asker, view.group))


async def shown(chat):
    await chat.settle()
    return await chat.core.summaries.read(*await topic_of(chat))


async def stored(chat):
    await chat.settle()
    return await chat.core.db.reader.all(select(summaries))


async def test_three_layers_cover_all_that_left_the_window(chat):
    for number in range(1, 77):
        await chat.talk("ana", "eng", f"Crate {number}0 holds batch {number}1.")
    layers = [(each.layer, *each.span) for each in await shown(chat)]
    assert layers == [("archive", 1, 64), ("older", 65, 72), ("recent", 73, 74)]


async def test_one_archive_stands_for_all_before_and_its_forerunners_go(chat):
    for _ in range(3):
        await chat.talk("ana", "eng", "We decided to launch in Lisbon.")
        await pass_time(chat, 35)
        await chat.settle()
    assert [each.span for each in await shown(chat)] == [(1, 96)]
    assert sorted(row.last for row in await stored(chat) if row.first == 1) == [2, 8, 32, 96]


async def test_deleting_a_message_remakes_only_the_path_above_it(chat):
    await chat.talk("ana", "eng", "The spare key is under the Gnomewell pot.", id="m1")
    await chat.talk("ben", "eng", "We decided to launch in Lisbon.")
    await pass_time(chat, 32)
    before = {row.key for row in await stored(chat)}
    assert "Gnomewell" in (await shown(chat))[0].text
    await chat.after(chat.platform.delete("ana", "m1", "eng"))
    assert chat.files_holding("Gnomewell") == []
    assert [each.text for each in await shown(chat)] == ["Ben: We decided to launch in Lisbon."]
    assert len({row.key for row in await stored(chat)} - before) == 3


async def test_forgetting_a_memory_takes_the_talk_that_stated_it_out_of_summaries(chat):
    await chat.talk("ana", "eng", "The launch codename is Bramblewick.")
    await pass_time(chat, 4)
    await chat.mention("ana", "eng", "remember: the launch codename is Bramblewick", "setup")
    assert "Bramblewick" in (await shown(chat))[0].text
    await chat.mention("ana", "eng", "/memory forget launch codename", "setup")
    assert await shown(chat) == []


async def test_a_summary_whose_source_changed_while_it_was_written_is_not_kept(chat):
    await chat.talk("ana", "eng", "The spare key is under the Gnomewell pot.", id="m1")
    await pass_time(chat, 3)
    wanted = await chat.core.summaries.wanted((await topic_of(chat))[1].key)
    await chat.after(chat.platform.edit("ana", "m1", "The spare key is with the neighbours.", "eng"))
    assert not await chat.core.summaries.keep(wanted, "Gnomewell")
    assert [each.text for each in await shown(chat)] == ["Ana: The spare key is with the neighbours."]


async def test_summaries_are_read_only_in_their_own_place(chat):
    await chat.talk("ana", "eng", "We decided to launch in Lisbon.")
    await pass_time(chat, 3)
    assert await shown(chat)
    _, topic = await topic_of(chat)
    assert await chat.core.summaries.read(await chat.view("ana"), topic) == []
    assert await chat.core.summaries.read(await chat.view("stranger", "eng"), topic) == []


async def test_a_model_is_given_no_command_personal_memory_or_unkept_message_to_summarize(talk):
    await talk.dm("cho", "/memory set history off")
    await talk.mention("ana", "eng", "remember: I am allergic to kiwi")
    await talk.mention("ana", "eng", "remember: the mascot is a heron", "setup")
    talk.model.will("Kiwi, sadly.")
    await talk.mention("ben", "eng", "what is <@ana> allergic to?")
    await talk.settle()
    talk.model.will("A heron, of course.")
    await talk.mention("ben", "eng", "what is the mascot?")
    await talk.settle()
    for user, text in [("cho", "I was in Ouagadougou for a while."), *[("ben", "ok")] * 3]:
        await talk.talk(user, "eng", text)
        await talk.settle()
    read = "\n".join(seen.text for seen in talk.model.seen if seen.system.startswith("Summarize")).lower()
    assert "a heron, of course" in read
    assert not any(word in read for word in ("kiwi", "ouagadougou", "remember:"))


async def test_a_models_summary_is_shown_and_a_backlog_costs_it_few_calls(talk):
    for number in range(34):
        await talk.talk("ana", "eng", f"Crate {number}0 holds batch {number}1.")
    talk.model.otherwise = "Ana listed the crates."
    await talk.settle()
    assert (len(talk.model.seen), len(await stored(talk))) == (3, 21)
    talk.model.otherwise = "Mm."
    assert "Ana listed the crates." in prompt_of(await talk.mention("ben", "eng", "hello"))


async def test_when_the_model_fails_the_summary_is_extracted(talk):
    talk.model.otherwise = Fails(400)
    await talk.talk("ana", "eng", "We decided to launch in Lisbon.")
    await pass_time(talk, 3)
    assert [each.text for each in await shown(talk)] == ["Ana: We decided to launch in Lisbon."]


@pytest.mark.parametrize(
    ("chatter", "point"),
    [
        (
            ["Morning all!", "Anyone seen a decent film lately?", "Lovely weather outside.", "haha"],
            "We decided to move the launch to 14 May.",
        ),
        (
            ["Salut !", "Quelqu'un a vu un bon film ?", "Il fait beau dehors.", "mdr"],
            "On a décidé de repousser le lancement au 14 mai.",
        ),
        (["大家好", "最近有什么好看的电影吗?", "外面天气真不错。", "哈哈"], "我们决定把发布推迟到5月14日。"),
        (
            ["おはよう", "最近いい映画ありましたか?", "外はいい天気ですね。"],
            "リリースは5月14日に延期することに決まりました。",
        ),
    ],
)
def test_an_extract_prefers_a_decision_to_chatter(chatter, point):
    lines = [line for said in (*chatter, point, *chatter) for line in extracts.lines_of("Ana", said)]
    assert extracts.choose(lines, tokens(f"Ana: {point}") + 1) == f"Ana: {point}"


def test_an_extract_says_nothing_twice():
    assert extracts.choose(["Ana: The staging database is full."] * 5, 200) == "Ana: The staging database is full."


@pytest.mark.parametrize("since", [3, 10, 34], ids=["recent", "older", "archive"])
async def test_a_summary_is_left_out_while_someone_that_it_tells_of_cannot_be_confirmed(tmp_path, embedder, since):
    async with open_chat(tmp_path, embedder, limits={"window_messages": 2}) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        await chat.talk("ana", "eng", "I maintain the printer called Quillon.")
        await pass_time(chat, since)
        for down in (False, True, False):
            await chat.platform.set_membership_down(down)
            chat.clock.advance(seconds=61)
            await chat.talk("ben", "eng", "ok")
            assert any("Quillon" in summary.text for summary in await shown(chat)) != down
