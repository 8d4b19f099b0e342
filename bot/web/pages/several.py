"""One deed for the memories that are ticked on a list. One undo reverses all of it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import Response

from bot.commands.move import EXPOSES
from bot.drafts import exposes_someone
from bot.language.wording import Wording
from bot.web import outcomes, shelves
from bot.web.pages.changes import current
from bot.web.picks import NotDone, Picks
from bot.web.visit import Visit, Visiting
from memory.model import Kind, Memory, State
from memory.outcomes import Done, NotFound, Refused, Unsure

router = APIRouter(prefix="/{place}")


class Deed(NamedTuple):
    do: Callable[[Visit, Memory], Awaitable[Done]]
    headline: Callable[[Wording, int], str]


@router.post("/several")
async def several(visit: Visiting) -> Response:
    form = Picks.sent(visit, _DEEDS)
    deed, memories = _DEEDS[form.deed], {}
    # All are read first, since forgetting one memory can take another along.
    for pick in form.picks:
        try:
            memories[pick] = await current(visit, *pick[0])
        except (Refused, NotFound) as cause:
            form.leave(pick, cause)
    changes = []
    for pick, memory in memories.items():
        if memory.id in form.done:
            continue
        try:
            done = await deed.do(visit, memory)
        except (NotDone, Refused, NotFound) as cause:
            form.leave(pick, cause)
        else:
            form.done[memory.id] = done.memory
            form.done |= {twin.id: twin for twin in done.twins if twin in memories.values()}
            changes.append(done)
    for done in changes:
        form.remarks += await _remarks(visit, done)
    if changes and form.deed == "move":
        form.remarks.insert(0, outcomes.now_seen_by(visit, [changes[-1].memory.shelf]))
    return await form.answer(deed.headline(visit.t, len(form.done)))


async def _remarks(visit: Visit, done: Done) -> list[str]:
    if done.memory.state is State.FORGOTTEN:
        return await outcomes.still_kept(visit, done.memory)
    return await outcomes.side_effects(visit, done)


async def _keep(visit: Visit, memory: Memory, kind: Kind | None = None) -> Done:
    if any(memory == pair.learned for pair in await visit.core.review.contradictions(visit.view)):
        raise NotDone(visit.t("It disagrees with an earlier memory. Settle that on the clean-up page."))
    return _made(visit, await visit.core.writing.confirm(visit.view, memory, kind=kind))


async def _make_rule(visit: Visit, memory: Memory) -> Done:
    if memory.period:
        raise NotDone(visit.t("What has its days cannot be a rule."))
    return await _keep(visit, memory, Kind.RULE)


async def _reject(visit: Visit, memory: Memory) -> Done:
    return _made(visit, await visit.core.lifecycle.reject(visit.view, memory.id, revision=memory.revision))


async def _forget(visit: Visit, memory: Memory) -> Done:
    return _made(visit, await visit.core.lifecycle.forget(visit.view, memory.id, revision=memory.revision))


async def _archive(visit: Visit, memory: Memory) -> Done:
    return _made(visit, await visit.core.lifecycle.archive(visit.view, memory.id, revision=memory.revision))


async def _move(visit: Visit, memory: Memory) -> Done:
    if not (value := visit.typed.get("shelf")):
        raise NotDone(visit.t("Choose where to move it."))
    choice = await shelves.chosen(visit, value, memory)
    if exposes_someone(memory, choice.shelf):
        raise NotDone(visit.t(EXPOSES))
    return _made(visit, await visit.core.writing.move(choice.view, memory.id, choice.shelf, revision=memory.revision))


async def _restore(visit: Visit, memory: Memory) -> Done:
    return _made(visit, await visit.core.writing.move(visit.view, memory.id, memory.shelf, revision=memory.revision))


def _made(visit: Visit, result: Done | Unsure) -> Done:
    """Return the change, if one was made."""
    if isinstance(result, Unsure):
        raise NotDone(visit.t("It may contradict another memory there. Open it, and I will ask which holds."))
    if result.change is None and result.before in (None, result.memory):
        raise NotDone(visit.t("It is already so."))
    return result


_DEEDS = {
    "keep": Deed(_keep, lambda t, n: t.plural("Kept {count} memory.", "Kept {count} memories.", n)),
    "rule": Deed(
        _make_rule,
        lambda t, n: t.plural("Made {count} rule, for every reply.", "Made {count} rules, for every reply.", n),
    ),
    "reject": Deed(_reject, lambda t, n: t.plural("Rejected {count} memory.", "Rejected {count} memories.", n)),
    "archive": Deed(_archive, lambda t, n: t.plural("Archived {count} memory.", "Archived {count} memories.", n)),
    "forget": Deed(_forget, lambda t, n: t.plural("Forgot {count} memory.", "Forgot {count} memories.", n)),
    "move": Deed(_move, lambda t, n: t.plural("Moved {count} memory.", "Moved {count} memories.", n)),
    "restore": Deed(_restore, lambda t, n: t.plural("Restored {count} memory.", "Restored {count} memories.", n)),
}
