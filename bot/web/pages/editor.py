"""Adding a memory and editing one. Whatever stops a save, the form comes back with all that was typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from bot.commands.remember import DOUBTS
from bot.drafts import SaveOptions
from bot.language.labels import KINDS, PERIOD_TYPES
from bot.language.statements import Doubt
from bot.language.wording import N_
from bot.turn import conventions_of
from bot.web import outcomes, shelves
from bot.web.cards import cards, tab_of
from bot.web.forms import Invalid, Typed
from bot.web.pages.changes import Id, current, resolution
from bot.web.visit import Visit, Visiting
from memory import access
from memory.model import STANDING, Draft, Memory, Scope
from memory.outcomes import NotFound, Reason, Refused, Unsure

router = APIRouter(prefix="/{place}")

DOUBTED = DOUBTS | {Doubt.TASK: N_("I will not remind you: I keep what lasts, and no to-do list.")}
_FIELDS = {Reason.EMPTY: "text", Reason.BAD_DATES: "start", Reason.NOT_MEMBER: "shelf"}


@dataclass(frozen=True, slots=True)
class FormError:
    """Why nothing was saved."""

    text: str
    field: str = ""
    """The one to put right, where that is known."""
    asks: str = ""
    """What the person can answer: `insist`, `replace` or `overwrite`."""
    memories: Sequence[Memory] = ()
    needs_room: bool = False


@router.get("/new")
async def new(visit: Visiting, dated: bool = False, workspace: bool = False) -> Response:
    offered = await shelves.choices(visit) if workspace else ()
    shelf = next((choice.value for choice in offered if choice.shelf.workspace), "")
    return await _editor(visit, Typed(dated=dated, shelf=shelf))


@router.post("/new")
async def add(visit: Visiting, typed: Annotated[Typed, Form()]) -> Response:
    try:
        choice = await shelves.chosen(visit, typed.shelf)
        draft = _draft(visit, typed, choice.shelf.scope)
        if isinstance(draft, Doubt):
            return await _editor(visit, typed, FormError(visit.t(DOUBTED[draft]), asks="insist"))
        result = await visit.core.writing.remember(choice.view, choice.shelf, draft, resolution(typed.replacing))
    except (Invalid, Refused) as error:
        return await _editor(visit, typed, _form_error(visit, error))
    if isinstance(result, Unsure):
        return await _editor(replace(visit, view=choice.view), typed, contradiction(visit, result.rivals))
    notice = await outcomes.placed(visit, result, draft)
    return visit.go(tab_of(result.memory, visit.view.group), notice, undoable=bool(result.change))


@router.get("/memory/{id}/edit")
async def edit(visit: Visiting, id: Id, earlier: int | None = None) -> Response:
    """With `earlier`, the form begins with the value that the memory had at that revision."""
    memory = shown = await visit.core.reading.get(visit.view, id)
    access.check_change(visit.view, memory)
    if earlier is not None:
        steps = {step.number: step for step in await visit.core.reading.revisions(visit.view, id)}
        if earlier not in steps:
            raise NotFound
        shown = replace(memory, text=steps[earlier].text, period=steps[earlier].period)
    return await _editor(visit, Typed.of(shown, visit.core.limits), editing=memory)


@router.post("/memory/{id}/edit")
async def save(visit: Visiting, id: Id, typed: Annotated[Typed, Form()]) -> Response:
    memory = await visit.core.reading.get(visit.view, id)
    try:
        draft = _draft(visit, typed, memory.scope, memory)
        memory = await current(visit, id, typed.revision)
        if isinstance(draft, Doubt):
            return await _editor(visit, typed, FormError(visit.t(DOUBTED[draft]), asks="insist"), memory)
        writing, answer = visit.core.writing, resolution(typed.replacing)
        if answer is None and (rivals := await writing.contradicted(visit.view, memory, draft)):
            return await _editor(visit, typed, contradiction(visit, rivals), memory)
        done = await writing.correct(visit.view, id, draft, revision=memory.revision, resolution=answer)
    except (Invalid, Refused) as error:
        if isinstance(error, Refused) and error.reason is Reason.CONFLICT:
            return await _overtaken(visit, typed, id)
        return await _editor(visit, typed, _form_error(visit, error), memory)
    return visit.go(f"memory/{id}", await outcomes.placed(visit, done, draft), undoable=bool(done.change))


async def _overtaken(visit: Visit, typed: Typed, id: str) -> Response:
    """Show the memory as it is beside what was typed. Saving again is then a choice made in sight of both."""
    memory = await visit.core.reading.get(visit.view, id)
    text = visit.t("This memory was changed while you were editing, so I have saved nothing. It now reads:")
    hitch = FormError(text, asks="overwrite", memories=[memory])
    return await _editor(visit, typed, hitch, memory)


async def _editor(
    visit: Visit, typed: Typed, hitch: FormError | None = None, editing: Memory | None = None
) -> Response:
    if "text" in visit.typed:
        stale = hitch is not None and hitch.asks == "overwrite"
        typed = Typed.resumed({**visit.typed, "revision": str(editing.revision)} if editing and stale else visit.typed)
    if hitch and hitch.needs_room:
        await visit.keep_typed()
    return visit.page(
        "editor",
        tab_of(editing, visit.view.group) if editing else "",
        200 if hitch is None else 409 if hitch.asks else 422,
        typed=typed,
        editing=editing,
        hitch=hitch,
        others=await cards(visit, hitch.memories if hitch else ()),
        choices=[] if editing else await shelves.choices(visit),
        kinds=KINDS,
        standing=STANDING,
        types=PERIOD_TYPES,
    )


def _draft(visit: Visit, typed: Typed, scope: Scope, editing: Memory | None = None) -> Draft | Doubt:
    """Return the form's draft, or the doubt about it. Days stay in their author's time zone, whoever edits them."""
    zone = editing.period.zone if editing and editing.period else visit.zone
    text = visit.core.writing.vet(Draft(typed.text.replace("\r\n", "\n"))).text
    # A form cannot ask for a time zone, and shows the one that it took.
    conventions = replace(conventions_of(visit.view.asker, visit.browser.app.settings), zone_known=True)
    old = editing.draft if editing else None
    options = SaveOptions(visit.view.now, zone, visit.core.limits, old=old, conventions=conventions)
    return typed.draft(text, scope, options)


def contradiction(visit: Visit, rivals: Sequence[Memory]) -> FormError:
    return FormError(visit.t("That may contradict what I have:"), asks="replace", memories=rivals)


def _form_error(visit: Visit, error: Invalid | Refused) -> FormError:
    if isinstance(error, Invalid):
        return FormError(visit.t(error.message), error.field)
    return FormError(
        outcomes.refusal(visit.t, error), _FIELDS.get(error.reason, ""), needs_room=error.reason is Reason.FULL
    )
