"""What came of a form. It rides in a cookie to the next page, so that reloading that page repeats nothing."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

from fastapi.responses import Response

from bot.auth import tickets
from bot.web.browser import Browser

_SECONDS = 30
_BYTES = 2_800
"""What fits in a cookie, once it is encoded and signed."""


class Notice(NamedTuple):
    lines: Sequence[str]
    undo: str = ""
    """The path that reverses the change."""
    is_refusal: bool = False


def leave(browser: Browser, response: Response, notice: Notice) -> None:
    text = "\n".join([notice.undo, "!" * notice.is_refusal, *filter(None, notice.lines)])
    packed = base64.urlsafe_b64encode(text.encode()[:_BYTES]).decode()
    browser.keep(response, "omoide_notice", f"{tickets.sign(browser.session, 'notice' + packed)}.{packed}", _SECONDS)


def read(browser: Browser) -> Notice | None:
    signature, _, packed = browser.cookie("omoide_notice").partition(".")
    if not tickets.is_signed(browser.session, "notice" + packed, signature):
        return None
    undo, refusal, *lines = base64.urlsafe_b64decode(packed).decode(errors="ignore").splitlines()
    return Notice(lines, undo, bool(refusal))


def clear(browser: Browser, response: Response) -> None:
    if browser.cookie("omoide_notice"):
        browser.keep(response, "omoide_notice", "", 0)
