"""A person at the Memory screen, over HTTP and without a browser."""

import html
import re
from contextlib import asynccontextmanager

import httpx

from bot.auth.tickets import form_token
from bot.web.faults import logging_faults
from bot.web.server import make_site

SITE = "http://omoide.test"


async def ask_for_link(chat, user):
    """Their language is set, so that the pages are in English whatever they write."""
    await chat.core.directory.set_preferences(await chat.core.directory.person("test", user), language="en")
    await chat.dm(user, "/memory screen")
    return re.findall(r"http\S+/enter/\w+", " ".join(sent.reply.text for sent in chat.platform.sent))[-1]


async def saved(chat, user, text, group=None):
    """The memory that `/remember TEXT` makes."""
    command = f"/remember {text}"
    response = await (chat.mention(user, group, command) if group else chat.dm(user, command))
    assert response.outcome == "saved", response.text
    return response.touched


async def place_of(chat, group):
    return f"group-{(await chat.core.directory.find_group('test', group)).key}"


def words(response):
    """What a page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", re.sub("</?mark>", "", response.text))).split())


def field(response, name):
    """The value that a page's form would send."""
    if name == "text":
        return html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", response.text, re.DOTALL)[1])
    return html.unescape(re.search(rf'name="{name}"[^>]* value="([^"]*)"', response.text)[1])


class Visitor:
    """Paths are relative to the screen. Redirects are followed."""

    def __init__(self, site):
        transport = httpx.ASGITransport(site)
        self.http = httpx.AsyncClient(transport=transport, base_url=f"{SITE}/screen/", follow_redirects=True)
        self.csrf = ""

    async def enter(self, link):
        page = await self.http.post(link)
        self.csrf = field(page, "csrf")
        return self

    async def get(self, path, **query):
        return await self.http.get(path, params=query or None)

    async def read(self, path, **query):
        page = await self.get(path, **query)
        assert page.status_code == 200
        return words(page)

    async def post(self, path, **fields):
        """Send a form of a page of its own, unless `csrf` says which page."""
        session = self.http.cookies.get("omoide_session")
        return await self.http.post(path, data={"csrf": form_token(session) if session else self.csrf} | fields)


class Screen:
    def __init__(self, chat, site):
        self._chat = chat
        self._site = site

    def stranger(self):
        return Visitor(self._site)

    async def sign_in(self, user):
        return await self.stranger().enter(await ask_for_link(self._chat, user))


@asynccontextmanager
async def open_screen(chat):
    site = make_site(chat.app)
    chat.app.platforms.web_url = SITE
    yield Screen(chat, logging_faults(site))
