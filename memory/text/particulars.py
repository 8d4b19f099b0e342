"""Names, numbers and mentions: what tells two statements apart when they otherwise read alike."""

import re
import unicodedata

from memory.languages import any_pattern
from memory.text.tokens import HAN, HIRAGANA, MENTION, WORDS, tokenize

_NUMBER = re.compile(r"\d+")
_CAPITALIZED = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ]\w+")
_LATIN = re.compile("[A-Za-z]{2,}")
_SPEAKER = re.compile(any_pattern(WORDS, "speaker"), re.IGNORECASE)
_EASTERN = re.compile(f"[{HAN}{HIRAGANA}]")


def is_of_speaker(text: str) -> bool:
    """Whether the text's subject is "I"."""
    return bool(_SPEAKER.search(text))


def disagree(first: str, second: str, *, one_language: bool) -> bool:
    """Whether each text has a particular that the other lacks: "locker 12" and "locker 21"."""
    first, second = (unicodedata.normalize("NFKC", text) for text in (first, second))
    if _apart(set(MENTION.findall(first)), set(MENTION.findall(second))):
        return True
    first, second = MENTION.sub("", first), MENTION.sub("", second)
    if not one_language:  # Names are translated, and numbers are written in other ways.
        return False
    if _apart(_numbers(first), _numbers(second)):
        return True
    return bool(_names(first) - set(tokenize(second)) and _names(second) - set(tokenize(first)))


def _apart(first: set[str], second: set[str]) -> bool:
    return bool(first - second and second - first)


def _numbers(text: str) -> set[str]:
    return {number.lstrip("0") for number in _NUMBER.findall(text)} - {""}


def _names(text: str) -> set[str]:
    return set(tokenize(" ".join((_LATIN if _EASTERN.search(text) else _CAPITALIZED).findall(text))))
