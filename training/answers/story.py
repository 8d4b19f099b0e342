"""Reads the model-written stories. `README.md` beside this file has the format."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from memory.text.tokens import tokenize

_SAID = re.compile(
    r"(?:(?P<thread>[\w-]+)/)?(?P<by>\w+)(?P<mark>[:>]) (?P<text>.+?)(?P<tags>(?: [#^!][a-zA-Z][\w-]*)*)"
)
_ASKED = re.compile(r"(?P<mark>\?\??) (?P<by>\w+): (?P<text>.+) => (?P<right>[\w -]+?)(?: / (?P<wrong>[\w -]*))?")


@dataclass(eq=False)
class Said:
    by: str
    text: str
    at: float
    thread: str = ""
    saved: bool = False
    answers: list["Said"] = field(default_factory=list)
    replaces: list["Said"] = field(default_factory=list)


@dataclass(eq=False)
class Asked:
    by: str
    text: str
    at: float
    right: list[Said]
    wrong: list[Said]
    follows: "Asked | None" = None


@dataclass
class Story:
    name: str
    people: dict[str, str] = field(default_factory=dict)
    events: list[Said | Asked] = field(default_factory=list)

    @property
    def language(self) -> str:
        return self.name[:2]

    @property
    def said(self) -> list[Said]:
        return [event for event in self.events if isinstance(event, Said)]

    @property
    def asked(self) -> list[Asked]:
        return [event for event in self.events if isinstance(event, Asked)]

    @cached_property
    def echoes(self) -> list[Asked]:
        """The questions that one member asked and another answered usefully, as if asked again at the end."""
        informing, replies = {said for asked in self.asked for said in asked.right}, defaultdict(list)
        replaced = {old for said in self.said for old in said.replaces}
        for said in self.said:
            if said in informing and said not in replaced and said.answers:
                replies[said.answers[0]].append(said)
        return [
            Asked(question.by, question.text, self.events[-1].at, right, [question])
            for question, right in replies.items()
            if question not in informing and len(question.text) < 100 and len(tokenize(question.text)) > 1
        ]


def read_story(path: Path) -> Story:
    story, now = Story(path.stem), 0.0
    labelled: dict[str, Said] = {}
    for number, line in enumerate(map(str.strip, path.read_text(encoding="utf-8").splitlines()), 1):
        if line.startswith("people:"):
            story.people = dict(pair.strip().split("=") for pair in line.removeprefix("people:").split(","))
        elif line.startswith("@ "):
            now = datetime.fromisoformat(line[2:]).replace(tzinfo=UTC).timestamp()
        elif found := _ASKED.fullmatch(line):
            right, wrong = (
                [labelled[x] for x in (found[part] or "").split() if x != "none"] for part in ("right", "wrong")
            )
            follows = story.asked[-1] if found["mark"] == "??" else None
            story.events.append(Asked(found["by"], found["text"], now, right, wrong, follows))
        elif found := _SAID.fullmatch(line):
            said = Said(
                found["by"], found["text"].replace("\\n", "\n"), now, found["thread"] or "", found["mark"] == ">"
            )
            for tag in found["tags"].split():
                if tag[0] == "#":
                    labelled[tag[1:]] = said
                elif tag[0] == "^":
                    said.answers.append(labelled[tag[1:]])
                else:
                    said.replaces += [labelled[tag[1:]], *labelled[tag[1:]].replaces]
            story.events.append(said)
        elif line and not line.startswith("#"):
            raise ValueError(f"{path.name}, line {number} cannot be read")
    return story
