"""Finds the memory, the shelf or the group that a command means."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from bot.commands.phrasing import Stop, labels_for, lines, numbered
from bot.language.intents import Target
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.access import View
from memory.core import Core
from memory.model import Group, Memory, Person, Scope, Shelf, State
from memory.outcomes import NotFound, Reason, Refused
from memory.search.meant import is_about_speaker, is_plainly_meant
from memory.text.normalize import plain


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
        return await core.reading.find(turn.view, await core.query(wanted.words), states)
    elif _points_back(turn, wanted):
        ids = await _just_now(turn, request) or list(filter(None, [turn.dialogue.touched]))
    elif wanted.number is not None:
        listed = turn.dialogue.listed
        ids = listed[-1:] if wanted.number == -1 else listed[max(wanted.number - 1, 0) : wanted.number]
    else:
        ids = [wanted.id]
    return [memory for memory in await visible(turn, ids) if memory.state in states]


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
        theirs = [m for m in found if m.author == turn.view.asker.key or not is_about_speaker(wanted.words)]
        return [memory for memory in theirs if is_plainly_meant(wanted.words, memory.text)]
    if _points_back(turn, wanted):
        return found if len(await _just_now(turn, request)) == 1 else ()
    return found


def _points_back(turn: Turn, wanted: Target) -> bool:
    """Whether the target is "that", or "the last one" with no list to count in."""
    return wanted == Target() or (wanted.number == -1 and not turn.dialogue.listed)


async def _just_now(turn: Turn, request: Request) -> Sequence[str]:
    """The memories that the person's previous message here stated, or else those that the reply to it showed."""
    stated = await turn.core.reading.stated_before(turn.view, turn.message)
    ids = [memory.id for memory in stated] or turn.dialogue.recent
    if request.quote:  # They point at the message that they quote, which may be an older one.
        return [m.id for m in await visible(turn, ids) if m.id in request.quote or m.text in request.quote]
    return ids


async def shelf_for(turn: Turn, request: Request, scope: Scope, moving: Memory | None = None) -> tuple[View, Shelf]:
    """The shelf that a scope means here, with a view that reaches it. From a DM, a group's is the asker's local one."""
    core, view, group_name = turn.core, turn.view, request.command.group
    if view.group is None and scope is Scope.LOCAL and not (group_name or request.literal):
        scope = Scope.PRIVATE  # "Only here" and "everyone here" mean the DM itself.
    if view.group or not scope.traits.has_group or not (scope.traits.has_owner or group_name):
        return view, view.shelf(scope)
    group = await _group_meant(turn, group_name, (moving.shelf.group or moving.formed_in) if moving else None)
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
