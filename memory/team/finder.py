"""Resolving the names in texts, with no view. `members` shows the result to an asker, and `linking` stores it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory.answers import Source
from memory.model import Group, Memory, Person
from memory.people import names
from memory.people.directory import Directory
from memory.people.names import Names, Naming
from memory.store import links
from memory.store.database import Database
from memory.store.links import Nickname
from memory.team import claims
from memory.text.folding import fold_characters
from memory.text.offloading import offload_if_long
from memory.text.signatures import signature_start
from memory.text.tokens import MENTION


class Spoken(NamedTuple):
    text: str
    speaker: int | None
    """Who its "I" is."""

    @classmethod
    def of(cls, source: Source) -> "Spoken":
        return cls(source.text, (source.shelf.owner or source.author) if isinstance(source, Memory) else source.author)


class NameFinder:
    def __init__(self, db: Database, directory: Directory) -> None:
        self._db = db
        self._directory = directory

    async def find(
        self, group: Group | None, said: Sequence[Spoken], taught: Sequence[Nickname] = ()
    ) -> list[list[Naming]]:
        """The people that each text names, in order. Outside a group only its speaker is known."""
        directory, nicknames = self._directory, Names(nicknames=True)
        people = await directory.people({*(key for _, key in said if key), *(each.person for each in taught)})
        for nickname in taught:
            nicknames.add_exactly(people[nickname.person], nickname.name)
        ids = {mention[2:-1] for text, _ in said for mention in MENTION.findall(text)}
        mentioned = await directory.find_people(group.platform, ids) if group else {}
        known = (nicknames, await directory.names(group)) if group else ()

        def read() -> list[list[Naming]]:
            return [_namings(text, people.get(key or 0), mentioned, known) for text, key in said]

        return await offload_if_long((text for text, _ in said), read)

    async def find_in(
        self, group: Group | None, sources: Sequence[Source], taught: Sequence[Nickname] = ()
    ) -> list[list[Naming]]:
        """Like `find`, but a name still means whom it meant when it was stored, whoever has that name now."""
        found = await self.find(group, [Spoken.of(source) for source in sources], taught)
        rows = await links.pinned(self._db.reader, [each for each, named in zip(sources, found, strict=True) if named])
        if not rows or group is None:
            return found
        pinned: dict[tuple[int | None, ...], int] = {
            (row.memory_key, row.message_key, row.start, row.end): row.person_key for row in rows
        }
        people, roster = await self._directory.people(set(pinned.values())), await self._directory.names(group)
        for source, namings in zip(sources, found, strict=True):
            keys = (source.key, None) if isinstance(source, Memory) else (None, source.key)
            for place, naming in enumerate(namings):
                person = people.get(pinned.get((*keys, naming.start, naming.end), 0))
                if person and not naming.is_nickname and roster.knows(person, source.text[naming.start : naming.end]):
                    namings[place] = naming._replace(people=(person,))
        return found

    async def nicknames_in(self, group: Group, texts: Iterable[str]) -> list[Nickname]:
        """The nicknames taught here that these texts may use."""
        taught = await links.nicknames(self._db.reader, group.key)
        if fresh := await links.just_saved(self._db.reader, group.key):
            for memory, namings in zip(fresh, await self.find(group, list(map(Spoken.of, fresh))), strict=True):
                taught += [
                    Nickname(memory.text[slice(*span)], person.key, memory.key, None)
                    for span, person in claims.nicknames(memory, namings)
                ]
        folded = fold_characters("\n".join(texts)) if taught else ""
        return [nickname for nickname in taught if fold_characters(nickname.name) in folded]


def _namings(text: str, speaker: Person | None, mentioned: dict[str, Person], known: Sequence[Names]) -> list[Naming]:
    found = [*names.find(text, *known), *names.mentions(text, mentioned)]
    if (signature := signature_start(text)) is not None:
        speaker = next((naming.person for naming in found if naming.start == signature), None)
    taken = {place for naming in found for place in range(naming.start, naming.end)}
    found += [naming for naming in names.of_speaker(text, speaker) if naming.start not in taken] if speaker else []
    return sorted(found, key=lambda naming: naming.start)
