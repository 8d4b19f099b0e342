"""The work that no reply waits for. It is all recorded in the database, so any process can take it up at any time."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from itertools import chain

import structlog

from bot.logs import failure
from memory.core import Core
from memory.embedding.embedder import VectorsDown
from memory.store.database import StoreError
from memory.store.jobs import LEASE, Job

log = structlog.get_logger()

Chore = Callable[[], Awaitable[bool]]
"""Does one bounded batch, and says whether there was any."""
JobHandler = Callable[[str], Awaitable[None]]

_IDLE_SECONDS = 5
_GATHER_SECONDS = 0.2
"""A pause after waking, so that a burst of messages is taken as one batch and the reply goes first."""
_SWEEP_SECONDS = 60


class Background:
    def __init__(
        self,
        core: Core,
        chores: Sequence[Chore],
        jobs: Mapping[str, JobHandler],
        exclusive: Sequence[Mapping[str, Chore]] = (),
        give_way: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """One process at a time does each of the `exclusive` chores, since side by side all would take the same batch.

        They are given by name and in stages. Those of one stage read nothing that another of them writes.
        While they `run`, `give_way` is awaited after each batch.
        """
        self._core = core
        self._locks = {chore: name for stage in exclusive for name, chore in stage.items()}
        self._stages = [chores, *(list(stage.values()) for stage in exclusive), [self._next_job]]
        self._jobs = jobs
        self._give_way = give_way
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def settle(self, *, timed: bool = True) -> None:
        """Do all that is due, and return when nothing is left but what waits on an outage or is in other hands.

        The stages run in order, so the same store always comes to the same end.
        """
        if timed:
            await self._core.upkeep.sweep()
        while await self._step(self._core.upkeep.embed_memories):  # First, since learning compares by their vectors.
            pass
        while any([await self._work_off_together(stage) for stage in self._stages]):
            pass

    async def run(self) -> None:
        """Run the chores until cancelled. A slow job, such as a model's summary, does not hold up the others."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._sweep_regularly())
            for chore in chain.from_iterable(self._stages):
                tasks.create_task(self._keep_at(chore))

    async def _keep_at(self, chore: Chore) -> None:
        """A process keeps its turn until it falls idle, since the next batch mostly needs what it has cached."""
        while True:
            try:
                async with self._turn_at(chore) as is_ours:
                    while is_ours and (await self._step(chore) or await self._is_woken_soon()):
                        if self._give_way:
                            await self._give_way()
                if not is_ours:
                    await asyncio.sleep(_IDLE_SECONDS)
            except Exception as error:
                log.error("background work failed", **failure(error))
                await asyncio.sleep(_IDLE_SECONDS)

    async def _is_woken_soon(self) -> bool:
        self._woken.clear()
        try:
            await asyncio.wait_for(self._woken.wait(), _IDLE_SECONDS)
        except TimeoutError:
            return False
        await asyncio.sleep(_GATHER_SECONDS)
        return True

    async def _work_off_together(self, chores: Sequence[Chore]) -> bool:
        """If one fails, the others end before that is raised."""
        outcomes = await asyncio.gather(*map(self._work_off, chores), return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
        return any(outcomes)

    async def _work_off(self, chore: Chore) -> bool:
        worked = False
        async with self._turn_at(chore) as is_ours:
            while is_ours and await self._step(chore):
                worked = True
        return worked

    def _turn_at(self, chore: Chore) -> AbstractAsyncContextManager[bool]:
        """It never waits: on PostgreSQL, a statement that did would keep erased rows from being vacuumed."""
        return self._core.db.hold(self._locks[chore], wait=False) if chore in self._locks else nullcontext(True)

    async def _sweep_regularly(self) -> None:
        while True:
            try:
                await self._core.upkeep.sweep()
            except Exception as error:
                log.error("sweep failed", **failure(error))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _step(self, chore: Chore) -> bool:
        try:
            return await chore()
        except VectorsDown:
            return False

    async def _next_job(self) -> bool:
        outbox, clock = self._core.outbox, self._core.clock
        job = await outbox.claim(self._jobs, clock())
        if job is None:
            return False
        try:
            await self._run_leased(job)
        except StoreError:
            raise
        except Exception as error:
            facts = failure(error)
            set_aside = await outbox.fail(job, facts["error"], clock())
            (log.error if set_aside else log.warning)(
                "job set aside" if set_aside else "job failed", kind=job.kind, **facts
            )
        else:
            await outbox.finish(job)
        return True

    async def _run_leased(self, job: Job) -> None:
        """However long it takes, no other process takes it over while this one lives."""
        running = asyncio.ensure_future(self._jobs[job.kind](job.subject))
        try:
            while not (await asyncio.wait([running], timeout=LEASE.total_seconds() / 4))[0]:
                await self._core.outbox.renew(job, self._core.clock())
            running.result()
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
