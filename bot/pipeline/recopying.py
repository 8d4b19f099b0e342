"""Saves an edited message's new words where a copy of its old ones was."""

from contextlib import suppress
from dataclasses import replace

from bot.config import Settings
from bot.drafts import MissingDays, SaveOptions, prepare, quoted
from bot.language import phrases
from bot.language.dates import BadDates
from bot.turn import conventions_of, dm_view, zone_of
from memory.access import Cause
from memory.core import Core
from memory.memories.copies import Recopy
from memory.model import Draft, Shelf
from memory.outcomes import NotFound, Refused, Resolution


async def copy_again(core: Core, settings: Settings, subject: str) -> None:
    """Do it as the message's author, and only if they could have saved those words with no question."""
    recopy = Recopy.load(subject)
    if not (recorded := await core.recording.recorded(recopy.message)):
        return
    topic, message = recorded
    [author] = (await core.directory.people([recopy.author])).values()
    if recopy.signed and not (author.preferences.history and author.preferences.learning):
        return  # Someone else had saved it, and they have opted out since.
    group = (await core.directory.groups([topic.group]))[topic.group] if topic.group else None
    view = await (core.gate.group(author, group, spoke=True) if group else dm_view(core, author))
    shelf, zone, conventions = Shelf.parse(recopy.shelf), zone_of(author, settings), conventions_of(author, settings)
    options = SaveOptions(message.at, zone, core.limits, kind=recopy.kind, conventions=conventions)
    with suppress(Refused, NotFound, BadDates, MissingDays):
        text = core.writing.vet(Draft(phrases.after("heads_up", message.text) or message.quote)).text
        draft = (
            quoted(text, author.name, shelf.scope, options) if recopy.signed else prepare(text, shelf.scope, options)
        )
        if isinstance(draft, Draft):
            view = replace(view, cause=Cause(source=message.key))
            # An edit replaces no memory but those that the copy had.
            again = tuple(m.id for m in await core.writing.rivals(view, shelf, draft) if m.key in recopy.replaced)
            await core.writing.remember(view, shelf, draft, Resolution(again))
