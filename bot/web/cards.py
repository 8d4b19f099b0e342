"""Memories as a page shows them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.language.labels import KINDS, STATES, Labels
from bot.language.wording import Wording
from bot.web.timeline import Timeline
from bot.web.visit import Visit
from memory.model import ABOUT_ME, STANDING, Group, Memory, Scope, State

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Card:
    memory: Memory
    text: str
    """With names in place of mentions."""
    audience: str
    kind: str
    source: str
    marks: Sequence[str]
    days: str
    timeline: Timeline | None
    opens: bool
    """False for a fellow member's memory, which has no page here."""
    tickable: bool


@dataclass(frozen=True, slots=True)
class CardPage(Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    number: int
    pages: int
    total: int


def sheet(items: Sequence[T], wanted: int, size: int) -> CardPage[T]:
    pages = max(1, math.ceil(len(items) / size))
    number = max(1, min(wanted, pages))
    return CardPage(items[(number - 1) * size : number * size], number, pages, len(items))


async def labels_for(visit: Visit, memories: Iterable[Memory], also: Iterable[int | None] = ()) -> Labels:
    return await Labels.load(visit.core, visit.view, visit.t, visit.zone, memories, also)


async def cards(visit: Visit, memories: Sequence[Memory]) -> list[Card]:
    t, view = visit.t, visit.view
    labels = await labels_for(visit, memories)
    crowded = await visit.core.reading.crowded_out(view, memories)
    return [
        Card(
            memory,
            await visit.named(memory.text),
            audience(t, memory.scope, labels.groups.get(memory.shelf.group or 0)),
            t(KINDS[memory.kind]),
            labels.source(memory),
            _marks(labels, memory, crowded=memory.key in crowded),
            labels.days(memory.period) if memory.period else "",
            Timeline.of(memory.period, view.now, t) if memory.period else None,
            opens=memory.shelf in view.grants and memory.shelf.owner in (None, view.asker.key),
            tickable=view.grant(memory.shelf).withdraw,
        )
        for memory in memories
    ]


def audience(t: Wording, scope: Scope, group: Group | None) -> str:
    """Who can see a scope, in a few words."""
    name = group.name if group else t("another group")
    match scope:
        case Scope.PRIVATE:
            return t("Only you")
        case Scope.PUBLIC:
            return t("Public")
        case Scope.LOCAL:
            return t("Only in {group}", group=name)
        case Scope.GROUP:
            return t("Everyone in {group}", group=name)
        case Scope.WORKSPACE:
            return t("The whole workspace")


def tab_of(memory: Memory, group: Group | None) -> str:
    """The list that holds a memory, on a group's pages or with None on the person's own."""
    if memory.state is not State.ACTIVE:
        return "removed"
    if memory.shelf.workspace and not group:
        return "workspace"
    if memory.period:
        return "dated"
    if group:
        return "memories"
    return "about" if memory.kind in ABOUT_ME else "notes"


def _marks(labels: Labels, memory: Memory, *, crowded: bool) -> list[str]:
    t, grant = labels.t, labels.view.grant(memory.shelf)
    marks = [] if memory.shelf.owner in (None, labels.view.asker.key) else [labels.whose(memory)]
    if memory.state in STATES:
        marks.append(t(STATES[memory.state]))
    elif not grant.recall:
        marks.append(t("not in use while you are not in that group"))
    elif crowded:
        marks.append(t("used only when relevant"))
    elif memory.kind in STANDING and grant.standing and not memory.period:
        marks.append(t("in every reply"))
    if memory.disputes:
        marks.append(t("disagrees with an earlier memory"))
    return marks
