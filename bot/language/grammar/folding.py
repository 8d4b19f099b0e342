"""One spelling to match against, with the way back to what was typed."""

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
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def _fold_character(character: str) -> str:
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if character.isspace():
        return "\n" if character in "\n\r\u2028\u2029" else " "
    plain = unicodedata.normalize("NFKC", character).lower()[0]
    if "\u3400" <= plain <= "\u9fff":
        return str(_simplifier().convert(plain))[0]
    if plain < "\u0250":
        plain = unicodedata.normalize("NFD", plain)[0]
    if plain not in _VOICING and unicodedata.category(plain) in ("Cc", "Cf", "Mn"):
        return _SILENT
    return plain


class _Table(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code))
        if code < 0x20000:  # The planes above are rare, and would let the table grow to a million entries.
            self[code] = folded
        return folded


_TABLE = _Table()


def fold_characters(text: str) -> str:
    """The text without its width, case, accents and traditional forms, character for character."""
    return text.translate(_TABLE)


@dataclass(frozen=True, slots=True)
class Folded:
    typed: str
    text: str
    """Folded, with each run of white space as one character, so that no pattern has to step through one."""
    offsets: Sequence[int]
    """Where each position of `text`, and its end, lies in `typed`."""

    def original(self, span: Span) -> str:
        return self.typed[self.offsets[span[0]] : self.offsets[span[1]]].strip()


def fold(typed: str) -> Folded:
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
        return Folded(typed, text, range(len(text) + 1))
    return Folded(typed, "".join(pieces) + text[done:], [*offsets, *range(done, len(text) + 1)])


def _shrink(run: str) -> str:
    if run[-1] in _VOICING:
        return unicodedata.normalize("NFC", run)[0]
    return "\n" if "\n" in run else " " if " " in run else ""
