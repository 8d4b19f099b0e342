"""The `.env` beside a config, which holds its tokens. Docker Compose and systemd read the same file."""

import itertools
import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values

from adapters.port import Misconfigured
from memory.store import drafts

NAME = ".env"
TOKEN = re.compile(r"[\w.:/+=~@-]+", re.ASCII)
"""What all who read the file take as it is, without quotes."""


def supply(folder: Path, variables: Iterable[str]) -> None:
    """Set those of the variables that are unset. A file that cannot be read is left to whatever starts the bot."""
    file, values = folder / NAME, {}
    if wanted := [name for name in variables if not os.environ.get(name)]:
        with suppress(OSError):
            values = _values(_text(file))
    found = {name: value for name in wanted if (value := values.get(name))}
    if found and file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise Misconfigured(f"Others can read the tokens in {file}. Run: chmod 600 {file}")
    os.environ.update(found)


def add(folder: Path, variable: str, token: str) -> str:
    """Keep a token, and return its variable. That takes a number rather than replace one that another config may use."""
    folder.mkdir(parents=True, exist_ok=True)
    _keep_from_git(folder)  # The config is made to be committed.
    file = (folder / NAME).resolve()
    values = _values(text := _text(file))
    names = itertools.chain([variable], (f"{variable}_{number}" for number in itertools.count(2)))
    name = next(name for name in names if values.get(name) in (None, "", token))
    with drafts.replacing(file) as draft:
        draft.write(
            (text if values.get(name) else _with_line(text, f"{name}={token}")).encode(errors="surrogateescape")
        )
    return name


def _keep_from_git(folder: Path) -> None:
    if NAME not in (text := _text(file := folder / ".gitignore")).splitlines():
        file.write_text(_with_line(text, NAME), encoding="utf-8", errors="surrogateescape")


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="surrogateescape") if file.exists() else ""


def _values(text: str) -> dict[str, str | None]:
    return dotenv_values(stream=StringIO(text), interpolate=False)


def _with_line(text: str, line: str) -> str:
    return f"{text.rstrip()}\n{line}\n".lstrip("\n")
