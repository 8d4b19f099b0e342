"""A PostgreSQL server and a Chroma server of the tests' own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        raise RuntimeError("PostgreSQL is not installed; `make test-scale` installs it on Debian and Ubuntu")
    return Path(found).resolve().parent


class PostgresServer:
    def __init__(self, *, fsync=False):
        """Without `fsync` it is quicker, and loses nothing unless the machine itself stops."""
        self._programs = postgres_programs()
        self._port = free_port()
        self._fsync = "on" if fsync else "off"
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._numbers = itertools.count(1)

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="omoide-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-D", "data", "-U", "omoide", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync={self._fsync} -c full_page_writes={self._fsync}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        """As in a crash: connections are cut, and the next start recovers from the log."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self):
        name = f"store{next(self._numbers)}"
        self.sql(self._url("postgres"), f"CREATE DATABASE {name}")
        return self._url(name)

    def drop(self, url):
        self.sql(self._url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def sql(self, url, statement):
        return self._run("psql", "-XAt", "-c", statement, url).strip()

    def dump(self, url):
        return self._run("pg_dump", "--data-only", url)

    def _url(self, name):
        return f"postgresql://omoide@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        user = self._user if program in ("initdb", "pg_ctl") else None  # Changing user takes a slow, full fork.
        done = subprocess.run(command, cwd=self._folder, user=user, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


@contextmanager
def chroma_server():
    """Yields its URL."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="omoide-chroma-") as folder:
        command = [Path(sys.executable).with_name("chroma"), "run", "--path", folder, "--host", "127.0.0.1"]
        quiet = os.environ | {"ANONYMIZED_TELEMETRY": "False"}
        with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL, env=quiet) as server:
            try:
                while not _listening(port):
                    assert server.poll() is None, "Chroma did not start"
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.kill()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
