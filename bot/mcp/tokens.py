"""Each person's one token. The store holds only its hash, which needs no salt since the token is random."""

import hashlib
import secrets

from adapters.port import Chat, User
from bot.admission import Admission
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Person

PATH = "/mcp"
REJECTED = "that token is not valid, or has been revoked; send “/memory token” to the bot for a new one"

_PREFIX = "omoide-"
"""By this, a token that is pasted into a chat is known for a secret."""
_MARK = "mcp-token:"


def make() -> str:
    return _PREFIX + secrets.token_hex(24)


async def adopt(core: Core, person: Person, token: str) -> None:
    await revoke(core, person)
    await core.marks.add(_mark(token), person=person.key)


async def revoke(core: Core, person: Person) -> None:
    await core.marks.revoke(person.key, _MARK)


async def holder(core: Core, platforms: Platforms, token: str) -> Person | None:
    """A token opens no more than the DM does: not for someone whom the bot no longer admits."""
    key = await core.marks.holder(_mark(token))
    person = None if key is None else (await core.directory.people([key])).get(key)
    if person is None or person.platform not in platforms.adapters:
        return person
    dm = Chat(person.platform, person.id, is_group=False, space=person.platform.partition(":")[2])
    return person if await Admission(core, platforms, "en").admits(dm, User(person.id)) else None


def _mark(token: str) -> str:
    return _MARK + hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
