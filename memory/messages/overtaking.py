"""What arrives before a message that was sent earlier: its edit, its deletion, or a command.

An edit or a deletion leaves an entry in the record of erasures, which the message finds when it comes. An edit's words
wait for it as a withheld message under the same id, for a day at most.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from memory.model import Message, Place, Role
from memory.people.directory import read_preferences
from memory.store import deliveries, erasures
from memory.store.database import Tx, among
from memory.store.erasures import ErasureAct, Name
from memory.store.schema import deliveries as delivered
from memory.store.schema import messages, people

_IN_THE_INBOX = timedelta(minutes=10)
_LOOKED_BACK = 500

EARLY_EDIT = messages.c.fleeting & messages.c.withheld & (messages.c.role == Role.TALK.value)
"""The words of an edit that wait for their message. They have its id, but not its time."""


class LatestWords(NamedTuple):
    text: str
    quote: str
    early_edit: int | None = None
    """The key under which an edit waits for the message. Recording the message replaces it."""


def name_of(place: Place, id: str) -> Name:
    chat = place.group.id if place.group else place.dm
    return erasures.message(place.person.platform, chat, id, in_group=bool(place.group))


def delivery_of(place: Place, id: str) -> bytes:
    chat = place.group.id if place.group else place.dm
    return deliveries.digest(deliveries.name("Said", place.person.platform, bool(place.group), chat, id))


async def may_yet_come(tx: Tx, place: Place, id: str, now: datetime) -> bool:
    """Whether a message that is not stored may be on its way, and has not been and gone."""
    if set(await erasures.acts_on(tx, name_of(place, id))) - {ErasureAct.EDITED}:
        return False
    digest = delivery_of(place, id)
    long_ago = delivered.c.at < (now - _IN_THE_INBOX).timestamp()
    return await tx.first(select(delivered.c.at).where(delivered.c.digest == digest, long_ago)) is None


async def less_early_edits(tx: Tx, fleeting: Sequence[int]) -> list[int]:
    """Of the messages that leave a recent window, those to wipe. An early edit waits on, if its author keeps history."""
    if not fleeting:
        return []
    early = select(messages.c.key, people.c.preferences).join(people).where(among(messages.c.key, fleeting), EARLY_EDIT)
    waiting = {key for key, preferences in await tx.all(early) if read_preferences(preferences).history}
    return [key for key in fleeting if key not in waiting]


async def commands_ahead(tx: Tx, message: Message) -> list[str]:
    """The commands that a message's author sent after it, and that reached its room before it."""
    it = messages.alias()
    just_before = messages.c.position.between(it.c.position - _LOOKED_BACK, it.c.position)
    ahead = select(messages.c.text).join(it, (messages.c.room_key == it.c.room_key) & just_before)
    theirs = messages.c.author_key == it.c.author_key, messages.c.role == Role.COMMAND.value
    return await tx.column(ahead.where(it.c.key == message.key, messages.c.at > it.c.at, *theirs))
