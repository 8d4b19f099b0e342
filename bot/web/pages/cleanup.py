"""Settling contradictions, merging near-duplicates, and undo."""

from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Path
from fastapi.responses import Response

from bot.web import outcomes
from bot.web.cards import Card, cards, sheet
from bot.web.pages.changes import current
from bot.web.pages.review import sources
from bot.web.picks import Picks
from bot.web.visit import Visit, Visiting
from memory.model import STANDING, Memory, State
from memory.outcomes import Done, NotFound, Reason, Refused

router = APIRouter(prefix="/{place}")

_PAIRS = 10
_LAST_SHOWN = 3


class UndoOffer(NamedTuple):
    batch: str
    day: str
    size: int
    first: list[Card]
    readers: str
    """Who would see again what it moved."""


@router.get("/cleanup")
async def cleanup(visit: Visiting, page: int = 1) -> Response:
    core, view = visit.core, visit.view
    shown = sheet(await core.review.contradictions(view), page, _PAIRS)
    return visit.page(
        "cleanup",
        "cleanup",
        sheet=shown,
        contradictions=[await cards(visit, pair) for pair in shown.items],
        sources=await sources(visit, [pair.learned for pair in shown.items]),
        merges=[await cards(visit, [merge.drop, merge.keep]) for merge in await core.tidying.propose(view)],
        departures=[await cards(visit, pair) for pair in await core.departures.find(view)],
        last=await _last_change(visit),
    )


async def _last_change(visit: Visit) -> UndoOffer | None:
    try:
        last = await visit.core.lifecycle.last_change(visit.view)
    except (NotFound, Refused):
        return None
    day = visit.t.day(last.at.astimezone(ZoneInfo(visit.zone)).date())
    first = await cards(visit, last.memories[:_LAST_SHOWN])
    return UndoOffer(last.batch, day, len(last.memories), first, outcomes.readers(visit, last.moved_from))


@router.post("/settle")
async def settle(visit: Visiting) -> Response:
    form = Picks.sent(visit, ("newer", "older", "both"), size=2)
    for pick in form.picks:
        try:
            learned, asked = [await current(visit, *shown) for shown in pick]
            done = await _settle(visit, form.deed, learned, asked)
        except (Refused, NotFound) as cause:
            form.leave(pick, cause)
        else:
            form.done[learned.id] = done.memory
            form.remarks += await outcomes.side_effects(visit, done)
    return await form.answer(visit.t("Kept both.") if form.deed == "both" else visit.t("Settled. This one holds:"))


async def _settle(visit: Visit, choice: str, learned: Memory, asked: Memory) -> Done:
    writing, view = visit.core.writing, visit.view
    if (learned, asked) not in await visit.core.review.contradictions(view):
        raise Refused(Reason.CONFLICT)
    if choice == "both":
        return await writing.confirm(view, learned)
    if choice == "older":
        return await writing.confirm(view, asked, over=[learned])
    # A new value for a rule is still a rule.
    return await writing.confirm(view, learned, kind=asked.kind if asked.kind in STANDING else None, over=[asked])


@router.post("/merge")
async def merge(visit: Visiting) -> Response:
    form, tidying = Picks.sent(visit, ("merge",), size=2), visit.core.tidying
    # Only what `tidy` proposes is merged, whatever a form says.
    proposed = {((m.drop.id, m.drop.revision), (m.keep.id, m.keep.revision)) for m in await tidying.propose(visit.view)}
    try:
        merged = await tidying.merge(visit.view, [(*pick[1], *pick[0]) for pick in form.picks if pick in proposed])
    except NotFound:
        merged = []
    form.done = {each.drop.id: each.keep for each in merged}
    for pick in form.picks:
        if pick[0].id not in form.done:
            form.leave(pick, Refused(Reason.CONFLICT))
    return await form.answer(visit.t.plural("Merged {count} pair.", "Merged {count} pairs.", len(merged)))


@router.post("/spare")
async def spare(visit: Visiting) -> Response:
    form = Picks.sent(visit, ("both",), size=2)
    for pick in form.picks:
        try:
            spared, other = [await current(visit, *shown) for shown in pick]
            await visit.core.kept_apart.add(visit.view, spared, other)
        except (Refused, NotFound) as cause:
            form.leave(pick, cause)
        else:
            form.done[spared.id] = spared
    return await form.answer(visit.t("Kept both."), undoable=False)


@router.post("/undo/{batch}")
async def undo(visit: Visiting, batch: Annotated[str, Path(pattern="^[0-9a-f]{32}$")]) -> Response:
    t = visit.t
    try:
        undone = await visit.core.lifecycle.undo(visit.view, batch=batch)
    except (NotFound, Refused) as cause:
        return await visit.back([t("Nothing was changed"), _why_not(visit, cause)], changed=False)
    back = [done.memory for done in undone if done.memory.state is State.ACTIVE and visit.view.sees(done.memory)]
    lines = [t.plural("Undone, for {count} memory.", "Undone, for {count} memories.", len(undone))]
    if moved := [done.memory.shelf for done in undone if done.before and done.before.shelf != done.memory.shelf]:
        lines.append(outcomes.now_seen_by(visit, moved))
    for memory in back if len(back) <= _LAST_SHOWN else ():
        lines.append(t("#{id} is back as it was: “{text}”", id=memory.id, text=await outcomes.quote(visit, memory)))
    page = visit.form_page
    if "/memory/" in page or not page:  # That memory may have no page here any more.
        return visit.go(f"memory/{back[0].id}" if back else visit.home, lines)
    return await visit.back(lines, changed=True, undoable=False)


def _why_not(visit: Visit, cause: NotFound | Refused) -> str:
    if isinstance(cause, NotFound):
        return visit.t("There is nothing of yours to undo here.")
    if cause.reason is Reason.CONFLICT:
        return visit.t("One of those memories has changed since, and undoing would lose that.")
    return outcomes.refusal(visit.t, cause)
