"""The pages that list memories."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import Response

from bot.web import shelves
from bot.web.asked import safe
from bot.web.cards import audience, cards, sheet, tab_of
from bot.web.highlight import stretches
from bot.web.visit import Glancing, Visit, Visiting
from memory.memories.capacity import Space
from memory.model import Memory, Phase, Scope, Section
from memory.outcomes import NotFound
from memory.text.tokens import fold

router = APIRouter(prefix="/{place}")

_AS_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
_SHARED_FIRST = {Scope.GROUP: 0, Scope.WORKSPACE: 1}
_PHASES = (Phase.UNDER_WAY, Phase.UPCOMING, Phase.NOT_YET, Phase.OVER, Phase.EXPIRED)


class Meter(NamedTuple):
    scope: Scope
    label: str
    section: Section
    space: Space


@router.get("/about")
async def about(visit: Visiting, page: int = 1) -> Response:
    return await _list(visit, "about", Section.ABOUT_ME, await _under(visit, "about"), page)


@router.get("/notes")
async def notes(visit: Visiting, page: int = 1) -> Response:
    return await _list(visit, "notes", Section.NOTES, await _under(visit, "notes"), page)


@router.get("/memories")
async def memories(visit: Visiting, page: int = 1) -> Response:
    found = sorted(await _under(visit, "memories"), key=lambda memory: _SHARED_FIRST.get(memory.scope, 2))
    return await _list(visit, "memories", Section.GROUP, found, page)


@router.get("/workspace")
async def workspace(visit: Visiting, page: int = 1) -> Response:
    return await _list(visit, "workspace", Section.GROUP, await _under(visit, "workspace"), page)


@router.get("/dated")
async def dated(visit: Visiting, page: int = 1) -> Response:
    def nearest_first(memory: Memory) -> tuple[int, int]:
        assert memory.period
        phase, today = memory.period.phase(visit.view.now), visit.view.now.date()
        return _PHASES.index(phase), abs((memory.period.start - today).days)

    section = Section.GROUP if visit.view.group else Section.DATED
    return await _list(visit, "dated", section, sorted(await _under(visit, "dated"), key=nearest_first), page)


@router.get("/removed")
async def removed(visit: Visiting, page: int = 1) -> Response:
    scopes = (Scope.GROUP, Scope.WORKSPACE) if visit.view.group else (None,)
    found = [memory for scope in scopes for memory in await visit.core.reading.removed(visit.view, scope)]
    shown = sheet(found, page, visit.browser.app.settings.chat.page_size)
    return visit.page("removed", "removed", sheet=shown, cards=await cards(visit, shown.items))


@router.get("/search")
async def search(visit: Glancing, q: str = "", page: int = 1) -> Response:
    words = safe(q or visit.typed.get("search", ""))
    shown = sheet(await _search(visit, words) if words else [], page, visit.browser.app.settings.chat.page_size)
    found = [(card, stretches(card.text, words, unfinished=True)) for card in await cards(visit, shown.items)]
    return visit.page("search", q=words, sheet=shown, found=found, shelves=shelves.destinations(visit))


async def _search(visit: Visit, words: str) -> list[Memory]:
    """Return the memories that hold the letters typed so far, and then those on the subject."""
    core = visit.core
    held = await asyncio.to_thread(_holding, await core.reading.listing(visit.view), words)
    related = await core.reading.listing(visit.view, about=await core.query(words))
    return list({memory.key: memory for memory in (*held, *related)}.values())


def _holding(listed: Sequence[Memory], words: str) -> list[Memory]:
    parts = _folded(words).split()
    return [memory for memory in listed if (text := _searchable(memory)) and all(part in text for part in parts)]


def _searchable(memory: Memory) -> str:
    period = memory.period
    details = (period.title, period.location, period.address, *period.tags) if period else ()
    return _folded("\n".join((memory.text, memory.name, memory.hint, f"#{memory.id}", *details)))


def _folded(text: str) -> str:
    """Hiragana finds katakana too, since a word is in hiragana while it is being typed."""
    return fold(text).translate(_AS_KATAKANA)


async def _under(visit: Visit, tab: str) -> list[Memory]:
    if tab not in visit.tabs:
        raise NotFound
    listed = await visit.core.reading.listing(visit.view)
    return [memory for memory in listed if tab_of(memory, visit.view.group) == tab]


async def _list(visit: Visit, tab: str, section: Section, found: Sequence[Memory], page: int) -> Response:
    shown = sheet(found, page, visit.browser.app.settings.chat.page_size)
    meters = await _meters(visit, section)
    listed = await cards(visit, shown.items)
    return visit.page("list", tab, sheet=shown, cards=listed, meters=meters, shelves=shelves.destinations(visit))


async def _meters(visit: Visit, section: Section) -> list[Meter]:
    """The space left in each scope that has this section. A group's local one is shown once something is in it."""
    view, meters = visit.view, []
    groups = {group.key: group for group in visit.groups}
    for shelf, grant in view.grants.items():
        space = (await visit.core.reading.space(view, shelf)).get(section)
        if space and grant.recall and (space.used or shelf.scope is not Scope.LOCAL):
            meters.append(
                Meter(shelf.scope, audience(visit.t, shelf.scope, groups.get(shelf.group or 0)), section, space)
            )
    return sorted(meters, key=lambda meter: meter.scope is not Scope.PRIVATE)
