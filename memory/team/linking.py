"""Links each memory and each group's message to the people that it names, in the background.

The links find the talk about a person and the nicknames of a group, and keep a name to whom it meant at the time.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from memory.answers import Source
from memory.model import Message, State
from memory.people.directory import Directory
from memory.people.names import Naming
from memory.store import links
from memory.store.database import Database
from memory.store.links import PersonLink, Says
from memory.team import claims
from memory.team.finder import NameFinder

_MOST_NAMES = 50


class Linker:
    def __init__(self, db: Database, directory: Directory, finder: NameFinder) -> None:
        self._db = db
        self._directory = directory
        self._finder = finder

    async def catch_up(self) -> bool:
        """Link one batch, and say whether there was one."""
        held, last_change = await links.waiting_memories(self._db.reader)
        said = await links.waiting_messages(self._db.reader)
        if not (held or said):
            return False
        by_group: dict[int | None, list[Source]] = defaultdict(list)
        for memory in held:
            if memory.state is State.ACTIVE and memory.scope.traits.shared:
                by_group[memory.shelf.group].append(memory)
        for message, group in said:
            if group:
                by_group[group].append(message)
        found: dict[Source, list[PersonLink]] = {}
        for group, sources in by_group.items():
            found |= zip(sources, await self._read(group, sources), strict=True)
        async with self._db.write(durable=False) as tx:
            for memory in held:
                await links.store_for_memory(tx, memory, found.get(memory, ()))
            await links.move_past(tx, last_change)
            for message, group in said:
                if group and found.get(message):
                    await links.store_for_message(tx, message, group, found[message])
            await links.pass_over(tx, [message for message, _ in said if not found.get(message)])
        return True

    async def _read(self, key: int | None, sources: Sequence[Source]) -> list[list[PersonLink]]:
        group = (await self._directory.groups([key]))[key] if key else None
        taught = await self._finder.nicknames_in(group, (source.text for source in sources)) if group else []
        namings = await self._finder.find_in(group, sources, taught)
        return await asyncio.to_thread(lambda: list(map(links_of, sources, namings)))


def links_of(source: Source, namings: Sequence[Naming]) -> list[PersonLink]:
    """A nickname gets no span: it may be forgotten, and then means nobody."""
    found = [
        PersonLink(naming.person.key, Says.NAME, *((0, 0) if naming.is_nickname else (naming.start, naming.end)))
        for naming in namings[:_MOST_NAMES]
        if naming.person and not naming.is_speaker
    ]
    found += [PersonLink(person.key, Says.NICKNAME, *span) for span, person in claims.nicknames(source, namings)]
    if isinstance(source, Message):
        plain = claims.assignments(source.text, namings)
        turns = filter(claims.may_be_a_turn, claims.possible_assignments(source.text, namings, plain))
        for says, stated in ((Says.DUTY, plain), (Says.TURN, turns)):
            found += [PersonLink(naming.person.key, says) for each in stated for naming in each.who if naming.person]
        away = (each.person or source.author for each in claims.comings_and_goings(source.text, namings))
        found += [PersonLink(key, Says.ABSENCE) for key in away if key]
        if source.author and claims.may_tell_of_a_trip(source.text):
            found.append(PersonLink(source.author, Says.ABSENCE))
    return list(dict.fromkeys(found))
