"""What the core did or refused, in the screen's words."""

from collections.abc import Iterable

from bot.commands.phrasing import CHANGES, left_out, stayed
from bot.commands.refusals import REASONS
from bot.language.wording import N_, Wording
from bot.web.cards import audience, labels_for
from bot.web.visit import Visit
from memory.model import Draft, Memory, Shelf, State
from memory.outcomes import Done, Reason, Refused
from memory.text.normalize import shorten

_QUOTED = 120

_REASONS = REASONS | {
    Reason.EMPTY: N_("Write something first."),
    Reason.FULL: N_("There is no room left for that (the limit is {limit}). Shorten, archive or forget some memories."),
    Reason.GROUP_ONLY: N_("A group's memories are changed on that group's page."),
    Reason.DM_ONLY: N_("That is private, so it can only be done on your own pages."),
}


def refusal(t: Wording, refused: Refused) -> str:
    return t(_REASONS[refused.reason], limit=refused.limit)


async def placed(visit: Visit, done: Done, asked: Draft | None = None) -> list[str]:
    """What was put on a shelf, where it will be used, who can see it, and what gave way to it."""
    t, memory = visit.t, done.memory
    labels, (_, headline) = await labels_for(visit, [memory]), CHANGES[done.change]
    return [
        t(headline, id=memory.id, text=await quote(visit, memory)),
        labels.reach(memory) if memory.state is State.ACTIVE else t("#{id} is out of use.", id=memory.id),
        t("When: {days}", days=labels.days(memory.period)) if memory.period else "",
        _held_back(visit, asked, memory),
        *await side_effects(visit, done),
    ]


async def side_effects(visit: Visit, done: Done) -> list[str]:
    """What a change left behind, and what gave way to it."""
    t = visit.t
    former = [old for old in (done.before, *done.replaced) if old and done.change and old.text != done.memory.text]
    crowded = N_("#{id} no longer fits in every reply, and is used only when relevant: “{text}”")
    return [
        left_out(t, done),
        stayed(t, done),
        *[t("It replaces: “{text}”", text=await quote(visit, old)) for old in former],
        *[t(crowded, id=old.id, text=await quote(visit, old)) for old in done.crowded_out],
    ]


async def still_kept(visit: Visit, memory: Memory) -> list[str]:
    """Where the same as a forgotten memory is still in use."""
    t, twins = visit.t, await visit.core.reading.twins(visit.view, memory)
    labels = await labels_for(visit, twins)
    return [t("The same is still kept as #{id} ({scope}).", id=twin.id, scope=labels.scope(twin)) for twin in twins]


def readers(visit: Visit, shelves: Iterable[Shelf]) -> str:
    groups = {group.key: group for group in visit.groups}
    return visit.t.listing(dict.fromkeys(audience(visit.t, s.scope, groups.get(s.group or 0)) for s in shelves))


def now_seen_by(visit: Visit, shelves: Iterable[Shelf]) -> str:
    return visit.t("Who can see it now: {audience}", audience=readers(visit, shelves))


def _held_back(visit: Visit, asked: Draft | None, memory: Memory) -> str:
    """Say that a memory comes into use later than was asked for."""
    wanted, period, days = asked and asked.period, memory.period, visit.core.limits.show_days
    if not (wanted and period) or (wanted.start - wanted.show_from).days <= days:
        return ""
    return visit.t.plural(
        "I moved its first day of use to {day}: the earliest is {count} day before the first.",
        "I moved its first day of use to {day}: the earliest is {count} days before the first.",
        days,
        day=visit.t.day(period.show_from),
    )


async def quote(visit: Visit, memory: Memory) -> str:
    return shorten(await visit.named(memory.text), _QUOTED)
