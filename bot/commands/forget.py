"""The commands that take a memory out of use: `forget`, `archive` and `erase`."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.commands import buttons, talk
from bot.commands.facts import facts_to_drop
from bot.commands.phrasing import Stop, brief, counted, labels_for, lines
from bot.commands.remember import save_options
from bot.commands.targets import target
from bot.drafts import remainder
from bot.language.wording import N_
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.editing.parts import TextPart
from memory.model import Memory, State
from memory.outcomes import Done, NotFound

ERASES_ALL = N_(
    "This erases all of your own memories and my copies of your messages, everywhere, and cannot be undone. What you saved for a group stays, without your name. Shall I?"
)
ERASED_ALL = N_("I have erased all of your memories and messages.")


async def forget(turn: Turn, request: Request) -> Response:
    turn, memory = await _memory_meant(turn, request, (State.ACTIVE, State.ARCHIVED))
    t, dropped = turn.t, await asyncio.to_thread(facts_to_drop, turn, request, memory)
    done = await (
        _split(turn, request, memory, dropped) if dropped else turn.core.lifecycle.forget(turn.view, memory.id)
    )
    memory = done.replaced[0] if dropped else memory
    twins = await turn.core.reading.twins(turn.view, memory)
    labels = await labels_for(turn, twins)
    text = lines(
        t("Forgot #{id}: “{text}”", id=memory.id, text=brief(memory)),
        _stays(turn, done.memory) if dropped else "",
        counted(turn, done.messages_taken),
        t.plural(
            "It can be restored for {count} day, and is then erased.",
            "It can be restored for {count} days, and is then erased.",
            turn.core.limits.restore_days,
        ),
        *(t("The same is still kept as #{id} ({scope}).", id=twin.id, scope=labels.scope(twin)) for twin in twins),
    )
    return replace(_withdrawn(turn, Outcome.FORGOTTEN, text, done), also_held=done.replaced)


async def _memory_meant(turn: Turn, request: Request, states: Sequence[State]) -> tuple[Turn, Memory]:
    """Like `target`, but it stops where talk is meant and no memory."""
    if taken := await talk.take_if_meant(turn, request):
        raise Stop(taken)
    try:
        return await target(turn, request, states)
    except (NotFound, Stop) as unsure:
        await talk.offer(turn, request, unsure.response.shown if isinstance(unsure, Stop) else ())
        raise


async def _split(turn: Turn, request: Request, memory: Memory, dropped: Sequence[TextPart]) -> Done:
    rest = remainder(memory.draft, dropped, save_options(turn, request))
    return await turn.core.writing.forget_facts(turn.view, memory, dropped, rest.period)


def _stays(turn: Turn, rest: Memory) -> str:
    return turn.t("The rest stays as #{id}: “{text}”", id=rest.id, text=brief(rest))


async def archive(turn: Turn, request: Request) -> Response:
    turn, memory = await target(turn, request)
    done = await turn.core.lifecycle.archive(turn.view, memory.id)
    text = lines(
        turn.t("Archived #{id}: “{text}”", id=memory.id, text=brief(memory)),
        turn.t("It is out of use, and is kept until you restore it."),
    )
    return _withdrawn(turn, Outcome.ARCHIVED, text, done)


def _withdrawn(turn: Turn, outcome: Outcome, text: str, done: Done) -> Response:
    return Response(
        outcome, text, shown=(done.memory,), touched=done.memory, buttons=(buttons.undo(turn, done.memory),)
    )


async def erase(turn: Turn, request: Request) -> Response:
    if request.command.everything:
        return await _erase_all(turn, request)
    turn, memory = await _memory_meant(turn, request, tuple(State))
    access.check_erase(turn.view, memory)
    rest: tuple[Memory, ...] = ()
    taken = 0
    if dropped := await asyncio.to_thread(facts_to_drop, turn, request, memory):
        done = await _split(turn, request, memory, dropped)
        rest, memory, taken = (done.memory,), done.replaced[0], done.messages_taken
    taken = max(taken, await turn.core.erasure.erase(turn.view, memory.id))
    text = lines(
        turn.t("Erased #{id} for good: “{text}”", id=memory.id, text=brief(memory)),
        *(_stays(turn, each) for each in rest),
        counted(turn, taken, erased=True),
        turn.t("What was sent in the chat stays there."),
    )
    # A reply that holds what is erased is never stored.
    return Response(Outcome.ERASED, text, shown=rest, also_held=(memory,))


async def _erase_all(turn: Turn, request: Request) -> Response:
    t = turn.t
    if not request.confirmed:
        return Response(Outcome.AMBIGUOUS, t(ERASES_ALL), question=Question(QuestionKind.CONFIRM, request))
    await turn.core.erasure.erase_own(turn.view)
    return Response(Outcome.DONE, t(ERASED_ALL))
