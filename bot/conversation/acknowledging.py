"""The reply to a statement that changes no memory: that it will be kept, or an offer to keep it."""

from dataclasses import replace

from bot.commands.own_style import is_own_style
from bot.commands.refusals import refused
from bot.commands.remember_this import PointedWords
from bot.conversation.passages import what_it_asks
from bot.language import grammar, questions
from bot.language.intents import Command, Intent
from bot.learning.forecast import will_be_learned
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.outcomes import Reason, Refused
from memory.secrets import holds_secret
from memory.text.quoting import own_words
from memory.understanding.judgement import Judgement
from memory.understanding.labels import LASTING, Act

_STATEMENTS = (*LASTING, Act.PAST, Act.OPINION, Act.PRIVATE, Act.GUESS, Act.REMEMBER, Act.CORRECT)
_LIKELY = 0.5
_SURE = 0.8


async def acknowledgement(turn: Turn) -> Response | None:
    """Return the reply, or None if the message is no statement."""
    t, message = turn.t, turn.message
    text = what_it_asks(own_words(message.text)).strip()
    if not text or grammar.is_filler(text) or questions.plainly_asks(text):
        return None
    if holds_secret(text):
        return replace(refused(turn, Refused(Reason.SECRET)), outcome=Outcome.ANSWERED, reason=None)
    if _requests(text, turn.reading) or not (_states(text, turn.reading) or await is_own_style(turn, text)):
        return None
    if await will_be_learned(turn):
        return Response(Outcome.ANSWERED, t("I will keep that."))
    request = PointedWords(message.text, message).pinned(Request(Command(Intent.REMEMBER), message.at))
    return Response(Outcome.ANSWERED, t("I see. Shall I keep that?"), question=Question(QuestionKind.CONFIRM, request))


def _requests(text: str, reading: Judgement[Act] | None) -> bool:
    """Whether it asks to be told or written something: "parle-moi de ma famille", but not "parle-moi en anglais"."""
    if reading and reading.chance(Act.REQUEST) >= _SURE:
        return True
    return questions.shows("request", text) and not (reading and reading.label is Act.STYLE)


def _states(text: str, reading: Judgement[Act] | None) -> bool:
    # People also ask in bare words. "Taproom wifi password" reads much like a fact, and "I forgot when" like a remark.
    if questions.asks(text):
        return reading is not None and reading.chance(*_STATEMENTS) >= _SURE
    return reading.chance(*_STATEMENTS, Act.PASSING) >= _LIKELY if reading else questions.tells(text)
