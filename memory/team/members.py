"""Which member a name means, and which memories and talk are about a member, as far as a view may know."""

from collections.abc import Iterable, Sequence

from memory.access import View
from memory.answers import Source
from memory.memories.reading import Reading
from memory.messages.history import History
from memory.model import Memory, Message, Person, Scope, Shelf
from memory.people.gate import Gate
from memory.people.membership import Membership
from memory.people.names import Naming
from memory.store import links
from memory.store import memories as memory_rows
from memory.store import messages as message_rows
from memory.store.database import Database
from memory.store.links import Nickname, Says
from memory.team.finder import NameFinder, Spoken
from memory.team.linking import links_of

_LATEST_TALK = 100


class Members:
    def __init__(
        self, db: Database, finder: NameFinder, membership: Membership, gate: Gate, reading: Reading, history: History
    ) -> None:
        self._db = db
        self._finder = finder
        self._membership = membership
        self._gate = gate
        self._reading = reading
        self._history = history

    async def named(self, view: View, text: str) -> list[Naming]:
        """The people that the asker's words name, in order: by a mention, a name, a nickname or "I".

        They may have left, but of those who share a name the present ones are meant. Naming someone opens nothing.
        """
        if not view.grants:
            return []
        [found] = await self._finder.find(view.group, [Spoken(text, view.asker.key)], await self._taught(view, [text]))
        return [naming if naming.person else await self._among_present(view, naming) for naming in found]

    async def named_in(self, view: View, sources: Sequence[Source]) -> list[list[Naming]]:
        """The people that each memory or message names. Its "I" is whoever said it."""
        if not (view.grants and sources):
            return [[] for _ in sources]
        taught = await self._taught(view, (source.text for source in sources))
        return await self._finder.find_in(view.group, sources, taught)

    async def about(self, view: View, person: Person) -> list[Memory]:
        """A member's own memories that may be seen here and the group's that name them or may do, newest first."""
        view = await self.open_to(view, person)
        shared = [memory for memory in await self._reading.listing(view) if memory.shelf.owner is None]
        naming = zip(shared, await self.named_in(view, shared), strict=True)
        found = [memory for memory, namings in naming if any(each.may_mean(person) for each in namings)]
        found += await self._reading.listing(view, owner=person.key)
        return sorted(found, key=lambda memory: (memory.created_at, memory.key), reverse=True)

    async def talk(self, view: View, says: Says, person: Person | None = None) -> list[Message]:
        """The group's latest talk that says this of a person, or of anyone, newest first."""
        if not (view.group and view.grants):
            return []
        texts = await links.talk(self._db.reader, view.group.key, says, person.key if person else None, _LATEST_TALK)
        return await self._history.readable(view, texts)

    async def open_to(self, view: View, person: Person) -> View:
        """Open a group's view to one more person, if they are confirmed to be in it."""
        return await self._gate.with_owners(view, [Shelf(Scope.PUBLIC, person.key)]) if view.group else view

    async def has_left(self, view: View, person: Person) -> bool:
        """Whether someone who was in the group is known to be gone."""
        if view.group is None or not view.grants or await self._membership.among(view.group, [person.key]):
            return False
        return await self._membership.has_left(view.group, person)

    async def settle(self, view: View, memory: Memory, meant: Sequence[Person]) -> None:
        """Record which of several namesakes a memory means, as its author has said."""
        if view.sees(memory) and view.grant(memory.shelf).change:
            [namings] = await self.named_in(view, [memory])
            found = [each._replace(people=tuple(filter(each.may_mean, meant)) or each.people) for each in namings]
            async with self._db.write() as tx:
                await links.store_for_memory(tx, memory, links_of(memory, found), anew=True)

    async def _among_present(self, view: View, naming: Naming) -> Naming:
        present = (
            await self._membership.among(view.group, [person.key for person in naming.people]) if view.group else ()
        )
        return naming._replace(
            people=tuple(person for person in naming.people if person.key in present) or naming.people
        )

    async def _taught(self, view: View, texts: Iterable[str]) -> list[Nickname]:
        """A nickname works only for those who may read what taught it."""
        reader = self._db.reader
        if not view.group or not (taught := await self._finder.nicknames_in(view.group, texts)):
            return []
        held = await memory_rows.by_key(reader, [each.memory for each in taught if each.memory])
        view = await self._gate.with_owners(view, [memory.shelf for memory in held.values()])
        said = await message_rows.unwithheld(reader, [each.message for each in taught if each.message])
        heard = {each.key for each in await self._history.readable(view, {key: m.text for key, m in said.items()})}
        seen = {key for key, memory in held.items() if view.sees(memory)}
        return [each for each in taught if each.memory in seen or each.message in heard]
