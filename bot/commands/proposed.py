"""Shows and makes the changes that were worked out from a message in the speaker's own words."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import forget
from bot.commands.phrasing import LINE_LENGTH, brief, labels_for, lines, placed
from bot.commands.remember import doubted, save_options
from bot.drafts import prepare
from bot.language.intents import Intent
from bot.language.statements import Doubt
from bot.turn import Outcome, Proposed, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.editing.parts import lost, parts
from memory.model import Audience, Draft, Memory, State
from memory.outcomes import Done, NotFound, Reason, Refused
from memory.text.normalize import shorten


async def apply(turn: Turn, request: Request) -> Response:
    """Make the change that was proposed for the chosen memory, if nobody has changed that since."""
    core, view = turn.core, turn.view
    proposed = next((each for each in request.proposed if each.id == request.chosen), None)
    if proposed is None or (old := await core.reading.get(view, proposed.id)).state is not State.ACTIVE:
        raise NotFound
    if old.revision != proposed.revision:
        if old in await core.reading.stated_before(view, turn.message):  # It was learned while the question waited.
            return await placed(turn, request, Done(None, old))
        raise Refused(Reason.CONFLICT)
    if view.cause.earlier and (asking := await core.recording.recorded(view.cause.earlier)):
        await core.recording.recast_as_command(asking[1])
    if proposed.intent is Intent.ARCHIVE:
        return await forget.archive(turn, request)
    if proposed.intent is Intent.FORGET:
        picked = replace(request, revision=old.revision, parts=proposed.parts, approved=proposed.text)
        return await forget.forget(turn, picked)
    access.check_change(view, old)
    if not proposed.text:
        return _cannot_place(turn, old)
    text = core.writing.vet(Draft(proposed.text)).text
    draft = prepare(text, old.scope, replace(save_options(turn, request), old=old.draft))
    if isinstance(draft, Doubt):
        return doubted(turn, request, draft)
    return await placed(turn, request, await core.writing.correct(view, old.id, draft, revision=old.revision))


async def ask(turn: Turn, request: Request, found: Sequence[Memory]) -> Response:
    """Show each memory as it would become, and ask whether that is meant, or which."""
    t, pairs, labels = turn.t, list(zip(found, request.proposed, strict=True)), await labels_for(turn, found)

    def outcome(old: Memory, new: Proposed) -> str:
        goes_beyond = old.scope.traits.audience > Audience.GROUP or (
            turn.view.group is None and old.scope.traits.shared
        )
        return lines(_outcome(turn, old, new), labels.reach(old) if goes_beyond and new.text else "")

    if len(pairs) > 1:
        ids = tuple(memory.id for memory in found)
        text = lines(
            t("Which one do you mean?"),
            *(f"{number}. {brief(old)}\n    {outcome(old, new)}" for number, (old, new) in enumerate(pairs, 1)),
            t("Answer with its number."),
        )
        question = Question(QuestionKind.PICK, request, ids)
        return Response(Outcome.AMBIGUOUS, text, shown=tuple(found), question=question, listed=ids)
    [(old, new)] = pairs
    if new.intent is Intent.CORRECT and not new.text:
        return _cannot_place(turn, old)
    text = lines(
        t("#{id}: “{text}”", id=old.id, text=brief(old)),
        outcome(old, new),
        t("Say “yes” or “no”. I have changed nothing yet."),
    )
    question = Question(QuestionKind.CONFIRM, replace(request, chosen=old.id))
    return Response(Outcome.AMBIGUOUS, text, shown=(old,), question=question, touched=old)


def _outcome(turn: Turn, old: Memory, new: Proposed) -> str:
    if new.text:
        return turn.t("Shall I change it to this? “{text}”", text=_changed(old.text, new.text))
    if new.intent is Intent.CORRECT:
        return turn.t("I take it that you want this memory changed.")
    if new.intent is Intent.ARCHIVE:
        return turn.t("I take it that you want this memory archived.")
    return turn.t("I take it that you want this memory forgotten.")


def _changed(old: str, new: str) -> str:
    """The new text, or of a long one only the facts that are new."""
    if len(new) <= LINE_LENGTH or len(parts(new)) < 2 or not (gained := lost(new, old)):
        return new
    return f"… {shorten('; '.join(gained), LINE_LENGTH)} …"


def _cannot_place(turn: Turn, old: Memory) -> Response:
    text = lines(
        turn.t("I cannot tell which part of #{id} to change. Say it whole: /memory correct #{id} => …", id=old.id),
        turn.t("“{text}”", text=brief(old)),
    )
    return Response(Outcome.AMBIGUOUS, text, shown=(old,), touched=old)
