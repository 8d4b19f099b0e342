"""`omoide init`: where it keeps tokens, and the screen's address."""

import os
import re
import stat
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml
from typer.testing import CliRunner

from bot import logs
from bot.cli import cli
from bot.cli.common import load_settings
from bot.config import load

pytestmark = pytest.mark.any_store

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def _fresh_shell(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "configure", lambda _: None)
    monkeypatch.chdir(tmp_path)
    with patch.dict(os.environ, TELEGRAM_TOKEN=""):
        yield


def init(*flags, token="1:quagga", screen=""):
    typed = "\n".join(["n", "n", "y", token, "", "", screen, "", ""])
    return CliRunner().invoke(cli, ["init", *flags], input=typed, catch_exceptions=False)


def test_the_container_and_the_unit_get_the_token_from_a_file_that_is_private(tmp_path):
    init()

    compose = yaml.safe_load((ROOT / "compose.yaml").read_text())
    file = tmp_path / compose["services"]["omoide"]["env_file"]
    assert file.name in re.findall(r"EnvironmentFile=-/etc/omoide/(.*)", (ROOT / "deploy/omoide.service").read_text())
    assert (stat.S_IMODE(file.stat().st_mode), file.read_text()) == (0o600, "TELEGRAM_TOKEN=1:quagga\n")
    assert str(load(Path("config.toml")).telegram.token) == "env:TELEGRAM_TOKEN"
    assert Path(".gitignore").read_text() == ".env\n"


def test_what_is_there_stays_and_no_other_configs_token_is_replaced():
    Path(".env").write_text("POSTGRES_PASSWORD=heron")
    Path(".gitignore").write_text("*.log")
    for name, token in [("first", "1:first"), ("second", "one token\n'1:second'"), ("third", "1:first")]:
        init("--config", f"{name}.toml", token=token)

    tokens = [load_settings(Path(f"{name}.toml")).telegram.token.reveal() for name in ("first", "second", "third")]
    assert tokens == ["1:first", "1:second", "1:first"]
    assert Path(".env").read_text() == "POSTGRES_PASSWORD=heron\nTELEGRAM_TOKEN=1:first\nTELEGRAM_TOKEN_2=1:second\n"
    assert Path(".gitignore").read_text() == "*.log\n.env\n"
    assert "heron" not in os.environ.values()


def test_tokens_that_others_can_read_are_refused_unless_the_environment_has_its_own():
    init()
    Path(".env").chmod(0o644)
    assert "chmod 600" in CliRunner().invoke(cli, ["run"]).output
    os.environ["TELEGRAM_TOKEN"] = "1:own"
    assert load_settings(None).telegram.token.reveal() == "1:own"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("", None),
        ("memory.example.com", "https://memory.example.com"),
        ("no\n http://10.0.0.5:8080/ ", "http://10.0.0.5:8080"),
        ("ftp://example.com\nhttps://example.com/omoide/screen/", "https://example.com/omoide"),
    ],
)
def test_the_screens_address_is_asked_for(typed, url):
    init(screen=typed)
    assert load(Path("config.toml")).web.url == url


def test_the_screens_address_can_be_a_flag():
    assert init("--slack", "--screen-url", "a b").exit_code == 1
    assert "?" not in init("--slack", "--screen-url", "memory.example.com").output.rpartition("}")[2]
    assert load(Path("config.toml")).web.url == "https://memory.example.com"
