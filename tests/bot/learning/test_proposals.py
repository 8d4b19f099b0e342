"""With a model, learning takes its proposals, on the rules' terms."""

import re

import pytest

from memory.model import Origin, Scope
from tests.bot.conversation.provider import Fails, open_talk

HOBBY = "My weekends revolve around restoring harpsichords."


@pytest.fixture
async def talk(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat:
        yield chat


async def consult(talk, answer):
    """Let the model read what waits. Returns what it was shown."""
    await talk.settle()
    talk.model.seen.clear()
    talk.model.otherwise = answer
    talk.clock.advance(minutes=5)
    await talk.settle()
    return [seen.body["messages"][-1]["content"] for seen in talk.model.seen]


def picks_all(about):
    return lambda seen: re.sub(r"(?m)^(\d+) \|", rf"\1 | {about} |", seen.body["messages"][-1]["content"])


async def test_one_request_serves_a_batch_and_each_memory_is_its_speakers(talk):
    await talk.talk("ana", "eng", "The queue was long at the bakery.")
    await talk.talk("ben", "eng", f"Good morning. {HOBBY}", id="m1")
    shown = await consult(
        talk, lambda seen: re.search(r"(\d+) \| My week", seen.text)[1] + " | self | restoring harpsichords"
    )
    [memory] = await talk.memories()
    assert len(shown) == 1
    assert (memory.text, memory.scope, memory.origin) == (HOBBY, Scope.LOCAL, Origin.LEARNED)
    assert memory.shelf.owner == (await talk.view("ben")).asker.key
    await talk.after(talk.platform.delete("ben", "m1", "eng"))
    assert await talk.texts(None) == []


async def test_from_a_dm_it_is_private_and_no_request_mixes_two_places(talk):
    await talk.dm("ana", HOBBY)
    await talk.talk("ben", "eng", "The queue was long at the bakery.")
    shown = await consult(talk, picks_all("self"))
    assert [memory.scope for memory in await talk.memories()] == [Scope.PRIVATE]
    assert not any("harpsichords" in each and "bakery" in each for each in shown)


@pytest.mark.parametrize(
    "answer",
    ["1 | self | I collect stamps.", f"2 | self | {HOBBY}", f"1 | team | {HOBBY}", "1 | self | .", "none", "{]"],
)
async def test_a_proposal_counts_only_if_it_quotes_the_message_and_the_rules_agree(talk, answer):
    await talk.talk("ben", "eng", HOBBY)
    assert await consult(talk, answer)
    assert await talk.texts() == []


async def test_the_model_is_not_shown_what_may_not_be_learned(talk):
    await talk.dm("cho", "/memory set learning off")
    await talk.talk("cho", "eng", HOBBY)
    for text in (
        "Do my weekends revolve around golf?",
        "I heard that Ben breeds llamas.",
        "I have diabetes.",
        "I am vegetarian.",
    ):
        await talk.talk("ana", "eng", text)
    await talk.mention("ana", "eng", "remember: the mascot is a heron")
    assert await consult(talk, picks_all("self")) == []


async def test_what_was_withdrawn_meanwhile_is_not_learned(talk):
    await talk.talk("ben", "eng", HOBBY)
    await talk.mention("ben", "eng", "remember: I play the oboe")
    await talk.mention("ben", "eng", "/memory forget oboe")
    assert talk.model.seen == []  # The commands did not wait for it.
    assert await consult(talk, picks_all("self"))
    assert await talk.texts() == []


async def test_a_failing_model_holds_up_no_other_learning_and_is_asked_again(talk):
    await talk.talk("ben", "eng", f"{HOBBY} I am vegetarian.")
    await consult(talk, Fails(400))
    assert await talk.texts() == ["I am vegetarian."]
    await consult(talk, picks_all("self"))
    assert HOBBY in await talk.texts()
