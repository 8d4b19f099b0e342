"""Saving by a reaction or a message's menu, and keeping what was saved in step with its message."""

from contextlib import suppress
from dataclasses import dataclass, replace

from adapters.port import PointedAt, Said
from bot.config import Settings
from bot.drafts import MissingDays, SaveOptions, prepare, quoted
from bot.language import phrases
from bot.language.dates import BadDates
from bot.turn import Gesture, Outcome, Request, Response, conventions_of, zone_of
from memory.access import View
from memory.core import Core
from memory.messages.recording import Recopy
from memory.model import Draft, Place
from memory.outcomes import NotFound, Refused, Resolution
from memory.text.signatures import signature_start, unsigned


@dataclass(frozen=True, slots=True)
class Gestured(Said):
    """A gesture as the message that it stands for: "remember this", in reply to the one pointed at."""

    gesture: Gesture = Gesture.MENU


async def as_message(core: Core, pointed: PointedAt, place: Place) -> Gestured | None:
    """None for someone who only looks in: unlike a message, a gesture does not prove that they are a member."""
    if place.group and not (await core.gate.group(place.person, place.group, to_change=False)).grants:
        return None
    thread = pointed.chat.thread or await core.history.thread_of(place, pointed.message)
    return Gestured(
        replace(pointed.chat, thread=thread),
        pointed.user,
        pointed.id,
        "",
        token=pointed.token,
        reply_to=pointed.message,
        gesture=Gesture.REACTION if pointed.reaction else Gesture.MENU,
    )


def discreet(request: Request, response: Response) -> Response:
    """Only a change is announced to the group."""
    if request.gesture is None or response.outcome in (Outcome.SAVED, Outcome.UPDATED):
        return response
    return replace(response, quiet=True)


async def copy_again(core: Core, settings: Settings, view: View, recopy: Recopy) -> None:
    """Save an edited message's new words where its old ones were, if its author could save them with no question."""
    message, old = await core.history.message(view, recopy.message), recopy.memory
    if message is None:
        return
    start, author = signature_start(old.text), view.asker
    options = SaveOptions(
        message.at,
        zone_of(author, settings),
        core.limits,
        old=replace(old.draft, text=unsigned(old.text)),
        conventions=conventions_of(author, settings),
    )
    with suppress(Refused, NotFound, BadDates, MissingDays):
        text = core.writing.vet(Draft(phrases.after("heads_up", message.text) or message.quote)).text
        draft = quoted(text, old.text[start:], old.scope, options) if start else prepare(text, old.scope, options)
        if isinstance(draft, Draft):
            view = replace(view, cause=replace(view.cause, source=message.key))
            await core.writing.remember(view, old.shelf, draft, Resolution())  # An edit replaces no other memory.
