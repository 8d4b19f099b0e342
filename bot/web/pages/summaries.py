"""What is kept of the long conversations in a place."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

from fastapi import APIRouter
from fastapi.responses import Response

from bot.language.mentions import with_names
from bot.language.wording import N_
from bot.web.cards import sheet
from bot.web.visit import Glancing, Visit
from memory.messages.summaries import Layer
from memory.model import Topic

router = APIRouter(prefix="/{place}")

_TOPICS_A_PAGE = 10
_LAYERS = {Layer.RECENT: N_("Recently"), Layer.OLDER: N_("Earlier"), Layer.ARCHIVE: N_("Long ago")}


class Summarized(NamedTuple):
    day: str
    layers: dict[str, list[str]]


@router.get("/summaries")
async def summaries(visit: Glancing, page: int = 1) -> Response:
    shown = sheet(await visit.core.summaries.topics(visit.view), page, _TOPICS_A_PAGE)
    topics = [
        Summarized(visit.t.day(at.astimezone(ZoneInfo(visit.zone)).date()), layers)
        for topic, at in shown.items
        if (layers := await _layers(visit, topic))
    ]
    return visit.page("summaries", "summaries", sheet=shown, topics=topics)


async def _layers(visit: Visit, topic: Topic) -> dict[str, list[str]]:
    core, view = visit.core, visit.view
    layers: dict[str, list[str]] = {}
    for summary in await core.summaries.read(view, topic):
        text = await with_names(summary.text, core.directory, view.asker.platform)
        layers.setdefault(visit.t(_LAYERS[summary.layer]), []).append(text)
    return layers
