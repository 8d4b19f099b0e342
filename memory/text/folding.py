"""Folding text to one spelling for patterns to match, keeping each position's offset in what was typed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

Span = tuple[int, int]

_LOOKALIKES = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "〜": "~", "‐": "-", "‑": "-", "œ": "o", "妳": "你", "著": "着"}
_SILENT = "\0"
"""Stands for a character that takes no room: a zero-width space, a loose accent."""
_VOICING = "\u3099\u309a"
_SHRINKS = re.compile(f"[\\s{_SILENT}]{{2,}}|{_SILENT}|[ぁ-ヾ][{_VOICING}]")


@cache
def _opencc() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def to_simplified(text: str) -> str:
    """Convert traditional Chinese characters to simplified ones."""
    return str(_opencc().convert(text))


def _fold_character(character: str, *, keep_accents: bool) -> str:
    if keep_accents and character in "œŒ":
        return "œ"
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if character.isspace():
        return "\n" if character in "\n\r\u2028\u2029" else " "
    plain = unicodedata.normalize("NFKC", character).lower()[0]
    if "\u3400" <= plain <= "\u9fff":
        return to_simplified(plain)[0]
    if plain < "\u0250" and not keep_accents:
        plain = unicodedata.normalize("NFD", plain)[0]
    if plain not in _VOICING and unicodedata.category(plain) in ("Cc", "Cf", "Mn"):
        return _SILENT
    return plain


class _Table(dict[int, str]):
    def __init__(self, *, keep_accents: bool) -> None:
        self._keep_accents = keep_accents

    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code), keep_accents=self._keep_accents)
        if code < 0x20000:  # The planes above are rare, and would let the table grow to a million entries.
            self[code] = folded
        return folded


_BARE, _ACCENTED = _Table(keep_accents=False), _Table(keep_accents=True)


def fold_characters(text: str, *, keep_accents: bool = False) -> str:
    """Return the text without its width, case, accents and traditional forms, character for character."""
    return text.translate(_ACCENTED if keep_accents else _BARE)


@dataclass(frozen=True, slots=True)
class Folded:
    typed: str
    text: str
    """Folded, with each run of white space as one character, so that no pattern has to step through one."""
    offsets: Sequence[int]
    """Where each position of `text`, and its end, lies in `typed`."""

    @classmethod
    def of(cls, typed: str) -> "Folded":
        text = fold_characters(typed)
        pieces: list[str] = []
        offsets: list[int] = []
        done = 0
        for run in _SHRINKS.finditer(text):
            kept = _shrink(run[0])
            pieces += text[done : run.start()], kept
            offsets += range(done, run.start() + len(kept))
            done = run.end()
        if not done:
            return cls(typed, text, range(len(text) + 1))
        return cls(typed, "".join(pieces) + text[done:], [*offsets, *range(done, len(text) + 1)])

    @classmethod
    def spelled_out(cls, typed: str) -> "Folded":
        """Fold onto one line, with signs and ligatures written in full: "㎏" is "kg", and "sœur" is "soeur"."""
        pieces = [" " if each.isspace() else unicodedata.normalize("NFKC", each).casefold() for each in typed]
        pieces = [piece.replace("œ", "oe").replace("æ", "ae") for piece in pieces]
        origins = [*(at for at, piece in enumerate(pieces) for _ in piece), len(typed)]
        folded = cls.of("".join(pieces))
        start = folded.text.startswith(" ")
        return cls(typed, folded.text[start:], [origins[at] for at in folded.offsets[start:]])

    def span(self, start: int, end: int) -> Span:
        """Return where `text[start:end]` lies in `typed`."""
        return self.offsets[start], self.offsets[end]

    def original(self, span: Span) -> str:
        return self.typed[slice(*self.span(*span))].strip()


def _shrink(run: str) -> str:
    if run[-1] in _VOICING:
        return unicodedata.normalize("NFC", run)[0]
    return "\n" if "\n" in run else " " if " " in run else ""
