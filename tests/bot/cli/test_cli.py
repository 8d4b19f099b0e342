import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from memory.store import folder
from tests.support.process import omoide, write_config

ROOT = Path(__file__).parents[3]


def test_help_loads_no_sdk_model_or_database():
    script = "import sys; from bot.cli import cli; cli(['--help'], standalone_mode=False); print(*sys.modules)"

    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )

    assert "typer" in loaded
    assert not loaded & {
        "slack_bolt",
        "discord",
        "telegram",
        "onnxruntime",
        "numpy",
        "sqlalchemy",
        "chromadb",
        "pydantic_ai",
    }


def test_one_keyboard_plays_several_people_and_it_is_all_there_after_a_restart(tmp_path):
    first = ":dm\nremember that my locker is called [bold]heron\n:in team\n:as carol\n记住:周报周四发\n:leave bob\n"
    second = "When is the weekly report sent?\nWhat is my locker called?\n:who\n:as bob\nhello\n:as alice\n:dm\nWhat is my locker called?"

    assert "Three things to try" in omoide("chat", "--data", tmp_path, input=first).stdout
    in_group, in_dm = omoide("chat", "--data", tmp_path, input=second).stdout.split("> :dm")

    assert "(group fact): 周报周四发" in in_group
    assert "heron" not in in_group
    assert "#team: alice, bot, carol" in in_group
    assert "bob is not in #team" in in_group
    assert "[bold]heron" in in_dm


def test_without_its_model_the_bot_goes_by_keywords_and_says_so(tmp_path):
    config = write_config(tmp_path / "config.toml", data="data", embedder={"cache": str(tmp_path / "empty")})
    said = "remember: the wiki runs on Outline\nwhat does the wiki run on?"

    result = omoide(
        "chat", "--config", config, input=said, env={"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    )

    assert "Search by meaning is down" in result.stdout
    assert "(group fact): the wiki runs on Outline" in result.stdout


def test_the_replay_answers_each_bad_line_and_plays_on(tmp_path):
    bad = [
        "not json",
        "",
        "[1]",
        '{"do": "dance"}',
        '{"do": "say", "user": "ana"}',
        '{"do": "clock", "at": "soon"}',
        "\udcff",
        "[" * 100_000,
        "x" * 3_000_000,
    ]
    odd = json.dumps({"do": "say", "user": "ana", "text": "remember: the \ud800wiki\x00 runs on Outline"})

    result = omoide("replay", "--data", tmp_path, input="\n".join([*bad, odd]))

    *errors, saved = map(json.loads, result.stdout.splitlines())
    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert errors[4]["error"] == "text: Field required"
    assert saved["shown"][0]["text"] == "the \ufffdwiki runs on Outline"


def test_a_folder_that_cannot_be_had_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    with folder.hold(tmp_path / "held"):
        results = {"in use by another": omoide("chat", "--data", tmp_path / "held")}
    results["cannot be written"] = omoide("chat", "--data", tmp_path / "file" / "data")

    for cause, result in results.items():
        [line] = result.stderr.splitlines()
        assert cause in line
        assert result.returncode == 1


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import bot.cli; print(bot.cli.__file__); bot.cli.main()"

    result = subprocess.run(
        [sys.executable, "-c", script, "chat", "--data", "data"],
        input="retiens que le wiki tourne sur Outline",
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site"), "OMOIDE_WEB__PORT": "0"},
        capture_output=True,
        text=True,
        check=True,
    )

    assert result.stdout.startswith(str(tmp_path / "site"))
    assert "Enregistré" in result.stdout
