"""PostgreSQL, PgBouncer and Chroma servers of the tests' own, on loopback."""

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
from urllib.parse import urlsplit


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
    def __init__(self, *, fsync=False, tls=False):
        """Without `fsync` it is quicker, and loses nothing unless the machine itself stops.

        With `tls`, it has a `certificate` for 127.0.0.1 that it signed itself.
        """
        self._tls = tls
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
        if self._tls:
            self._make_certificate()
        self.start()
        return self

    def _make_certificate(self):
        self.certificate = self._folder / "data/server.crt"
        command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test"
        command += " -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt"
        subprocess.run(command.split(), cwd=self.certificate.parent, user=self._user, capture_output=True, check=True)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync={self._fsync} -c full_page_writes={self._fsync}"
        options += " -c ssl=on" * self._tls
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
def pgbouncer(url, **settings):
    """Yields the URL of a database through a PgBouncer, which has its defaults but for `settings`."""
    program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
    if program is None:
        raise RuntimeError("PgBouncer is not installed; `make test-scale` installs it on Debian and Ubuntu")
    direct, port = urlsplit(url), free_port()
    settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as config:
        config.write(f"[databases]\n{direct.path[1:]} = host=127.0.0.1 port={direct.port} user=omoide\n[pgbouncer]\n")
        config.writelines(f"{key} = {value}\n" for key, value in settings.items())
        config.flush()
        user = ["--user", "nobody"] if os.geteuid() == 0 else []  # It refuses to run as root.
        with subprocess.Popen([program, "--quiet", *user, config.name]) as server:
            try:
                _await_port(server, port)
                yield url.replace(f":{direct.port}/", f":{port}/")
            finally:
                server.kill()


@contextmanager
def chroma_server():
    """Yields its URL."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="omoide-chroma-") as folder:
        command = [Path(sys.executable).with_name("chroma"), "run", "--path", folder, "--host", "127.0.0.1"]
        quiet = os.environ | {"ANONYMIZED_TELEMETRY": "False"}
        with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL, env=quiet) as server:
            try:
                _await_port(server, port)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.kill()


def _await_port(server, port):
    while not _listening(port):
        assert server.poll() is None, f"{server.args[0]} did not start"
        time.sleep(0.02)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
