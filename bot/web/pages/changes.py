"""One memory's page, with its history, and moving, archiving, forgetting, restoring and erasing it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Path
from fastapi.responses import Response

from bot.commands.move import EXPOSES
from bot.drafts import exposes_someone
from bot.web import outcomes, shelves
from bot.web.cards import cards, labels_for, tab_of
from bot.web.history import history
from bot.web.visit import ME, Visit, Visiting
from memory import access
from memory.access import View
from memory.model import Change, Memory
from memory.outcomes import Done, Reason, Refused, Resolution, Unsure

router = APIRouter(prefix="/{place}/memory/{id}")

Id = Annotated[str, Path(pattern=r"^\w+$")]
Seen = Annotated[int, Form()]
"""The revision that the page showed."""
Replacing = Annotated[str | None, Form()]


@router.get("")
async def show(visit: Visiting, id: Id) -> Response:
    view = visit.view
    memory = await visit.core.reading.get(view, id)
    may = {"change": access.check_change, "withdraw": access.check_withdraw, "erase": access.check_erase}
    return visit.page(
        "memory",
        tab_of(memory, view.group),
        card=(await cards(visit, [memory]))[0],
        reach=(await labels_for(visit, [memory])).reach(memory) if view.grant(memory.shelf).recall else "",
        history=await history(visit, memory),
        choices=await shelves.choices(visit, memory),
        may={deed for deed, check in may.items() if _passes(check, view, memory)},
    )


@router.post("/move")
async def move(
    visit: Visiting,
    id: Id,
    revision: Seen,
    shelf: Annotated[str, Form()],
    replacing: Replacing = None,
    insisted: Annotated[bool, Form()] = False,
) -> Response:
    memory = await current(visit, id, revision)
    choice, fields = await shelves.chosen(visit, shelf, memory), {"revision": revision, "shelf": shelf}
    if exposes_someone(memory, choice.shelf) and not insisted:
        return visit.page(
            "doubt", "", 409, card=(await cards(visit, [memory]))[0], text=visit.t(EXPOSES), fields=fields
        )
    result = await visit.core.writing.move(
        choice.view, id, choice.shelf, resolution(replacing), revision=memory.revision
    )
    return await _placed(replace(visit, view=choice.view), id, result, **fields, insisted=insisted)


@router.post("/restore")
async def restore(visit: Visiting, id: Id, revision: Seen, replacing: Replacing = None) -> Response:
    await current(visit, id, revision)
    result = await visit.core.writing.restore(visit.view, id, None, resolution(replacing))
    return await _placed(visit, id, result, revision=revision)


@router.post("/archive")
async def archive(visit: Visiting, id: Id, revision: Seen) -> Response:
    t, memory = visit.t, await current(visit, id, revision)
    done = await visit.core.lifecycle.archive(visit.view, id, revision=memory.revision)
    notice = [
        t("Archived #{id}: “{text}”", id=id, text=await outcomes.quote(visit, memory)),
        t("It is out of use, and is kept until you restore it."),
    ]
    return visit.go(tab_of(memory, visit.view.group), notice, undoable=bool(done.change))


@router.post("/forget")
async def forget(visit: Visiting, id: Id, revision: Seen) -> Response:
    t, core, memory = visit.t, visit.core, await current(visit, id, revision)
    done = await core.lifecycle.forget(visit.view, id, revision=memory.revision)
    notice = [
        t("Forgot #{id}: “{text}”", id=id, text=await outcomes.quote(visit, memory)),
        t.plural(
            "It can be restored for {count} day, and is then erased.",
            "It can be restored for {count} days, and is then erased.",
            core.limits.restore_days,
        ),
        *await outcomes.still_kept(visit, memory),
    ]
    return visit.go(tab_of(memory, visit.view.group), notice, undoable=bool(done.change))


@router.get("/erase")
async def ask_to_erase(visit: Visiting, id: Id) -> Response:
    memory = await visit.core.reading.get(visit.view, id)
    access.check_erase(visit.view, memory)
    return visit.page("erase", tab_of(memory, visit.view.group), card=(await cards(visit, [memory]))[0])


@router.post("/erase")
async def erase(visit: Visiting, id: Id, revision: Seen) -> Response:
    memory = await current(visit, id, revision)
    await visit.core.erasure.erase(visit.view, id)
    notice = visit.t(
        "Erased #{id} for good, with my copies of the messages that held it. What was sent in the chat stays there.",
        id=id,
    )
    return visit.go(tab_of(memory, visit.view.group), [notice])


async def current(visit: Visit, id: str, seen: int) -> Memory:
    """The memory, if it is still as the page showed it. A new name or place in the index makes no page stale."""
    reading = visit.core.reading
    memory = await reading.get(visit.view, id)
    if memory.revision != seen:
        harmless = {step.number for step in await reading.revisions(visit.view, id) if step.change is Change.INDEXED}
        if not (0 < seen < memory.revision and harmless.issuperset(range(seen + 1, memory.revision + 1))):
            raise Refused(Reason.CONFLICT)
    return memory


def resolution(replacing: str | None) -> Resolution | None:
    """Parse the pressed button's value: the ids to replace, or a dash for none."""
    return None if replacing is None else Resolution(tuple(replacing.strip("-").split()))


async def _placed(visit: Visit, id: str, result: Done | Unsure, **fields: object) -> Response:
    if isinstance(result, Unsure):
        moving, *rivals = await cards(visit, [await visit.core.reading.get(visit.view, id), *result.rivals])
        return visit.page("unsure", "", 409, card=moving, others=rivals, fields=fields)
    # A private copy that was asked for on a group's page can be shown only on the person's own.
    place = "" if visit.view.sees(result.memory) else ME
    notice = await outcomes.placed(visit, result)
    return visit.go(f"memory/{result.memory.id}", notice, place=place, undoable=bool(result.change))


def _passes(check: Callable[[View, Memory], None], view: View, memory: Memory) -> bool:
    try:
        check(view, memory)
    except Refused:
        return False
    return True
