"""What was lately learned, each with the talk that it came from. Its form goes to `several`."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

from fastapi import APIRouter
from fastapi.responses import Response

from bot.web.cards import cards, labels_for, sheet
from bot.web.visit import Visit, Visiting
from memory.model import STANDING, Memory

router = APIRouter(prefix="/{place}")

_SOURCES = 2
"""The latest of a memory's. A question and its outcome are two."""


class SourceQuote(NamedTuple):
    text: str
    by: str


@router.get("/review")
async def review(visit: Visiting, page: int = 1) -> Response:
    core, view = visit.core, visit.view
    disputed = {pair.learned for pair in await core.review.contradictions(view)}
    found = [memory for memory in await core.review.unconfirmed(view) if memory not in disputed]
    shown = sheet(found, page, visit.browser.app.settings.chat.page_size)
    return visit.page(
        "review",
        "review",
        sheet=shown,
        cards=await cards(visit, shown.items),
        sources=await sources(visit, list(shown.items)),
        disputed=len(disputed),
        standing=STANDING,
    )


async def sources(visit: Visit, memories: list[Memory]) -> dict[int, list[SourceQuote]]:
    """For each memory's key, what was said, as far as it may be read here."""
    found = await visit.core.review.sources(visit.view, memories)
    labels = await labels_for(visit, [], (message.author for talk in found.values() for message in talk))
    t, zone = visit.t, ZoneInfo(visit.zone)
    return {
        key: [
            SourceQuote(
                await visit.named(message.text),
                t(
                    "said by {name} on {day}",
                    name=labels.name(message.author),
                    day=t.day(message.at.astimezone(zone).date()),
                ),
            )
            for message in talk[-_SOURCES:]
        ]
        for key, talk in found.items()
    }
