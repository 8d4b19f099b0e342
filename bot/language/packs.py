"""The languages that the bot speaks: one folder of data for each, beside this file."""

import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent

LANGUAGES = tuple(sorted(file.parent.name for file in ROOT.glob("*/commands.toml")))


def load(language: str, name: str) -> dict[str, Any]:
    """One language's data on one subject, such as `load("fr", "dates")`."""
    return tomllib.loads((ROOT / language / f"{name}.toml").read_text(encoding="utf-8"))
