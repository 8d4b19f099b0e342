"""What a model is shown for one reply: a pure function from what the view allows to messages within a token budget.

The first message holds all that stays the same from turn to turn. It has a fixed share of the budget, so nothing that
is said can change a byte of it, and providers can cache it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import groupby
from typing import Generic, TypeVar

from bot.config.personas import Persona
from bot.conversation.passages import excerpt, what_it_asks
from bot.llm import prompts
from bot.llm.budget import fit, tokens
from bot.llm.prompts import PromptMessage, inert, opening
from memory.access import View
from memory.memories.index import IndexEntry
from memory.messages.summaries import Summary
from memory.model import Memory, Message, Role, Scope

T = TypeVar("T")

_EARLIER_LENGTH = 2_000
_STABLE_SHARE = 0.65


@dataclass(frozen=True, slots=True)
class Material:
    """All that one reply may be made from. The core has read it through `view`."""

    view: View
    persona: Persona
    locale: str | None
    """None if the message is in a language that the bot has no words of its own in."""
    message: Message
    product_facts: str = ""
    standing: Sequence[Memory] = ()
    index: Sequence[IndexEntry] = ()
    summaries: Sequence[Summary] = ()
    relevant: Sequence[Memory] = ()
    """The best first. A standing memory among them is shown here if it found no room among the standing ones."""
    earlier: Sequence[Message] = ()
    window: Sequence[Message] = ()
    people: Mapping[int, str] = field(default_factory=dict)
    groups: Mapping[int, str] = field(default_factory=dict)
    local_time: datetime | None = None
    """Shown only to a persona that knows the date."""
    notes: Sequence[str] = ()
    """Instructions for this reply alone."""
    trips: Sequence[Memory] = ()
    """Under way, and shown whatever the message is about."""


@dataclass(frozen=True, slots=True)
class Bundle:
    """The messages for the model, and what found room in them."""

    lines: tuple[PromptMessage, ...]
    used: tuple[Memory, ...]
    index: tuple[IndexEntry, ...]
    summaries: tuple[Summary, ...]
    earlier: tuple[Message, ...]
    window: tuple[Message, ...]
    names: tuple[str, ...]
    """Of the persona, and of the people whom its tags name."""
    trips: tuple[Memory, ...] = ()

    @property
    def prompt(self) -> tuple[dict[str, str], ...]:
        return tuple(line._asdict() for line in self.lines)


@dataclass(frozen=True, slots=True)
class _Piece(Generic[T]):
    """One thing as it is shown. Its text can be clipped, and its tags cannot."""

    thing: T
    text: str
    before: str = ""
    after: str = ""

    @property
    def wrapping(self) -> int:
        return tokens(self.before + self.after) + 2

    def __str__(self) -> str:
        return self.before + self.text + self.after


class _Room:
    """Tokens to be handed out, to the most important part first."""

    def __init__(self, left: int) -> None:
        self.left = left

    def text(self, text: str, share: float, heading: str = "") -> str:
        return _section(heading, self.pieces([_Piece(None, text)] if text else [], share, heading))

    def pieces(
        self, pieces: Sequence[_Piece[T]], share: float, heading: str = "", wanted_later: int | None = None
    ) -> list[_Piece[T]]:
        """Fit pieces into their share of what is left, or into all that later parts do not need."""
        room = max(int(self.left * share), 0 if wanted_later is None else self.left - wanted_later)
        texts = fit([piece.text for piece in pieces], [piece.wrapping for piece in pieces], room - _cost([], heading))
        kept = [replace(piece, text=text) for piece, text in zip(pieces, texts, strict=False)]
        self.left -= _cost(kept, heading) if kept else 0
        return kept

    def whole(self, pieces: Iterable[_Piece[T]], share: float, heading: str) -> list[_Piece[T]]:
        """Keep those that fit unclipped, since half a rule is worse than none."""
        room, kept = int(self.left * share) - _cost([], heading), []
        for piece in pieces:
            if (cost := tokens(piece.text) + piece.wrapping) <= room:
                room -= cost
                kept.append(piece)
        self.left -= _cost(kept, heading) if kept else 0
        return kept


def build(material: Material, budget: int) -> Bundle:
    system, standing, index = _stable(material, int(budget * _STABLE_SHARE))
    nothing = "" if material.relevant or material.trips else prompts.NOTHING_RELEVANT
    notes = _paragraphs(nothing, _now(material), *material.notes, prompts.RECENT)
    room = _Room(budget - tokens(system) - tokens(notes) - 2)

    always = {memory.key for memory in standing}
    trips = tuple(memory for memory in material.trips if memory not in material.relevant)
    relevant = [_memory(material, memory) for memory in (*material.relevant, *trips) if memory.key not in always]
    window = [piece for message in reversed(material.window) for piece in reversed(_spoken(material, message))]
    earlier = [_earlier(material, message) for message in material.earlier]
    summaries = [_tagged(each, "summary", each.text, layer=each.layer) for each in reversed(material.summaries)]
    wants = [_cost(relevant, prompts.RELEVANT), _cost(window), _cost(earlier, prompts.EARLIER)]
    wants.append(_cost(summaries, prompts.SUMMARIES))

    last = room.pieces(_spoken(material, material.message)[::-1], 0.7, "", sum(wants))[::-1]
    relevant = room.pieces(relevant, 0.4, prompts.RELEVANT, sum(wants[1:]))
    window = room.pieces(window, 0.75, "", sum(wants[2:]))[::-1]
    earlier = sorted(
        room.pieces(earlier, 0.6, prompts.EARLIER, wants[3]), key=lambda piece: (piece.thing.at, piece.thing.key)
    )
    summaries = room.pieces(summaries, 1, prompts.SUMMARIES)[::-1]

    context = _paragraphs(
        _section(prompts.SUMMARIES, summaries),
        _section(prompts.RELEVANT, relevant),
        _section(prompts.EARLIER, earlier),
        notes,
    )
    turns = [
        PromptMessage("assistant" if _is_own_voice(piece.thing) else "user", str(piece)) for piece in (*window, *last)
    ]
    return Bundle(
        (PromptMessage("system", system), *_alternating([PromptMessage("user", context), *turns])),
        (*standing, *(memory for memory in _things(relevant) if memory not in trips)),
        index,
        _things(summaries),
        _things(earlier),
        tuple(dict.fromkeys(_things(window))),
        (material.persona.name, *material.people.values()),
        trips,
    )


def _stable(material: Material, budget: int) -> tuple[str, tuple[Memory, ...], tuple[IndexEntry, ...]]:
    persona, view = material.persona, material.view
    rules = prompts.GROUND_RULES.format(unknown="" if persona.knows_date else prompts.UNKNOWN_DATE)
    where = prompts.IN_A_GROUP if view.group else prompts.IN_A_DM.format(name=prompts.label(view.asker.name))
    named = material.locale and prompts.language_name(material.locale)
    language = prompts.LANGUAGE.format(language=named) if named else prompts.FOLLOW_LANGUAGE
    manner = f"{where} {language} {prompts.ADDRESS[view.asker.preferences.gender]}"
    room = _Room(budget - tokens(rules) - tokens(manner) - 4)

    who = room.text(f"You are {persona.name}. {persona.character}\n{persona.speech}\n{persona.background}", 0.7)
    facts = room.text(material.product_facts, 0.25, prompts.PRODUCT_FACTS)
    newest_first = sorted(material.standing, key=lambda memory: (memory.changed_at, memory.key), reverse=True)
    standing = room.whole((_memory(material, memory) for memory in newest_first), 1, prompts.STANDING)
    standing.sort(key=lambda piece: material.standing.index(piece.thing))
    entries = (_entry(material, entry) for entry in material.index)
    index = room.whole(entries, 0.6 if persona.document else 1, prompts.INDEX)
    pictures = room.whole((_Piece(each, each.caption, "- ") for each in persona.pictures), 0.5, prompts.PICTURES)
    system = _paragraphs(
        who,
        room.text(persona.document, 1),
        _section(prompts.PICTURES, pictures),
        rules,
        facts,
        manner,
        _section(prompts.STANDING, standing),
        _section(prompts.INDEX, index),
    )
    return system, _things(standing), _things(index)


def _memory(material: Material, memory: Memory) -> _Piece[Memory]:
    period = memory.period
    days = ""
    if period:
        days = f"{period.start} to {period.until}" if period.until != period.start else str(period.start)
        days += f", {period.phase(material.view.now).replace('_', ' ')}"
    return _tagged(
        memory,
        "memory",
        memory.text,
        of="this group" if memory.scope is Scope.GROUP else _name(material, memory.shelf.owner),
        only_in=_only_in(material, memory),
        days=days,
        said=_day_said(material, memory.changed_at),
        note="newer than the next, and disagrees with it: give both and offer to update" if memory.contradicts else "",
    )


def _entry(material: Material, entry: IndexEntry) -> _Piece[IndexEntry]:
    text = f"{entry.name}: {entry.hint}" if entry.hint else entry.name
    return _tagged(entry, "entry", text, only_in=_only_in(material, entry.memory))


def _only_in(material: Material, memory: Memory) -> str:
    """Name the group that a memory was kept for, so that the condition holds in a DM."""
    if memory.scope is not Scope.LOCAL or material.view.group:
        return ""
    return material.groups.get(memory.shelf.group or 0, "another group")


def _earlier(material: Material, message: Message) -> _Piece[Message]:
    by = _name(material, message.author) if message.author else "you"
    text = message.text or message.quote
    if len(text) > _EARLIER_LENGTH:
        text = excerpt(text, what_it_asks(material.message.text), _EARLIER_LENGTH)
    return _tagged(
        message, "earlier", text, **{"by" if message.text else "quoted_by": by}, said=_day_said(material, message.at)
    )


def _day_said(material: Material, at: datetime) -> str:
    """Today is not given as a date, since a persona may be meant not to know that."""
    zone = material.local_time.tzinfo if material.local_time else UTC
    day = at.astimezone(zone).date()
    return "today" if day == material.view.now.astimezone(zone).date() else str(day)


def _spoken(material: Material, message: Message) -> list[_Piece[Message]]:
    """Format a message of the conversation, after whatever was quoted with it."""
    if _is_own_voice(message):
        return [_Piece(message, inert(message.text))]
    if message.author is None:
        # Shown as its own words, confirmations would teach the model to write them.
        return [_tagged(message, "notice", message.text)] if message.text else []
    quote = [_tagged(message, "quote", message.quote)] if message.quote else []
    if material.view.group:
        return [*quote, _tagged(message, "message", message.text, by=_name(material, message.author))]
    return [*quote, _Piece(message, inert(message.text) or "…")]


def _is_own_voice(message: Message) -> bool:
    return message.role is Role.REPLY


def _now(material: Material) -> str:
    now = material.local_time
    return (
        prompts.NOW.format(now=f"{now:%A %Y-%m-%d %H:%M} ({now.tzinfo})") if now and material.persona.knows_date else ""
    )


def _name(material: Material, person: int | None) -> str:
    return material.people.get(person or 0, "someone")


def _tagged(thing: T, tag: str, text: str, **labels: str) -> _Piece[T]:
    return _Piece(thing, inert(text), opening(tag, **labels), f"</{tag}>")


def _things(pieces: Iterable[_Piece[T]]) -> tuple[T, ...]:
    return tuple(piece.thing for piece in pieces)


def _cost(pieces: Iterable[_Piece[T]], heading: str = "") -> int:
    return tokens(heading) + 2 + sum(tokens(piece.text) + piece.wrapping for piece in pieces)


def _section(heading: str, pieces: Sequence[_Piece[T]]) -> str:
    return "\n".join(filter(None, (heading, *map(str, pieces)))) if pieces else ""


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _alternating(lines: Iterable[PromptMessage]) -> list[PromptMessage]:
    """Many chat templates refuse two turns in a row from one side."""
    runs = groupby(lines, key=lambda line: line.role)
    return [PromptMessage(role, _paragraphs(*(line.content for line in run))) for role, run in runs]
