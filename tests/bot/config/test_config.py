import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import config, config_example

EXAMPLE = Path(__file__).parents[3] / "config.example.toml"


def load(tmp_path, content):
    file = tmp_path / "config.toml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return config.load(file)


def test_the_example_has_every_key_as_the_settings_describe_it():
    assert EXAMPLE.read_text() == config_example.render(), "run: python -m bot.config_example > config.example.toml"


def test_every_key_in_the_example_has_a_comment():
    assert not re.search(r"\n\n# \w+ = ", EXAMPLE.read_text())


def test_the_defaults_in_the_example_are_the_real_ones():
    switched_on = re.sub(r'(?m)^# (?!\w+ = ""$)', "", EXAMPLE.read_text())
    shown = {
        key: value for key, value in tomllib.loads(switched_on).items() if config.Settings.model_fields[key].default
    }

    assert {"limits", "chat", "language"} <= shown.keys()
    assert config.Settings(**shown) == config.Settings()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("[limits]\nrestore_day = 3", "limits.restore_day: no such key (did you mean restore_days?); allowed here: "),
        ("[limits]\nrestore_days = -3", "limits.restore_days: should be greater than or equal to 0"),
        ('log_level = "loud"', "log_level: should be 'debug', 'info', 'warning' or 'error'"),
        ('language = "de"', "language: should be one of en, fr, ja, zh_Hans, zh_Hant"),
        ('timezone = "Europe/Pariss"', "timezone: should be a time zone such as Europe/Paris"),
        ('[[slack]]\n[[slack]]\ntoken = "x"', "slack[2].token: no such key"),
        ("[[discord]]", "discord: write [discord], with one bracket"),
        ("[slak]", "slak: no such section (did you mean slack?)"),
        ("[Web]", "Web: no such section (did you mean web?)"),
        ("[webhook]", "webhook: no such section here; put it as [telegram.webhook]"),
        ('model = "gpt"', "model: is a section; write [model], and beneath it provider, name, key"),
        ('[web]\ntimezone = "UTC"', "web.timezone: no such key here; put it at the top, above the first section"),
        ("port = 80", "port: no such key here; put it under [web] or under [telegram.webhook]"),
        ('_env_file = "x"', "_env_file: no such key"),
        ("[telegram]\nchats = -100", 'telegram.chats: write a list, in brackets even for one item: chats = ["…"]'),
        ('[model]\nprovider = "ollama"', 'model.name: is missing; add name = "…". The provider'),
        ('[web]\nurl = "example.com"', 'web.url: is not in the right form. Where people reach it, such as "https://'),
        ('[web]\nlink_minutes = "10 min"', "web.link_minutes: should be a whole number, with no unit"),
        ('[web]\nenabled = "oui"', "web.enabled: should be true or false"),
        ("data = ", "line 1: give the key a value"),
        ("data = “here”", "line 1: use straight quotes"),
        ('data＝"here"', "line 1: retype its full-width marks"),
        ('data\xa0= "here"', "line 1: retype its full-width marks and special spaces"),
        ('data = "here', "line 1: close its quotes"),
        ("data = 'here", "line 1: close its quotes"),
        ('data = "C:\\Users\\me"', "line 1: put a Windows path in single quotes"),
        ('data = "C:\\temp\\new"', "data: holds a control character; put a Windows path in single quotes"),
        ('data = "~nobody-at-all/data"', "data: begins with a ~ that names no user"),
        ("timezone: Asia/Tokyo", "line 1: write = in place of :; put the value in quotes"),
        ("```toml\n[web]\n```", "line 1: remove this line of backticks"),
        ("; mine", "line 1: begin a comment with #"),
        ("web:", "line 1: write the section's name in brackets"),
        ("[web]\nenabled = False", "line 2: write true or false"),
        ("[web]\nport = 80,", "line 2: remove the mark at its end"),
        ("[[slack]]\nchats = [C01, C02]", "line 2: put each item in quotes"),
        ('[[slack]]\nchats = ["C01" "C02"]', "line 2: put commas between"),
        ('[[slack]]\nchats = "C01", "C02"', "line 2: put a list in brackets"),
        ("[web]\n[web]", "not valid TOML: Cannot declare ('web',) twice (at line 2, column 5). Put all"),
        ('[[slack]]\nchats = ["C01"', "line 2: close its list"),
        (
            "[[slack]]\nchats = [\nC01\n]",
            "not valid TOML: Invalid value (at line 3, column 1). A list or a text begins",
        ),
        ("what is this", "not valid TOML: "),
        ("{\\rtf1\\ansi data}", "this is rich text"),
        pytest.param("a = " + "[" * 3_000 + "]" * 3_000, "its arrays or tables are nested too deeply", id="arrays"),
        pytest.param("a = " + "{b = " * 3_000, "its arrays or tables are nested too deeply", id="tables"),
        pytest.param("a = " + "7" * 6_000, "a number has too many digits", id="decimal"),
        pytest.param("[chat]\npage_size = 0x" + "f" * 6_000, "a number has too many digits", id="hexadecimal"),
        pytest.param("\n" + "a." * 30_000 + "a = 1", "line 2 has a key of over 16 dotted parts", id="key"),
        pytest.param("[" + '"=" . ' * 30_000 + "a]", "line 1 has a key of over 16 dotted parts", id="quoted key"),
        pytest.param("#" * (2 << 20), "the file is over 1 MiB", id="size"),
        ("\n# café".encode("latin-1"), "line 2 is not UTF-8"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_what_is_allowed(tmp_path, content, expected):
    with pytest.raises(config.ConfigError) as raised:
        load(tmp_path, content)

    assert str(raised.value).startswith(f"{tmp_path / 'config.toml'}: {expected}")


def test_no_fault_hides_another(tmp_path):
    content = """
        timezone = Europe/Paris
        [slack]
        bot_tokn = "env:BOT"
        connections = 11
        [Discrod]
        spaces = 123
        shard_ids = [4]
    """
    with pytest.raises(config.ConfigError) as raised:
        load(tmp_path, content)

    assert [re.split("[;,]", line.partition(": ")[2])[0] for line in str(raised.value).splitlines()] == [
        "line 2: put the value in quotes",
        "slack: write [[slack]]",
        "slack[1].bot_tokn: no such key (did you mean bot_token?)",
        "Discrod: no such section (did you mean discord?)",
        "discord.spaces: write a list",
        "slack[1].connections: should be less than or equal to 10",
        "discord: shard_ids must be from 0 to 0",
    ]


def test_a_fault_in_the_environment_names_its_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("OMOIDE_WEB__PORT", "http")
    with pytest.raises(config.ConfigError, match=r"^the environment: OMOIDE_WEB__PORT: should be a whole number"):
        load(tmp_path, "[web]")


PIECES = ["[slack]", "[[slack]]", "[[web]]", "[model]", "[conversation]", "data", "chats", "model", "personas", "token"]
PIECES += [*"=:[]{},#\"'“\\1\n", " = ", "true", "quagga"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_file_is_read_or_explained(tmp_path_factory, content):
    with suppress(config.ConfigError):
        load(tmp_path_factory.getbasetemp(), content)


@pytest.mark.parametrize("line", ['token = "12345:quagga"', "token = 12345:quagga", "token: “12345:quagga”"])
def test_a_token_pasted_into_the_config_is_not_repeated(tmp_path, line):
    with pytest.raises(config.ConfigError, match="env:NAME") as raised:
        load(tmp_path, f"[telegram]\n{line}")

    assert "quagga" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    settings = load(tmp_path, '# 設定\r\ndata = "記憶"\r\nlanguage = "zh-TW"\r\n'.encode(encoding))

    assert (settings.data, settings.language) == (tmp_path / "記憶", "zh_Hant")


def test_the_environment_outranks_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("OMOIDE_LIMITS__RESTORE_DAYS", "7")

    limits = load(tmp_path, "[limits]\nrestore_days = 3\nmentions = 5").limits

    assert (limits.restore_days, limits.mentions) == (7, 5)


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_strings_and_comments_are_no_parts_of_a_key(tmp_path, quote):
    name = "a." * 40
    assert load(tmp_path, f"# {name}\ndata = {quote}{name}{quote}").data == tmp_path / name
