"""What a person has typed and not saved, kept until they are back at its page.

It may be private and nobody asked to store it, so it is only in this process's memory, and not for long.
"""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from bot.web.browser import Browser

MINUTES = 60
_MOST_PAGES = 5


@dataclass(frozen=True, slots=True)
class Typing:
    page: str
    fields: Mapping[str, str]
    token: str
    """Its form's. Signing out and erasing everything end that, in whichever process they happen."""
    was_sent: bool
    """The person meant to save it, and so must be told that they have not."""

    @property
    def path(self) -> str:
        return self.page.partition("?")[0]


class Unsent:
    def __init__(self) -> None:
        self._kept: dict[int, list[Typing]] = {}

    @classmethod
    def of(cls, browser: Browser) -> Self:
        unsent: Self = browser.request.app.state.unsent
        return unsent

    async def keep(
        self, browser: Browser, person: int, *, was_sent: bool = True, without: Collection[str] = ()
    ) -> Typing | None:
        """Keep the form that came with this request, if it says which page it is from."""
        if not (page := await browser.form_page()):
            return None
        fields = {name: value for name, value in (await browser.typed()).items() if name not in without}
        typing = Typing(page, fields, await browser.field("csrf"), was_sent)
        self.drop(person, typing.path)
        self._kept[person] = [*self._kept.get(person, ()), typing][-_MOST_PAGES:]
        asyncio.get_running_loop().call_later(60 * MINUTES, self._lapse, person, typing.token)
        return typing

    async def waiting(self, browser: Browser, person: int) -> list[Typing]:
        """The person's unsent forms, the latest last."""
        return [each for each in self._kept.get(person, ()) if await browser.tickets.sender(each.token) == person]

    def drop(self, person: int, path: str | None = None) -> None:
        """Drop what was typed on one page, or on all."""
        if left := [each for each in self._kept.pop(person, ()) if path not in (None, each.path)]:
            self._kept[person] = left

    def _lapse(self, person: int, token: str) -> None:
        for each in self._kept.get(person, ()):
            if each.token == token:
                self.drop(person, each.path)
