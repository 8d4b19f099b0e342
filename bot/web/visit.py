"""Who is asking and about which place, worked out afresh for each request. No page is made without a `Visit`."""

import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from fastapi import Depends, Request
from fastapi.responses import Response

from bot.auth import tickets
from bot.language.mentions import with_names
from bot.language.wording import N_, Wording
from bot.turn import dm_view, zone_of
from bot.web import notices
from bot.web.browser import Browser
from bot.web.unsent import Typing, Unsent
from memory.access import Cause, View
from memory.core import Core
from memory.model import Group
from memory.outcomes import NotFound

ME = "me"
"""In a path, the person's own pages: what their DM would show."""

_TABS = {
    "dated": N_("Dated"),
    "review": N_("Review"),
    "cleanup": N_("Clean-up"),
    "summaries": N_("Summaries"),
    "index": N_("Index"),
    "removed": N_("Removed"),
    "try": N_("Try a question"),
}
_OWN_TABS = (
    {"about": N_("About me"), "notes": N_("Notes"), "workspace": N_("Workspace")} | _TABS | {"settings": N_("Settings")}
)
_GROUP_TABS = {"memories": N_("Memories"), "people": N_("People"), "talk": N_("Talk")} | _TABS


class SignedOut(Exception):
    """There is no session, or it has lapsed."""


class ForgedForm(Exception):
    """A form that did not come from a page of this session."""


def place_of(group: Group | None) -> str:
    return f"group-{group.key}" if group else ME


@dataclass(frozen=True, slots=True)
class Visit:
    browser: Browser
    t: Wording
    view: View
    groups: Sequence[Group]
    """Where the person is confirmed to be."""
    typed: Mapping[str, str]
    """What the page's fields are to hold: the form that was just sent, or one that was left unsent here."""
    form_page: str
    """Where the form that was just sent was."""
    unsent: Sequence[Typing]
    """The forms that the person has still to save, on this page or another."""

    @classmethod
    async def of(cls, browser: Browser, place: str, *, to_change: bool) -> Self:
        core, person = browser.app.core, browser.person
        if person is None:
            raise SignedOut
        groups = sorted(await core.membership.groups_of(person), key=lambda group: group.name.casefold())
        if place == ME:
            view = await dm_view(core, person)
        elif group := next((group for group in groups if place_of(group) == place), None):
            view = await core.gate.group(person, group, to_change=to_change)
        else:
            raise NotFound
        view = replace(view, cause=Cause(batch=uuid.uuid4().hex))  # One undo reverses all that a form does.
        unsent = await Unsent.of(browser).waiting(browser, person.key)
        typed: Mapping[str, str] = await browser.typed()
        if browser.request.method == "GET":
            typed = next((each.fields for each in unsent if each.path == browser.path), {})
            Unsent.of(browser).drop(person.key, browser.path)
        return cls(browser, browser.t, view, groups, typed, await browser.form_page(), unsent)

    @property
    def core(self) -> Core:
        return self.browser.app.core

    @property
    def zone(self) -> str:
        return zone_of(self.view.asker, self.browser.app.settings)

    @property
    def tabs(self) -> dict[str, str]:
        if self.view.group:
            return _GROUP_TABS
        return {tab: name for tab, name in _OWN_TABS.items() if tab != "workspace" or self.view.workspaces}

    @property
    def home(self) -> str:
        return next(iter(self.tabs))

    async def named(self, text: str) -> str:
        """Return the text with names in place of mentions. What mentions nobody stays as typed."""
        return await with_names(text, self.core.directory, self.view.asker.platform, keep_unknown=True)

    async def also_for(self, group: Group | None) -> View:
        """The view, opened on the person's own pages to what they keep for one of their groups."""
        if group is None or self.view.group:
            return self.view
        return replace(await dm_view(self.core, self.view.asker, group), cause=self.view.cause)

    def page(self, template: str, tab: str = "", status: int = 200, /, **values: object) -> Response:
        browser = self.browser
        response = browser.page(
            template,
            status,
            self.form_page,
            visit=self,
            tab=tab,
            place=f"{browser.base}/{place_of(self.view.group)}",
            places={place_of(group): group for group in self.groups},
            csrf=tickets.form_token(browser.session),
            notice=notices.read(browser),
            **values,
        )
        notices.clear(browser, response)
        return response

    async def keep_typed(self) -> None:
        """Keep the form that was just refused, for a person who has to do something on another page first."""
        await Unsent.of(self.browser).keep(self.browser, self.view.asker.key)

    def go(self, path: str, notice: Sequence[str] = (), *, place: str = "", undoable: bool = False) -> Response:
        """Redirect to a page of this place, which will begin with the lines of `notice`."""
        Unsent.of(self.browser).drop(self.view.asker.key, self.form_page.partition("?")[0])
        response = self.browser.go(f"/{place or place_of(self.view.group)}/{path}")
        if notice:
            notices.leave(self.browser, response, notices.Notice(notice, self._undo if undoable else ""))
        return response

    async def back(
        self, notice: Sequence[str], *, changed: bool, undoable: bool = True, without: Collection[str] = ()
    ) -> Response:
        """Redirect to the form's own page, which will hold the form's fields `without` some."""
        browser = self.browser
        await Unsent.of(browser).keep(browser, self.view.asker.key, was_sent=False, without=without)
        response = browser.go(self.form_page or f"/{place_of(self.view.group)}/{self.home}")
        if not changed:
            response.status_code = 302  # 303 would record the form as done, and it could not be sent again.
        undo = self._undo if changed and undoable else ""
        notices.leave(browser, response, notices.Notice(notice, undo, is_refusal=not changed))
        return response

    @property
    def _undo(self) -> str:
        return f"/{place_of(self.view.group)}/undo/{self.view.cause.batch}"


async def signed_in(request: Request) -> Browser:
    """Require a session, and a valid, unused token with a form. All routes but sign-in and sign-out use it."""
    browser = await Browser.of(request).recognized()
    if browser.person is None:
        raise SignedOut
    if request.method != "GET":
        if not tickets.is_form_token(browser.session, await browser.field("csrf")):
            raise ForgedForm
        await request.app.state.sendings.begin(browser, browser.person.key)
    return browser


SignedIn = Annotated[Browser, Depends(signed_in)]


async def _visit(browser: SignedIn, place: str) -> Visit:
    return await Visit.of(browser, place, to_change=True)


async def _glance(browser: SignedIn, place: str) -> Visit:
    return await Visit.of(browser, place, to_change=False)


Visiting = Annotated[Visit, Depends(_visit)]
Glancing = Annotated[Visit, Depends(_glance)]
"""For a page that offers no change, and so need not ask the platform who is an admin at each key press."""
