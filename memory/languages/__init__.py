"""The core's data for each language, one folder apiece, and the loader that the bot's folders use too.

The files in `en/` explain their formats.
"""

from pathlib import Path
from typing import Any

import rtoml  # Six times as fast as tomllib, and a start reads some 180 files.


class LanguagePacks:
    """The folders under `root` that are named for a language's code."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.codes = tuple(sorted({file.parent.name for file in root.glob("*/*.toml")}))

    def load(self, folder: str, subject: str) -> dict[str, Any]:
        """Read one file, such as `load("fr", "dates")`. The folder "." holds what all languages share."""
        return rtoml.load(self.root / folder / f"{subject}.toml")

    def each(self, subject: str) -> dict[str, dict[str, Any]]:
        """Read every language's file on a subject, by code."""
        return {code: self.load(code, subject) for code in self.codes}


def any_pattern(tables: dict[str, dict[str, Any]], key: str) -> str:
    """Join the languages' regular expressions under `key` into one. A language may leave the key out."""
    return "|".join(table[key] for table in tables.values() if key in table) or "(?!)"


packs = LanguagePacks(Path(__file__).parent)
