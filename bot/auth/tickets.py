"""One-time links, and the sessions that they are exchanged for. The store holds only their hashes."""

import hashlib
import hmac
import secrets
from datetime import timedelta

from bot.config.web import WebSettings
from memory.core import Core
from memory.model import Person
from memory.store.marks import SCREEN

MOUNT = "/screen"
"""Where the Memory screen is, within the web server."""

NONCE_LENGTH = 40

_LINK = f"{SCREEN}link:"
_SESSION = f"{SCREEN}session:"
_PAGES = f"{SCREEN}pages:"
_PAGES_KNOWN = timedelta(days=365)
"""How long a page that was left open can still sign its person out."""


class Tickets:
    def __init__(self, core: Core, settings: WebSettings) -> None:
        self._core = core
        self._settings = settings

    async def link(self, person: Person, site: str) -> str:
        """A new link for this person. It takes the place of any that they have not opened."""
        await self.cancel_link(person)
        link = nonce()
        until = self._core.clock() + timedelta(minutes=self._settings.link_minutes)
        await self._core.marks.add(_mark(_LINK, link), person=person.key, until=until)
        return f"{site}{MOUNT}/enter/{link}"

    async def cancel_link(self, person: Person) -> None:
        await self._core.marks.revoke(person.key, _LINK)

    async def is_open(self, link: str) -> bool:
        return await self._core.marks.holder(_mark(_LINK, link)) is not None

    async def exchange(self, link: str, opener: str) -> str | None:
        """Use up a link's token, for that of a session. The same `opener`, a page's nonce, gets the same one again."""
        marks, now, session = self._core.marks, self._core.clock(), sign(link, opener)
        until = now + timedelta(minutes=self._settings.session_minutes)
        await marks.exchange(_mark(_LINK, link), _mark(_SESSION, session), until=until)
        if (person := await marks.holder(_mark(_SESSION, session))) is None:
            return None
        await marks.add(_mark(_PAGES, _pages(session)), person=person, until=now + _PAGES_KNOWN)
        return session

    async def holder(self, session: str) -> Person | None:
        key = await self._core.marks.holder(_mark(_SESSION, session))
        return None if key is None else (await self._core.directory.people([key])).get(key)

    async def sender(self, form_token: str) -> int | None:
        """The key of the person whose page a form is from, though its session has lapsed. None once they sign out."""
        return await self._core.marks.holder(_mark(_PAGES, form_token.partition(".")[0]))

    async def sign_out(self, person: int) -> None:
        """End their sessions in every browser, and any link that they have not opened."""
        await self._core.marks.revoke(person, SCREEN)


def nonce() -> str:
    return secrets.token_hex(NONCE_LENGTH // 2)  # No character that a chat could read as markup.


def form_token(session: str) -> str:
    """A token for the forms of one page, which no other page has."""
    page = f"{_pages(session)}.{nonce()}"
    return f"{page}.{sign(session, 'form' + page)}"


def is_form_token(session: str, token: str) -> bool:
    page, _, signature = token.rpartition(".")
    return is_signed(session, "form" + page, signature)


def sign(session: str, what: str) -> str:
    """What only the holder of a session can work out, and does not give the session away."""
    return hmac.new(_bytes(session), _bytes(what), "sha256").hexdigest()


def is_signed(session: str, what: str, signature: str) -> bool:
    return hmac.compare_digest(_bytes(sign(session, what)), _bytes(signature))


def _pages(session: str) -> str:
    """What names a session in its pages, and opens nothing."""
    return sign(session, "pages")


def _mark(prefix: str, token: str) -> str:
    return prefix + hashlib.sha256(_bytes(token)).hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
