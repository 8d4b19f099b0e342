"""Pasted notes, with what matters somewhere in them."""

import random

import pytest

from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store

CUT = "I read only its first 40,000 characters"
WORDS = {
    "en": (
        ["The design team ", "Procurement ", "Our auditor ", "The night shift ", "Marketing "],
        ["reviewed ", "postponed ", "approved ", "questioned ", "rewrote "],
        ["the quarterly forecast. ", "the vendor shortlist. ", "the hiring plan.\n", "the launch checklist. "],
    ),
    "zh": (
        ["设计组", "采购部", "审计人员", "夜班同事", "市场部"],
        ["审阅了", "推迟了", "批准了", "重写了"],
        ["季度预测。", "供应商名单。", "招聘计划。\n", "上线清单。"],
    ),
}
FACTS = [
    ("en", "The spare server key hangs behind the boiler.", "Where does the spare server key hang?", "boiler"),
    ("zh", "机房的备用钥匙挂在锅炉后面。", "机房的备用钥匙挂在哪里？", "锅炉"),
]


def notes(length, language="en"):
    pick, text = random.Random(length).choice, ""
    while len(text) < length:
        text += "".join(map(pick, WORDS[language]))
    return text


@pytest.mark.parametrize(("before", "after"), [(39_000, 0), (9_000, 9_000)], ids=["at the end", "in the middle"])
@pytest.mark.parametrize(("language", "fact", "question", "answer"), FACTS, ids=list(WORDS))
async def test_a_fact_in_long_notes_is_quoted(chat, language, fact, question, answer, before, after):
    await chat.talk("ana", "eng", f"{notes(before, language)}{fact} {notes(after, language)}")
    await chat.talk("cho", "eng", "Thanks, I will read it on the train")
    await chat.settle()
    chat.app.conversation.shows_prompt = True
    for number in range(12):
        await chat.talk("cho", "eng", f"Lunch order {number} is in")
    response = await chat.mention("ben", "eng", question)
    assert answer in response.text
    assert answer in str(response.prompt)


@pytest.mark.parametrize("layout", ["{notes}{question}", "{notes}\n\n{question} Thanks!", "{question}\n{notes}"])
@pytest.mark.parametrize(("language", "fact", "question", "answer"), FACTS, ids=list(WORDS))
async def test_a_question_beside_long_notes_is_answered(chat, language, fact, question, answer, layout):
    await chat.mention("ana", "eng", f"/remember {fact}")
    await chat.mention("ana", "eng", "/remember Procurement signs the vendor shortlist in March")
    reply = (await chat.mention("ben", "eng", layout.format(notes=notes(20_000, language), question=question))).text
    assert answer in reply
    assert "March" not in reply


async def test_the_reply_says_when_a_message_or_its_quote_was_cut(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        assert CUT not in (await chat.dm("ana", notes(41_000)[:40_000])).text
        assert CUT in (await chat.dm("ben", notes(41_000)[:40_001])).text
        assert CUT in (await chat.dm("cho", "what is this?", quote=notes(41_000))).text
