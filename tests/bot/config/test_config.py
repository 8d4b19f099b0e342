import re
import tomllib
from pathlib import Path

import pytest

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
    given = {
        key: value for key, value in tomllib.loads(switched_on).items() if config.Settings.model_fields[key].default
    }

    assert {"limits", "chat", "language"} <= given.keys()
    assert config.Settings(**given) == config.Settings()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("[limits]\nrestore_day = 3", "limits.restore_day: no such key (did you mean restore_days?); allowed here: "),
        ("[limits]\nrestore_days = -3", "limits.restore_days: should be greater than or equal to 0"),
        ('log_level = "loud"', "log_level: should be 'debug', 'info', 'warning' or 'error'"),
        ('language = "de"', "language: should be one of en, fr, ja, zh_Hans, zh_Hant"),
        ('timezone = "Europe/Pariss"', "timezone: should be a time zone such as Europe/Paris"),
        ('[[slack]]\n[[slack]]\ntoken = "x"', "slack[2].token: no such key"),
        ("data = ", "not valid TOML: "),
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


def test_a_token_pasted_into_the_config_is_not_repeated(tmp_path):
    with pytest.raises(config.ConfigError, match="env:NAME") as raised:
        load(tmp_path, '[telegram]\ntoken = "12345:quagga"')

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
