import asyncio
import json
from datetime import UTC, datetime

import pytest
import structlog
from typer.testing import CliRunner

from bot.app import control
from bot.cli import cli
from tests.bot.formats.exports import chatter, said, slack_export, slack_message

pytestmark = pytest.mark.any_store


@pytest.fixture(autouse=True)
def _logging_restored():
    """A command points the logs at the runner's standard error, which is then closed."""
    yield
    structlog.reset_defaults()


def omoide(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def test_alone_it_imports_once_and_exports_to_standard_output(tmp_path):
    folder, data = (
        slack_export(tmp_path / "slack", [slack_message("ben", "你好", datetime.now(UTC))]),
        tmp_path / "data",
    )
    assert "Took 0 memories and 1 message." in omoide("import", folder, "--data", data).stdout
    assert "Skipped 1 message: already here" in omoide("import", folder, "--data", data).stdout
    assert json.loads(omoide("export", "--data", data, "--person", "ben").stdout)["messages"][0]["text"] == "你好"
    assert not list(data.glob(".export-*"))


def test_a_fault_is_one_line(tmp_path):
    (tmp_path / "list.json").write_text("[1,")
    result = omoide("import", tmp_path / "list.json", "--data", tmp_path / "data")
    assert result.exit_code == 1
    assert result.stderr == "omoide: list.json, line 1: not valid JSON (parse error: premature EOF)\n"


async def test_beside_a_running_bot_the_bot_does_the_work(chat, tmp_path):
    arguments = {"path": str(slack_export(tmp_path / "slack", chatter(2))), "options": {"platform": "test"}}
    async with control.listen(chat.app):
        twice = await asyncio.gather(*(control.perform(chat.app.settings, "import", arguments) for _ in range(2)))
    assert sorted(result["messages"] for result in twice) == [0, 2]
    assert len(await said(chat, tmp_path)) == 2
