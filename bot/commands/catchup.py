"""`catchup`: what mattered in a period or in this thread, in a reply that is quick to read."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.commands.phrasing import Stop, labels_for, lines
from bot.commands.quotations import LEAD_UP_LENGTH, lead_up, quotation
from bot.commands.refusals import refusal
from bot.language.grammar import catchup as asking
from bot.language.labels import Labels
from bot.language.wording import N_
from bot.turn import Outcome, Request, Response, Turn
from memory.catchup import LONGEST_ABSENCE, MOST_READ, CatchUp, Heading, Highlight, MemoryNews
from memory.model import Change, Role, State
from memory.outcomes import Reason
from memory.text.normalize import shorten

_LONGEST = 1_300
"""Characters, before headings and links."""
_LINE = 170
_SOURCE = 30
"""About what a name and a day add to a line."""
_MOST_EARLIER = 3
_MEMORY_WEIGHT = 1.5
"""Where a change to a memory stands among the highlights: below a decision, and above most news."""
_HEADINGS = {
    Heading.DECIDED: N_("Decided:"),
    Heading.DISCUSSED: N_("Discussed:"),
    Heading.CHANGED: N_("Changed:"),
    Heading.DATED: N_("Coming up:"),
    Heading.NEWS: N_("Worth knowing:"),
    Heading.OPEN: N_("Open questions:"),
}
_CHANGES = {
    Change.SAVED: N_("saved by {name}"),
    Change.ADOPTED: N_("saved by {name}"),
    Change.RESTORED: N_("restored by {name}"),
    Change.FORGOTTEN: N_("forgotten by {name}"),
    Change.ARCHIVED: N_("archived by {name}"),
}

Item = Highlight | MemoryNews


class _Stretch(NamedTuple):
    start: datetime | None
    end: datetime | None
    whole_room: bool


class Recap(NamedTuple):
    """What was asked about, and what was found in it."""

    title: str
    found: CatchUp


async def catchup(turn: Turn, request: Request) -> Response:
    t, recap = turn.t, await read_recap(turn, request)
    items = _by_weight(recap.found, request.command.text)
    shown = _fitting(items)
    talk = sorted((item for item in shown if isinstance(item, Highlight)), key=lambda item: item.message.at)
    labels = await labels_for(turn, (), (item.message.author for item in talk))
    body = []
    for heading, title in _HEADINGS.items():
        if under := [await _highlight(turn, labels, item) for item in talk if item.heading is heading]:
            body += [t(title), *under]
    quoted = [message.key for item in talk for message in (*item.lead_up, item.message)]
    changes = [item for item in recap.found.changes if item in shown]
    return await put_together(turn, recap, body, quoted, changes, has_more=len(shown) < len(items))


async def read_recap(turn: Turn, request: Request) -> Recap:
    """Raises `Stop` where the words name no period."""
    stretch = await _stretch(turn, request)
    found = await turn.core.catching_up.read(
        turn.view, turn.topic, stretch.start, stretch.end, whole_room=stretch.whole_room
    )
    return Recap(_title(turn, stretch), found)


async def put_together(
    turn: Turn,
    recap: Recap,
    body: Sequence[str],
    quoted: Sequence[int],
    changes: Sequence[MemoryNews],
    *,
    has_more: bool,
) -> Response:
    """Put the lines about the talk under the title, and after them the changes to memories, the earliest first."""
    t, changes = turn.t, changes[::-1]
    labels = await labels_for(turn, (), (actor for news in changes for _, actor in _steps(news)))
    sections = [recap.title if body or changes else t("{span} Nothing stands out.", span=recap.title), *body]
    if changes:
        sections += [t("Memories:"), *(_change(turn, labels, news) for news in changes)]
    if any(news.memory.state is not State.ACTIVE for news in changes):
        command = "/memory removed scope:group" if turn.view.group else "/memory removed"
        sections.append(t("“{command}” shows what was removed.", command=command))
    if has_more:
        sections.append(t("There was more. Ask about a subject, or for a shorter period."))
    if recap.found.cut:
        sections.append(t("I read only the last {count} messages.", count=MOST_READ))
    active = tuple(news.memory for news in changes if news.memory.state is State.ACTIVE)
    return Response(Outcome.LISTED, lines(*sections), shown=active, quoted=tuple(quoted), listed=(), quiet=True)


async def _stretch(turn: Turn, request: Request) -> _Stretch:
    """The period that was named; or else this thread, if one is under way; or else the time since the asker spoke."""
    words, view = request.command.text, turn.view
    this_thread = asking.names("thread", words)
    whole_room = turn.settings.conversation.whole_room and not this_thread
    if not asking.names("away", words) and (
        named := asking.period(words, request.said_at, turn.zone, turn.conventions)
    ):
        return _Stretch(*named, whole_room)
    if this_thread:
        return _Stretch(None, None, whole_room)
    if request.literal and words and not asking.names("away", words):
        text = turn.t("I cannot read that as a period. Try “yesterday”, “last week”, “3 days” or “thread”.")
        raise Stop(refusal(Reason.BAD_DATES.value, text))
    # The days of an absence run on to now: "I was off on Monday, what did I miss?".
    away = asking.period(turn.message.text, request.said_at, turn.zone, turn.conventions)
    if away and turn.day_of(away[0]) < turn.day_of(view.now):
        return _Stretch(away[0], None, whole_room)
    if not asking.names("room", words) and await _is_thread_under_way(turn):
        return _Stretch(await turn.core.catching_up.last_seen(view, turn.topic, whole_room=False), None, False)
    last_seen = view.group and await turn.core.catching_up.last_seen(view, turn.topic, whole_room=whole_room)
    return _Stretch(last_seen or view.now - LONGEST_ABSENCE, None, whole_room)


async def _is_thread_under_way(turn: Turn) -> bool:
    window = await turn.core.history.window(turn.view, turn.topic) if turn.address.chat.thread else []
    return any(message.role is Role.TALK and message.author != turn.view.asker.key for message in window)


def _by_weight(found: CatchUp, words: str) -> list[Item]:
    """The weightiest first. Where decisions or changes were asked for, those come before the rest."""
    decisions, changes = asking.names("decisions", words), asking.names("changes", words)

    def weight(item: Item) -> float:
        if isinstance(item, MemoryNews):
            return _MEMORY_WEIGHT + 2 * changes
        return item.weight + 2 * {Heading.DECIDED: decisions, Heading.CHANGED: changes}.get(item.heading, False)

    items: list[Item] = [*found.highlights, *found.changes]
    return sorted(items, key=weight, reverse=True)


def _fitting(items: Sequence[Item]) -> list[Item]:
    fitting, room = [], _LONGEST
    for item in items:
        if isinstance(item, MemoryNews):
            size = (1 + len(_steps(item))) * _SOURCE + min(len(item.memory.text), _LINE)
        else:
            size = _SOURCE + min(len(item.message.text), _LINE)
            size += sum(5 + min(len(message.text), LEAD_UP_LENGTH) for message in item.lead_up)
        if size <= room:
            fitting.append(item)
            room -= size
    return fitting


def _title(turn: Turn, stretch: _Stretch) -> str:
    t = turn.t
    if stretch.start is None:
        return t("In this conversation:")
    first = turn.day_of(stretch.start)
    last = turn.day_of(stretch.end) - timedelta(1) if stretch.end else None
    if last is None:
        days = t("Since {day}", day=t.weekday_and_day(first))
    elif last == first:
        days = t.weekday_and_day(first)
    else:
        days = t("{start} to {end}", start=t.weekday_and_day(first), end=t.weekday_and_day(last))
    return t("{days}:", days=days) if stretch.whole_room else t("{days}, in this conversation:", days=days)


async def _highlight(turn: Turn, labels: Labels, item: Highlight) -> str:
    said = await quotation(turn, labels, item.message, shorten(item.message.text, _LINE))
    return "• " + " → ".join([*lead_up(turn, item.lead_up), said])


def _change(turn: Turn, labels: Labels, news: MemoryNews) -> str:
    t, memory = turn.t, news.memory
    by = [t(_CHANGES.get(change, N_("changed by {name}")), name=labels.name(actor)) for change, actor in _steps(news)]
    about = " · ".join([f"#{memory.id}", *by, t.day(turn.day_of(news.at))])
    if memory.state is not State.ACTIVE:
        return "• " + t("One was removed — {about}", about=about)
    return "• " + t("“{text}” — {about}", text=shorten(memory.text, _LINE), about=about)


def _steps(news: MemoryNews) -> list[tuple[Change, int | None]]:
    return [*news.earlier[-_MOST_EARLIER:], (news.change, news.actor)]
