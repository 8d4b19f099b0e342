"""One-time links, and the sessions that they are exchanged for. The store holds only their hashes."""

import hashlib
import hmac
import secrets
from datetime import timedelta

from bot.web.settings import WebSettings
from memory.core import Core
from memory.model import Person

MOUNT = "/screen"
"""Where the Memory screen is, within the web server."""

_LINK = "screen-link:"
_SESSION = "screen-session:"


class Tickets:
    def __init__(self, core: Core, settings: WebSettings) -> None:
        self._core = core
        self._settings = settings

    async def link(self, person: Person, site: str) -> str:
        """A new link for this person. It takes the place of any that they have not opened."""
        await self.cancel_link(person)
        return f"{site}{MOUNT}/enter/{await self._issue(_LINK, person.key, self._settings.link_minutes)}"

    async def cancel_link(self, person: Person) -> None:
        await self._core.marks.revoke(person.key, _LINK)

    async def is_open(self, link: str) -> bool:
        return await self._core.marks.holder(_mark(_LINK, link)) is not None

    async def exchange(self, link: str) -> str | None:
        """Use up a link's token, for that of a session."""
        person = await self._core.marks.take(_mark(_LINK, link))
        return None if person is None else await self._issue(_SESSION, person, self._settings.session_minutes)

    async def holder(self, session: str) -> Person | None:
        key = await self._core.marks.holder(_mark(_SESSION, session))
        return None if key is None else (await self._core.directory.people([key])).get(key)

    async def sign_out(self, person: Person) -> None:
        """In every browser, so that one left open elsewhere can be shut from here."""
        await self._core.marks.revoke(person.key, _SESSION)

    async def _issue(self, prefix: str, person: int, minutes: int) -> str:
        token = secrets.token_hex(20)  # No character that a chat could read as markup.
        until = self._core.clock() + timedelta(minutes=minutes)
        await self._core.marks.add(_mark(prefix, token), person=person, until=until)
        return token


def sign(session: str, what: str) -> str:
    """What only the holder of a session can work out, and does not give the session away."""
    return hmac.new(_bytes(session), _bytes(what), "sha256").hexdigest()


def is_signed(session: str, what: str, signature: str) -> bool:
    return hmac.compare_digest(_bytes(sign(session, what)), _bytes(signature))


def _mark(prefix: str, token: str) -> str:
    return prefix + hashlib.sha256(_bytes(token)).hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
