"""Splitting text into sentences. A line break ends one, and an abbreviation or a stop inside a quotation does not."""

import re
from itertools import pairwise

from memory.languages import any_pattern
from memory.text.quoting import QUOTATION
from memory.text.tokens import WORDS

_CLOSERS = "(?:[\"'’”»」』）)]| »)*+"
_WIDE = "[^\x00-\u2e7f]"
_GOES_ON = r"\s+[a-zà-ÿ\d]"
_TOKEN = re.compile(
    rf"""(?P<quotation>{QUOTATION.pattern})
    | \b(?:(?-x:{any_pattern(WORDS, "titles")})|[A-Z])\.
    | \b(?-x:{any_pattern(WORDS, "abbreviations")})\.(?={_GOES_ON})
    | (?P<semicolon>(?:；|;(?=\s))\s*)
    | (?P<stop>(?:
        \n
        | (?:[。！？]|(?<={_WIDE})[!?])[。！？!?]*+(?-x:{_CLOSERS})
        | (?:(?<![.!?])[.!?]++|…(?!{_GOES_ON}))(?-x:{_CLOSERS})(?=\s(?![!?])|(?<!…)[^\x00-\u2027])
    )\s*)""",
    re.VERBOSE,
)
_AFTER_QUOTED_STOP = re.compile(rf"(?:(?<=[.!?。！？].)|(?<=[.!?] »))(?!{_GOES_ON})\s+")


def sentence_breaks(text: str, *, semicolons: bool = False) -> list[int]:
    """Return the position after each finished sentence and the white space that follows it."""
    breaks = []
    for token in _TOKEN.finditer(text):
        if token["stop"] or (semicolons and token["semicolon"]):
            breaks.append(token.end())
        elif token["quotation"] and (space := _AFTER_QUOTED_STOP.match(text, token.end())):
            breaks.append(space.end())
    return breaks


def sentence_spans(text: str, *, semicolons: bool = False) -> list[slice]:
    """Return where each sentence is, without the white space around it. With `semicolons`, those end one too."""
    return [
        slice(end - len(part.lstrip()), start + len(part.rstrip()))
        for start, end in pairwise([0, *sentence_breaks(text, semicolons=semicolons), len(text)])
        if (part := text[start:end]).strip()
    ]


def sentences(text: str, *, semicolons: bool = False) -> list[str]:
    return [text[span] for span in sentence_spans(text, semicolons=semicolons)]
