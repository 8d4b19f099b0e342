"""The Memory screen as one application: its routes, its headers, and what it says when it cannot go on."""

from collections.abc import Awaitable, Callable, Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from bot.app.wiring import App
from bot.language.wording import N_
from bot.web import notices, outcomes
from bot.web.browser import FOLDER, Browser, is_control
from bot.web.once import Repeated, Submissions
from bot.web.pages import (
    changes,
    cleanup,
    door,
    editor,
    handover,
    index,
    lists,
    people,
    question,
    review,
    settings,
    several,
    summaries,
    talk,
)
from bot.web.unsent import MINUTES, Unsent
from bot.web.visit import ME, ForgedForm, SignedOut
from memory.outcomes import NotFound, Refused

PAGES = (
    door,
    lists,
    editor,
    changes,
    several,
    review,
    cleanup,
    index,
    question,
    summaries,
    settings,
    talk,
    people,
    handover,
)

_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
}

_STOPS = {
    400: (N_("That did not work"), N_("I could not read what the browser sent. Go back and try again.")),
    401: (N_("You are signed out"), N_("To come in, send “/memory screen” in the chat and open the new link.")),
    403: (N_("Nothing was changed"), N_("That form is from an earlier visit or another site. Open its page again.")),
    404: (N_("There is nothing here"), N_("It does not exist, or it is not yours to see.")),
    413: (N_("That is too much"), N_("The browser sent more than I can take at once. Go back and shorten it.")),
    500: (N_("Something went wrong"), N_("The fault is on my side. Try again in a moment.")),
}
_STATUSES = {RequestValidationError: 400, SignedOut: 401, ForgedForm: 403, NotFound: 404}
_CHOICES = ("revision", "shelf", "kind", "type", "dated", "insisted", "confirmed", "replacing", "number", "locale")
"""The fields that hold nothing to copy. Nor does one whose name begins with an underscore."""


def make_screen(app: App) -> FastAPI:
    screen = FastAPI(openapi_url=None, redirect_slashes=False)
    screen.state.bot = app
    screen.state.sendings = Submissions()
    screen.state.unsent = Unsent()
    screen.mount("/static", StaticFiles(directory=FOLDER / "static"))
    for pages in PAGES:
        screen.routes.extend(pages.router.routes)  # `include_router` would build every route a second time.
    for stop in (*_STATUSES, Refused, HTTPException):
        screen.add_exception_handler(stop, _stopped)
    screen.add_exception_handler(Repeated, _repeated)
    screen.add_exception_handler(Exception, _failed)
    screen.middleware("http")(_guard)
    return screen


async def _guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = None
    try:
        response = await answer(request)
    finally:
        await request.app.state.sendings.end(request, response)
    if request.method == "POST":
        Browser.of(request).app.background.wake()  # A change may have left a vector or a summary to be made.
    return _guarded(response)


def _guarded(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers["cache-control"] = "no-cache" if "etag" in response.headers else "no-store"
    return response


async def _repeated(request: Request, repeated: Exception) -> Response:
    if isinstance(repeated, Repeated) and repeated.answer:
        return repeated.answer
    browser, place = await Browser.of(request).recognized(), request.path_params.get("place", ME)
    response = browser.go(f"/{place}/{'about' if place == ME else 'memories'}")
    notices.leave(browser, response, notices.Notice([browser.t("That was already done, so I have not done it again.")]))
    return response


async def _stopped(request: Request, stop: Exception) -> Response:
    browser = await Browser.of(request).recognized()
    status = stop.status_code if isinstance(stop, HTTPException) else _STATUSES.get(type(stop), 409)
    title, text = map(browser.t, _STOPS.get(status, _STOPS[400]))
    if isinstance(stop, Refused):
        title, text = browser.t("Nothing was changed"), outcomes.refusal(browser.t, stop)
    typed = csrf = ""
    minutes = 0
    # A browser can send an old form again for whoever sits at it next, so nothing is kept or handed back once its
    # sender has signed out.
    if request.method == "POST" and (sender := await browser.sender()):
        if isinstance(stop, SignedOut | ForgedForm) and (kept := await Unsent.of(browser).keep(browser, sender)):
            if browser.person:  # They have signed in again since the page was shown.
                return browser.go(kept.page)
            minutes = MINUTES
        typed, csrf = _to_copy(await browser.typed()), await browser.field("csrf")
    home = browser.person is not None
    return browser.page("stop", status, title=title, text=text, typed=typed, minutes=minutes, csrf=csrf, home=home)


def _to_copy(fields: Mapping[str, str]) -> str:
    return "\n".join(value for name, value in fields.items() if value and name not in _CHOICES and not is_control(name))


async def _failed(request: Request, _: Exception) -> Response:
    """Show the error page, without using the store, which may be what failed."""
    browser = Browser.of(request)
    title, text = map(browser.t, _STOPS[500])
    return _guarded(browser.page("stop", 500, title=title, text=text, typed=None, home=True))
