"""Memories that were saved by pointing at a message. Such a copy lasts only while its original says the same.

It stops being a copy once someone corrects it, or states it in words of their own.
"""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import select

from memory.memories import sources
from memory.model import Kind, Memory, Origin, State
from memory.store import jobs, provenance
from memory.store import memories as rows
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import memories, messages
from memory.store.schema import provenance as links
from memory.text.normalize import plain
from memory.text.signatures import signature_start, unsigned

RECOPY = "recopy"
"""The job that saves an edited message again."""


class Recopy(NamedTuple):
    """That job's subject. It holds no words."""

    message: int
    author: int
    shelf: str
    kind: Kind | None
    signed: bool
    replaced: list[int]
    """The keys of the memories that the copy had replaced, and that are back."""

    @classmethod
    def load(cls, subject: str) -> "Recopy":
        message, author, shelf, kind, signed, replaced = json.loads(subject)
        return cls(message, author, shelf, kind and Kind(kind), signed, replaced)


def is_in(memory: Memory, text: str) -> bool:
    return plain(unsigned(memory.text)) in plain(text)


def is_whole(memory: Memory, text: str) -> bool:
    """Whether it is no mere excerpt of the text. An opening such as "fyi" is never copied."""
    return plain(text).endswith(plain(unsigned(memory.text)))


async def of(tx: Tx, message: int) -> list[Memory]:
    return list(
        (await rows.by_key(tx, await provenance.made_from(tx, Thing.MEMORY, Thing.ORIGINAL, [message]))).values()
    )


async def of_words_by(tx: Tx, author: int, until: float) -> list[Memory]:
    """The copies that others have made of someone's messages up to a time."""
    theirs = select(messages.c.key).where(messages.c.author_key == author, messages.c.at <= until)
    copied = select(links.c.made_key).where(links.c.source_type == Thing.ORIGINAL, links.c.source_key.in_(theirs))
    return await rows.where(tx, memories.c.key.in_(copied), memories.c.author_key.is_distinct_from(author))


async def originals(tx: Tx, memory: Memory) -> set[int]:
    return (await provenance.sources(tx, Thing.MEMORY, [memory.key], Thing.ORIGINAL))[memory.key]


async def tie(tx: Tx, memory: Memory, *pointed_at: int | None) -> None:
    """Tie a memory to just those of its originals, and of these messages, that hold its words."""
    if keys := await originals(tx, memory) | set(filter(None, pointed_at)):
        said = await tx.all(
            select(messages.c.key, messages.c.text, messages.c.quote).where(among(messages.c.key, keys))
        )
        holding = {key for key, text, quote in said if is_in(memory, text or quote)}
        await _untie(tx, memory, keys - holding)
        await provenance.link(tx, Thing.MEMORY, memory.key, Thing.ORIGINAL, holding)


async def restated(tx: Tx, memory: Memory, source: int | None) -> None:
    """Follow a repeated statement. Typed, it frees a copy; pointed at, it ties a memory that nobody has typed."""
    keys = await originals(tx, memory)
    if source is None:
        await _untie(tx, memory, keys)
    elif memory.origin is Origin.LEARNED:
        await tie(tx, memory, source, *await sources.of(tx, memory))
    elif keys:
        await tie(tx, memory, source)


async def orphaned(tx: Tx, message: int, was: str = "", now: str = "") -> list[Memory]:
    """Untie the copies that a message's change or deletion outdates. Returns, locked, those with no original left."""
    if shelves := [memory.shelf for memory in await of(tx, message)]:
        await rows.lock(tx, shelves)
    orphans = []
    for memory in await of(tx, message) if shelves else ():
        if not is_in(memory, now) or is_whole(memory, was) != is_whole(memory, now):
            await _untie(tx, memory, [message])
            if not await originals(tx, memory):
                orphans.append(memory)
    return orphans


async def ask_again(tx: Tx, erased: Mapping[Memory, list[int]], message: int, author: int, was: str) -> None:
    """Have an edited message copied again, in place of each copy in use that held all of what it was."""
    for memory, replaced in erased.items():
        if memory.state is State.ACTIVE and is_whole(memory, was):
            kind = Kind.RULE if memory.kind is Kind.RULE else None
            recopy = Recopy(message, author, memory.shelf.key, kind, signature_start(memory.text) is not None, replaced)
            await jobs.ask(tx, RECOPY, json.dumps(recopy))


async def _untie(tx: Tx, memory: Memory, keys: Collection[int]) -> None:
    if keys:
        await provenance.unlink(tx, Thing.MEMORY, memory.key, Thing.ORIGINAL, keys)
