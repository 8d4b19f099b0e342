"""Searching a group's talk, and remembering or forgetting a message by the rules of chat."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Path
from fastapi.responses import Response

from bot.commands import remember_this, talk, which_day
from bot.commands.phrasing import Stop
from bot.commands.refusals import bad_dates
from bot.commands.remember import saving_of
from bot.language.dates import BadDates, DayInDoubt, ZoneUnknown
from bot.language.intents import Command, Intent
from bot.language.statements import Doubt
from bot.language.wording import N_
from bot.turn import Request, Turn
from bot.web import outcomes
from bot.web.asked import asked
from bot.web.cards import cards
from bot.web.highlight import stretches
from bot.web.pages.changes import Replacing, resolution
from bot.web.pages.editor import DOUBTED, FormError, contradiction
from bot.web.remarks import remarks
from bot.web.turns import turn_in_group
from bot.web.visit import Glancing, Visit, Visiting
from memory.answers import Hit, likeliest
from memory.model import Message
from memory.outcomes import Done, Refused, Unsure

router = APIRouter(prefix="/{place}/talk")

Key = Annotated[int, Path(ge=1, lt=2**31)]
Seen = Annotated[int, Form(alias="revision")]

_MOST_FOUND = 20
_MOST_DISTANT = 3
_GONE = N_("That message has changed or gone, so I have changed nothing.")


@router.get("")
async def search(visit: Glancing, q: str = "") -> Response:
    return await _results(visit, asked(visit, q))


@router.post("/{key}/remember")
async def remember(
    visit: Visiting,
    key: Key,
    seen: Seen,
    replacing: Replacing = None,
    insisted: Annotated[bool, Form()] = False,
    number: Annotated[int | None, Form(ge=0)] = None,
) -> Response:
    """`number` is which of the days on offer was meant."""
    t, turn = visit.t, await turn_in_group(visit)
    if (message := await _as_seen(visit, key, seen)) is None:
        return await _results(visit, asked(visit), t(_GONE))
    request = Request(Command(Intent.REMEMBER), message.at, messages=(key,), revision=seen)
    days: Sequence[str] = ()
    try:
        result = await _save(turn, replace(request, resolution=resolution(replacing), insisted=insisted, day=number))
        if isinstance(result, Done):
            return _back(visit, await outcomes.placed(visit, result), undoable=bool(result.change))
        if isinstance(result, Unsure):
            hitch = contradiction(visit, result.rivals)
        else:
            hitch = FormError(t(DOUBTED[result]), asks="insist")
    except ZoneUnknown:
        hitch = FormError(t("I need your time zone for that. Set it in your settings, and try again."))
    except DayInDoubt as doubt:
        hitch, days = FormError(t("When do you mean?"), asks="day"), [which_day.in_words(t, s) for s in doubt.choices]
    except BadDates as bad:
        hitch = FormError(bad_dates(turn, bad).text)
    except Refused as refused:
        hitch = FormError(outcomes.refusal(t, refused))
    except Stop as stop:
        hitch = FormError(stop.response.text)
    return visit.page(
        "talk_remember",
        "talk",
        409 if hitch.asks else 422,
        question=asked(visit),
        remark=(await remarks(visit, turn, [Hit(message, 1)]))[0],
        hitch=hitch,
        others=await cards(visit, hitch.memories),
        days=days,
        insisted=insisted,
        number=number,
    )


@router.get("/{key}/forget")
async def ask_to_forget(visit: Visiting, key: Key, q: str = "") -> Response:
    turn = await turn_in_group(visit)
    if (message := await visit.core.history.message(visit.view, key)) is None:
        return await _results(visit, asked(visit, q), visit.t(_GONE))
    return visit.page(
        "talk_forget",
        "talk",
        question=asked(visit, q),
        remark=(await remarks(visit, turn, [Hit(message, 1)]))[0],
        learned=await cards(visit, await visit.core.withdrawing.learned_from(visit.view, [key])),
    )


@router.post("/{key}/forget")
async def forget(visit: Visiting, key: Key, seen: Seen) -> Response:
    turn = await turn_in_group(visit)
    if await _as_seen(visit, key, seen) is None:
        return await _results(visit, asked(visit), visit.t(_GONE))
    response = await talk.take(turn, Request(Command(Intent.FORGET), visit.view.now), [key])
    return _back(visit, (await visit.named(response.text)).splitlines())


async def _results(visit: Visit, words: str, hitch: str = "") -> Response:
    turn, hits = await turn_in_group(visit), []
    if words:
        query, whole_room = await visit.core.query(words), turn.settings.conversation.whole_room
        hits = await visit.core.answers.search(
            visit.view, turn.topic, query, _MOST_FOUND, whole_room=whole_room, only_talk=True
        )
    likely = likeliest(hits)
    close = [hit for hit in hits if hit in likely or any(run.matched for run in stretches(hit.source.text, words))]
    return visit.page(
        "talk",
        "talk",
        409 if hitch else 200,
        question=words,
        hitch=hitch,
        found=await remarks(visit, turn, close, words),
        distant=await remarks(visit, turn, [] if close else hits[:_MOST_DISTANT]),
        is_cut=len(close) == _MOST_FOUND,
    )


async def _as_seen(visit: Visit, key: int, seen: int) -> Message | None:
    message = await visit.core.history.message(visit.view, key)
    return message if message and remember_this.checksum(message) == seen else None


async def _save(turn: Turn, request: Request) -> Done | Unsure | Doubt:
    words = await remember_this.pointed_words(turn, request)
    if copy := await remember_this.saved_before(turn, request, words):
        return Done(None, copy)
    _, view, shelf, draft = await saving_of(turn, request, words)
    return (
        draft if isinstance(draft, Doubt) else await turn.core.writing.remember(view, shelf, draft, request.resolution)
    )


def _back(visit: Visit, notice: Sequence[str], *, undoable: bool = False) -> Response:
    words = asked(visit)
    return visit.go(f"talk?{urlencode({'q': words})}" if words else "talk", notice, undoable=undoable)
