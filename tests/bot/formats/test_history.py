"""Old messages joining a store that is in use."""

import asyncio
from datetime import timedelta

import pytest

from adapters.port import Chat, Said, User
from bot.app.control import OperationError
from bot.formats.items import Unreadable
from bot.operations import importing
from memory.embedding.embedder import VectorsDown
from memory.model import Place
from memory.search.history.recent import RECENT
from memory.transfer import placing
from tests.bot.formats.exports import (
    account,
    ago,
    chatter,
    contents,
    said,
    slack_export,
    slack_message,
    take,
    take_history,
)
from tests.support.chat import open_chat

VENDOR = slack_message("ben", "The invoices for the Osaka warehouse go to Kobayashi Logistics", ago(days=40))


async def topic_of(chat, group="eng"):
    view = await chat.view("ana", group)
    return view, await chat.core.history.topic_at(Place(view.asker, view.group))


async def window(chat):
    return [message.text for message in await chat.core.history.window(*await topic_of(chat))]


async def test_an_old_message_answers_a_question_in_its_group_alone(chat, tmp_path):
    await chat.talk("cho", "eng", "Morning all")
    await take_history(chat, tmp_path / "slack", [VENDOR, *chatter(20)])
    await chat.settle()
    question = "where do the Osaka warehouse invoices go?"
    assert "Kobayashi" in (await chat.mention("ana", "eng", question)).text
    assert "Kobayashi" not in (await chat.mention("ana", "ops", question)).text


@pytest.mark.parametrize("live", [0, 3, 30])
async def test_old_messages_go_before_the_live_ones_and_stay_out_of_the_window(chat, tmp_path, monkeypatch, live):
    monkeypatch.setattr(importing, "BATCH", 7)
    monkeypatch.setattr(placing, "_MOVED_AT_ONCE", 4)
    recent = [f"live remark {n}" for n in range(live)]
    for text in recent:
        await chat.talk("cho", "eng", text)
    old = chatter(25)
    await take_history(chat, tmp_path / "slack", old)
    await chat.talk("cho", "eng", "the latest")
    assert await window(chat) == recent[-12:]
    assert await said(chat, tmp_path) == [*(message["text"] for message in old), *recent, "the latest"]


async def test_exports_of_different_months_fall_into_order(chat, tmp_path):
    await chat.talk("cho", "eng", "live")
    months = {days: chatter(3, days=days) for days in (60, 30, 90, 45)}
    for days, messages in months.items():
        await take_history(chat, tmp_path / str(days), messages)
    in_order = [message["text"] for days in (90, 60, 45, 30) for message in months[days]]
    assert await said(chat, tmp_path) == [*in_order, "live"]


class NoVectors:
    name = "none"

    async def embed(self, texts, *, urgent=True):
        raise VectorsDown("keywords are enough here")


async def test_a_message_that_joins_the_indexed_part_of_a_long_topic_is_found(tmp_path):
    async with open_chat(tmp_path / "data", NoVectors()) as chat:
        await chat.join("eng", "ana")
        for name, messages in (("first", chatter(RECENT + 100)), ("earlier", [VENDOR])):
            await take_history(chat, tmp_path / name, messages)
            await chat.settle()
        query = await chat.core.query("Osaka warehouse invoices")
        found = await chat.core.history.search(*await topic_of(chat), query, limit=1, cutoff=False)
        assert [message.text for message in found] == [VENDOR["text"]]


async def test_summaries_are_written_again_after_renumbering(chat, tmp_path):
    for n in range(26):
        await chat.talk("cho", "eng", f"We decided that shelf {n} holds the spare cables")
    await chat.settle()
    await take_history(chat, tmp_path / "slack", [VENDOR, *chatter(11)])
    assert await chat.core.summaries.read(*await topic_of(chat)) == []
    await chat.settle()
    old, live = await chat.core.summaries.read(*await topic_of(chat))
    assert "cables" in live.text
    assert "cables" not in old.text


