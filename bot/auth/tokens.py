"""Each person's one token. The store holds only its hash, which needs no salt since the token is random."""

import hashlib
import secrets
from datetime import timedelta

from adapters.port import Chat, User
from adapters.registry import PLATFORMS
from bot.auth.admission import Admission
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Person
from memory.store.marks import MCP_TOKEN

PATH = "/mcp"
REJECTED = "that token is not valid, has been revoked or has lapsed; send “/memory token” to the bot for a new one"

_PREFIX = "omoide-"
"""By this, a token that is pasted into a chat is known for a secret."""
_IDLE = timedelta(days=90)
"""A token that goes unused for this long lapses."""


def make() -> str:
    return _PREFIX + secrets.token_hex(24)


async def adopt(core: Core, person: Person, token: str) -> None:
    await revoke(core, person)
    await core.marks.add(_mark(token), person=person.key, until=core.clock() + _IDLE)


async def revoke(core: Core, person: Person) -> None:
    await core.marks.revoke(person.key, MCP_TOKEN)


async def holder(core: Core, platforms: Platforms, token: str) -> Person | None:
    """Whose token this is, if it still works. Using it keeps it from lapsing."""
    key = await core.marks.holder(_mark(token))
    person = None if key is None else (await core.directory.people([key])).get(key)
    if person is None or not await _may_enter(core, platforms, person):
        return None
    await core.marks.prolong(_mark(token), core.clock() + _IDLE)
    return person


async def _may_enter(core: Core, platforms: Platforms, person: Person) -> bool:
    """A token opens no more than the DM does: not for an account that is deactivated, or no longer admitted."""
    adapter = platforms.adapters.get(person.platform)
    if adapter is None:
        # Nobody can vouch for them. With no web server, the caller is someone who can read the data folder anyway.
        return platforms.web_url is None or person.platform.partition(":")[0] not in PLATFORMS
    active = await adapter.is_active(person.id)
    if active is False:
        await revoke(core, person)
    dm = Chat(person.platform, person.id, is_group=False, space=person.platform.partition(":")[2])
    return bool(active) and await Admission(core, platforms, "en").admits(dm, User(person.id))


def _mark(token: str) -> str:
    return MCP_TOKEN + hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
