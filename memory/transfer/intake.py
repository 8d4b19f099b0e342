"""An operator's import. It can be interrupted at any point, and a second run takes only what is missing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from memory.people.directory import Directory
from memory.transfer.memories import MemoryIntake, Parts
from memory.transfer.messages import MessageIntake
from memory.transfer.register import Register
from memory.transfer.sifting import MessageFilter


class Intake:
    """One import. Add people and groups to `register` first, then memories, then the messages that refer to them."""

    def __init__(self, parts: Parts, directory: Directory, *, dry_run: bool) -> None:
        self._erasure = parts.erasure
        self._dry_run = dry_run
        self.register = Register(directory, dry_run=dry_run)
        self.memories = MemoryIntake(parts, self.register, dry_run=dry_run)
        message_filter = MessageFilter(
            parts.db, directory, self.register, parts.limits, parts.clock, self.memories.kept_out
        )
        self.messages = MessageIntake(
            parts.db, message_filter, parts.limits, parts.clock, self.memories.keys, dry_run=dry_run
        )

    async def finish(self) -> None:
        """Complete the import. When this returns, all that was taken is on the disk."""
        if not self._dry_run:
            await self.memories.finish()
            await self._erasure.scrub()


class Intakes:
    def __init__(self, parts: Parts, directory: Directory) -> None:
        self._parts = parts
        self._directory = directory
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def one_at_a_time(self) -> AsyncIterator[None]:
        """Lock out other imports, which would renumber a topic under this one."""
        async with self._turn, self._parts.db.hold("importing"):
            yield

    def dry_run(self) -> Intake:
        """Start an import that checks everything and writes nothing."""
        return Intake(self._parts, self._directory, dry_run=True)

    def begin(self, dry_run: Intake) -> Intake:
        """Start the real import. The dry run tells it which statements will come, and how much room each topic needs."""
        intake = Intake(self._parts, self._directory, dry_run=False)
        intake.memories.follow(dry_run.memories)
        intake.messages.expected = dry_run.messages.expected
        return intake