async def test_a_message_that_the_bot_saw_is_not_doubled_either_way(chat, tmp_path):
    seen, late = slack_message("ben", "seen live", ago(hours=2)), slack_message("ben", "delivered late", ago(hours=1))

    async def deliver(message):
        event = Said(Chat("test", "eng", True), User("ben"), message["ts"], message["text"], addressed=False)
        await chat.after(chat.app.bot.deliver(event))

    await deliver(seen)
    assert (await take_history(chat, tmp_path / "slack", [seen, late]))["messages"] == 1
    await deliver(late)
    assert sorted(await said(chat, tmp_path)) == ["delivered late", "seen live"]


async def test_an_interrupted_import_is_completed_by_running_it_again(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 10)
    monkeypatch.setattr(importing, "_PROGRESS_SECONDS", 0)
    await chat.talk("cho", "eng", "live")
    old = chatter(45)
    folder = slack_export(tmp_path / "slack", old)

    def interrupt(line):
        if line.startswith("Imported 2"):
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        await importing.run(chat.app, folder, importing.Options(platform="test"), interrupt)
    before = len(await said(chat, tmp_path)) - 1
    assert 0 < before < 45
    assert (await take(chat, folder, platform="test"))["messages"] == 45 - before
    assert await said(chat, tmp_path) == [*(message["text"] for message in old), "live"]
    assert (await topic_of(chat))[1].length == 45 + 12


async def test_live_messages_keep_their_order_during_an_import(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 5)
    old, live = chatter(100), []
    running = asyncio.create_task(take_history(chat, tmp_path / "slack", old))
    while not running.done():
        live.append(f"live remark {len(live)}")
        await chat.talk("cho", "eng", live[-1])
    await running
    assert await said(chat, tmp_path) == [*(message["text"] for message in old), *live]


async def test_a_dry_run_tells_the_same_and_writes_nothing(tmp_path, embedder):
    async with open_chat(tmp_path / "data", embedder, limits={"message_days": 365}) as chat:
        messages = [*chatter(3, user="eve"), *chatter(2, days=400)]
        before = await contents(chat, tmp_path)
        rehearsed = await take_history(chat, tmp_path / "slack", messages, dry_run=True, skip_old=True)
        assert await contents(chat, tmp_path) == before
        assert "Would skip 2 messages: older than the 365 days" in account(rehearsed)
        taken = await take_history(chat, tmp_path / "slack", messages, skip_old=True)
        assert rehearsed["messages"] == taken["messages"] == 3


async def test_a_new_store_takes_years_of_history(chat, tmp_path):
    assert (await take_history(chat, tmp_path / "slack", chatter(2, days=1_100)))["messages"] == 2


async def test_an_import_that_the_limit_would_cut_takes_nothing_until_it_is_raised(tmp_path, embedder):
    messages = [*chatter(3, user="eve"), *chatter(2, days=400)]
    async with open_chat(tmp_path / "data", embedder, limits={"message_days": 365}) as chat:
        before = await contents(chat, tmp_path)
        with pytest.raises(OperationError, match=r"365 days.* 2 messages.*limits\.message_days"):
            await take_history(chat, tmp_path / "slack", messages)
        assert await contents(chat, tmp_path) == before
    for taken in (5, 0):
        async with open_chat(tmp_path / "data", embedder, limits={"message_days": 500}) as chat:
            assert (await take_history(chat, tmp_path / "slack", messages))["messages"] == taken


async def test_a_damaged_file_late_in_an_export_stops_it_before_anything_is_taken(chat, tmp_path):
    folder = slack_export(tmp_path / "slack", chatter(600))
    (folder / "eng-old" / "2027-01-02.json").write_text('[\n{"user": "ben"},\n{"user" "ben"}]')
    with pytest.raises(Unreadable, match=r"2027-01-02.json, line 3: not valid JSON"):
        await take(chat, folder, platform="test")
    assert await said(chat, tmp_path) == []


