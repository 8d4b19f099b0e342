"""An installed `omoide`, driven from outside through its commands. Every version can be timed alike that way."""

import asyncio
import json
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from benchmarks.peers.client import ROOT
from benchmarks.stage import ASKER, GROUP, PLATFORM

PRESENT = Path(sys.executable).with_name("omoide")
RELEASE = ROOT / ".cache/release/.venv/bin/omoide"


class Player:
    """A running `omoide replay`."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process

    async def play(self, do: str, **fields: object) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        self.process.stdin.write(json.dumps({"do": do, "platform": PLATFORM} | fields).encode() + b"\n")
        answer = json.loads(await self.process.stdout.readline())
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer

    async def tell(self, text: str, group: str = GROUP, thread: str = "") -> float:
        """Returns the seconds until the bot has answered."""
        began = time.perf_counter()
        answer = await self.play("say", user=ASKER, group=group, thread=thread, text=text)
        if not answer["reply"] or answer["outcome"] == "refused":
            raise RuntimeError(f"{text!r} was {answer['outcome']}, so its time means nothing")
        return time.perf_counter() - began


@asynccontextmanager
async def open_player(program: Path, folder: Path) -> AsyncIterator[Player]:
    process = await _start(program, "replay", "--data", folder)
    try:
        yield Player(process)
    finally:
        await process.communicate(b"")


async def run(program: Path, *arguments: str | Path) -> float:
    """Returns the seconds that a command took."""
    began = time.perf_counter()
    process = await _start(program, *arguments)
    await process.communicate(b"")
    if process.returncode:
        raise RuntimeError(f"omoide {arguments[0]} failed")
    return time.perf_counter() - began


async def _start(program: Path, *arguments: str | Path) -> asyncio.subprocess.Process:
    # The release must import its own packages, and not ours of the same names.
    environment = os.environ | ({"PYTHONPATH": ""} if program == RELEASE else {})
    return await asyncio.create_subprocess_exec(
        program, *arguments, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=1 << 22, env=environment
    )
