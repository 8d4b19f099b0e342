"""A memory's history: who did what to it, and the values that it has had."""

from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.language.labels import SCOPES
from bot.language.wording import N_
from bot.web.cards import labels_for
from bot.web.visit import Visit
from memory.memories import details
from memory.model import Change, Memory, Revision

_STEPS = {
    Change.SAVED: N_("Saved by {name}"),
    Change.UPDATED: N_("Changed by {name}"),
    Change.MOVED: N_("Moved by {name}"),
    Change.FORGOTTEN: N_("Forgotten by {name}"),
    Change.ARCHIVED: N_("Archived by {name}"),
    Change.RESTORED: N_("Restored by {name}"),
    Change.MERGED: N_("Replaced with another memory by {name}"),
    Change.ADOPTED: N_("Confirmed by {name}"),
    Change.REJECTED: N_("Rejected by {name}"),
    Change.UNDONE: N_("Put back as it was by {name}"),
}


class HistoryRow(NamedTuple):
    number: int
    what: str
    day: str
    scope: str
    """Empty where it is that of the step before."""
    text: str = ""
    """Empty, as is the rest, where the step brought no new value."""
    facts: tuple[str, ...] = ()
    """Its days and details."""
    replaced_on: str = ""


async def history(visit: Visit, memory: Memory) -> list[HistoryRow]:
    """Return the steps that the view may know of, the latest first."""
    t, rows = visit.t, []
    steps = [step for step in await visit.core.reading.revisions(visit.view, memory.id) if step.change in _STEPS]
    labels = await labels_for(visit, [], (step.actor for step in steps))

    def day(moment: datetime) -> str:
        return t.day(moment.astimezone(ZoneInfo(visit.zone)).date())

    for at, (before, step) in enumerate(zip([None, *steps], steps, strict=False)):
        scope = "" if before and before.shelf == step.shelf else t(SCOPES[step.shelf.scope])
        row = HistoryRow(step.number, t(_STEPS[step.change], name=labels.name(step.actor)), day(step.at), scope)
        if before is None or _differ(before, step):
            successor = next((later for later in steps[at:] if _differ(step, later)), None)
            row = row._replace(
                text=await visit.named(step.text),
                facts=(labels.when(step.period), *details.unsaid(step.text, step.period)) if step.period else (),
                replaced_on=day(successor.at) if successor else "",
            )
        rows.append(row)
    return rows[::-1]


def _differ(one: Revision, other: Revision) -> bool:
    return (one.text, one.period) != (other.text, other.period)
