"""A folder of notes, as Obsidian, Logseq and Notion save one: which files are notes, and what each is called."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote

from bot.formats.readers import subjects

_SUFFIXES = (".md", ".markdown", ".txt", ".csv", ".tsv")
_NOT_NOTES = re.compile(
    r"(?:^|/)(?:logseq/(?:bak|version-files)|_?templates?|modèles|模板|テンプレート|node_modules)/|\.excalidraw\.md$",
    re.IGNORECASE,
)
"""Earlier versions would bring back what was deleted, and templates and drawings state nothing."""
_NOTION_ID = re.compile(r" [0-9a-f]{32}(?:_all)?$")


def notes_among(files: Iterable[PurePosixPath]) -> dict[PurePosixPath, str]:
    """Returns each note's title. A note that is called "README", or as another is, goes by its folder too."""
    found = sorted(path for path in files if path.suffix.lower() in _SUFFIXES and not _NOT_NOTES.search(str(path)))
    namesakes = Counter(_title(path.stem) for path in found)
    titles = {}
    for path in found:
        title, folder = _title(path.stem), _title(path.parent.name)
        read, above = subjects.read(title), subjects.read(folder)
        if read.day or above.sorts or not above.subject:
            titles[path] = title
        elif not read.subject:
            titles[path] = folder
        else:
            titles[path] = f"{folder} {title}" if namesakes[title] > 1 else title
    return titles


def _title(name: str) -> str:
    name = re.sub(r"^(\d{4})_(\d\d)_(\d\d)$", r"\1-\2-\3", unquote(_NOTION_ID.sub("", name)))
    return re.sub(r"_+", " ", name)
