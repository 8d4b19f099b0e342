"""Coming in, going out, and choosing a language."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from bot.language.wording import LOCALES
from bot.web.browser import Browser
from bot.web.visit import ME, Forged, SignedIn
from memory.outcomes import NotFound

router = APIRouter()

_HOME = f"/{ME}/about"
_YEAR = 365 * 24 * 3600


@router.get("/")
async def home(browser: SignedIn) -> Response:
    return browser.go(_HOME)


@router.get("/enter/{link}")
async def welcome(request: Request, link: str) -> Response:
    """Chats fetch a link to preview it, so this neither uses it up nor says whose it is."""
    browser = await Browser.of(request).recognized()
    return browser.page("enter") if await browser.tickets.is_open(link) else _spent(browser)


@router.post("/enter/{link}")
async def enter(request: Request, link: str) -> Response:
    browser = await Browser.of(request).recognized()
    if browser.is_cross_site:
        raise Forged  # Or a stranger's page could sign the person in as the stranger, and read what they then add.
    session = await browser.tickets.exchange(link)
    if session is None:
        return _spent(browser)
    response = browser.go(_HOME)
    browser.keep(response, "omoide_session", session, 60 * browser.app.settings.web.session_minutes)
    return response


@router.post("/leave")
async def leave(browser: SignedIn) -> Response:
    assert browser.person
    await browser.tickets.sign_out(browser.person)
    response = browser.go("/")
    browser.keep(response, "omoide_session", "", 0)
    return response


@router.get("/language/{locale}")
async def language(request: Request, locale: str, back: str = "/") -> Response:
    if locale not in LOCALES:
        raise NotFound
    browser = Browser.of(request)
    response = browser.go(back if back.startswith("/") else "/")
    browser.keep(response, "omoide_language", locale, _YEAR)
    return response


def _spent(browser: Browser) -> Response:
    if browser.person:
        return browser.go(_HOME)
    title = browser.t("This link has been used, or has lapsed")
    text = browser.t("To come in, send “/memory screen” in the chat and open the new link.")
    return browser.page("stop", 410, title=title, text=text, typed=None, home=False)
