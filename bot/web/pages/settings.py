"""A person's settings, their export, and erasing everything. Each calls what the command of that name does."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from bot.commands import preferences
from bot.commands.export import export_file
from bot.commands.forget import ERASED_ALL, ERASES_ALL
from bot.commands.phrasing import Stop
from bot.formats.writers import WRITERS
from bot.language.wording import wording
from bot.web.pages.door import emptied
from bot.web.unsent import Unsent
from bot.web.visit import Glancing, Visit
from memory.outcomes import NotFound

router = APIRouter(prefix="/{place}")

Confirmed = Annotated[bool, Form()]


@router.get("/settings")
async def show(visit: Glancing) -> Response:
    return _settings(visit)


@router.post("/settings")
async def save(visit: Glancing, confirmed: Confirmed = False) -> Response:
    """Change only what was changed on the page, which may be older than a change made in chat."""
    _require_own_pages(visit)
    core, person, t, typed = visit.core, visit.view.asker, visit.t, visit.typed
    changes = {}
    for key in preferences.spelled_settings(person):
        if key in typed and typed[key] != typed.get(f"_{key}"):
            try:
                changes[key] = preferences.read_setting(t, key, typed[key].strip() or "auto")
            except Stop as stop:
                return _settings(visit, 422, stop.response.text, key)
    wipes = changes.get("history") is False and not confirmed
    if wipes and (warning := await preferences.history_loss(core, person, t)):
        return _settings(visit, 409, warning)
    if isinstance(language := changes.get("language"), str):
        t = wording(language)
    done = [await preferences.change_setting(core, person, t, key, value) for key, value in changes.items()]
    response = visit.go("settings", done or [t("Nothing was changed")])
    if "language" in changes:
        visit.browser.keep(response, "omoide_language", "", 0)
    return response


@router.post("/export")
async def export(visit: Glancing, format: Annotated[str, Form()]) -> Response:
    if format not in WRITERS:
        raise NotFound
    file = await export_file(visit.core, visit.view, WRITERS[format], visit.t, visit.zone)
    saving = {"content-disposition": f'attachment; filename="{file.name}"'}
    return Response(file.content, headers=saving, media_type=file.media_type)


@router.get("/erase-all")
async def ask_to_erase_all(visit: Glancing) -> Response:
    _require_own_pages(visit)
    return visit.page("erase_all", "settings", warning=visit.t(ERASES_ALL))


@router.post("/erase-all")
async def erase_all(visit: Glancing, confirmed: Confirmed = False) -> Response:
    if not confirmed:
        return await ask_to_erase_all(visit)
    _require_own_pages(visit)
    browser, t = visit.browser, visit.t
    await visit.core.erasure.erase_own(visit.view)
    Unsent.of(browser).drop(visit.view.asker.key)
    page = browser.page("stop", title=t("You are signed out"), text=t(ERASED_ALL), typed=None, home=False)
    return emptied(browser, page)


def _settings(visit: Visit, status: int = 200, hitch: str = "", field: str = "") -> Response:
    """With a `hitch` and no `field` to put right, it is a question."""
    _require_own_pages(visit)
    stored = preferences.spelled_settings(visit.view.asker)
    stored["timezone"] = visit.view.asker.preferences.timezone or ""
    return visit.page("settings", "settings", status, stored=stored, hitch=hitch, field=field, formats=WRITERS)


def _require_own_pages(visit: Visit) -> None:
    if "settings" not in visit.tabs:
        raise NotFound
