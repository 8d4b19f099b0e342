"""The ties between a learned memory and the messages that state it."""

from sqlalchemy import select

from memory.model import Memory, Message, Shelf
from memory.people.directory import read_preferences
from memory.store import provenance
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import messages, people
from memory.text.exchanges import is_exchange, sides
from memory.withdrawal import learning_bar


class SourceGone(Exception):
    """Since it was read, the message or the consent to learn from it has gone, or its group has closed."""


async def of(tx: Tx, memory: Memory) -> set[int]:
    return (await provenance.sources(tx, Thing.MEMORY, [memory.key], Thing.MESSAGE))[memory.key]


async def check(tx: Tx, shelf: Shelf, message: Message) -> None:
    """Raise `SourceGone` unless the message, as it was read, may still change a shelf."""
    learnable = messages.c.key == message.key, messages.c.learned.is_not(None)
    row = await tx.first(select(messages.c.text, people.c.preferences).join(people).where(*learnable))
    consents = row is not None and row.text == message.text and read_preferences(row.preferences).learning
    if not consents or await learning_bar.bars(tx, shelf, message.key, message.at):
        raise SourceGone


async def precedes(tx: Tx, memory: Memory, message: Message) -> bool:
    """Whether the memory is older than the message, so that the latest wins in any order of reading."""
    if memory.changed_at > message.at:
        return False
    keys = await of(tx, memory)
    return message.key not in keys and (memory.changed_at < message.at or max(keys, default=0) < message.key)


async def still_stated(tx: Tx, memory: Memory, without: frozenset[int] = frozenset()) -> bool:
    """Whether its sources keep it alive. One is enough, but a question with its outcome needs the words of both."""
    keys = await of(tx, memory) - without
    if not keys or not is_exchange(memory.text):
        return bool(keys)
    said = await tx.column(select(messages.c.text).where(among(messages.c.key, keys)))
    return all(any(side in text for text in said) for side in sides(memory.text))


async def note_outgrown(tx: Tx, memory: Memory) -> set[int]:
    """Mark its sources as having said something that no longer holds, so that they are not read again."""
    keys = await of(tx, memory)
    for key in keys:
        await provenance.link(tx, Thing.MESSAGE, key, Thing.MEMORY, [memory.key])
    return keys
