"""Finding passwords, tokens, keys, codes and card numbers in text, so that they are never stored.

A secret is known by its shape (`vendors`, `tokens`, `cards`), by its place (`formats`, `fields`, `tables`) or by the words around it
(`prose`, `nearby`). Only its value is replaced, so the rest of a message can still be understood. Every pattern has a
bounded reach, which keeps the work linear in the text's length.
"""

import re
from collections.abc import Iterable

from memory.secrets import cards, fields, formats, nearby, prose, tables, tokens, vendors
from memory.secrets.values import HIDDEN, Extent
from memory.secrets.vocabulary import HINT, mentions_in
from memory.text.ids import ID

__all__ = ["MASK", "holds_secret", "mask"]

MASK = "[secret]"

# Whatever is known by its shape or its place has one of these in it, and most messages have none.
_TECHNICAL = re.compile(r"[=/_<'\"@#$%^&*]|!\w|:[ A-Za-z]| -|\d{4}|[!-~]{16}|[Bb]earer |pass")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_MEMORY_ID = re.compile(rf"(?<=#){ID}(?![a-z0-9])")
"""By chance it may spell a label, as #pw78vz does."""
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
    return sorted(_find_in_plain(_fold(text)))


def _find_in_plain(text: str) -> list[Extent]:
    found: list[Extent] = []
    if _TECHNICAL.search(text):
        for finder in vendors, tokens, cards, formats:
            found += finder.find(text)
    if not HINT.search(text.lower()):
        return found
    cells, headings = tables.find(text)
    sentences = _blanked(text, headings)
    mentions = mentions_in(sentences)
    found += (*cells, *fields.find(text), *prose.find(sentences, mentions))
    # The loosest rule waits until the others' finds are masked, which shows it the labels that still lack a value.
    return found or list(nearby.find(sentences, mentions))


def _blanked(text: str, extents: Iterable[Extent]) -> str:
    characters = list(text)
    for start, end in extents:
        characters[start:end] = HIDDEN * (end - start)
    return "".join(characters)


def _fold(text: str) -> str:
    """A copy in half-width characters, with masks blanked out, whose positions are those of the original."""
    text = text.replace(MASK, HIDDEN * len(MASK))
    text = _MEMORY_ID.sub(lambda id: HINT.sub(lambda label: "q" * len(label[0]), id[0]), text)
    return text.translate(_PLAIN) if _VARIANTS.search(text) else text


def _replace(text: str, extents: Iterable[Extent]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in extents:
        if start > done or not parts:
            parts += (text[done:start], MASK)
        done = max(done, end)
    return "".join(parts) + text[done:]
