"""Which backend the tests run on: the embedded one or, with `pytest --servers`, PostgreSQL and a Chroma server.

That option runs the tests that use `backend`, themselves or through a fixture or a helper, and those marked `servers`.
It leaves out those marked `embedded` or `any_store`. A test marked `soak` runs only with `-m soak`.

PYTEST_DONT_REWRITE, since conftest.py has imported this before it names it as a plugin.
"""

from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

import pytest

from memory.store import migrations, sqlite
from memory.store.postgres import Postgres
from tests.support import schema
from tests.support.reach import reaches
from tests.support.servers import PostgresServer, chroma_server

_CORE = Path(__file__).parents[1] / "memory"


class Backend:
    """On the servers each data folder stands for a database, so that opening a folder again finds what it left."""

    def __init__(self):
        self.postgres = None
        self.chroma_url = ""
        self._databases = {}

    def settings(self, folder):
        """The `store` table of a config."""
        if self.postgres is None:
            return {}
        if Path(folder) not in self._databases:
            self._databases[Path(folder)] = self.postgres.new_database()
        return {"database_url": self._databases[Path(folder)], "chroma_url": self.chroma_url}

    async def open_database(self, folder):
        if url := self.settings(folder).get("database_url"):
            return await Postgres.open(url, folder)
        folder.mkdir(exist_ok=True)
        return await sqlite.Sqlite.open(folder / sqlite.FILE_NAME)

    def rows_hold(self, folder, text):
        """Whether the server's live rows hold the text. Its files are its own."""
        url = self._databases.get(Path(folder))
        return url is not None and text.lower() in self.postgres.dump(url).lower()

    def clear(self):
        while self._databases:
            self.postgres.drop(self._databases.popitem()[1])


backend = Backend()


def pytest_addoption(parser):
    parser.addoption("--servers", action="store_true", help="Start PostgreSQL and a Chroma server, and test on them.")
    parser.addoption("--every", type=int, default=1, metavar="N", help="Of each file's tests, run every Nth.")


def pytest_configure(config):
    config.addinivalue_line("markers", "servers: needs PostgreSQL and a Chroma server")
    config.addinivalue_line("markers", "embedded: is about the embedded store's own files")
    config.addinivalue_line("markers", "any_store: is about something that no backend can change, such as wording")
    config.addinivalue_line("markers", "soak: takes an hour or more")


def pytest_collection_modifyitems(config, items):
    wanted = [item for item in items if _is_wanted(item, config)]
    left_out = set(items).difference(_sampled(wanted, config.getoption("--every")))
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def _sampled(items, every):
    """Those that are about the servers or the core's SQL are all kept."""
    for path, of_file in groupby(items, lambda item: item.path):
        for number, item in enumerate(of_file):
            if number % every == 0 or item.get_closest_marker("servers") or path.is_relative_to(_CORE):
                yield item


def _is_wanted(item, config):
    markers = {marker.name for marker in item.iter_markers()} - {config.getoption("-m")}
    if not config.getoption("--servers"):
        return not markers & {"servers", "soak"}
    if markers & {"embedded", "any_store", "soak"}:
        return False
    return item.get_closest_marker("servers") is not None or reaches(item, backend)


@pytest.fixture(scope="session", autouse=True)
def _quick_schema():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(migrations, "upgrade", schema.upgrade)
        yield


@pytest.fixture(scope="session", autouse=True)
def _servers(request):
    with ExitStack() as stack:
        if request.config.getoption("--servers"):
            backend.postgres = stack.enter_context(PostgresServer())
            backend.chroma_url = stack.enter_context(chroma_server())
        yield


@pytest.fixture(scope="module", autouse=True)
def _databases(_servers):
    yield
    backend.clear()
