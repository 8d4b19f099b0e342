"""Turns a model's pick into a lesson. No rule need have found it, but each veto holds."""

from bot.language.answers import read_answer
from bot.language.intents import Choice
from bot.language.statements import Doubt, assess
from bot.learning import vetoes
from bot.learning.lessons import PERSONAL, SETTLED, Lesson
from bot.learning.proposer import ModelPick, PickedAs
from bot.learning.reading import Reader, Sentence
from memory.model import Kind, Scope
from memory.text import words
from memory.text.exchanges import exchange
from memory.text.quoting import own_words
from memory.understanding.labels import LASTING, Act

_LASTING = (*LASTING, Act.REMEMBER, Act.MAKE_RULE)
_SETTLING = (*SETTLED, Act.REVERSAL)
_SURE, _HINT = 0.9, 0.1
"""The reader has a veto where it gives less than a hint of a chance."""
_LONGEST_REPLY = 160
_ACTS = {PickedAs.SELF: Act.PROFILE, PickedAs.TEAM: Act.DECISION, PickedAs.PLAN: Act.PLAN}


class PickRefused(Exception):
    """Says why, in words that hold nothing of the message."""


async def lesson_of(reader: Reader, pick: ModelPick) -> Lesson:
    """A pick is never public, and never applies to every reply. Raises `PickRefused` or `NoReader`."""
    said, sentence = pick.said, pick.said.sentence
    if vetoes.is_barred(sentence, in_group=said.in_group):
        raise PickRefused("a question, a guess or hearsay")
    if pick.kind is PickedAs.ENDS:
        return _news(pick)
    if said.is_taken:
        raise PickRefused("learned already")
    if pick.kind not in (PickedAs.SELF, PickedAs.PLAN) and not said.in_group:
        raise PickRefused("no group to keep it for")
    return await _outcome(reader, pick) if pick.kind is PickedAs.SETTLES else _statement(pick)


def _statement(pick: ModelPick) -> Lesson:
    sentence, in_group, act = pick.said.sentence, pick.said.in_group, _ACTS.get(pick.kind, Act.DEADLINE)
    assessed, is_dated = assess(sentence.text, in_group=in_group), act in (Act.PLAN, Act.DEADLINE)
    is_doubtful = assessed.doubt not in (None, Doubt.TRANSIENT) if is_dated else assessed.doubt is not None
    if is_doubtful or sentence.chance(*_LASTING) < _HINT or vetoes.is_supposed(sentence):
        raise PickRefused("no lasting statement")
    if vetoes.leans_on_context(sentence) or not words.read(sentence.text).weight:
        raise PickRefused("means nothing alone")
    if not (_may_be_own(sentence) if act in PERSONAL else _may_be_the_teams(sentence)):
        raise PickRefused("about someone else")
    if act not in PERSONAL:
        return Lesson(sentence.text, act, Scope.GROUP, Kind.FACT)
    kind = Kind.DUTY if assessed.kind is Kind.DUTY else Kind.PROFILE
    return Lesson(sentence.text, act, Scope.LOCAL if in_group else Scope.PRIVATE, kind)


def _may_be_own(sentence: Sentence) -> bool:
    return sentence.cued.has("speaker", "me", "own_life") or sentence.chance(*PERSONAL) >= _HINT


def _may_be_the_teams(sentence: Sentence) -> bool:
    """What people say of themselves stays theirs to withdraw."""
    is_own = sentence.cued.has("speaker") or sentence.chance(*PERSONAL) >= _SURE
    return not is_own or sentence.cued.has("us", "ruling")


async def _outcome(reader: Reader, pick: ModelPick) -> Lesson:
    """The whole reply is kept, since its second sentence may be the "but"."""
    question, reply = pick.question, pick.said.sentence.message.strip()
    if question is None or question.source == pick.said.source or not _asks(question.sentence):
        raise PickRefused("no such question")
    if not pick.said.is_whole or len(reply) > _LONGEST_REPLY or "\n" in reply or own_words(reply) != reply:
        raise PickRefused("no plain reply")
    read = await reader.reply(question.sentence.text, reply)
    settles = read.chance(*_SETTLING) >= _HINT or read_answer(reply) in (Choice.YES, Choice.NO)
    if not settles or vetoes.is_barred(read, in_group=True):
        raise PickRefused("settles nothing")
    return Lesson(
        exchange(question.sentence.text, reply), Act.DECISION, Scope.GROUP, Kind.FACT, question.source.message
    )


def _asks(sentence: Sentence) -> bool:
    asks = sentence.chance(Act.QUESTION, Act.PROPOSAL) >= _HINT or sentence.cued.text.endswith("?")
    return asks and not sentence.cued.without("allowed").has("hearsay", "trifle")


def _news(pick: ModelPick) -> Lesson:
    sentence = pick.said.sentence
    if pick.memory is None:
        raise PickRefused("no such memory")
    if sentence.chance(*_LASTING, Act.PAST) < _HINT or vetoes.is_supposed(sentence):
        raise PickRefused("no lasting statement")
    return Lesson(
        sentence.text, max((*LASTING, Act.PAST), key=sentence.chance), pick.memory.scope, Kind.FACT, is_news=True
    )
