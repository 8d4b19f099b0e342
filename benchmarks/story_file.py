"""Reads a story: weeks of a team's chat, with the questions that its people ask. `en-bakery.txt` shows the format."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

MADE_UP = Path(__file__).with_name("en-bakery.txt")

_SPOKEN = re.compile(
    r"(?:(?P<asks>\?\??) (?P<kind>\w+) )?(?P<place>[\w-]+)(?:/(?P<thread>[\w-]+))? (?P<by>\w+)(?P<mark>[:>]) (?P<text>.+)"
)


@dataclass
class Said:
    by: str
    group: str | None
    """None in a DM."""
    thread: str
    addressed: bool
    text: str

    @property
    def room(self) -> str:
        return self.group or f"dm/{self.by}"


@dataclass
class Question:
    said: Said
    kind: str
    follows: "Question | None"
    right: list[list[str]] = field(default_factory=list)
    """The parts of the answer, each with its alternatives."""
    wrong: list[str] = field(default_factory=list)


@dataclass
class Story:
    language: str
    names: dict[str, str] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    events: list[datetime | Said | Question] = field(default_factory=list)


def load(path: Path) -> list[Story]:
    """The story in a file, or those in a folder."""
    return [_read(file) for file in (sorted(path.glob("*.txt")) if path.is_dir() else [path])]


def _read(file: Path) -> Story:
    story, question, thread = Story(file.name[:2]), None, ""
    for number, line in enumerate(map(str.strip, file.read_text(encoding="utf-8").splitlines()), 1):
        head, _, rest = line.partition(" ")
        if head == "people:":
            story.names.update(pair.strip().split("=") for pair in rest.split(","))
        elif head == "group":
            group, _, members = rest.partition(":")
            story.groups[group] = members.split()
        elif head == "@":
            story.events.append(datetime.fromisoformat(rest).replace(tzinfo=UTC))
        elif head == "+" and question:
            question.right.append(_alternatives(rest))
        elif head == "-" and question:
            question.wrong += _alternatives(rest)
        elif (found := _SPOKEN.fullmatch(line)) and found["asks"]:
            follows = question if found["asks"] == "??" else None
            thread = thread if follows else f"question{number}"
            story.events.append(question := Question(_said(found, thread), found["kind"], follows))
        elif found:
            story.events.append(_said(found, found["thread"] or ""))
        elif head not in ("", "#"):
            raise ValueError(f"{file.name}, line {number} cannot be read")
    return story


def _said(found: re.Match[str], thread: str) -> Said:
    group = None if found["place"] == "dm" else found["place"]
    return Said(found["by"], group, thread, found["mark"] == ">", found["text"].replace("\\n", "\n"))


def _alternatives(text: str) -> list[str]:
    return [each.strip() for each in text.split(" | ")]
