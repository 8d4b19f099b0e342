import asyncio

import pytest
from typer.testing import CliRunner

from bot import logs
from bot.cli import cli
from tests.support.process import write_config
from tests.support.stores import backend


@pytest.fixture
def operator(tmp_path, monkeypatch):
    """Runs an `omoide` command on a data folder. It has a thread of its own, so a bot in this one can answer it."""
    monkeypatch.setattr(logs, "configure", lambda _: None)  # The log would outlive the stream that it is given.

    async def run(*arguments, data=tmp_path / "data", store=None, input=None):
        store = backend.settings(data) if store is None else store
        config = write_config(tmp_path / "operator.toml", data=data, store=store)
        arguments = [*map(str, arguments), "--config", str(config)]
        return await asyncio.to_thread(CliRunner().invoke, cli, arguments, input, catch_exceptions=False)

    return run
