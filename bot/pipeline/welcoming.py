"""Offers someone who joins a group its brief: once, and privately."""

from datetime import timedelta

import structlog

from adapters.port import Reply, Undelivered
from bot.config import Settings
from bot.language.wording import find_locale, wording
from bot.logs import failure
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Group, Person

log = structlog.get_logger()

OFFER_BRIEF = "offer_brief"

_TOGETHER = timedelta(minutes=1)
"""Joins this close are taken as one event, so an offer waits this long to see who else comes."""
_MOST_TOGETHER = 5
_QUIET = timedelta(days=1)
"""Joining a server is joining all of its channels, which is worth one message."""


class Welcomer:
    def __init__(self, core: Core, platforms: Platforms, settings: Settings) -> None:
        self._core = core
        self._platforms = platforms
        self._settings = settings

    async def joining(self, group: Group, person: Person | None) -> None:
        """Note that someone, or with None the bot, is joining. Call it before the join is recorded."""
        core, now = self._core, self._core.clock()
        if person is None:
            await core.marks.add(f"arrived:{group.key}", until=now + 3 * _TOGETHER)
        elif await core.briefing.has_memories(group) and not await core.membership.joining.is_in(group, person):
            await core.outbox.ask(OFFER_BRIEF, f"{group.key}:{person.key}", now + _TOGETHER)

    async def offer(self, subject: str) -> None:
        """Send the offer. It holds nothing of the brief, which is read only in the group."""
        group_key, person_key = map(int, subject.split(":"))
        group = (await self._core.directory.groups([group_key])).get(group_key)
        person = (await self._core.directory.people([person_key])).get(person_key)
        if not (group and person and await self._is_newcomer(group, person) and await self._is_first(group, person)):
            return
        t = wording(person.preferences.language or person.last_language or await self._locale(group))
        text = t(
            "Welcome to {group}. I am Omoide, and I keep its memory. Say “/memory brief” there for its rules, who owns what and what is coming up.",
            group=group.name,
        )
        try:
            await self._platforms.adapters[person.platform].send_private(person.id, Reply(text))
        except Undelivered as error:
            log.warning("offer not delivered", platform=person.platform, **failure(error))

    async def _locale(self, group: Group) -> str:
        """A newcomer has seldom said anything yet, so go by what the group writes in."""
        usual, language = self._settings.language, await self._core.briefing.language(group)
        return usual if not language or usual.startswith(language) else find_locale(language) or usual

    async def _is_newcomer(self, group: Group, person: Person) -> bool:
        """Whether they are still there, and came neither with the bot nor in a crowd."""
        membership = self._core.membership
        return (
            not await self._core.marks.count(f"arrived:{group.key}")
            and await membership.joining.came_with(group, person, _TOGETHER) <= _MOST_TOGETHER
            and all(await membership.confirm([(group, person)]))
        )

    async def _is_first(self, group: Group, person: Person) -> bool:
        marks, until = self._core.marks, self._core.clock() + _QUIET
        return (
            await marks.add(f"brief-offered:{group.key}:{person.key}", person=person.key) == 1
            and await marks.add(f"brief-offered:{person.key}", person=person.key, until=until) == 1
        )
