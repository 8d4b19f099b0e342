"""Which member a name means, and which memories are about a member."""

from collections.abc import Sequence

from memory.access import View
from memory.memories.reading import Reading
from memory.model import Memory, Message, Person, Scope, Shelf
from memory.people import names
from memory.people.directory import Directory
from memory.people.gate import Gate
from memory.people.names import Names, Naming
from memory.team import claims
from memory.text.tokens import MENTION

Source = Memory | Message


class Members:
    def __init__(self, directory: Directory, gate: Gate, reading: Reading) -> None:
        self._directory = directory
        self._gate = gate
        self._reading = reading

    async def named(self, view: View, text: str) -> list[Naming]:
        """The people that the asker's words name, in order: by a mention, a name, a nickname or "I".

        They may have left the group. Naming someone opens nothing: that is for the gate.
        """
        return (await self._find(view, [(text, view.asker.key)]))[0]

    async def named_in(self, view: View, sources: Sequence[Source]) -> list[list[Naming]]:
        """The people that each memory or message names. Its "I" is whoever said it."""
        return await self._find(view, [(source.text, _speaker(source)) for source in sources])

    async def about(self, view: View, person: Person) -> list[Memory]:
        """A member's own memories that may be seen here and the group's that name them, newest first."""
        view = await self._gate.with_owners(view, [Shelf(Scope.PUBLIC, person.key)])
        shared = await self._shared(view)
        naming = zip(shared, await self.named_in(view, shared), strict=True)
        found = [memory for memory, namings in naming if any(is_of(each, person) for each in namings)]
        found += await self._reading.listing(view, owner=person.key)
        return sorted(found, key=lambda memory: (memory.created_at, memory.key), reverse=True)

    async def owner_of(self, memory: Memory) -> Person | None:
        return (await self._directory.people([key])).get(key) if (key := memory.shelf.owner) else None

    async def _shared(self, view: View) -> list[Memory]:
        return [memory for memory in await self._reading.listing(view) if memory.scope is Scope.GROUP]

    async def _find(self, view: View, said: Sequence[tuple[str, int | None]]) -> list[list[Naming]]:
        if not view.grants:
            return [[] for _ in said]
        if view.group is None:
            return await self._read(view.asker.platform, said)
        roster = await self._directory.names(view.group)
        taught, shared = Names(), await self._shared(view)
        for memory, namings in zip(
            shared, await self._read(view.asker.platform, [(m.text, m.author) for m in shared], roster), strict=True
        ):
            for nickname, naming in claims.nicknames(memory.text, namings):
                if naming.person:
                    taught.add_exactly(naming.person, nickname)
        return await self._read(view.asker.platform, said, taught, roster)

    async def _read(self, platform: str, said: Sequence[tuple[str, int | None]], *known: Names) -> list[list[Naming]]:
        ids = {mention[2:-1] for text, _ in said for mention in MENTION.findall(text)}
        mentioned = await self._directory.find_people(platform, ids)
        speakers = await self._directory.people({key for _, key in said if key})
        found = []
        for text, key in said:
            namings = names.find(text, *known)
            namings += [
                Naming(*m.span(), (mentioned[m[0][2:-1]],)) for m in MENTION.finditer(text) if m[0][2:-1] in mentioned
            ]
            own = names.of_speaker(text, speakers[key]) if key in speakers else []
            namings += [each for each in own if not any(n.start <= each.start < n.end for n in namings)]
            found.append(sorted(namings, key=lambda naming: naming.start))
        return found


def is_of(naming: Naming, person: Person) -> bool:
    return naming.person is not None and naming.person.key == person.key


def _speaker(source: Source) -> int | None:
    return (source.shelf.owner or source.author) if isinstance(source, Memory) else source.author
