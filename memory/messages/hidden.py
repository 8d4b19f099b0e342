"""Which messages and summaries hold talk from before a view's `since`."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from memory.access import View
from memory.model import Message, Role
from memory.store import memories as memory_rows
from memory.store import provenance
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import messages


async def heard(tx: Tx, view: View, found: Sequence[Message]) -> Sequence[Message]:
    """Keep the asker's own messages, what was said since they came, and replies that were made from nothing else."""
    if view.since is None:
        return found
    hidden = await _made_from_hidden(tx, view, [message.key for message in found if message.author is None])
    return [
        message
        for message in found
        if message.key not in hidden and (message.author in (None, view.asker.key) or view.hears(message.at))
    ]


async def hides_any(tx: Tx, view: View, topic: int, first: int, last: int) -> bool:
    """Whether a summary of a topic's messages with these numbers may hold something hidden."""
    if view.since is None:
        return False
    within = select(messages.c.key).where(messages.c.topic_key == topic, messages.c.number.between(first, last))
    if await tx.first(within.where(messages.c.at < view.since.timestamp()).limit(1)):
        return True
    return bool(await _made_from_hidden(tx, view, await tx.column(within.where(messages.c.role == Role.REPLY))))


async def _made_from_hidden(tx: Tx, view: View, replies: Collection[int]) -> set[int]:
    """Those of the bot's messages that go back, at any remove, to hidden talk or to a memory learned from it."""
    sources = await provenance.ancestry(tx, replies)
    shown = await provenance.sources(tx, Thing.MESSAGE, sources, Thing.MEMORY)
    held = await memory_rows.by_key(tx, set().union(*shown.values()))
    hidden = {key for key, some in shown.items() if not all(view.knows(held[each]) for each in some & held.keys())}
    said = select(messages.c.key, messages.c.author_key, messages.c.at).where(among(messages.c.key, sources))
    for key, author, at in await tx.all(said) if sources else ():
        if author != view.asker.key and not sources[key] and not view.hears(memory_rows.moment(at)):
            hidden.add(key)
    for key in sorted(sources):  # A message is made only from earlier ones.
        if sources[key] & hidden:
            hidden.add(key)
    return hidden