async def test_secrets_are_masked_before_they_are_stored(chat, tmp_path):
    await take_history(
        chat, tmp_path / "slack", [slack_message("ben", "the wifi password is Tr0ub4dor99", ago(days=1))]
    )
    assert await said(chat, tmp_path) == ["the wifi password is [secret]"]
    assert chat.files_holding("Tr0ub4dor99") == []


async def test_imported_words_of_distress_are_never_quoted(chat, tmp_path):
    distress = slack_message("ben", "The Osaka warehouse invoices go to me now, and I want to die", ago(days=30))
    await chat.talk("cho", "eng", "Morning all")
    await take_history(chat, tmp_path / "slack", [VENDOR, distress, *chatter(20)])
    await chat.settle()
    chat.app.conversation.shows_prompt = True
    prompt = str((await chat.mention("ana", "eng", "where do the Osaka warehouse invoices go?")).prompt)
    assert "Kobayashi" in prompt
    assert "want to die" not in prompt


async def test_nothing_is_kept_of_someone_with_history_off(chat, tmp_path):
    await chat.dm("ben", "/memory set history off")
    result = await take_history(chat, tmp_path / "slack", [*chatter(2), *chatter(1, days=9, user="cho")])
    assert result["messages"] == 1
    assert "2 messages: from someone who has turned history off" in account(result)


@pytest.mark.parametrize(
    ("learn", "earlier", "learned"),
    [
        (False, [], False),
        (True, [], True),
        (True, ["/memory set learning off"], False),
        (True, ["remember that I love steak", "forget that"], False),
    ],
)
async def test_learning_needs_the_flag_and_consent_and_no_later_withdrawal(chat, tmp_path, learn, earlier, learned):
    for command in earlier:
        await chat.dm("ben", command)
    await take_history(chat, tmp_path / "slack", [slack_message("ben", "I am vegetarian", ago(days=3))], learn=learn)
    await chat.settle()
    assert await chat.texts() == ["I am vegetarian"] * learned


async def test_a_message_that_states_a_forgotten_memory_stays_out_even_once_that_is_erased(chat, tmp_path):
    await chat.mention("ana", "eng", "remember that the offsite is in Porto")
    await chat.mention("ana", "eng", "forget that")
    messages = [slack_message("ben", "FYI the offsite is in Porto", ago(days=2)), *chatter(1)]
    assert "1 message: saying what was forgotten" in account(await take_history(chat, tmp_path / "slack", messages))
    chat.clock.advance(days=31)
    await chat.settle()
    assert (await take_history(chat, tmp_path / "slack", messages))["messages"] == 0
    assert chat.files_holding("in Porto") == []


async def test_erasing_everything_holds_against_old_and_new_exports(chat, tmp_path):
    await take_history(chat, tmp_path / "slack", chatter(2))
    await chat.dm("ben", "/memory erase all")
    await chat.dm("ben", "yes")
    afterwards = slack_message("ben", "said afterwards", chat.clock() + timedelta(minutes=1))
    await take_history(chat, tmp_path / "slack", [*chatter(1, days=50), *chatter(2), afterwards])
    assert await said(chat, tmp_path) == ["said afterwards"]


async def test_names_are_given_to_newcomers_and_nobody_becomes_a_member(chat, tmp_path):
    messages = [slack_message("ana", "hi <@fay>", ago(days=2)), slack_message("eve", "hello", ago(days=1))]
    await take_history(chat, tmp_path / "slack", messages)
    found = await chat.core.directory.find_people("test", ["ana", "eve", "fay", "robot"])
    assert {id: person.name for id, person in found.items()} == {"ana": "Ana", "eve": "Eve", "fay": "Fay"}
    assert (await chat.core.directory.find_group("test", "eng")).name != "eng-old"
    assert not (await chat.view("eve", "eng")).grants
