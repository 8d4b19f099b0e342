"""One line for a memory or a duty, with its source, for replies that gather many."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.commands.phrasing import labels_for
from bot.commands.quotations import quotation
from bot.language.labels import Labels
from bot.turn import Outcome, Response, Turn
from memory.answers import Source
from memory.model import Memory, Message, Person
from memory.team.duties import Duty
from memory.text.normalize import shorten

_LINE = 170


class Cited(NamedTuple):
    line: str
    sources: tuple[Source, ...]


async def labels_of(turn: Turn, sources: Sequence[Source]) -> Labels:
    memories = [source for source in sources if isinstance(source, Memory)]
    return await labels_for(turn, memories, (source.author for source in sources))


def cite_memory(turn: Turn, labels: Labels, memory: Memory, words: str = "") -> Cited:
    """Quote a memory, or some words of it, with its days and with who last stated it."""
    t, credits = turn.t, labels.credits.get(memory.key)
    changed = credits.changed if credits else None
    by = t("changed by {name}", name=labels.name(changed.actor)) if changed else labels.name(memory.author)
    days = labels.when(memory.period) if memory.period else ""
    about = [days, f"#{memory.id}", by, t.day(turn.day_of(changed.at if changed else memory.created_at))]
    line = t("“{text}” — {about}", text=shorten(words or memory.text, _LINE), about=" · ".join(filter(None, about)))
    return Cited(line, (memory,))


async def cite_duty(turn: Turn, labels: Labels, duty: Duty) -> Cited:
    """Quote the words that give someone a duty, with its days if it has an end."""
    source = duty.source
    if isinstance(source, Memory):
        return cite_memory(turn, labels, source, duty.statement)
    said = await quotation(turn, labels, source, shorten(duty.statement, _LINE))
    return Cited(f"{said} · {labels.span(duty.period)}" if duty.period else said, (source,))


async def cite_owners(turn: Turn, labels: Labels, duties: Sequence[Duty]) -> list[Cited]:
    """Quote each statement once, under the names that its owners go by now, in the order of those names."""
    shared: dict[tuple[Source, str], list[Duty]] = {}
    for duty in sorted(duties, key=lambda duty: duty.owner.name.casefold()):
        shared.setdefault((duty.source, duty.statement), []).append(duty)
    cited = []
    for same in shared.values():
        names = turn.t.listing([await name_of(turn, duty.owner) for duty in same])
        line, sources = await cite_duty(turn, labels, same[0])
        cited.append(Cited(turn.t("{name}: {duty}", name=names, duty=line), sources))
    return cited


async def name_of(turn: Turn, owner: Person) -> str:
    has_left = await turn.core.members.has_left(turn.view, owner)
    return turn.t("{name} (has left this group)", name=owner.name) if has_left else owner.name


def response_citing(outcome: Outcome, text: str, items: Sequence[Cited]) -> Response:
    """Return a response that is tied to its sources, so that it is withdrawn with any of them."""
    sources = dict.fromkeys(source for item in items for source in item.sources)
    shown = tuple(source for source in sources if isinstance(source, Memory))
    quoted = tuple(source.key for source in sources if isinstance(source, Message))
    return Response(outcome, text, shown=shown, quoted=quoted, listed=(), quiet=True)
