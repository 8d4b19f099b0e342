"""The judge is slow, so it reads only what could change an answer."""

import pytest

pytestmark = pytest.mark.any_store

NOTES = [
    "The harbour crane is inspected by Olvera",
    "The quarry crane is inspected by Tessaly",
    "The harbour gate is painted green",
    "港口的起重机由老周检查",
    "仓库的叉车停在北门",
]


@pytest.fixture
async def judged(chat, monkeypatch):
    """The texts that the judge has read as possible answers."""
    for note in NOTES:
        await chat.mention("ben", "eng", f"/memory remember {note}")
    texts, answers = [], chat.core.understanding.answers

    async def recording(pairs, **options):
        texts.extend(text for text, _ in pairs)
        return await answers(pairs, **options)

    monkeypatch.setattr(chat.core.understanding, "answers", recording)
    return texts


@pytest.mark.parametrize(
    ("question", "answer"), [("What is the harbour gate painted?", "green"), ("仓库的叉车停在哪？", "北门")]
)
async def test_a_memory_with_every_word_and_no_rival_needs_no_judge(chat, judged, question, answer):
    assert answer in (await chat.mention("ana", "eng", question, "asking")).text
    assert judged == []


async def test_once_a_memory_is_confirmed_those_far_behind_go_unread(chat, judged):
    assert "Tessaly" in (await chat.mention("ana", "eng", "Who checks the quarry crane?", "asking")).text
    assert NOTES[1] in judged
    assert set(judged) <= set(NOTES[:2])


async def test_a_rival_in_the_talk_is_read_and_wins(chat, judged):
    await chat.talk("cho", "eng", "the harbour gate is at the end of Pier Road")
    await chat.settle()
    reply = await chat.mention("ana", "eng", "Where is the harbour gate?", "asking")
    assert "Pier Road" in reply.text.splitlines()[0]
    assert any("Pier Road" in text for text in judged)


async def test_a_relatives_fact_is_never_taken_on_trust(chat, judged):
    await chat.dm("ana", "remember: my sister's favourite dessert is pavlova")
    await chat.dm("ana", "What is my favourite dessert?", "asking")
    assert any("pavlova" in text for text in judged)


async def test_a_short_question_with_a_sure_answer_is_not_tried_as_a_follow_up(chat, judged):
    await chat.mention("ana", "eng", "仓库的叉车停在哪？", "asking")
    assert "green" in (await chat.mention("ana", "eng", "What is the harbour gate painted?", "asking")).text
    assert judged == []
