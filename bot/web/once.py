"""A form that is sent twice makes its change once, and both sendings are told of it.

Each page's forms carry a token of their own, so the same fields with the same token are the same sending. That it was
taken is in the store, where every process sees it. Its confirmation quotes a memory, and stays in this process.
"""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from fastapi import Request
from fastapi.responses import Response

from bot.auth import tickets
from bot.web.browser import Browser

_WORKING = timedelta(minutes=1)
"""How long a sending is waited for, in case its process has died."""
_FRESH = timedelta(seconds=10)
"""How long a confirmation is given again. After that the memory may no longer be as it says."""
_POLL_SECONDS = 0.05


class Repeated(Exception):
    """The form has already made its change. `answer` is what it was told, if that was just now."""

    def __init__(self, answer: Response | None) -> None:
        super().__init__()
        self.answer = answer


@dataclass(frozen=True, slots=True)
class _Sending:
    person: int
    digest: str

    @property
    def begun(self) -> str:
        return f"screen-form-begun:{self.digest}"

    @property
    def done(self) -> str:
        return f"screen-form-done:{self.digest}"


class Submissions:
    def __init__(self) -> None:
        self._latest: dict[int, tuple[_Sending, datetime, Response]] = {}

    async def begin(self, browser: Browser, person: int) -> None:
        """Return when this request is the one to make its form's change, or raise `Repeated`."""
        request, core = browser.request, browser.app.core
        fields = (await request.form()).multi_items()
        sending = _Sending(person, tickets.sign(browser.session, repr((request.url.path, request.url.query, fields))))
        marks, ours = core.marks, False
        while not await marks.count(sending.done):
            if ours:
                request.state.sending = sending
                return
            if await marks.count(sending.begun):
                await asyncio.sleep(_POLL_SECONDS)
            else:
                ours = await marks.add(sending.begun, person=person, until=core.clock() + _WORKING) == 1
        latest, at, answer = self._latest.get(person, (None, core.clock(), None))
        raise Repeated(answer if latest == sending and core.clock() - at < _FRESH else None)

    async def end(self, request: Request, answer: Response | None) -> None:
        """Record how a request went. A form that made no change, and so led to no other page, can be sent again."""
        sending: _Sending | None = getattr(request.state, "sending", None)
        if sending is None:
            return
        app = Browser.of(request).app
        if answer is None or answer.status_code != 303:
            await app.core.marks.take(sending.begun)
            return
        now, again = app.core.clock(), Response(status_code=303)
        again.raw_headers = list(answer.raw_headers)
        self._latest[sending.person] = sending, now, again
        asyncio.get_running_loop().call_later(_FRESH.total_seconds(), self._drop, sending)
        until = now + timedelta(minutes=app.settings.web.session_minutes)
        await app.core.marks.add(sending.done, person=sending.person, until=until)

    def _drop(self, sending: _Sending) -> None:
        if sending in self._latest.get(sending.person, ()):
            del self._latest[sending.person]
