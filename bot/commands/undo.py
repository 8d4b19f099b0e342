"""The `undo` command: reverses the person's last change."""

from dataclasses import replace
from datetime import timedelta

from bot.commands.phrasing import brief, labels_for, lines, numbered
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.memories.lifecycle import LastChange
from memory.model import Memory, State
from memory.outcomes import Done, Reason, Refused

_SHOWN = 5


async def undo(turn: Turn, request: Request) -> Response:
    core, t = turn.core, turn.t
    only_if = None if request.revision is None else (request.chosen, request.revision)
    last = await core.lifecycle.last_change(turn.view)
    if only_if and only_if not in [(memory.id, memory.revision) for memory in last.memories]:
        raise Refused(Reason.CONFLICT)
    if not request.confirmed and turn.view.now - last.at > timedelta(minutes=core.limits.undo_minutes):
        return await ask_first(turn, request, last)
    undone = (await core.lifecycle.undo(turn.view, only=only_if))[:_SHOWN]
    back = tuple(done.memory for done in undone if _is_back(turn, done))
    gone = {done.memory.key: seen for done in undone if not _is_back(turn, done) and (seen := _as_seen(turn, done))}
    text = lines(t("Undone."), *(_line(turn, done) for done in undone))
    return Response(Outcome.DONE, text, shown=back, also_held=tuple(gone.values()), touched=undone[0].memory)


async def ask_first(turn: Turn, request: Request, last: LastChange) -> Response:
    t, first = turn.t, last.memories[0]
    seen = tuple(filter(turn.view.sees, last.memories))[:_SHOWN]
    text = lines(
        t("Your last change here was on {day}, to #{id}.", day=t.day(turn.day_of(last.at)), id=first.id),
        numbered(await labels_for(turn, seen), seen),
        t("Shall I undo it?"),
    )
    question = Question(QuestionKind.CONFIRM, replace(request, chosen=first.id, revision=first.revision))
    return Response(Outcome.AMBIGUOUS, text, shown=seen, question=question)


def _line(turn: Turn, done: Done) -> str:
    t, id, seen = turn.t, done.memory.id, _as_seen(turn, done)
    if _is_back(turn, done):
        return t("#{id} is back as it was: “{text}”", id=id, text=brief(done.memory))
    if done.memory.state is State.ACTIVE:
        return t("#{id} is no longer used here.", id=id)
    return t("#{id} is out of use: “{text}”", id=id, text=brief(seen)) if seen else t("#{id} is out of use.", id=id)


def _is_back(turn: Turn, done: Done) -> bool:
    return done.memory.state is State.ACTIVE and turn.view.sees(done.memory)


def _as_seen(turn: Turn, done: Done) -> Memory | None:
    """A memory that the undo put out of use, as it could be seen here until then."""
    was = done.before
    return was if was and turn.view.sees(was) and done.memory.state is not State.ACTIVE else None
