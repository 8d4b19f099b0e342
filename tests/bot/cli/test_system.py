"""A system that will not do is named in one line, and a SOCKS proxy is used."""

import asyncio
import sqlite3
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from adapters.settings import TelegramSettings
from adapters.telegram.api import make_bot
from bot import logs
from bot.cli import cli, system
from tests.adapters.rig import Rig

pytestmark = pytest.mark.any_store


@pytest.fixture
def omoide(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "configure", lambda _: None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.toml").write_text('data = "data"\n[[slack]]')
    return lambda *arguments: CliRunner().invoke(cli, arguments, catch_exceptions=False)


@pytest.fixture
def set_proxy(monkeypatch):
    for name in ("all_proxy", "http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return monkeypatch.setenv


def test_the_version_is_the_packages(omoide):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert omoide("--version").output == f"omoide {project['version']}\n"


@pytest.mark.parametrize("command", ["run", "chat", "doctor"])
def test_windows_is_sent_to_wsl(omoide, monkeypatch, command):
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="win32"))
    done = omoide(command)
    assert (done.exit_code, done.output.count("\n"), "WSL" in done.output) == (1, 1, True)


def test_an_old_sqlite_is_named_before_anything_is_made(omoide, monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    done = omoide("chat")
    assert (done.exit_code, "SQLite 3.34.1, and Omoide needs 3.35" in done.output) == (1, True)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("command", ["run", "doctor"])
@pytest.mark.parametrize(
    ("name", "scheme", "fix"),
    [
        ("ALL_PROXY", "socks", "socks5://"),
        ("HTTP_PROXY", "socks4", "socks5://"),
        ("HTTPS_PROXY", "socks5h", "an HTTP one"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(omoide, set_proxy, command, name, scheme, fix):
    set_proxy(name, f"{scheme}://me:quagga@127.0.0.1:1")
    done = omoide(command)
    assert (done.exit_code, name in done.output, fix in done.output, "quagga" in done.output) == (1, True, True, False)


async def test_telegram_is_reached_through_a_socks_proxy(set_proxy):
    async def pipe(reader, writer):
        while data := await reader.read(65_536):
            writer.write(data)
        writer.close()

    async def relay(reader, writer):
        await reader.readexactly(3)
        writer.write(b"\5\0")
        ports.append(port := int.from_bytes((await reader.readexactly(10))[-2:]))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"\5\0\0\1" + bytes(6))
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    ports = []
    async with await asyncio.start_server(relay, "127.0.0.1") as proxy, Rig("telegram") as rig:
        sim = await rig.enter_async_context(rig.sim)
        set_proxy("TELEGRAM_TOKEN", sim.env["SIMULATED_TELEGRAM"])
        set_proxy("ALL_PROXY", f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        assert system.proxy_fault(["slack", "telegram"]) is None
        async with make_bot(TelegramSettings(api_url=sim.url)) as bot:
            assert bot.username
    assert [f":{port}" in sim.url for port in ports] == [True]
