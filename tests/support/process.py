"""The installed `omoide` command, as a process of its own."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

OMOIDE = str(Path(sys.executable).with_name("omoide"))


def environment(**extra):
    """Without proxies, which the SDKs would use even for loopback, and without the developer's own settings."""
    kept = {k: v for k, v in os.environ.items() if not (k.lower().endswith("_proxy") or k.startswith("OMOIDE_"))}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every process would compile all that it imports.
    return kept | {"OMOIDE_WEB__PORT": "0"} | extra


def omoide(*arguments, input="", cwd=None, env=None):
    return subprocess.run(
        [OMOIDE, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        cwd=cwd,
        env=environment(**env or {}),
        timeout=300,
    )


def write_config(path, **keys):
    """Dictionaries become inline tables."""

    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(toml, value)) + "]"
        return json.dumps(value, default=str)

    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in keys.items()))
    return path


class RunningBot:
    """`omoide run`, which can be killed and started again. Its log builds up in a file beside the config."""

    def __init__(self, config, env):
        self.config = config
        self._env = environment(**env)
        self._log = config.with_suffix(".log")

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def log(self):
        return self._log.read_text()

    async def start(self):
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                OMOIDE, "run", "--config", self.config, stdout=log, stderr=log, env=self._env
            )

    async def kill(self):
        await self.stop(signal.SIGKILL)

    async def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await asyncio.wait_for(self.process.wait(), 60)
