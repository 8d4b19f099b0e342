"""Connecting to PostgreSQL with a URL as its host gives it out, over TLS and through a pooler."""

import asyncio
import os
import ssl
from contextlib import AsyncExitStack
from typing import Any

from sqlalchemy import exc, make_url

from memory.store.database import StoreError

POOLED_BY_TRANSACTION = (
    "is behind a pooler that shares connections between clients, so locks would not hold; "
    "use its direct address, or set pool_mode = session"
)

_SECONDS = 10
_DRIVER_OPTIONS = {
    *("host", "port", "user", "password", "dbname", "passfile", "application_name", "options", "target_session_attrs"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "sslnegotiation"),
}
_IGNORED_OPTIONS = {"connect_timeout", "pgbouncer", "connection_limit", "pool_timeout", "supa", "gssencmode"}
"""Hosts add these for other clients. None of them says which data is meant, or how TLS is checked."""
_MODE_SPELLINGS = {"true": "require", "1": "require", "no-verify": "require", "false": "disable", "0": "disable"}
# With these, a process that hangs or a machine that vanishes loses its locks within about a minute. A pooler would
# refuse them as start-up parameters.
_SESSION = (
    "SET idle_in_transaction_session_timeout = '60s';"
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
)


class Connector:
    """Opens connections of the driver's. Raises `StoreError` for a URL or a server that will not do."""

    def __init__(self, url: str) -> None:
        self._dsn = driver_url(url)
        self._keeps_sessions = False

    async def connect(self) -> Any:
        try:
            if not self._keeps_sessions:
                await self._refuse_shared_sessions()
                self._keeps_sessions = True
            connection = await self._open()
            try:
                await connection.execute(_SESSION, timeout=_SECONDS)
            except BaseException:
                connection.terminate()
                raise
        except TimeoutError:
            raise StoreError("PostgreSQL cannot be reached in time, or its pooler has no connection to spare") from None
        return connection

    async def _refuse_shared_sessions(self) -> None:
        """Raise if a pooler moves a client between server processes, or gives two clients the same one."""
        async with AsyncExitStack() as stack, asyncio.timeout(_SECONDS):
            stack.callback((first := await self._open(statement_cache_size=0)).terminate)
            if (process := await _server_process(first)) == first.get_server_pid():
                return  # A pooler makes up the id that it announces.
            stack.callback((second := await self._open(statement_cache_size=0)).terminate)
            if await _server_process(first) != process or await _server_process(second) == process:
                raise StoreError(f"PostgreSQL {POOLED_BY_TRANSACTION}")

    async def _open(self, **options: Any) -> Any:
        import asyncpg

        try:
            return await asyncpg.connect(self._dsn, timeout=_SECONDS, **options)
        except ssl.SSLCertVerificationError as error:
            raise StoreError(
                f"PostgreSQL's certificate is not trusted ({error.verify_message.rstrip('.')}); check the host's name, "
                "or add sslrootcert=FILE to the URL, with the certificate of your provider's authority"
            ) from None
        except ssl.SSLError as error:
            raise StoreError(f"TLS with PostgreSQL failed ({error.reason}); check the URL's ssl options") from None
        except (asyncpg.ClientConfigurationError, asyncpg.ProtocolViolationError) as error:
            # Nothing has been asked yet, so these words quote no row. A pooler gives every refusal in this way.
            raise StoreError(f"PostgreSQL cannot be connected to: {str(error).splitlines()[0]}") from None
        except ConnectionError as error:
            if "rejected SSL" in str(error):
                raise StoreError("PostgreSQL does not offer TLS, which the URL asks for") from None
            raise


async def _server_process(connection: Any) -> int:
    async with connection.transaction():
        return int(await connection.fetchval("SELECT pg_backend_pid()"))


def driver_url(url: str) -> str:
    """Return the URL as asyncpg takes it. No error repeats the URL, which may hold a password."""
    try:
        address = make_url(url)
        if address.get_backend_name() not in ("postgres", "postgresql"):
            raise ValueError
    except (exc.ArgumentError, ValueError):
        raise StoreError("the database URL should look like postgresql://user@host/name") from None
    if "@" in (address.host or ""):
        raise StoreError("write an @ in the database URL's password as %40")
    given = {"sslmode" if name == "ssl" else name: values[-1] for name, values in address.normalized_query.items()}
    options = _with_tls({name: value for name, value in given.items() if name not in _IGNORED_OPTIONS})
    if unknown := options.keys() - _DRIVER_OPTIONS:
        raise StoreError(f"the database URL has an option that Omoide cannot honour; remove {min(unknown)}")
    for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
        if name in options and not os.access(options[name], os.R_OK):
            raise StoreError(f"the database URL's {name}, {options[name]}, cannot be read")
    query = {"application_name": "omoide"} | options
    return address.set(drivername="postgresql", query=query).render_as_string(hide_password=False)


def _with_tls(options: dict[str, str]) -> dict[str, str]:
    """Settle how the server is verified. With no authority named, that is by the system's, and by its name too."""
    mode = options.pop("sslmode", os.environ.get("PGSSLMODE", "prefer"))
    mode = _MODE_SPELLINGS.get(mode, mode)
    # asyncpg has no channel binding. Verifying the server in full guards against the same impostor.
    if options.pop("channel_binding", None) == "require":
        mode = "verify-full"
    roots = options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    has_own = roots or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))  # noqa: PTH110, PTH111 (these never raise)
    if roots == "system" or (mode.startswith("verify") and not has_own):
        import certifi

        return options | {
            "sslmode": "verify-full",
            "sslrootcert": ssl.get_default_verify_paths().cafile or certifi.where(),
        }
    return options | {"sslmode": mode}
