"""What each kind of look-up finds. All of them read through the turn's view, and none changes anything."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from bot.conversation.retrieve import with_members_asked_about
from bot.language import grammar
from bot.language.dates import days_asked
from bot.language.words import particulars, telling
from bot.turn import Turn
from memory.access import View
from memory.answers import Source
from memory.messages.history import MOST_TALK
from memory.model import UNRECORDED, Memory, Message, Period
from memory.search.history import Days
from memory.team.duties import Duty
from memory.text.normalize import plain

_WEIGHED, _MOST_HITS, _FEWEST_HITS = 24, 8, 3
_POSSIBLE = 0.02
_MOST_DAYS_AWAY = 14
_SOON, _LATELY = timedelta(days=30), timedelta(days=7)
_NO_DAYS = "That is no period that I can read. Try one like next week, March, or 2031-03-01 to 2031-03-09."


@dataclass(frozen=True, slots=True)
class Wanted:
    turn: Turn
    words: str
    pointed_at: Source | None = None
    """The result of an earlier look-up, if the words are its ref."""

    @property
    def whole_room(self) -> bool:
        return self.turn.settings.conversation.whole_room

    def days(self, *, past: bool = False) -> Days | None:
        turn = self.turn
        asked = days_asked(self.words, turn.view.now, turn.zone, turn.conventions, past=past)
        return Days(*asked, turn.zone) if asked else None

    def days_from_today(self, before: timedelta, after: timedelta) -> Days:
        today = self.turn.day_of(self.turn.view.now)
        return Days(today - before, today + after, self.turn.zone)

    async def view(self) -> View:
        """The speaker's view, opened to the members that their message or the query asks about."""
        core, view = self.turn.core, self.turn.view
        for text in (self.turn.message.text, self.words):
            view = await with_members_asked_about(core, view, text)
        return view

    def earlier(self, sources: Iterable[Source]) -> list[Source]:
        """Leave out the message that is being answered, what has been said since, and talk that is out of reach."""
        asking = self.turn.message

        def is_earlier(message: Message) -> bool:
            in_reach = self.whole_room or message.topic == asking.topic
            return in_reach and (asking.key == UNRECORDED or message.key < asking.key)

        return [each for each in sources if isinstance(each, Memory) or is_earlier(each)]


@dataclass(frozen=True, slots=True)
class Results:
    sources: Sequence[Source] = ()
    """Those that most deserve room come first."""
    notes: Mapping[Source, str] = field(default_factory=dict)
    in_order_said: bool = False
    remark: str = ""


async def search(wanted: Wanted) -> Results:
    return await _search(wanted, await wanted.view())


async def entry(wanted: Wanted) -> Results:
    """An entry goes by the name that the topic's snapshot gave it, as well as by its present one."""
    turn, name = wanted.turn, plain(wanted.words.partition(":")[0])
    index, view = turn.core.index, turn.view
    named = [each.memory for each in await index.snapshot(view, turn.topic) if plain(each.name) == name]
    usable = [memory for memory in await index.entries(view) if view.uses(memory, in_season=False)]
    named += (memory for memory in usable if not name or plain(memory.name) == name)
    return Results(named) if named else await search(wanted)


async def thread(wanted: Wanted) -> Results:
    """With no words, the thread in which the question was asked."""
    turn = wanted.turn
    about = wanted.pointed_at if wanted.words else turn.message
    if not isinstance(about, Message):
        found = await search(replace(wanted, words=about.text) if about else wanted)
        about = next((each for each in found.sources if isinstance(each, Message)), None)
    if about is None:
        return Results()
    said = await turn.core.history.thread(turn.view, turn.topic, about, whole_room=wanted.whole_room)
    ends = {about, *said[:1], *said[-5:]}
    return Results(wanted.earlier(sorted(_telling_first(said), key=lambda each: each not in ends)), in_order_said=True)


async def dates(wanted: Wanted) -> Results:
    """The dated memories of a period, and the talk that names a day of it."""
    turn, view = wanted.turn, await wanted.view()
    days = wanted.days() if wanted.words else wanted.days_from_today(timedelta(), _SOON)
    if days is None:
        return Results(remark=_NO_DAYS)
    dated = [m for m in await turn.core.reading.during(view, days.first, days.last) if view.uses(m, in_season=False)]
    talk = await turn.core.history.naming(view, turn.topic, days, whole_room=wanted.whole_room)
    return Results(wanted.earlier([*dated, *talk]))


