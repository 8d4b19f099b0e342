"""The confirmation of a change. It rides in a cookie to the next page, so that reloading that page repeats nothing."""

import base64
from collections.abc import Sequence

from fastapi.responses import Response

from bot.auth import tickets
from bot.web.browser import Browser

_SECONDS = 30
_BYTES = 2_800
"""What fits in a cookie, once it is encoded and signed."""


def leave(browser: Browser, response: Response, lines: Sequence[str]) -> None:
    packed = base64.urlsafe_b64encode("\n".join(filter(None, lines)).encode()[:_BYTES]).decode()
    browser.keep(response, "omoide_notice", f"{tickets.sign(browser.session, 'notice' + packed)}.{packed}", _SECONDS)


def read(browser: Browser) -> list[str]:
    signature, _, packed = browser.cookie("omoide_notice").partition(".")
    if not tickets.is_signed(browser.session, "notice" + packed, signature):
        return []
    return base64.urlsafe_b64decode(packed).decode(errors="ignore").splitlines()


def clear(browser: Browser, response: Response) -> None:
    if browser.cookie("omoide_notice"):
        browser.keep(response, "omoide_notice", "", 0)
