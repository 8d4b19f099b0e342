"""The index: its order, and each memory's name and hint."""

from collections.abc import Mapping
from itertools import groupby
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form
from fastapi.responses import Response

from bot.web import outcomes
from bot.web.cards import Card, cards, sheet
from bot.web.pages.changes import Id
from bot.web.visit import Visit, Visiting
from memory.memories.naming import HINT_LENGTH, NAME_LENGTH
from memory.model import Memory, Scope
from memory.outcomes import Reason, Refused

router = APIRouter(prefix="/{place}/index")

_PAGE_SIZE = 100


class IndexRow(NamedTuple):
    number: int
    """Its place in its own shelf's index, or 0 if it is not on it."""
    last: bool
    name: str
    hint: str
    card: Card


@router.get("")
async def show(visit: Visiting, page: int = 1, saved: str = "") -> Response:
    return await _index(visit, page, {saved: visit.t("Saved.")} if saved else {})


async def _index(visit: Visit, page: int, remarks: Mapping[str, str], status: int = 200) -> Response:
    """`remarks` are shown in the rows of the memories whose ids they have."""
    core, view = visit.core, visit.view
    numbered: list[tuple[int, bool, Memory]] = []
    for _, entries in groupby(await core.index.entries(view), lambda memory: memory.shelf):
        shelf = list(entries)
        numbered += [(number, number == len(shelf), memory) for number, memory in enumerate(shelf, 1)]
    numbered += [(0, False, memory) for memory in await core.reading.listing(view) if _could_be_listed(visit, memory)]
    shown = sheet(numbered, page, _PAGE_SIZE)
    described = await cards(visit, [memory for *_, memory in shown.items])
    rows = [
        await _row(visit, number, last, card) for (number, last, _), card in zip(shown.items, described, strict=True)
    ]
    listed = groupby((row for row in rows if row.number), lambda row: row.card.memory.shelf)
    return visit.page(
        "index",
        "index",
        status,
        remarks=remarks,
        refused=status != 200,
        sheet=shown,
        shelves=[list(some) for _, some in listed],
        unlisted=[row for row in rows if not row.number],
        may_change=view.grant(view.shelf(Scope.GROUP if view.group else Scope.PRIVATE)).change,
        lengths={"name": NAME_LENGTH, "hint": HINT_LENGTH},
    )


@router.post("/tidy")
async def tidy(visit: Visiting) -> Response:
    await visit.core.index.tidy(visit.view)
    return visit.go("index", [visit.t("Standing memories come first now, and then those that replies use most.")])


@router.post("/{id}/place")
async def place(visit: Visiting, id: Id, number: Annotated[int, Form()], page: int = 1) -> Response:
    await visit.core.index.place(visit.view, id, number)
    return visit.go(f"index?page={page}")


@router.post("/{id}/rename")
async def rename(visit: Visiting, id: Id, page: int = 1) -> Response:
    name, hint = [await visit.browser.field(f"{field}-{id}") for field in ("name", "hint")]
    try:
        await visit.core.index.rename(visit.view, id, name, hint)
    except Refused as no:
        why = visit.t("An entry needs a name.") if no.reason is Reason.EMPTY else outcomes.refusal(visit.t, no)
        return await _index(visit, page, {id: why}, 422)
    return visit.go(f"index?page={page}&saved={id}")


@router.post("/{id}/unlist")
async def unlist(visit: Visiting, id: Id, page: int = 1) -> Response:
    await visit.core.index.unlist(visit.view, id)
    return visit.go(f"index?page={page}", [visit.t("#{id} is off the index, and still in use.", id=id)])


@router.post("/{id}/add")
async def add(visit: Visiting, id: Id, page: int = 1) -> Response:
    await visit.core.index.add(visit.view, [await visit.core.reading.get(visit.view, id)])
    return visit.go(f"index?page={page}")


async def _row(visit: Visit, number: int, last: bool, card: Card) -> IndexRow:
    return IndexRow(number, last, await visit.named(card.memory.name), await visit.named(card.memory.hint), card)


def _could_be_listed(visit: Visit, memory: Memory) -> bool:
    view = visit.view
    belongs = memory.shelf.owner is None if view.group else bool(view.grant(memory.shelf).recall)
    return belongs and memory.position is None and not memory.expired(view.now)
