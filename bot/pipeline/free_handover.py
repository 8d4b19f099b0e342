"""Finds a handover in a message that the grammar took for talk: one asked for in free words, or its receiver.

The reader is seldom sure of one, so the store must bear it out. A handover shows each change before it makes any.
"""

import re

from bot.language import grammar
from bot.language.intents import Command, Intent, Target
from bot.turn import Question, QuestionKind, Request, Turn
from memory.people.names import Naming
from memory.team.parties import parties, speaks_of_a_handover
from memory.team.subjects import keys_of, owner_asked
from memory.text.quoting import own_words
from memory.understanding.labels import Act

_SURE, _LIKELY, _HINTED = 0.7, 0.25, 0.04
_LONGEST, _LONGEST_ANSWER = 200, 80
_PAUSE = re.compile(r"[,;:.!，；：。！、]\s*\w")


async def asked_for(turn: Turn) -> Request | None:
    text = own_words(turn.message.text)
    if turn.view.group is None or len(text) > _LONGEST:
        return None
    command = await _naming_the_receiver(turn, text) or await _in_free_words(turn, text)
    return Request(command, turn.message.at) if command else None


async def _naming_the_receiver(turn: Turn, text: str) -> Command | None:
    """Just after a member's duties were listed, another's name says who takes them."""
    question = Question.load(turn.dialogue.question) if turn.dialogue.question else None
    if not question or question.asking is not QuestionKind.RECEIVER:
        return None
    if len(text) > _LONGEST_ANSWER or grammar.is_question(text):
        return None
    for naming in await turn.core.members.named(turn.view, text):
        if not naming.is_speaker and all(person.id not in question.ids for person in naming.people):
            return Command(Intent.HANDOVER, _words(text, naming), question.request.command.target)
    return None


async def _in_free_words(turn: Turn, text: str) -> Command | None:
    chance = turn.reading.chance(Act.HANDOVER) if turn.reading else 0
    if chance < (_HINTED if speaks_of_a_handover(text) else _LIKELY):
        return None
    namings = await turn.core.members.named(turn.view, text)
    is_bare_question = grammar.is_question(text) and not _PAUSE.search(text)
    if is_bare_question and (owner_asked(text, namings) or not speaks_of_a_handover(text)):
        return None  # "What does Ana own?" and "would Ana move?" are answered as any question is.
    giver, receiver = parties(text, namings)
    if giver is None or (chance < _SURE and not await _is_about_all_of_theirs(turn, text, giver)):
        return None
    return Command(Intent.HANDOVER, _words(text, receiver) if receiver else "", Target(words=_words(text, giver)))


async def _is_about_all_of_theirs(turn: Turn, text: str, giver: Naming) -> bool:
    """Whether they own something, and the text names no one duty, as the news "billing was handed to Ana" does."""
    duties, keys = await turn.core.duties.in_group(turn.view), keys_of(text)
    owners = {duty.owner.key for duty in duties}
    return any(person.key in owners for person in giver.people) and not any(duty.subject & keys for duty in duties)


def _words(text: str, naming: Naming) -> str:
    return f"<@{naming.person.id}>" if naming.person else text[naming.start : naming.end]
