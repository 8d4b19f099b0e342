import subprocess
import sys

import pytest
from pydantic import ValidationError

from adapters.port import Chat, Misconfigured
from adapters.settings import DiscordSettings, Secret, SlackSettings, TelegramSettings

GROUP = Chat("any", "-5", True, thread="8", space="6")
DM = Chat("any", "D7", False)


def test_a_token_is_read_from_a_private_file(tmp_path):
    (path := tmp_path / "token").write_text("abc\n")
    path.chmod(0o600)
    assert Secret(f"file:{path}").reveal() == "abc"
    path.chmod(0o640)
    with pytest.raises(Misconfigured, match="chmod 600"):
        Secret(f"file:{path}").reveal()


def test_a_token_that_cannot_be_had_comes_with_the_fix(tmp_path, monkeypatch):
    with pytest.raises(Misconfigured, match="No such file"):
        Secret(f"file:{tmp_path}/none").reveal()
    monkeypatch.delenv("A_TOKEN", raising=False)
    with pytest.raises(Misconfigured, match="Set the environment variable A_TOKEN"):
        Secret("env:A_TOKEN").reveal()
    monkeypatch.setenv("A_TOKEN", "two\nlines")
    with pytest.raises(Misconfigured, match="alone on one line"):
        Secret("env:A_TOKEN").reveal()


def test_a_token_in_the_config_is_refused_and_not_repeated():
    with pytest.raises(ValidationError, match="env:NAME") as refusal:
        TelegramSettings(token="123:the-token")
    assert "the-token" not in str(refusal.value)


@pytest.mark.parametrize(
    ("settings", "in_group", "in_dm"),
    [
        (SlackSettings(), True, True),
        (SlackSettings(chats=["C1"]), False, False),
        (SlackSettings(chats=["C1"], everyone=True), True, True),
        (DiscordSettings(), False, False),
        (DiscordSettings(spaces=[6]), True, False),
        (TelegramSettings(chats=[-5]), True, False),
        (TelegramSettings(people=[7]), False, True),
    ],
)
def test_who_is_admitted(settings, in_group, in_dm):
    assert (settings.admits(GROUP, "7"), settings.admits(DM, "7")) == (in_group, in_dm)


def test_a_channel_is_ignored_with_its_threads_and_a_thread_alone():
    assert [DiscordSettings(ignore=[id]).ignores(GROUP) for id in (-5, 8, 9)] == [True, True, False]


def test_a_shard_beyond_the_count_is_refused():
    with pytest.raises(ValidationError, match="from 0 to 1"):
        DiscordSettings(shard_count=2, shard_ids=[2])


def test_settings_and_set_up_load_no_sdk():
    code = "import sys, adapters.settings, adapters.registry; print({'slack_sdk', 'discord', 'telegram'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
