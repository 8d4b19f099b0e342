"""Finds the memory that a command means, and asks where that is not plain."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from bot.commands.phrasing import Stop, labels_for, lines, numbered
from bot.language.grammar.workspace import mentions_workspace
from bot.language.intents import Command, Intent, Target
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.model import Memory, Scope, State
from memory.outcomes import NotFound
from memory.search.meant import is_about_speaker, is_plainly_meant

_MOST_SPOKEN_OF = 4


async def target(turn: Turn, request: Request, states: Collection[State] = (State.ACTIVE,)) -> tuple[Turn, Memory]:
    """The one memory that is meant, and the turn that sees it. In doubt it asks, and with none it finds none."""
    found = await candidates(turn, request, states)
    if not found and turn.view.group:
        # It may be another member's, which can be seen, though not changed.
        turn = turn.seeing(await turn.core.gate.with_everyone(turn.view))
        found = await candidates(turn, request, states)
    return turn, await only(turn, request, found)


async def only(turn: Turn, request: Request, found: Sequence[Memory]) -> Memory:
    """Return the one candidate that is plainly meant, or else stop and ask."""
    if not found:
        raise NotFound
    meant = await _plainly_meant(turn, request, found)
    if len(meant) != 1:
        raise Stop(await which(turn, request, found))
    await turn.core.recording.note_target(turn.view, meant[0])
    return meant[0]


async def which(turn: Turn, request: Request, found: Sequence[Memory]) -> Response:
    """Show the candidates, and ask."""
    t, ids = turn.t, tuple(memory.id for memory in found)
    text = lines(
        t("Which one do you mean?") if len(found) > 1 else t("Do you mean this one?"),
        numbered(await labels_for(turn, found), found),
        t("Answer with its number.") if len(found) > 1 else t("Say “yes” or “no”. I have changed nothing yet."),
    )
    question = Question(QuestionKind.PICK, request, ids)
    return Response(Outcome.AMBIGUOUS, text, shown=tuple(found), question=question, listed=ids)


async def candidates(turn: Turn, request: Request, states: Collection[State]) -> list[Memory]:
    core, wanted = turn.core, request.command.target
    if request.chosen:
        ids: Sequence[str] = [request.chosen]
    elif wanted.words:
        return _as_scoped(request.command, await core.reading.find(turn.view, await core.query(wanted.words), states))
    elif _points_back(turn, wanted):
        ids = await just_now(turn, request) or list(filter(None, [turn.dialogue.touched]))
        if request.lead:  # "That" may be what the message has just spoken of.
            about = await core.reading.listing(turn.view, about=await core.query(request.lead))
            ids = list(dict.fromkeys([*(memory.id for memory in about[:_MOST_SPOKEN_OF]), *ids]))
    elif wanted.number is not None:
        listed = turn.dialogue.listed
        ids = listed[-1:] if wanted.number == -1 else listed[max(wanted.number - 1, 0) : wanted.number]
    else:
        ids = [wanted.id]
    return [memory for memory in await visible(turn, ids) if memory.state in states]


def _as_scoped(command: Command, found: list[Memory]) -> list[Memory]:
    """Keep what is or speaks of the whole workspace's, if that was asked for. In a move or a restore, the scope is where the memory is to go."""
    if command.scope is not Scope.WORKSPACE or command.intent in (Intent.MOVE, Intent.RESTORE):
        return found
    everywhere = [m for m in found if m.scope is Scope.WORKSPACE or mentions_workspace(m.text)]
    return everywhere or [m for m in found if m.scope is Scope.PUBLIC]


async def visible(turn: Turn, ids: Sequence[str]) -> list[Memory]:
    """Those of these memories that may be seen here."""
    found = []
    for id in ids:
        with suppress(NotFound):
            found.append(await turn.core.reading.get(turn.view, id))
    return found


async def _plainly_meant(turn: Turn, request: Request, found: Sequence[Memory]) -> Sequence[Memory]:
    wanted = request.command.target
    if request.chosen:
        return found
    if wanted.words:
        # "My" and "I" in a memory are whoever saved it.
        if is_about_speaker(wanted.words):
            found = [memory for memory in found if (memory.shelf.owner or memory.author) == turn.view.asker.key]
        return [memory for memory in found if is_plainly_meant(wanted.words, memory.text)]
    if _points_back(turn, wanted):
        return found if [memory.id for memory in found] == list(await just_now(turn, request)) else ()
    if wanted.number is not None and set(turn.dialogue.recent).isdisjoint(turn.dialogue.listed):
        return ()  # The talk has moved on since that list.
    return found


def _points_back(turn: Turn, wanted: Target) -> bool:
    """Whether the target is "that", or "the last one" with no list to count in."""
    return wanted == Target() or (wanted.number == -1 and not turn.dialogue.listed)


async def just_now(turn: Turn, request: Request) -> Sequence[str]:
    """The memories that the person's previous message here stated, or else those that the reply to it showed."""
    stated = await turn.core.reading.stated_before(turn.view, turn.message)
    ids = [memory.id for memory in stated] or turn.dialogue.recent
    if request.quote:  # They point at the message that they quote, which may be an older one.
        return [m.id for m in await visible(turn, ids) if m.id in request.quote or m.text in request.quote]
    return ids
