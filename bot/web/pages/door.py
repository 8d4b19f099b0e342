"""Coming in, going out, and choosing a language without losing what was typed."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from bot.auth import tickets
from bot.language.wording import LOCALES
from bot.web.browser import Browser
from bot.web.unsent import Unsent
from bot.web.visit import ME, ForgedForm, SignedIn, SignedOut
from memory.outcomes import NotFound

router = APIRouter()

_HOME = f"/{ME}/about"
_YEAR = 365 * 24 * 3600


@router.get("/")
async def home(browser: SignedIn) -> Response:
    return browser.go(_HOME)


@router.get("/enter/{link}")
async def welcome(request: Request, link: str) -> Response:
    """Show the sign-in page. Chats fetch links to preview them, so it neither uses one up nor names its owner."""
    browser = await Browser.of(request).recognized()
    return browser.page("enter", opener=tickets.nonce()) if await browser.tickets.is_open(link) else _spent(browser)


@router.post("/enter/{link}")
async def enter(request: Request, link: str) -> Response:
    browser = await Browser.of(request).recognized()
    if browser.is_cross_site:
        raise ForgedForm  # Or a stranger's page could sign the person in as the stranger, and read what they then add.
    opener = await browser.field("opener")
    session = await browser.tickets.exchange(link, opener if len(opener) == tickets.NONCE_LENGTH else tickets.nonce())
    if session is None:
        return _spent(browser)
    person = await browser.tickets.holder(session)
    unsent = await Unsent.of(browser).waiting(browser, person.key) if person else []
    response = browser.go(unsent[-1].page if unsent else _HOME)
    browser.keep(response, "omoide_session", session, 60 * browser.app.settings.web.session_minutes)
    return response


@router.get("/leave")
async def left() -> Response:
    """Where the other tabs go when one signs out. It asks for no session, which may not have ended yet."""
    raise SignedOut


@router.post("/leave")
async def leave(request: Request) -> Response:
    """Sign out. The form names its person, so this works after the session has lapsed."""
    browser = await Browser.of(request).recognized()
    sender = await browser.sender()
    if sender is not None:
        await browser.tickets.sign_out(sender)
        Unsent.of(browser).drop(sender)
    elif browser.person or browser.is_cross_site:
        raise ForgedForm
    return emptied(browser, browser.go("/"))


def emptied(browser: Browser, response: Response) -> Response:
    """Return the response, made to remove the session and all else that the browser holds."""
    browser.keep(response, "omoide_session", "", 0)
    browser.keep(response, "omoide_notice", "", 0)
    response.headers["clear-site-data"] = '"cache", "storage"'
    return response


@router.post("/keep")
async def keep(request: Request) -> Response:
    """Show a page again with what was typed on it, in another language or once its person has signed in again."""
    browser = await Browser.of(request).recognized()
    if browser.person is None:
        raise SignedOut
    if await browser.sender() is None:
        raise ForgedForm
    kept = await Unsent.of(browser).keep(browser, browser.person.key, was_sent=False)
    response = browser.go(kept.page if kept else "/")
    if (locale := await browser.field("locale")) in LOCALES:
        browser.keep(response, "omoide_language", locale, _YEAR)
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
