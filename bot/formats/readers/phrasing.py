"""Looks for the words in each language's `notes.toml`. A file may mix languages, so all are tried."""

import re
from functools import cache

from bot.language import packs
from memory.languages import any_pattern
from memory.text.folding import fold_characters
from memory.text.tokens import HAN, HIRAGANA, KATAKANA

UNSPACED = re.compile(f"[{HAN}{HIRAGANA}{KATAKANA}]")
_END = 200


@cache
def source(name: str) -> str:
    """Returns the pattern of that name, for folded text."""
    joined = any_pattern(packs.each("notes"), name)
    return "(?:" + "".join(each if each.isascii() else fold_characters(each) for each in joined) + ")"


def has(name: str, text: str) -> bool:
    return bool(re.search(source(name), fold_characters(text)))


def is_just(name: str, text: str) -> bool:
    return bool(re.fullmatch(source(name), fold_characters(text)))


def opening(name: str, text: str) -> int:
    """Returns how many of the text's first characters match."""
    found = re.match(source(name), fold_characters(text))
    return found.end() if found else 0


def ending(name: str, text: str) -> int:
    """Returns how many of the text's last characters match."""
    found = re.search(source(name) + "$", fold_characters(text[-_END:]))
    return len(found[0]) if found else 0


def length(text: str) -> float:
    """Returns about how many words a text has."""
    spaced, characters = UNSPACED.subn(" ", text)
    return sum(any(map(str.isalnum, word)) for word in spaced.split()) + characters / 2


def after(lead: str, text: str) -> str:
    """Puts a subject or an opening before a text."""
    if lead.endswith(("?", "？")):
        return f"{lead} {text}"
    return f"{lead}：{text}" if UNSPACED.search(lead + text) else f"{lead}: {text}"
