"""Finds the memory, the shelf or the group that a command means."""

from collections.abc import Collection, Sequence

from bot.commands.phrasing import Stop, labels_for, lines, numbered
from bot.language.intents import Target
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.access import View
from memory.core import Core
from memory.model import RECALLED, Group, Memory, Person, Scope, Shelf, State
from memory.outcomes import NotFound, Reason, Refused
from memory.text.normalize import plain


async def target(turn: Turn, request: Request, states: Collection[State] = (State.ACTIVE,)) -> tuple[Turn, Memory]:
    """The one memory that is meant, and the turn that sees it. With several it asks, and with none it finds none."""
    found = await candidates(turn, request, states)
    if not found and turn.view.group:
        # It may be another member's, which can be seen, though not changed.
        turn = turn.seeing(await turn.core.gate.with_everyone(turn.view))
        found = await candidates(turn, request, states)
    return turn, await only(turn, request, found)


async def only(turn: Turn, request: Request, found: Sequence[Memory]) -> Memory:
    if not found:
        raise NotFound
    if len(found) == 1:
        await turn.core.recording.note_target(turn.view, found[0])
        return found[0]
    t, ids = turn.t, tuple(memory.id for memory in found)
    text = lines(
        t("Which one do you mean?"), numbered(await labels_for(turn, found), found), t("Answer with its number.")
    )
    raise Stop(
        Response(
            Outcome.AMBIGUOUS, text, shown=tuple(found), question=Question(QuestionKind.PICK, request, ids), listed=ids
        )
    )


async def candidates(turn: Turn, request: Request, states: Collection[State]) -> list[Memory]:
    core, view, wanted = turn.core, turn.view, request.command.target
    if wanted.words and not request.chosen:
        return await core.reading.find(view, await core.query(wanted.words), states)
    if id := request.chosen or _id_of(turn, wanted):
        try:
            memory = await core.reading.get(view, id)
        except NotFound:
            return []
        return [memory] if memory.state in states else []
    if wanted.number not in (None, -1):
        return []
    # Nothing was touched here, so "that" is what the last answer brought up.
    used, _ = await core.history.behind_last_answer(view, turn.topic)
    return [memory for memory in used if memory.kind in RECALLED and memory.state in states]


def _id_of(turn: Turn, wanted: Target) -> str | None:
    listed, number = turn.dialogue.listed, wanted.number
    if number is None or (number == -1 and not listed):
        return wanted.id or turn.dialogue.touched
    if number == -1:
        number = len(listed)
    return listed[number - 1] if 1 <= number <= len(listed) else None


async def shelf_for(turn: Turn, scope: Scope, group_name: str = "", fallback: int | None = None) -> tuple[View, Shelf]:
    """The shelf that a scope means here, with a view that reaches it. From a DM, a group's is the asker's local one."""
    core, view = turn.core, turn.view
    if view.group or not scope.traits.has_group or not (scope.traits.has_owner or group_name):
        return view, view.shelf(scope)
    group = await _group_meant(turn, group_name, fallback)
    view = await core.gate.dm(view.asker, also=group, persona=view.persona, cause=view.cause)
    return view, view.shelf(Scope.LOCAL, group)


async def _group_meant(turn: Turn, name: str, fallback: int | None) -> Group:
    if name:
        theirs = await groups_named(turn.core, turn.view.asker, name)
    else:
        theirs = await turn.core.membership.groups_of(turn.view.asker)
        theirs = [group for group in theirs if group.key == fallback] or theirs
    if len(theirs) != 1:
        raise Refused(Reason.GROUP_ONLY if theirs else Reason.NOT_MEMBER)
    return theirs[0]


async def groups_named(core: Core, person: Person, name: str) -> list[Group]:
    """Return the person's groups with this name or id, or else with it in their name. It tells nothing of others."""
    name, known = plain(name).lstrip("#"), await core.directory.groups_on(person.platform)
    alike = [group for group in known if name and (name in plain(group.name) or name == plain(group.id))]
    confirmed = await core.membership.confirm([(group, person) for group in alike])
    theirs = [group for group, yes in zip(alike, confirmed, strict=True) if yes]
    return [group for group in theirs if name in (plain(group.name).lstrip("#"), plain(group.id))] or theirs
