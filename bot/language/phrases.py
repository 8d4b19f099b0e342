"""Each language's words for conversation, from its `conversation.toml`.

A `[cues]` entry is a list of regular expressions, and a `[words]` entry is alternatives that match whole words. Both
are written in lower case and simplified Chinese, and are matched whatever the case and script.
"""

import re
from functools import cache

from bot.language import packs
from memory.text.folding import fold_characters

_LETTER = "[0-9a-zà-ÿœ]"
_STARTS = rf"(?!(?<={_LETTER}|-){_LETTER})"
_ENDS = rf"(?!(?<={_LETTER})(?:{_LETTER}|['-]))"


def has(cue: str, text: str) -> bool:
    """Whether the cue is in the text, in any language: a model may answer in the wrong one."""
    return bool(_cue(cue).search(folded(text)))


def after(cue: str, text: str) -> str:
    """Return the text without the cue that opens it, if more follows."""
    found = _cue(cue).match(folded(text))
    return (text[found.end() :] or text) if found else text


@cache
def words(language: str, name: str) -> re.Pattern[str]:
    """Compile a `[words]` entry, to be matched against `folded` text."""
    source = folded(packs.load(language, "conversation")["words"][name])
    return re.compile(f"{_STARTS}(?:{source}){_ENDS}")


def folded(text: str) -> str:
    """Fold the text character for character, keeping its accents."""
    return fold_characters(text, keep_accents=True)


@cache
def _cue(name: str) -> re.Pattern[str]:
    sources = (source for language in packs.codes for source in packs.load(language, "conversation")["cues"][name])
    return re.compile(folded("|".join(sources)))
