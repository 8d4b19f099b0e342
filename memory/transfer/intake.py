"""One import, on the operator's word. It can be cut short at any point, and run again it takes only what is missing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from memory.people.directory import Directory
from memory.transfer.memories import MemoryIntake, Parts
from memory.transfer.messages import MessageIntake
from memory.transfer.register import Register
from memory.transfer.sifting import MessageFilter


class Intake:
    """Introduce people and groups to `register` first. Memories come before the messages that refer to them."""

    def __init__(self, parts: Parts, directory: Directory, *, rehearsal: bool) -> None:
        self._erasure = parts.erasure
        self._rehearsal = rehearsal
        self.register = Register(directory, rehearsal=rehearsal)
        self.memories = MemoryIntake(parts, self.register, rehearsal=rehearsal)
        sieve = MessageFilter(parts.db, directory, self.register, parts.limits, parts.clock, self.memories.kept_out)
        self.messages = MessageIntake(
            parts.db, sieve, parts.limits, parts.clock, self.memories.keys, rehearsal=rehearsal
        )

    async def finish(self) -> None:
        """When this returns, all that was taken is on the disk."""
        if not self._rehearsal:
            await self.memories.finish()
            await self._erasure.scrub()


class Intakes:
    def __init__(self, parts: Parts, directory: Directory) -> None:
        self._parts = parts
        self._directory = directory
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def one_at_a_time(self) -> AsyncIterator[None]:
        """Two imports would renumber a topic under each other."""
        async with self._turn, self._parts.db.hold("importing"):
            yield

    def rehearse(self) -> Intake:
        """An import that judges everything and writes nothing."""
        return Intake(self._parts, self._directory, rehearsal=True)

    def begin(self, rehearsed: Intake) -> Intake:
        """The real one. From the rehearsal it knows how much room each topic needs."""
        intake = Intake(self._parts, self._directory, rehearsal=False)
        intake.messages.expected = rehearsed.messages.expected
        return intake