async def said(wanted: Wanted) -> Results:
    """The talk of a period, or else of the last week, by the members named or by anyone."""
    turn = wanted.turn
    days = wanted.days(past=True) or wanted.days_from_today(_LATELY, timedelta())
    by = [person.key for naming in await turn.core.members.named(turn.view, wanted.words) for person in naming.people]
    talk = await turn.core.history.said_on(turn.view, turn.topic, days, by, whole_room=wanted.whole_room)
    remark = "Only the end of that period was read. Ask for fewer days to read more." if len(talk) == MOST_TALK else ""
    worth_reading = [message for message in talk if not grammar.is_filler(message.text)]
    return Results(wanted.earlier(_telling_first(worth_reading)), in_order_said=True, remark=remark)


async def team(wanted: Wanted) -> Results:
    """Who is away, who owns what, and what else members have said of themselves that bears on the words."""
    turn, core = wanted.turn, wanted.turn.core
    if turn.view.group is None:
        return replace(await search(wanted), remark="What a group knows can be looked up only in that group.")
    view = await core.gate.with_everyone(turn.view)
    notes = await _away(wanted, view)
    words = telling(wanted.words)
    named = {person.key for naming in await core.members.named(view, wanted.words) for person in naming.people}
    duties = await core.duties.in_group(view)
    asked = [duty for duty in duties if duty.owner.key in named or words & telling(duty.statement)]
    first = [*(duty.source for duty in asked), *notes]
    for duty in duties:
        has_left = await core.members.has_left(view, duty.owner)
        _add_note(notes, duty.source, _noted(duty, has_left=has_left))
    near = () if asked or wanted.days() else (await _search(wanted, view)).sources[:_FEWEST_HITS]
    return Results(wanted.earlier([*first, *near, *notes]), notes)


FINDERS: Mapping[str, Callable[[Wanted], Awaitable[Results]]] = {
    finder.__name__: finder for finder in (search, entry, thread, dates, said, team)
}


async def _search(wanted: Wanted, view: View) -> Results:
    """What holds all the words comes first, since the ranker looks for answers and marks down what only repeats them."""
    turn, words = wanted.turn, telling(wanted.words)
    if not wanted.words:
        return Results()
    hits = await turn.core.answers.search(
        view,
        turn.topic,
        await turn.core.query(wanted.words),
        _WEIGHED,
        whole_room=wanted.whole_room,
        before=turn.message.number,
        days=wanted.days(),
        members=bool(view.members),
    )
    hits.sort(key=lambda hit: not words <= telling(hit.source.text))
    near = [hit for hit in hits[_FEWEST_HITS:] if hit.chance >= _POSSIBLE or words & telling(hit.source.text)]
    hits = [*hits[:_FEWEST_HITS], *near][:_MOST_HITS]
    return Results(wanted.earlier(each for hit in hits for each in (hit.asked, hit.source) if each))


async def _away(wanted: Wanted, view: View) -> dict[Source, str]:
    """The news of each absence in the days asked about, or else in the coming week."""
    core, today = wanted.turn.core, wanted.turn.day_of(view.now)
    days = wanted.days() or wanted.days_from_today(timedelta(), _LATELY)
    count = min((days.last - days.first).days + 1, _MOST_DAYS_AWAY)
    moments = [view.now + (days.first - today) + timedelta(days=day) for day in range(count)]
    away = await core.absences.of_anyone(view, await core.reading.in_use(view), moments)
    notes: dict[Source, str] = {}
    for person, (period, sources, stand_in) in away.items():
        # A note holds only what its own source says, since the other may be out of reach or find no room.
        _add_note(notes, sources[0], f"{person.name} is away {_span(period)}")
        if stand_in:
            _add_note(notes, sources[-1], f"{stand_in.name} stands in for {person.name}")
    return notes


def _add_note(notes: dict[Source, str], source: Source, note: str) -> None:
    notes[source] = f"{notes[source]}; {note}" if source in notes else note


def _noted(duty: Duty, *, has_left: bool) -> str:
    if has_left:
        return f"{duty.owner.name} has left this group"
    if duty.period:
        return f"{duty.owner.name} has the turn {_span(duty.period)}"
    return f"{duty.owner.name} has it from {duty.starts}" if duty.starts else f"{duty.owner.name} has it now"


def _span(period: Period) -> str:
    return f"from {period.start} to {period.until}"


def _telling_first(talk: Iterable[Message]) -> list[Message]:
    return sorted(talk, key=lambda each: -min(len(telling(each.text)), 8) - 2 * bool(particulars(each.text)))
