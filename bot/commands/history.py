"""`history`: an admin has the bot read what a group said before it came."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from adapters.port import Button, Reply
from bot.commands.buttons import READ_HISTORY
from bot.commands.phrasing import lines
from bot.commands.refusals import refusal
from bot.config import Settings
from bot.language.wording import Wording
from bot.turn import Outcome, Request, Response, Turn
from memory.limits import FOREVER, Limits
from memory.model import Group
from memory.outcomes import Reason
from memory.store.backfills import Backfill

UNAVAILABLE = "unavailable"


def days_to_read(settings: Settings, limits: Limits) -> int:
    days = settings.history.days
    return days if limits.message_days == FOREVER else min(days, limits.message_days)


def offer(t: Wording, days: int) -> Reply:
    text = t(
        "An admin can have me read the last {days} days here, so that I can answer about them too: press the button, or say “/memory history start”.",
        days=days,
    )
    return Reply(text, (Button(t("Read the history"), READ_HISTORY),))


def needs_import(t: Wording, platform: str) -> str:
    return t(
        "{platform} does not let a bot read earlier messages. To have me answer about them, export the chat and ask my operator to import it.",
        platform=platform.partition(":")[0].title(),
    )


async def history(turn: Turn, request: Request) -> Response:
    t, group, action = turn.t, turn.view.group, request.command.text
    if turn.platforms.archive(turn.view.asker.platform) is None:
        return refusal(UNAVAILABLE, needs_import(t, turn.view.asker.platform))
    if group is None:
        return refusal(Reason.GROUP_ONLY.value, t("I read the history of groups. Ask me for it in the group."))
    if action and not turn.view.admin:
        return Response(Outcome.REFUSED, t("Only an admin can ask for that."), Reason.NOT_OWNER.value, quiet=True)
    if action == "stop":
        if await turn.core.backfills.end(group.key):
            return Response(Outcome.DONE, t("I have stopped reading the history. What I have read stays."))
        return Response(Outcome.UNCHANGED, t("I am not reading this group's history just now."), quiet=True)
    if reading := await turn.core.backfills.under_way(group.key):
        text = t(
            "I am reading this group's history. Messages so far: {count}. “/memory history stop” stops that.",
            count=reading.taken,
        )
        return Response(Outcome.UNCHANGED, text, quiet=True)
    if not (days := days_to_read(turn.settings, turn.core.limits)):
        return refusal(UNAVAILABLE, t("My operator has turned off reading the history."))
    if action:
        return await _start(turn, group, days)
    offered = offer(t, days)
    return Response(Outcome.DONE, offered.text, buttons=offered.buttons, quiet=True)


async def _start(turn: Turn, group: Group, days: int) -> Response:
    t, since, caveat = turn.t, turn.view.now - timedelta(days=days), ""
    if (barred := await turn.core.listed.barred_until(group)) and barred > since:
        since = barred
        caveat = t(
            "Something was taken back here on {day}, and I cannot tell which earlier messages repeat it, so I will leave those out.",
            day=t.day(barred.astimezone(ZoneInfo(turn.settings.timezone)).date()),
        )
    await turn.core.backfills.begin(Backfill(group.key, since.timestamp(), t.locale))
    return Response(Outcome.DONE, lines(t("I will read the history now, and say here how far I have got."), caveat))
