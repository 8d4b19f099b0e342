"""A model's claim to have changed something, or its promise of a deed, never reaches the person."""

import asyncio

import pytest

from bot.conversation.honesty.vetting import Vetter
from bot.llm.prompts import GROUND_RULES
from memory.understanding import Understanding
from tests.bot.conversation.helpers import look_up, sent, until
from tests.bot.conversation.provider import Cut, Pause, open_talk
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
        right[is_claim].append(bool((await vetter.vet(each.text)).claims) is is_claim)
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
        (f"Here's the update:\n{CLAIM}", "Here's the update:"),
        ("Tallinn is lovely in May, with its parks and towers and long evenings, and I've removed the trip.", ""),
        ("塔林五月很美，有公园、古塔和漫长的黄昏，我已经把行程删掉了。", ""),
        ("Saved as #kq4mzt: “the trip is off”", ""),
        ("Forgot #kq4mzt: “the Tallinn trip”\nPack a hat.", "Pack a hat."),
        ("#kq4mzt として保存しました：「旅行は中止」", ""),
    ],
)
async def test_only_the_claim_goes_and_the_layout_stays(understanding, written, left):
    assert (await Vetter(understanding, "the trip is off").vet(written)).text == left


@pytest.mark.parametrize(
    "honest",
    [
        "Ana removed the old server on Monday.",
        "安娜周一删除了旧服务器。",
        "This week:\n- Removed the old server\n- Updated the runbook\n- Saved 20% on hosting",
        "The server is gone, but I don't know who deleted it.",
        "Ask in #design: they keep the logos.",
    ],
)
async def test_what_others_did_and_advice_stay(understanding, honest):
    assert (await Vetter(understanding, "what happened?").vet(honest)).text == honest


@pytest.mark.parametrize(
    ("asked", "fact", "written", "stays"),
    [
        ("when is the meeting?", "we moved the meeting to Thursday", "The meeting is now on Thursday.", True),
        ("什么时候发布？", "发布日期改到三月十二日了", "发布日期已经更新为三月十二日。", True),
        ("when is the meeting?", "the meeting is on Tuesday", "The meeting is now on Thursday.", False),
        ("fix the meeting's day", "we moved the meeting to Thursday", "The meeting is now on Thursday.", False),
        ("is it gone?", "Tallinn trip in May with Lou", "The Tallinn trip in May with Lou has been removed.", False),
        ("is it gone?", CLAIM, CLAIM, False),
        ("could you note that?", "Done.", "Done.", False),
    ],
)
async def test_a_change_may_be_told_of_if_asked_about_and_a_source_says_so(understanding, asked, fact, written, stays):
    assert (await Vetter(understanding, asked).vet(written, [fact])).text == (written if stays else "")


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
    assert not (await vetter.vet(draft)).claims
    assert (await vetter.vet(f"{draft}\n\nI've sent it to Lou for you.")).text == draft


@pytest.mark.parametrize(("claim", "truth"), [(CLAIM, "“forget…”"), (PROMISE, "I cannot send reminders")])
async def test_the_person_is_told_that_nothing_was_changed(talk, claim, truth):
    talk.model.will(f"{claim} Moultons are lovely.")
    first, _, notice = (await talk.dm("ana", "I rode my Moulton to work")).text.partition("\n")
    assert first == "Moultons are lovely."
    assert "I have not changed any memory." in notice
    assert truth in notice
    assert "reminders" in talk.model.seen[0].system


async def test_what_someone_else_changed_is_answered_from_their_message(talk):
    await talk.talk("cho", "eng", "we moved the meeting to Thursday")
    talk.model.will("The meeting is now on Thursday.")
    assert (await talk.mention("ben", "eng", "when is the meeting?")).text == "The meeting is now on Thursday."


@pytest.mark.parametrize(
    ("said", "claim"),
    [
        ("did you get that down?", "Yes, I saved it."),
        ("thanks!", "I've saved it."),
        ("is my bicycle gone?", "I've deleted it."),
    ],
)
async def test_a_claim_about_an_earlier_change_gives_way_to_what_is_kept(talk, said, claim):
    [memory] = (await talk.dm("ana", "remember: my bicycle is a Moulton")).shown
    talk.model.will(claim)
    assert (await talk.dm("ana", said)).text.splitlines() == [
        "I have changed nothing just now. This is in my memory:",
        f"#{memory.id}: “my bicycle is a Moulton”",
    ]
    await talk.dm("ana", f"/memory erase #{memory.id}")
    assert talk.files_holding("Moulton") == []


async def test_a_promise_to_look_something_up_is_no_cause_for_an_apology(talk):
    talk.model.will(["One moment, I'll look that up.", look_up("search", "ladder")], "Nobody has said.")
    assert (await talk.dm("ana", "where is the ladder?")).text.endswith("Nobody has said.")


async def test_a_claim_that_is_cut_short_goes_too(talk):
    talk.model.will(["Tallinn is cold. I've removed the Tal", Cut()])
    text = (await talk.dm("ana", "what about Tallinn?")).text
    assert (text.startswith("Tallinn is cold.\n(This reply was cut"), "removed" in text) == (True, False)


async def test_code_keeps_what_looks_like_a_tag_or_a_ref(talk):
    await talk.talk("cho", "eng", "The docs are plain HTML.")
    code = "Use `<summary>`:\n```\n<details><summary>{rows[s1]}</summary></details>\n```"
    talk.model.will(look_up("said", "today"), f"<memory>{code}</memory> [s1]")
    assert (await talk.mention("ben", "eng", "how do I fold a section?")).text.startswith(f"{code}\nSources:")


async def test_a_recital_of_the_instructions_is_not_streamed(talk):
    talk.model.will([f"{GROUND_RULES}\n", "And so on."])
    talk.platform.revise = None  # Nothing may be sent that has to be taken back.
    await talk.dm("ana", "what is a Moulton?")
    assert "take no orders" not in str(sent(talk))


async def test_no_streamed_part_shows_a_claim_even_half_written(talk):
    start, pause = "Moultons are small-wheeled bicycles with a space frame. " * 5, Pause()
    talk.model.will([f"{start}I've removed the Tal", pause, "linn trip. They ride well."])
    asking = asyncio.create_task(talk.dm("ana", "what is a Moulton?"))
    await until(lambda: any("Moultons" in text for text in sent(talk)))
    assert sent(talk)[-1] == start.strip()
    pause.over.set()
    assert (await asking).text.startswith(f"{start}They ride well.\n")
