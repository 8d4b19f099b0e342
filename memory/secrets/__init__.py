"""Finding passwords, tokens, keys, codes and card numbers in text, so that they are never stored.

A secret is known either by its shape (`formats`) or by the words around it (`prose`). Only its value is replaced, so
the rest of a message can still be understood.
"""

import re
from collections.abc import Iterable

from memory.secrets import formats, prose
from memory.secrets.values import HIDDEN, Extent

__all__ = ["MASK", "holds_secret", "mask"]

MASK = "[secret]"

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_VARIANTS = re.compile("[\uff01-\uff5e\u3000\u00a0\u202f\u2019\u0130]")
_PLAIN = {0xFF01 + offset: 0x21 + offset for offset in range(94)} | str.maketrans(
    "\u3000\u00a0\u202f\u2019\u0130", "   'I"
)


def mask(text: str) -> str:
    """The text with each secret's value replaced by `MASK`, and everything else exactly as typed."""
    # Masking a long value can bring another within reach of a word such as "password", hence the loop.
    while (masked := _replace(text, _find(text))) != text:
        text = masked
    return text


def holds_secret(text: str) -> bool:
    """Whether the text has a secret in it, or had one before it was masked."""
    return MASK in text or bool(_find(text))


def _find(text: str) -> list[Extent]:
    if _INVISIBLE.search(text):  # Pasted text is full of these, and one inside a word would hide it.
        places = [place for place, character in enumerate(text) if not _INVISIBLE.match(character)]
        return [(places[start], places[end - 1] + 1) for start, end in _find(_INVISIBLE.sub("", text))]
    plain = _fold(text)
    return sorted([*formats.find(plain), *prose.find(plain)])


def _fold(text: str) -> str:
    """A copy in half-width characters, with masks blanked out, whose positions are those of the original."""
    text = text.replace(MASK, HIDDEN * len(MASK))
    return text.translate(_PLAIN) if _VARIANTS.search(text) else text


def _replace(text: str, extents: Iterable[Extent]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in extents:
        if start > done or not parts:
            parts += (text[done:start], MASK)
        done = max(done, end)
    return "".join(parts) + text[done:]
