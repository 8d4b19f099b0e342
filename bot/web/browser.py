"""The browser at the other end of a request: its language, its cookies, and pages made for it."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

import jinja2
from babel import Locale
from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from bot.app.wiring import App
from bot.auth.tickets import MOUNT, Tickets, is_form_token
from bot.language.wording import LOCALES, Wording, find_locale, wording
from memory.model import Person
from memory.secrets import mask

Cookie = Literal["omoide_session", "omoide_language", "omoide_notice"]

FOLDER = Path(__file__).parent

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True, slots=True)
class Browser:
    app: App
    request: Request
    person: Person | None = None

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(request.app.state.bot, request)

    async def recognized(self) -> Self:
        """Return the browser with its signed-in person, if the session has not lapsed."""
        return replace(self, person=await self.tickets.holder(self.session)) if self.session else self

    @property
    def tickets(self) -> Tickets:
        return Tickets(self.app.core, self.app.settings.web)

    @property
    def session(self) -> str:
        return self.cookie("omoide_session")

    @property
    def is_cross_site(self) -> bool:
        """Whether the browser says that a page from elsewhere made this request."""
        return self.request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")

    async def field(self, name: str) -> str:
        """A field of the form that was sent, or nothing where another site sent it."""
        value = None if self.is_cross_site else (await self.request.form()).get(name)
        return value if isinstance(value, str) else ""

    async def typed(self) -> dict[str, str]:
        """The fields of the form that was sent, with secrets masked in all but the control fields."""
        names = [name for name in await self.request.form() if name not in ("csrf", "from")]
        fields = {name: await self.field(name) for name in names}
        return {name: value if is_control(name) else mask(value) for name, value in fields.items()}

    async def form_page(self) -> str:
        """The page that the form was on, if it says."""
        page = await self.field("from")
        return page if page.startswith("/") else ""

    async def sender(self) -> int | None:
        """The key of the person whose page the form is from, unless they have signed out or another is signed in."""
        token = await self.field("csrf")
        sender = await self.tickets.sender(token)
        if self.person is None:
            return sender
        return self.person.key if sender == self.person.key or is_form_token(self.session, token) else None

    @property
    def base(self) -> str:
        """The path that all of the screen's own begin with. A proxy may have put more before it."""
        return urlsplit(self.app.settings.web.url or "").path.rstrip("/") + MOUNT

    @property
    def path(self) -> str:
        """The request's path within the screen."""
        return self.request.url.path.removeprefix(MOUNT)

    @property
    def t(self) -> Wording:
        """The language chosen on the screen or set in chat; else the browser's, the last written, or the operator's."""
        person = self.person
        wanted = [self.cookie("omoide_language"), person.preferences.language if person else None]
        wanted += [tag.partition(";")[0] for tag in self.request.headers.get("accept-language", "").split(",")]
        wanted.append(person.last_language if person else None)
        return wording(next(filter(None, map(find_locale, wanted)), self.app.settings.language))

    def cookie(self, name: Cookie) -> str:
        return self.request.cookies.get(name, "")

    def keep(self, response: Response, name: Cookie, value: str, seconds: int) -> None:
        """Set a cookie, or with no seconds remove it. It is `lax` so that a link in a chat finds the session."""
        secure = (self.app.settings.web.url or "").startswith("https:")
        response.set_cookie(name, value, seconds, path=self.base, secure=secure, httponly=True, samesite="lax")

    def go(self, path: str) -> Response:
        return RedirectResponse(self.base + path, 303)

    def page(self, template: str, status: int = 200, form_page: str = "", /, **values: object) -> Response:
        t, query = self.t, self.request.url.remove_query_params("q").query
        here = self.path + (f"?{query}" if query else "")
        html = _TEMPLATES.get_template(f"{template}.html").render(
            values,
            t=t,
            plural=t.plural,
            base=self.base,
            here=here if self.request.method == "GET" else form_page or "/",
            languages=_languages(),
        )
        return HTMLResponse(html, status)


def is_control(name: str) -> bool:
    """Whether a field holds what the page put there, such as a tick's memory, and nothing that a person typed."""
    return name.startswith("_")


@functools.cache
def _languages() -> dict[str, str]:
    """Each locale's name for itself."""
    names = {locale: Locale.parse(locale) for locale in LOCALES}
    return {locale: own.languages.get(locale, locale).capitalize() for locale, own in names.items()}
