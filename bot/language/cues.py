"""Cues: named patterns, kept as data in each language's folder, that tell what sort of sentence this is.

A file's `[cues]` table gives each name a regular expression, or a list of alternative ones. `{name}` stands for
another cue of that language or for one of `SHARED`. Write letters in lower case. Brackets never capture. A match
neither starts nor ends inside a word of Latin letters. Patterns and text are folded alike, so case, accents, width
and Chinese script do not matter. Gaps are bounded, which keeps the time to search a text proportional to its length.

`[signs]` maps a weight to a pattern whose matches count towards a text being in that language. Signs are matched in
lower case, with accents and script as typed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bot.language import packs
from memory.text.folding import Folded, fold_characters
from memory.text.memo import by_hash

FILES = ("statements", "learning", "tastes", "colleagues", "distress")

SHARED = {
    "word": "[a-z0-9][a-z0-9'+#-]{0,24}",
    "gap": ".{0,60}?",
    "clause": "[^,;.!?、。]{0,40}?",
    "end": "[^0-9a-zぁ-ヿ一-鿿]{0,12}$",
    "aside": "^({filler}[ ,:、]+){1,3}",
    "mention": "<@[^> ]{1,40}>",
    "phone": "(?<![0-9-])(?![0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9]))[0-9]([ .)-]{0,2}[0-9]){7,14}",
}

_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_CAPTURE = re.compile(r"(?<![\[\\])\((?!\?)")
_EDGE = "(?!(?<=[a-z])[a-z])"


def _compile(source: str) -> re.Pattern[str]:
    return re.compile(f"{_EDGE}(?:{_CAPTURE.sub('(?:', source)}){_EDGE}")


class Cues:
    """One language's cues, each compiled when first asked for."""

    def __init__(self, language: str) -> None:
        self._sources: dict[str, str | list[str]] = dict(SHARED)
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._signs: list[tuple[int, re.Pattern[str]]] = []
        for file in FILES:
            data = packs.load(language, file)
            self._sources |= data["cues"]
            self._signs += [(int(weight), _compile(sign)) for weight, sign in data.get("signs", {}).items()]

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            source = self._expand(self._sources[name])
            self._compiled[name] = _compile(fold_characters(source))
        return self._compiled[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def evidence(self, lowered: str) -> int:
        return sum(weight * len(sign.findall(lowered)) for weight, sign in self._signs)

    def _expand(self, source: str | list[str]) -> str:
        joined = source if isinstance(source, str) else "|".join(source)
        return _REFERENCE.sub(lambda reference: f"({self._expand(self._sources[reference[1]])})", joined)


@cache
def languages() -> dict[str, Cues]:
    return {language: Cues(language) for language in packs.codes}


@by_hash
def _likeliest(text: str) -> Cues:
    lowered = text.lower()
    return max(languages().values(), key=lambda each: each.evidence(lowered))


@dataclass(frozen=True, slots=True)
class CuedText:
    """A folded text, with the cues of the language that it seems to be in."""

    text: str
    cues: Cues

    @classmethod
    def of(cls, text: str) -> "CuedText":
        return cls(Folded.of(text).text.replace("\n", " ").strip(), _likeliest(text))

    def has(self, *names: str) -> bool:
        """Whether any of these cues is in the text."""
        return any(self.cues[name].search(self.text) for name in names)

    def without(self, name: str) -> "CuedText":
        return CuedText(self.cues[name].sub("_", self.text), self.cues)
