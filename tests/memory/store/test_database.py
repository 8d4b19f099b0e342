"""What the core may count on, whichever database it has."""

import asyncio
import threading
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import bindparam, create_engine, func, insert, literal, select, text, update
from sqlalchemy.ext.asyncio import create_async_engine

from memory.store import migrations
from memory.store.database import Prepared, StoreError, among
from memory.store.inbox import Inbox
from memory.store.jobs import LEASE, MAX_FAILURES, Outbox
from memory.store.marks import Marks
from memory.store.schema import marks
from memory.store.search_schema import metadata
from tests.support.chat import START, Clock
from tests.support.stores import backend

COUNT = select(marks.c["count"])


async def on_connection(folder, work):
    """Run synchronous work on the folder's database, without the core."""
    if url := backend.settings(folder).get("database_url"):
        engine = create_async_engine(url.replace("://", "+asyncpg://"))
        async with engine.begin() as connection:
            result = await connection.run_sync(work)
        await engine.dispose()
        return result
    folder.mkdir(exist_ok=True)
    engine = create_engine(f"sqlite:///{folder}/omoide.db")
    with engine.begin() as connection:
        result = work(connection)
    engine.dispose()
    return result


async def test_the_migrations_make_the_schema(db, tmp_path):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    assert await on_connection(tmp_path / "data", differences) == []


async def test_an_upgrade_takes_a_backup_first_and_puts_it_outside_the_data_folder(tmp_path):
    def first_version(connection):
        migrations.upgrade(connection, "0001")
        connection.execute(insert(marks).values(name="kept", count=7))

    await on_connection(tmp_path / "data", first_version)
    db = await backend.open_database(tmp_path / "data")
    assert await db.reader.value(COUNT) == 7
    await db.close()

    [backup] = (tmp_path / "data-backups").glob("*.db")
    assert backup.stat().st_mode & 0o777 == 0o600
    with create_engine(f"sqlite:///{backup}").connect() as connection:
        assert (migrations.current(connection), connection.scalar(COUNT)) == ("0001", 7)
    assert [file.name for file in tmp_path.glob("data/*")] in ([], ["omoide.db"])


async def test_no_upgrade_is_made_without_its_backup(tmp_path):
    await on_connection(tmp_path / "data", lambda connection: migrations.upgrade(connection, "0001"))
    (tmp_path / "data-backups").write_text("in the way")
    with pytest.raises(StoreError, match="data-backups is needed for a backup"):
        await backend.open_database(tmp_path / "data")
    assert await on_connection(tmp_path / "data", migrations.current) == "0001"


