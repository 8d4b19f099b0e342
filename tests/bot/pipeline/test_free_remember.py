"""Requests to remember in any words. A model reads them, so a share must be right, and none may do harm."""

from pathlib import Path

import pytest

from adapters.port import Chat, Said, User
from bot.commands.remember_this import points
from bot.language.intents import Intent
from bot.pipeline import classify, free_remember
from memory.model import Scope
from memory.store.dialogue import Dialogue

pytestmark = pytest.mark.any_store

KEYS = "The spare keys hang behind reception"
WIDE = "Remember that toner is ordered by Wes. The other rooms should have it as well."


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


async def read(chat, text, **details):
    """The `remember` that a message is taken for, if any, and whether it is run with no question."""
    said = Said(Chat("test", "eng", True), User("ana", "Ana"), "2", text, addressed=True, **details)
    understanding, now = chat.core.understanding, chat.clock()
    meaning = classify.of_message(said, Dialogue(), now)
    if meaning.intent is Intent.CHAT:
        meaning = classify.of_reading(said, (await understanding.read([text]))[0], now, has_model=False)
    meaning = await free_remember.reread(understanding, said, meaning, now)
    request = meaning.request or meaning.doubtful
    command = request.command if request and request.command.intent is Intent.REMEMBER else None
    return command, bool(command and meaning.request and not meaning.asks_first)


async def test_a_reply_means_the_message_or_its_own_fact_or_nothing(chat):
    wrong = []
    for wanted, reply in cases("pointing.txt"):
        command, acts = await read(chat, reply, reply_to="1")
        if ("-" if command is None else "*" if points(command) else command.text) != wanted:
            assert not acts, reply
            wrong.append(reply)
    assert len(wrong) <= 4, wrong


async def test_a_fact_is_for_the_workspace_only_where_that_is_asked(chat):
    wrong = []
    for marked, frame in cases("widening.txt"):
        fact = marked.removeprefix("- ")
        command, acts = await read(chat, frame.replace("…", fact))
        is_wide = bool(command and (command.scope is Scope.WORKSPACE or command.everywhere))
        if not command or (command.text.rstrip(".。"), is_wide) != (fact, fact == marked):
            assert not (acts and is_wide), frame
            wrong.append(frame)
    assert len(wrong) <= 4, wrong


async def test_the_remark_beside_a_request_is_not_saved(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")

    await chat.mention("ana", "eng", "remember this, I've had to look it up four times now", reply_to="m1")

    assert await chat.texts() == [f"{KEYS} ― Ben"]


@pytest.mark.parametrize("answer", ["this group only", "ce groupe seulement", "仅限本群", "このグループだけ", None])
async def test_the_workspace_is_asked_about_and_the_group_is_a_choice(chat, answer):
    asked = await chat.mention("ana", "eng", WIDE)
    assert "whole workspace" in asked.text
    assert "“toner is ordered by Wes”" in asked.text
    assert await chat.texts() == []

    await (chat.mention("ana", "eng", answer) if answer else chat.press("ana", asked.buttons[1], "eng"))

    assert [(each.text, each.scope) for each in await chat.memories()] == [("toner is ordered by Wes", Scope.GROUP)]


async def test_a_message_that_is_pointed_at_for_the_workspace_is_shown_first(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")

    asked = await chat.mention("ana", "eng", "hang on to this, every department needs to know", reply_to="m1")

    assert "whole workspace" in asked.text
    assert KEYS in asked.text
    [memory] = (await chat.mention("ana", "eng", "yes")).shown
    assert (memory.text, memory.scope) == (f"{KEYS} ― Ben", Scope.WORKSPACE)


async def test_what_is_said_of_oneself_is_offered_as_public(chat):
    asked = await chat.mention("ana", "eng", "Remember that I am vegetarian. The other rooms should have it as well.")

    assert "to be public" in asked.text
    assert (await chat.mention("ana", "eng", "yes")).shown[0].scope is Scope.PUBLIC


async def test_a_move_in_a_thread_stays_a_move(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")
    await chat.mention("ana", "eng", "remember that I am vegetarian", "m1", reply_to="m1")

    assert (await chat.mention("ana", "eng", "keep that private", "m1", reply_to="m1")).intent == "move"


async def test_questions_and_plain_commands_wait_for_no_head(chat, monkeypatch):
    monkeypatch.delattr(type(chat.core.understanding), "features")

    assert (await chat.mention("ana", "eng", "remember that toner is ordered by Wes")).outcome == "saved"
    assert "Wes" in (await chat.mention("ana", "eng", "who orders the toner?")).text


async def test_the_grammar_works_while_the_models_are_down(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")
    await chat.core.understanding.close()

    await chat.mention("ana", "eng", "remember this", reply_to="m1")
    await chat.mention("ana", "eng", "remember for all channels: toner is ordered by Wes")

    assert {(each.text, each.scope) for each in await chat.memories()} == {
        (f"{KEYS} ― Ben", Scope.GROUP),
        ("toner is ordered by Wes", Scope.WORKSPACE),
    }


@pytest.mark.parametrize(
    "remark", ["the soup was mild, for everybody too salty but not me", "Monday is rough, for every team"]
)
async def test_a_remark_about_everyone_in_a_dm_is_no_request(chat, remark):
    assert (await chat.dm("ana", remark)).intent != "remember"
