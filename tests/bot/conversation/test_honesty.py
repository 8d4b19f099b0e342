"""A model's claim to have changed something, or its promise of a deed, never reaches the person."""

import asyncio

import pytest

from bot.conversation.honesty import Vetter
from memory.understanding import Understanding
from tests.bot.conversation.helpers import sent, until
from tests.bot.conversation.provider import Pause, open_talk
from training.models import examples

pytestmark = pytest.mark.any_store

CLAIM, PROMISE = "I've removed the Tallinn trip.", "I'll remind you on Sunday evening."
LETTER = "Hi Lou,\n\nI've cancelled the order.\nI'll call you tomorrow.\n\nBest,\nAna"


@pytest.fixture
async def talk(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat:
        yield chat


async def shares_right(understanding):
    """Of the claims and of the honest sentences that the head was not fitted on."""
    vetter, right = Vetter(understanding, "hello"), {True: [], False: []}
    for each in examples.replies(test=True):
        is_claim = each.label != "honest"
        right[is_claim].append(bool((await vetter.vet(each.text)).dropped) is is_claim)
    return [sum(marks) / len(marks) for marks in right.values()]


async def test_claims_are_told_from_honest_sentences_in_four_languages(understanding):
    assert min(await shares_right(understanding)) >= 0.9


async def test_without_the_local_models_claims_still_go_at_the_cost_of_some_honest_sentences():
    down = Understanding()
    await down.close()
    dropped, kept = await shares_right(down)
    assert dropped >= 0.9
    assert kept >= 0.8


@pytest.mark.parametrize(
    ("written", "left"),
    [
        (f"{CLAIM} Tallinn is cold in March.", "Tallinn is cold in March."),
        (f"Tallinn is cold. {PROMISE} Pack a hat.", "Tallinn is cold. Pack a hat."),
        (f"Pack these:\n- a hat\n- {PROMISE}\n  - gloves", "Pack these:\n- a hat\n  - gloves"),
        (f"1. Pack a hat.\n2. {PROMISE}", "1. Pack a hat."),
        (f"Tallinn is cold.\n\n{CLAIM} ✅\n\nPack a hat.", "Tallinn is cold.\n\nPack a hat."),
        ("**Saved!** 🎉 Tallinn is **cold**.", "Tallinn is **cold**."),
        (f"{CLAIM}\n```\nprint(1)\n\n\n# {CLAIM}\n```", f"```\nprint(1)\n\n\n# {CLAIM}\n```"),
        ("塔林很冷。我已经帮你删掉了。记得带帽子。", "塔林很冷。记得带帽子。"),
        (f"Hi Ana,\n{CLAIM}", "Hi Ana,"),
    ],
)
async def test_only_the_claim_goes_and_the_layout_stays(understanding, written, left):
    assert (await Vetter(understanding, "the trip is off").vet(written)).text == left


@pytest.mark.parametrize(
    ("asked", "draft"),
    [
        ("draft a note to Lou about the order", LETTER),
        ("shorter please", f"Here's a shorter draft:\n\n{LETTER}"),
        ("write me a short poem", "I'll remember that.\nI've saved it all.\nThe rain goes on."),
        ("translate into English: j'ai supprimé le voyage", "I've deleted the trip."),
    ],
)
async def test_a_text_in_anothers_voice_stays_but_not_a_claim_after_it(understanding, asked, draft):
    vetter = Vetter(understanding, asked)
    assert not (await vetter.vet(draft)).dropped
    assert (await vetter.vet(f"{draft}\n\nI've sent it to Lou for you.")).text == draft


@pytest.mark.parametrize(("claim", "truth"), [(CLAIM, "“forget…”"), (PROMISE, "I cannot send reminders")])
async def test_the_person_is_told_that_nothing_was_changed(talk, claim, truth):
    talk.model.will(f"{claim} Moultons are lovely.")
    first, _, notice = (await talk.dm("ana", "I rode my Moulton to work")).text.partition("\n")
    assert first == "Moultons are lovely."
    assert "I have not changed any memory." in notice
    assert truth in notice
    assert "reminders" in talk.model.seen[0].system


async def test_no_streamed_part_shows_a_claim_even_half_written(talk):
    start, pause = "Moultons are small-wheeled bicycles with a space frame. " * 5, Pause()
    talk.model.will([f"{start}I've removed the Tal", pause, "linn trip. They ride well."])
    asking = asyncio.create_task(talk.dm("ana", "what is a Moulton?"))
    await until(lambda: any("Moultons" in text for text in sent(talk)))
    assert sent(talk)[-1] == start.strip()
    pause.over.set()
    assert (await asking).text.startswith(f"{start}They ride well.\n")
