"""Which memories a message gives away, by holding them itself or by being made from a message that does."""

from collections.abc import Sequence

from memory.model import Message, Role
from memory.store import provenance
from memory.store.database import Tx
from memory.store.provenance import Thing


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
