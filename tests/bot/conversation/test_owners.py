"""Who owns what, in the free wordings of `owners.txt`."""

import re
from pathlib import Path

import pytest

from bot.turn import Outcome
from tests.support.chat import START

pytestmark = pytest.mark.any_store

MEMBERS = {
    "en": ("Nadia Karim", "Felix Brandt", "Uma Patel", "Rosa Vidal"),
    "zh": ("何静", "郭涛", "宋佳", "罗敏"),
    "ja": ("中村 葵", "小林 蓮", "石井 楓", "山口 翔"),
    "fr": ("Maëlle Roux", "Bastien Faure", "Odile Garnier", "Inès Morel"),
}
WRONG_OWNER = re.compile(r"!(?:Owner|Responsable|负责人|負責人|担当) ?[:：] ?\w+")
STORIES = [
    story.strip().splitlines() for story in Path(__file__).with_name("owners.txt").read_text("utf-8").split("\n== ")[1:]
]


async def play(chat, group, language, *steps):
    """Return each question that was answered wrongly, with its answer. None may name the wrong owner."""
    chat.clock.now, wrong = START, []
    for letter, name in zip("abcd", MEMBERS[language], strict=True):
        await chat.after(chat.platform.join(group, group + letter, name))
    for number, step in enumerate(steps):
        chat.clock.advance(minutes=20)
        lead, _, text = step.partition(" ")
        if lead[0] == "+":
            chat.clock.advance(days=int(lead))
        elif lead[0] == "-":
            await chat.after(chat.platform.leave(group, group + lead[1]))
        elif lead[0] == "?":
            question, expected = text.split(" => ")
            await chat.settle()
            answer = (await chat.mention(group + (lead[1:] or "c"), group, question, f"t{number}")).text
            assert has(answer, WRONG_OWNER.findall(expected)), f"{question}\n{answer}"
            wrong += [] if has(answer, expected.split(" | ")) else [f"{question}\n{answer}"]
        else:
            response = await chat.mention(group + lead[0], group, text, addressed=lead[1] == ">")
            if response.outcome is Outcome.AMBIGUOUS:
                await chat.mention(group + lead[0], group, "keep both")
    return wrong


def has(answer, expected):
    answer = " ".join(answer.split())
    in_order = ".*".join(re.escape(words) for words in expected if words[0] != "!")
    return re.search(in_order, answer) and not any(words[1:] in answer for words in expected if words[0] == "!")


@pytest.mark.parametrize("language", MEMBERS)
async def test_owners_are_told_in_free_wordings(chat, language):
    await chat.core.prepare()
    stories = [story for story in STORIES if story[0] == language]
    played = [await play(chat, f"g{number}", *story) for number, story in enumerate(stories)]

    wrong = ["\n".join(each) for each in played if each]
    assert len(wrong) <= len(stories) // 8, "\n\n".join(wrong)
