"""What a model is shown for one reply: a pure function from what the view allows to messages within a token budget.

The first message holds all that stays the same from turn to turn. It has a fixed share of the budget, so nothing that
is said can change a byte of it, and providers can cache it. What was recalled comes with the last message, since a
server whose context is too small drops the oldest ones.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby

from bot.config.personas import Persona
from bot.conversation.pieces import Allotment, PromptPiece, cost_of, in_tags, section, things
from bot.conversation.tags import Tags
from bot.llm import prompts
from bot.llm.budget import tokens
from bot.llm.prompts import PromptMessage, inert
from memory.access import View
from memory.memories.index import IndexEntry
from memory.messages.summaries import Summary
from memory.model import Memory, Message, Role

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
    can_look_up: bool = False

    @property
    def tags(self) -> Tags:
        zone = (self.local_time and self.local_time.tzinfo) or UTC
        return Tags(self.view, zone, self.people, self.groups, self.message.text)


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


def build(material: Material, budget: int) -> Bundle:
    system, standing, index = _stable(material, int(budget * _STABLE_SHARE))
    tags = material.tags
    nothing = "" if material.relevant or material.trips else prompts.NOTHING_RELEVANT
    notes = _paragraphs(nothing, _now(material), *material.notes, _manner(material), prompts.LAST)
    room = Allotment(budget - tokens(system) - tokens(notes) - tokens(prompts.RECENT) - 4)

    always = {memory.key for memory in standing}
    trips = tuple(memory for memory in material.trips if memory not in material.relevant)
    relevant = [tags.memory(memory) for memory in (*material.relevant, *trips) if memory.key not in always]
    window = [piece for message in reversed(material.window) for piece in reversed(_spoken(material, message))]
    earlier = [tags.earlier(message) for message in material.earlier]
    summaries = [in_tags(each, "summary", each.text, layer=each.layer) for each in reversed(material.summaries)]
    wants = [cost_of(relevant, prompts.RELEVANT), cost_of(window), cost_of(earlier, prompts.EARLIER)]
    wants.append(cost_of(summaries, prompts.SUMMARIES))

    last = room.pieces(_spoken(material, material.message)[::-1], 0.7, "", sum(wants))[::-1]
    relevant = room.pieces(relevant, 0.4, prompts.RELEVANT, sum(wants[1:]))
    window = room.pieces(window, 0.75, "", sum(wants[2:]))[::-1]
    earlier = sorted(
        room.pieces(earlier, 0.6, prompts.EARLIER, wants[3]), key=lambda piece: (piece.thing.at, piece.thing.key)
    )
    summaries = room.pieces(summaries, 1, prompts.SUMMARIES)[::-1]

    before = _paragraphs(section(prompts.SUMMARIES, summaries), prompts.RECENT if window else "")
    recalled = _paragraphs(section(prompts.RELEVANT, relevant), section(prompts.EARLIER, earlier), notes)
    turns = [PromptMessage("user", before), *map(_turn, window), PromptMessage("user", recalled), *map(_turn, last)]
    return Bundle(
        (PromptMessage("system", system), *_alternating(turns)),
        (*standing, *(memory for memory in things(relevant) if memory not in trips)),
        index,
        things(summaries),
        things(earlier),
        tuple(dict.fromkeys(things(window))),
        (material.persona.name, *material.people.values()),
        trips,
    )


def _stable(material: Material, budget: int) -> tuple[str, tuple[Memory, ...], tuple[IndexEntry, ...]]:
    persona, view, tags = material.persona, material.view, material.tags
    rules = prompts.GROUND_RULES.format(unknown="" if persona.knows_date else prompts.UNKNOWN_DATE)
    rules += f"\n{prompts.LOOK_UP}" if material.can_look_up else ""
    where = prompts.IN_A_GROUP if view.group else prompts.IN_A_DM.format(name=prompts.label(view.asker.name))
    room = Allotment(budget - tokens(rules) - tokens(where) - 4)

    who = room.text(f"You are {persona.name}. {persona.character}\n{persona.speech}\n{persona.background}", 0.7)
    facts = room.text(material.product_facts, 0.25, prompts.PRODUCT_FACTS)
    newest_first = sorted(material.standing, key=lambda memory: (memory.changed_at, memory.key), reverse=True)
    standing = room.whole((tags.memory(memory) for memory in newest_first), 1, prompts.STANDING)
    standing.sort(key=lambda piece: material.standing.index(piece.thing))
    entries = (tags.entry(entry) for entry in material.index)
    index = room.whole(entries, 0.6 if persona.document else 1, prompts.INDEX)
    pictures = room.whole((PromptPiece(each, each.caption, "- ") for each in persona.pictures), 0.5, prompts.PICTURES)
    system = _paragraphs(
        who,
        room.text(persona.document, 1),
        section(prompts.PICTURES, pictures),
        rules,
        facts,
        where,
        section(prompts.STANDING, standing),
        section(prompts.INDEX, index),
    )
    return system, things(standing), things(index)


def _spoken(material: Material, message: Message) -> list[PromptPiece[Message]]:
    """Format a message of the conversation, after whatever was quoted with it."""
    if _is_own_voice(message):
        return [PromptPiece(message, inert(message.text))]
    if message.author is None:
        # Shown as its own words, confirmations would teach the model to write them.
        return [in_tags(message, "notice", message.text)] if message.text else []
    quote = [in_tags(message, "quote", message.quote)] if message.quote else []
    if material.view.group:
        return [*quote, in_tags(message, "message", message.text, by=material.tags.name(message.author))]
    return [*quote, PromptPiece(message, inert(message.text) or "…")]


def _turn(piece: PromptPiece[Message]) -> PromptMessage:
    return PromptMessage("assistant" if _is_own_voice(piece.thing) else "user", str(piece))


def _is_own_voice(message: Message) -> bool:
    return message.role is Role.REPLY


def _manner(material: Material) -> str:
    """This changes with the message and its speaker, so it is kept out of the stable part."""
    named = material.locale and prompts.language_name(material.locale)
    language = prompts.LANGUAGE.format(language=named) if named else prompts.FOLLOW_LANGUAGE
    return f"{language} {prompts.ADDRESS[material.view.asker.preferences.gender]}"


def _now(material: Material) -> str:
    now = material.local_time
    return (
        prompts.NOW.format(now=f"{now:%A %Y-%m-%d %H:%M} ({now.tzinfo})") if now and material.persona.knows_date else ""
    )


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _alternating(lines: Iterable[PromptMessage]) -> list[PromptMessage]:
    """Many chat templates refuse two turns in a row from one side."""
    runs = groupby(lines, key=lambda line: line.role)
    return [PromptMessage(role, _paragraphs(*(line.content for line in run))) for role, run in runs]