async def test_a_store_from_a_newer_version_is_refused_untouched(tmp_path):
    folder = tmp_path / "data"
    await (await backend.open_database(folder)).close()
    await on_connection(folder, lambda c: c.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    before = {file: file.read_bytes() for file in tmp_path.glob("data/*")}
    with pytest.raises(StoreError, match="newer version"):
        await backend.open_database(folder)
    assert {file: file.read_bytes() for file in tmp_path.glob("data/*")} == before
    assert await on_connection(folder, migrations.current) == "9999"


async def test_a_transaction_is_seen_whole_or_not_at_all(db):
    async def fail():
        async with db.write() as tx:
            await tx.run(insert(marks).values(name="a", count=1))
            assert await db.reader.all(COUNT) == []
            raise TimeoutError  # An OSError, which is not the database's fault.

    with pytest.raises(TimeoutError):
        await fail()
    async with db.write(durable=False) as tx:
        await tx.run(insert(marks).values(name="a", count=2))
    assert await db.reader.column(COUNT) == [2]


async def test_whoever_holds_a_lock_reads_only_what_is_committed(db):
    count = Prepared(COUNT)
    await Marks(db, Clock()).add("a")
    async with db.hold("lane"):
        async with db.write() as tx:
            await tx.run(update(marks).values(count=2))
            assert await db.reader.value(count) == 1
        assert await db.reader.value(count) == 2


async def test_what_a_transaction_reads_stays_true_until_it_commits(db):
    async def add_one(alone):
        async with db.write(durable=False, alone=alone) as tx:
            await tx.run(update(marks).values(count=await tx.value(COUNT) + 1 if alone else marks.c["count"] + 1))

    await Marks(db, Clock()).add("a")
    await asyncio.gather(*(add_one(alone=number % 2 == 0) for number in range(40)))
    assert await db.reader.value(COUNT) == 41


async def test_cancelling_at_any_moment_leaves_the_database_usable(db):
    async def keep_writing():
        while True:
            async with db.hold("lane"), db.write(durable=False) as tx:
                await tx.run(update(marks).values(count=marks.c["count"] + 1))
                await tx.run(update(marks).values(count=marks.c["count"] + 1))
            await db.reader.all(COUNT)

    await Marks(db, Clock()).add("a")
    for step in range(40):
        writing = asyncio.create_task(keep_writing())
        await asyncio.sleep(step / 4000)
        writing.cancel()
        with pytest.raises(asyncio.CancelledError):
            await writing
    async with asyncio.timeout(10), db.hold("lane"), db.write() as tx:
        assert await tx.value(COUNT) % 2 == 1


@pytest.mark.parametrize("names", [[], ["a"], ["it's", "記憶", '"', "a"], [str(n) for n in range(70_000)]])
async def test_a_list_of_any_length_is_one_parameter(db, names):
    stored = ["a", "it's", "記憶", "69999"]
    async with db.write() as tx:
        await tx.many(insert(marks), [{"name": name, "count": 1} for name in stored])
    expected = len(set(stored) & set(names))
    later = Prepared(select(func.count()).where(among(marks.c.name, "names"), marks.c["count"] == bindparam("n")))
    assert await db.reader.value(later, names=names, n=1) == expected
    assert await db.reader.value(select(func.count()).where(among(marks.c.name, names))) == expected


async def test_an_event_delivered_many_times_at_once_is_taken_in_once(db):
    inbox = Inbox(db)
    keys = await asyncio.gather(*(inbox.accept("lane", "id", "event", START) for _ in range(10)))
    [key] = filter(None, keys)
    await inbox.finish(key)
    assert await inbox.accept("lane", "id", "event", START) is None
    assert await inbox.backlog() == {}


async def test_events_that_share_a_commit_keep_their_order_and_outlast_one_that_is_given_up(db):
    inbox = Inbox(db)
    arriving = [asyncio.ensure_future(inbox.accept("lane", str(n), str(n), START)) for n in range(20)]
    await asyncio.sleep(0)
    arriving.pop(5).cancel()

    keys = await asyncio.gather(*arriving)

    waiting = await inbox.waiting("lane")
    assert [entry.key for entry in waiting] == keys
    assert [entry.payload for entry in waiting] == [str(n) for n in range(20) if n != 5]


@pytest.mark.embedded
async def test_a_long_read_leaves_the_event_loop_free(db):
    numbers = select(literal(1).label("n")).cte(recursive=True)
    numbers = numbers.union_all(select(numbers.c.n + 1).where(numbers.c.n < 300_000))
    reading = asyncio.ensure_future(db.reader.value(Prepared(select(func.max(numbers.c.n)))))

    await asyncio.sleep(0)

    assert not reading.done()
    assert await reading == 300_000


@pytest.mark.embedded
async def test_only_a_commit_that_syncs_waits_for_a_thread_and_every_commit_lets_other_tasks_in(db):
    add = Prepared(insert(marks).values(name=bindparam("called"), count=1))
    on_the_loop, others_ran = [], []

    def watch(sql):
        if sql == "COMMIT":
            on_the_loop.append(threading.current_thread() is threading.main_thread())

    await Marks(db, Clock()).add("first")
    db._writer._direct.set_trace_callback(watch)
    for number, durable in enumerate([False, True, False]):
        async with db.write(durable=durable) as tx:
            await tx.run(add, called=str(number))
            asyncio.get_running_loop().call_soon(others_ran.append, number)
        assert number in others_ran

    assert on_the_loop == [True, False, True]


async def test_each_job_is_claimed_by_one_worker(db):
    outbox = Outbox(db)
    for subject in range(6):
        await outbox.ask("work", subject)
    claimed = await asyncio.gather(*(outbox.claim(["work"], START) for _ in range(10)))
    assert sorted(job.subject for job in claimed if job) == list("012345")


async def test_a_job_is_taken_over_once_its_lease_is_no_longer_renewed(db):
    outbox, second = Outbox(db), timedelta(seconds=1)
    await outbox.ask("work")
    job = await outbox.claim(["work"], START)
    await outbox.renew(job, START + LEASE - second)
    assert await outbox.claim(["work"], START + LEASE + second) is None
    assert await outbox.claim(["work"], START + 2 * LEASE) == job


async def test_a_job_that_was_asked_for_while_it_ran_runs_again(db):
    outbox = Outbox(db)
    await outbox.ask("work")
    job = await outbox.claim(["work"], START)
    await outbox.ask("work")
    await outbox.finish(job)
    await outbox.finish(await outbox.claim(["work"], START))
    assert await outbox.census() == {}


async def test_a_job_that_keeps_failing_is_set_aside_until_it_is_retried(db):
    outbox, now = Outbox(db), START
    await outbox.ask("work")
    for _ in range(MAX_FAILURES):
        await outbox.fail(await outbox.claim(["work"], now), "KeyError", now)
        now += timedelta(hours=1)
    assert await outbox.claim(["work"], now) is None
    assert await outbox.census() == {"work": (0, 1)}
    await outbox.retry_set_aside()
    assert await outbox.claim(["work"], now)


async def test_a_mark_counts_every_caller_until_it_lapses(db):
    clock = Clock()
    counts = await asyncio.gather(*(Marks(db, clock).add("a", until=START + timedelta(hours=1)) for _ in range(5)))
    assert sorted(counts) == [1, 2, 3, 4, 5]
    clock.advance(hours=2)
    assert await Marks(db, clock).add("a") == 1
