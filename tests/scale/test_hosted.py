"""PostgreSQL as it is hosted: behind TLS or PgBouncer, with a URL that was written for other clients."""

from contextlib import asynccontextmanager

import pytest
from sqlalchemy import text

from memory.store import postgres_connecting
from memory.store.database import StoreError
from memory.store.postgres import Postgres
from tests.support.servers import PostgresServer, pgbouncer
from tests.support.stores import backend

pytestmark = pytest.mark.servers

IS_ENCRYPTED = text("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")


@pytest.fixture(scope="module")
def secure():
    with PostgresServer(tls=True) as server:
        server.url = server.new_database()
        yield server


@pytest.fixture
def url(tmp_path):
    return backend.settings(tmp_path / "data")["database_url"]


@asynccontextmanager
async def connected(url):
    db = Postgres(url)
    try:
        yield db
    finally:
        await db.close()


async def ask(url, question=IS_ENCRYPTED):
    async with connected(url) as db:
        return await db.reader.value(question)


@pytest.mark.parametrize(
    "options",
    [
        "sslmode=require",
        "ssl=true",
        "sslmode=require&supa=base-pooler.x&connect_timeout=15&application_name=team",
        "sslmode=verify-full&sslrootcert={certificate}",
        "sslmode=verify-ca&sslrootcert={certificate}",
        "sslmode=require&channel_binding=require&sslrootcert={certificate}",
    ],
)
async def test_a_hosts_url_connects_over_tls(secure, options):
    assert await ask(f"{secure.url}?{options.format(certificate=secure.certificate)}") is True


@pytest.mark.parametrize(
    "options", ["sslmode=verify-full", "sslrootcert=system", "sslmode=require&channel_binding=require"]
)
async def test_the_systems_authorities_decide_where_none_is_named(secure, options, monkeypatch):
    with pytest.raises(StoreError, match=r"not trusted \(self.signed certificate\).*sslrootcert=FILE"):
        await ask(f"{secure.url}?{options}")
    monkeypatch.setenv("SSL_CERT_FILE", str(secure.certificate))
    assert await ask(f"{secure.url}?{options}") is True
    with pytest.raises(StoreError, match="mismatch"):
        await ask(f"{secure.url.replace('127.0.0.1', 'localhost')}?{options}")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("sslmode=require", "does not offer TLS"),
        ("sslmode=yes", "must be one of"),
        ("sslmode=verify-full&sslrootcert=ca.pem", "sslrootcert, ca.pem, cannot be read"),
        (f"sslmode=verify-full&sslrootcert={__file__}", "TLS with PostgreSQL failed"),
        ("schema=other", "remove schema"),
    ],
)
async def test_a_url_that_will_not_do_gets_one_line(url, options, complaint):
    with pytest.raises(StoreError, match=complaint):
        await ask(f"{url}?{options}")


async def test_a_password_may_hold_any_mark_but_an_unescaped_at(url):
    assert await ask(url.replace("omoide@", "omoide:a#b/c?d%40e+f g@")) is False
    with pytest.raises(StoreError, match="password as %40"):
        await ask(url.replace("omoide@", "omoide:a@b@"))


async def test_a_pooler_in_session_mode_needs_no_setting(url, tmp_path):
    with pgbouncer(url) as pooled:
        for start in range(2):
            db = await Postgres.open(pooled, tmp_path / "data")
            assert await db.reader.value(text("SHOW idle_in_transaction_session_timeout")) == "1min"
            await db.back_up(tmp_path / f"{start}.db")
            await db.close()
        with pytest.raises(StoreError, match="cannot be connected to: "):
            await ask(f"{pooled}x")


@pytest.mark.parametrize(
    "settings", [{}, {"default_pool_size": 1}, {"server_round_robin": 1, "min_pool_size": 3}], ids=str
)
async def test_a_pooler_in_transaction_mode_is_refused_before_anything_is_made(url, tmp_path, settings):
    with pgbouncer(url, pool_mode="transaction", **settings) as pooled:
        for _ in range(2):
            with pytest.raises(StoreError, match="pool_mode = session"):
                await Postgres.open(pooled, tmp_path / "data")
    async with connected(url) as db:
        assert await db.revision() is None


async def test_a_pool_that_is_too_small_is_named(url, monkeypatch):
    monkeypatch.setattr(postgres_connecting, "_SECONDS", 0.5)
    with pgbouncer(url, default_pool_size=1) as pooled, pytest.raises(StoreError, match="no connection to spare"):
        await ask(pooled)


async def test_a_lock_that_was_lost_is_reported(url):
    async with connected(url) as db:
        with pytest.raises(StoreError, match="locks would not hold"):
            async with db.hold("a topic"), db.write() as tx:
                await tx.run(text("SELECT pg_advisory_unlock_all()"))
