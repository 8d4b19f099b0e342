"""A person's own memories, a page at a time, for a platform that has a place which only they see."""

import math

from adapters.port import HomeEntry, HomePage, User
from bot.commands import buttons
from bot.commands.phrasing import brief
from bot.config import Settings
from bot.language.labels import Labels
from bot.language.mentions import with_names
from bot.language.wording import find_locale, wording
from bot.turn import dm_view, zone_of
from memory.core import Core

PAGE_SIZE = 20


async def home_page(core: Core, settings: Settings, platform: str, user: User, number: int) -> HomePage:
    """List what their DM would, less what is not their own. Looking stores nothing."""
    person = await core.directory.find_person(platform, user.id)
    chosen = person and (person.preferences.language or person.last_language)
    t = wording(chosen or find_locale(user.locale) or settings.language)
    title = t("What I remember for you")
    view = person and await dm_view(core, person)
    own = await core.reading.listing(view, owner=view.asker.key) if view else []
    if not (view and own):
        return HomePage(title, t("Nothing yet. Send me a message that starts with “remember that…”."))
    last = math.ceil(len(own) / PAGE_SIZE)
    number = max(1, min(number, last))
    shown = own[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    labels = await Labels.load(core, view, t, zone_of(view.asker, settings), shown, ())
    entries = [
        HomeEntry(
            await with_names(brief(memory), core.directory, platform),
            labels.details(memory),
            buttons.forget(t, view.asker, memory),
        )
        for memory in shown
    ]
    turns = {number - 1: t("Previous page"), number + 1: t("Next page")}
    note = t("Only you see this page. For a group's memories, say “/memory list” in that group.")
    return HomePage(title, note, tuple(entries), number, {to: label for to, label in turns.items() if 1 <= to <= last})
