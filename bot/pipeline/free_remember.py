"""A request to remember in any words: one that points at another message, or asks for the whole workspace."""

from dataclasses import replace
from datetime import datetime

from adapters.port import Said
from bot.commands import remember_this
from bot.language.cues import CuedText
from bot.language.grammar.marked import commands_in_own_words, marked_span
from bot.language.grammar.message import read_message, without_emphasis
from bot.language.intents import Command, Intent, Target
from bot.language.keeping import Keeping, clause_spans, read_keeping, roles_by_words
from bot.language.statements import assess
from bot.pipeline.classify import Meaning
from bot.turn import Request
from memory.model import Scope
from memory.text.quoting import QUOTATION, mask_borrowed
from memory.understanding import Understanding
from memory.understanding.judgement import Marked
from memory.understanding.labels import Act

_HINTED, _UNLIKELY, _POSSIBLE, _LIKELY, _CLEAR, _SURE = 0.25, 0.3, 0.4, 0.5, 0.6, 0.7
"""Of a clause's role."""
_SURELY_A_QUESTION = 0.9
_LONGEST = 600


async def reread(understanding: Understanding, said: Said, meaning: Meaning, sent_at: datetime) -> Meaning:
    """Return what a message to the bot means, given what the grammar and the reader made of it."""
    text = without_emphasis(said.text)
    is_found = meaning.request is not None and meaning.intent is Intent.REMEMBER and not meaning.request.command.task
    found = meaning.request.command if meaning.request and is_found else None
    if not (_is_open(meaning) and len(text) <= _LONGEST and _is_worth_reading(said, text, meaning, found)):
        return meaning
    keeping = await read_keeping(understanding, text, found.text if found else "")
    if keeping is None or not (found or (_is_a_request(said, text, keeping) and _outweighs(keeping, meaning))):
        return meaning
    if found and found.scope is Scope.WORKSPACE and not keeping.wide:
        return replace(meaning, asks_first=True)  # The grammar's words for it may be the end of the fact.
    if found and keeping.wide and not meaning.reading and _is_whole(found, keeping) and _reaches_everyone(found):
        return meaning
    states = bool(keeping.statement) and (keeping.fact >= _LIKELY or bool(found and not _replies(said)))
    command = _stating(said, keeping, found) if states else _pointing(said, text, keeping, found)
    if command is None or not (states or _replies(said) or await _reader_sees_no_statement(understanding, text)):
        return meaning
    is_sure = keeping.keep >= _SURE and keeping.fact < _UNLIKELY and keeping.clarity >= _CLEAR and not keeping.other
    is_sure &= found is not None or meaning.request is None
    acts = is_sure and _replies(said) and command.scope is not Scope.WORKSPACE
    request = Request(command, sent_at, quote=said.quote)
    return Meaning(Intent.REMEMBER, request, reading=meaning.reading, asks_first=not acts)


def _replies(said: Said) -> bool:
    return bool(said.reply_to or said.quote)


def _is_open(meaning: Meaning) -> bool:
    """Whether it may be such a request. The grammar's word stands on any other command."""
    if not meaning.addressed or meaning.distress or meaning.misuse:
        return False
    if meaning.request is None or meaning.reading:
        return meaning.intent is not Intent.CHOOSE
    is_typed = not (meaning.request.literal or meaning.request.gesture or meaning.request.media)
    moves_that = meaning.intent is Intent.MOVE and meaning.request.command.target == Target()
    return is_typed and (meaning.intent is Intent.REMEMBER or moves_that)


def _is_worth_reading(said: Said, text: str, meaning: Meaning, found: Command | None) -> bool:
    """Whether its words hint at either request, so that questions and plain commands wait for no model."""
    rough = roles_by_words(text, clause_spans(text))
    if meaning.reading and meaning.reading.chance(Act.QUESTION) >= _SURELY_A_QUESTION:
        return any(each.asks >= max(_HINTED, each.other) for each in rough)
    if any(each.wide >= _HINTED for each in rough):
        return True
    if found is None:
        return _replies(said)
    if remember_this.points(found):
        return False
    return _replies(said) or _may_only_point(found)


def _may_only_point(command: Command) -> bool:
    return all(
        each.remark >= max(_HINTED, each.fact) for each in roles_by_words(command.text, clause_spans(command.text))
    )


async def _reader_sees_no_statement(understanding: Understanding, text: str) -> bool:
    """With no message replied to, it takes both models to set aside the statement that was found."""
    return any(each.chance(Act.REMEMBER_THIS) >= _LIKELY for each in await understanding.read([text]) or ())


def _is_a_request(said: Said, text: str, keeping: Keeping) -> bool:
    """Whether it asks in earnest, in the sender's own words, and for nothing else. In a DM, "for everyone" alone does not."""
    asks = keeping.keep >= _POSSIBLE or (keeping.wide and said.chat.is_group)
    if keeping.other or not asks or CuedText.of(text).has("off_record", "joke"):
        return False
    if not keeping.statement:  # "What she said" passes nothing on.
        return not QUOTATION.search(text) and mask_borrowed(text) == text
    message, words = read_message(text), Marked(keeping.statement, max(text.find(keeping.statement), 0), 1)
    return commands_in_own_words(message, marked_span(message, words))


def _outweighs(keeping: Keeping, meaning: Meaning) -> bool:
    """Whether it is plainer than another command that was found. "Keep that private" stays a move."""
    if meaning.request is None:
        return True
    if keeping.statement:
        return keeping.wide and keeping.fact >= _SURE
    return keeping.keep >= _SURE and (meaning.intent is not Intent.MOVE or (keeping.wide and bool(meaning.reading)))


def _stating(said: Said, keeping: Keeping, found: Command | None) -> Command | None:
    """The command of a message with a statement of its own. None if what was found already will do."""
    if not keeping.wide:
        is_new = _replies(said) and keeping.keep >= _POSSIBLE and not (found and _is_whole(found, keeping))
        return replace(found or Command(Intent.REMEMBER), text=keeping.statement, target=Target()) if is_new else None
    return Command(Intent.REMEMBER, keeping.statement, scope=Scope.WORKSPACE, kind=found.kind if found else None)


def _is_whole(found: Command, keeping: Keeping) -> bool:
    """Whether the statement that was found already holds nothing of the request."""
    return bool(found.text) and found.text.rstrip(".!。！") in keeping.statement


def _reaches_everyone(command: Command) -> bool:
    if command.scope is Scope.PUBLIC:
        return command.everywhere or assess(command.text, in_group=True).scope is not Scope.GROUP
    return command.scope is Scope.WORKSPACE


def _pointing(said: Said, text: str, keeping: Keeping, found: Command | None) -> Command | None:
    """The command of a message that states nothing. None if it points at nothing, or what was found will do."""
    if _replies(said):
        points = found is not None or keeping.keep >= _POSSIBLE
    else:
        points = found is not None and _may_only_point(found) and not (said.media or keeping.other)
    if not points:
        return None
    command = found or Command(Intent.REMEMBER)
    widens = keeping.wide and command.scope is not Scope.WORKSPACE
    if found and remember_this.points(found) and not widens:
        return None
    command = replace(command, text="", target=Target(words=text))
    return replace(command, scope=Scope.WORKSPACE, group="", everywhere=False) if widens else command
