"""Forgetting and erasing what was only said: talk that the bot could quote, though no memory holds it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.phrasing import LINE_LENGTH, Stop, brief, counted, labels_for, lines
from bot.commands.quotations import quotation
from bot.language import grammar
from bot.language.intents import Intent, Target
from bot.language.labels import Labels
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.answers import likeliest
from memory.messages.withdrawing import MatchedTalk, has_words, may_erase
from memory.model import Memory, Message
from memory.outcomes import Reason, Refused
from memory.text.normalize import shorten

_OFFERED = 5


async def take_if_meant(turn: Turn, request: Request) -> Response | None:
    """Take the talk that the person has confirmed, or their previous message if they point at it."""
    if request.messages and request.confirmed:
        return await take(turn, request, request.messages)
    if request.chosen or request.quote or request.command.target != Target():
        return None
    previous = await turn.core.withdrawing.previous(turn.view, turn.message)
    if previous and (request.command.last_message or await _is_that(turn, previous)):
        return await take(turn, request, [previous.key])
    return None


async def offer(turn: Turn, request: Request, unsure_of: Sequence[Memory] = ()) -> None:
    """Stop and ask if the target is in the talk. `unsure_of` are the memories that it may otherwise mean."""
    found = [] if request.chosen else await _candidates(turn, request, unsure_of)
    if not found:
        return
    t, erases = turn.t, request.command.intent is Intent.ERASE
    if erases and not (found := [match for match in found if may_erase(turn.view, match.message.author)]):
        raise Refused(Reason.NOT_OWNER)
    labels = await labels_for(turn, (), (match.message.author for match in found))
    text = lines(
        t("That is in no memory, but it was said here:"),
        *[f"{number}. {await _line(turn, labels, match)}" for number, match in enumerate(found, 1)],
        t("Shall I erase my copy for good?") if erases else t("Shall I stop using it? This cannot be undone."),
    )
    keys = tuple(match.message.key for match in found)
    question = Question(QuestionKind.CONFIRM, replace(request, messages=keys))
    raise Stop(Response(Outcome.AMBIGUOUS, text, quoted=keys, question=question))


async def _is_that(turn: Turn, previous: Message) -> bool:
    """Whether a bare "that" means this message, and not a memory that it stated or asked about."""
    if grammar.is_question(previous.text) or grammar.is_filler(previous.text):
        return False
    if await turn.core.reading.stated_before(turn.view, turn.message):
        return False
    return bool(turn.dialogue.recent) or not turn.dialogue.touched


async def _candidates(turn: Turn, request: Request, unsure_of: Sequence[Memory]) -> list[MatchedTalk]:
    core, view, wanted = turn.core, turn.view, request.command.target
    if not wanted.words:
        is_that = wanted == Target() and not unsure_of
        quoted = (await core.history.behind_last_answer(view, turn.topic))[1] if is_that else []
        return [MatchedTalk(message) for message in quoted[:_OFFERED] if message.author]
    if any(has_words(memory.text, wanted.words) for memory in unsure_of):
        return []
    erases = request.command.intent is Intent.ERASE
    found = await core.withdrawing.matching(view, wanted.words, _OFFERED, withheld_too=erases)
    if found or unsure_of:
        return found
    # It has none of the words, but a question in those words would be answered with it.
    hits = likeliest(await core.answers.search(view, turn.topic, await core.query(wanted.words), _OFFERED))
    return [MatchedTalk(hit.source, hit.passage) for hit in hits if isinstance(hit.source, Message)]


async def take(turn: Turn, request: Request, keys: Sequence[int]) -> Response:
    """Forget or erase these messages, with what was learned from them alone."""
    core, view, t, words = turn.core, turn.view, turn.t, request.command.target.words
    learned = await core.withdrawing.learned_from(view, keys, words)
    stays = t("What was sent in the chat stays there.")
    if request.command.intent is Intent.ERASE:
        taken = await core.withdrawing.erase(view, keys, words)
        for memory in learned:
            await core.erasure.erase(view, memory.id)
        erased = (t("Erased #{id} for good: “{text}”", id=memory.id, text=brief(memory)) for memory in learned)
        return Response(Outcome.ERASED, lines(counted(turn, taken, erased=True), *erased, stays), also_held=(*learned,))
    taken = await core.withdrawing.withhold(view, keys, words)
    gone = tuple([(await core.lifecycle.forget(view, memory.id)).memory for memory in learned])
    forgot = (t("Forgot #{id}: “{text}”", id=memory.id, text=brief(memory)) for memory in gone)
    return Response(Outcome.FORGOTTEN, lines(counted(turn, taken), *forgot, stays), shown=gone)


async def _line(turn: Turn, labels: Labels, match: MatchedTalk) -> str:
    t, message = turn.t, match.message
    if not match.withheld:
        return await quotation(turn, labels, message, shorten(match.passage or message.text, LINE_LENGTH))
    day, name = t.day(turn.day_of(message.at)), labels.name(message.author)
    return t("A message from {name} on {day}, which I no longer use", name=name, day=day)
