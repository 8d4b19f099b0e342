"""The conversations that the weights are fitted on, and variants of them that stand for other kinds of topic."""

import json
import random
import re
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

TUNING = 5
"""LoCoMo's first conversations. The rest are never read here, so that they can measure the result."""
FALSE_PREMISE = 5
"""LoCoMo's category of questions that name the wrong speaker."""


class Said(NamedTuple):
    speaker: str
    at: float
    text: str


class Question(NamedTuple):
    text: str
    answers: frozenset[int]
    """Rows of the conversation, from 0."""
    category: int = 0


class Conversation(NamedTuple):
    messages: list[Said]
    questions: list[Question]


def locomo(path: Path) -> Iterator[Conversation]:
    for sample in json.loads(path.read_text(encoding="utf-8"))[:TUNING]:
        talk = sample["conversation"]
        messages: list[Said] = []
        rows: dict[str, int] = {}
        for session in filter(re.compile(r"session_\d+").fullmatch, talk):
            at = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            for turn in talk[session]:
                photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                rows[turn["dia_id"]] = len(messages)
                messages.append(Said(turn["speaker"], at.timestamp(), turn["text"] + photo))
        questions = []
        for asked in sample["qa"]:
            evidence = rows.keys() & re.findall(r"D\d+:\d+", " ".join(asked["evidence"]))
            if evidence:
                questions.append(
                    Question(asked["question"], frozenset(map(rows.__getitem__, evidence)), asked["category"])
                )
        yield Conversation(messages, questions)


def chats() -> Iterator[Conversation]:
    for chat in tomllib.loads(Path(__file__).with_name("chats.toml").read_text(encoding="utf-8"))["chat"]:
        lines = (line.split(": ", 1) for line in chat["messages"])
        yield Conversation(
            [Said(speaker, 0.0, text) for speaker, text in lines],
            [Question(text, frozenset(number - 1 for number in numbers)) for text, *numbers in chat["questions"]],
        )


def thinned(conversation: Conversation, every: int, start: int = 0) -> Conversation:
    return conversation._replace(questions=conversation.questions[start::every])


def as_paragraphs(conversation: Conversation, turns: int = 5) -> Conversation:
    """Long messages in no order, from one person: a topic where neighbours and speakers tell nothing."""
    starts = list(range(0, len(conversation.messages), turns))
    random.Random(0).shuffle(starts)
    texts = (" ".join(said.text for said in conversation.messages[start : start + turns]) for start in starts)
    return Conversation(
        [Said("", 0.0, text) for text in texts],
        [
            question._replace(answers=frozenset(starts.index(row - row % turns) for row in question.answers))
            for question in conversation.questions
            if question.category != FALSE_PREMISE
        ],
    )


def excerpt(conversation: Conversation, start: int, end: int) -> Conversation:
    """A shorter topic, in which most of the questions have no answer."""
    questions = [
        question._replace(answers=frozenset(row - start for row in question.answers if start <= row < end))
        for question in conversation.questions
    ]
    return Conversation(conversation.messages[start:end], questions)


def buried(conversation: Conversation, under: list[Said]) -> Conversation:
    return conversation._replace(messages=conversation.messages + under)


def asked_of_others(conversation: Conversation, conversations: list[Conversation]) -> Conversation:
    """Questions that other conversations answer, and that this one is taken not to."""
    others = [question for other in conversations if other is not conversation for question in other.questions]
    return conversation._replace(questions=[Question(each.text, frozenset()) for each in others if each.answers])
