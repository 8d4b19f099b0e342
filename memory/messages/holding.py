"""Which memories a message or a summary gives away, by holding them itself or by being made from a message that does."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from memory.access import View
from memory.model import Memory, Message, Role
from memory.people.gate import Gate
from memory.store import memories as rows
from memory.store import messages, provenance
from memory.store.database import Tx
from memory.store.provenance import Thing
from memory.text.tokens import tokenize


async def memories_held(tx: Tx, found: Sequence[Message], *, in_group: bool) -> dict[int, set[int]]:
    """Return the keys of each message's memories. Talk holds what was learned from it only in a group.

    There its author may have left unannounced, or be impossible to confirm.
    """
    talk = {message.key for message in found if message.role is Role.TALK}
    parents = await provenance.ancestry(tx, [message.key for message in found], talk)
    shown = await provenance.sources(tx, Thing.MESSAGE, parents.keys() - talk, Thing.MEMORY)
    people_said = [key for key, sources in parents.items() if in_group and not sources]
    stated = await provenance.products(tx, Thing.MEMORY, Thing.MESSAGE, people_said)
    held: dict[int, set[int]] = {}
    for key in sorted(parents):  # A message is stored after those that it is made from.
        held[key] = shown.get(key, set()).union(stated.get(key, ()), *(held[parent] for parent in parents[key]))
    return held


async def in_summaries(tx: Tx, keys: Collection[int]) -> dict[int, set[int]]:
    """Return the keys of the memories that each of a group's summaries may repeat."""
    sources, held = await _behind_summaries(tx, keys)
    return {key: {memory for message in said for memory in held.get(message, ())} for key, said in sources.items()}


async def repeated_in(tx: Tx, text: str, parts: Collection[int]) -> list[int]:
    """Return the messages behind these summaries that hold someone's own memory which the text still tells."""
    _, held = await _behind_summaries(tx, parts)
    words = set(tokenize(text))

    def is_told(memory: Memory) -> bool:
        own = set(tokenize(memory.text))
        return memory.scope.traits.has_owner and 2 * len(own & words) >= len(own)

    told = {key for key, memory in (await rows.by_key(tx, set().union(*held.values()))).items() if is_told(memory)}
    return [message for message, keys in held.items() if keys & told]


async def showable(tx: Tx, gate: Gate, view: View, held: Mapping[int, set[int]]) -> set[int]:
    """Given the memories that each thing holds, return the things of which all may be shown here."""
    found = await rows.by_key(tx, set().union(*held.values()))
    # What was said since they came may repeat a memory that was learned before.
    view = await gate.with_owners(replace(view, since=None), [memory.shelf for memory in found.values()])
    allowed = {key for key, memory in found.items() if may_show(view, memory)}
    return {key for key, memories in held.items() if memories <= allowed}


def may_show(view: View, memory: Memory) -> bool:
    return view.sees(memory) and bool(view.grant(memory.shelf).recall)


async def _behind_summaries(tx: Tx, keys: Collection[int]) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
    """Return each summary's messages, and each message's memories."""
    sources = await provenance.sources(tx, Thing.SUMMARY, keys, Thing.MESSAGE)
    said = await messages.unwithheld(tx, set().union(*sources.values()))
    return sources, await memories_held(tx, list(said.values()), in_group=True)
