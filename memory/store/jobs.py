"""The outbox: background work that is committed with the change that calls for it, so that a crash loses none.

A job is only a kind and a subject. Whoever runs it reads what is there then, so running it twice does no harm.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, case, delete, func, select, update

from memory.store.database import Database, Prepared, Tx, among, upsert
from memory.store.schema import jobs

REBUILD_VECTORS = "rebuild_vectors"
"""The job that takes erased vectors off the disk. Erasures that come close together share one."""

LEASE = timedelta(seconds=20)
"""How long a job is left to the process that claimed or renewed it, before another takes it over."""
MAX_FAILURES = 5

_ask = upsert(jobs).values(
    kind=bindparam("what"), subject=bindparam("of"), due_at=bindparam("due"), asked=1, failures=0
)
_ASK = Prepared(_ask.on_conflict_do_update(index_elements=["kind", "subject"], set_={"asked": jobs.c.asked + 1}))
_oldest = (
    select(jobs.c.key)
    # A time more than a day ahead was set before the clock jumped back.
    .where((jobs.c.due_at <= bindparam("now")) | (jobs.c.due_at > bindparam("tomorrow")))
    .where(among(jobs.c.kind, "kinds"), jobs.c.failures < MAX_FAILURES)
    .order_by(jobs.c.due_at, jobs.c.key)
    .limit(1)
)
_OLDEST = Prepared(_oldest)
_CLAIM = Prepared(
    update(jobs)
    .where(jobs.c.key == _oldest.with_for_update(skip_locked=True).scalar_subquery())
    .values(due_at=bindparam("until"))
    .returning(jobs.c.key, jobs.c.kind, jobs.c.subject, jobs.c.asked, jobs.c.failures)
)
_FINISH = Prepared(delete(jobs).where(jobs.c.key == bindparam("job"), jobs.c.asked == bindparam("times")))
_AGAIN = Prepared(update(jobs).where(jobs.c.key == bindparam("job")).values(due_at=0.0, failures=0))


@dataclass(frozen=True, slots=True)
class Job:
    key: int
    kind: str
    subject: str
    asked: int
    failures: int


async def ask(tx: Tx, kind: str, subject: str | int = "", due: datetime | None = None) -> None:
    """Queue a job, unless it is waiting already."""
    await tx.run(_ASK, what=kind, of=str(subject), due=due.timestamp() if due else 0.0)


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def ask(self, kind: str, subject: str | int = "", due: datetime | None = None) -> None:
        async with self._db.write(durable=False, alone=False) as tx:
            await ask(tx, kind, subject, due)

    async def claim(self, kinds: Collection[str], now: datetime) -> Job | None:
        due = {"kinds": list(kinds), "now": now.timestamp(), "tomorrow": (now + timedelta(days=1)).timestamp()}
        if await self._db.reader.first(_OLDEST, **due) is None:
            return None
        async with self._db.write(durable=False, alone=False) as tx:
            row = await tx.first(_CLAIM, until=(now + LEASE).timestamp(), **due)
        return Job(*row) if row else None

    async def waiting(self, kind: str) -> Job | None:
        """Return a job of this kind, whether or not it is due."""
        named = jobs.c.key, jobs.c.kind, jobs.c.subject, jobs.c.asked, jobs.c.failures
        row = await self._db.reader.first(select(*named).where(jobs.c.kind == kind).limit(1))
        return Job(*row) if row else None

    async def renew(self, job: Job, now: datetime) -> None:
        async with self._db.write(durable=False, alone=False) as tx:
            await tx.run(update(jobs).where(jobs.c.key == job.key).values(due_at=(now + LEASE).timestamp()))

    async def finish(self, job: Job) -> None:
        """Remove a job, or let it run again if it was asked for while it ran."""
        async with self._db.write(durable=False, alone=False) as tx:
            await tx.run(_FINISH, job=job.key, times=job.asked)
            await tx.run(_AGAIN, job=job.key)

    async def fail(self, job: Job, error: str, now: datetime) -> bool:
        """Try again later, each time waiting longer. True once it has failed so often that it is set aside."""
        again = now + timedelta(seconds=10 * 4**job.failures)
        async with self._db.write(durable=False, alone=False) as tx:
            failed = {"failures": job.failures + 1, "error": error, "due_at": again.timestamp()}
            await tx.run(update(jobs).where(jobs.c.key == job.key).values(failed))
        return job.failures + 1 >= MAX_FAILURES

    async def retry_set_aside(self) -> None:
        async with self._db.write() as tx:
            await tx.run(update(jobs).where(jobs.c.failures >= MAX_FAILURES).values(failures=0, due_at=0.0))

    async def census(self) -> dict[str, tuple[int, int]]:
        """Count the waiting and the set-aside jobs of each kind."""
        aside = func.sum(case((jobs.c.failures >= MAX_FAILURES, 1), else_=0))
        rows = await self._db.reader.all(select(jobs.c.kind, func.count(), aside).group_by(jobs.c.kind))
        return {kind: (count - set_aside, set_aside) for kind, count, set_aside in rows}
