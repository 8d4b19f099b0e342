"""Notes as plain lines. Each line is one memory, and what is indented belongs to the line above it."""

import re
from itertools import pairwise

from bot.formats.readers import privacy
from bot.formats.readers.listing import Listing
from bot.formats.readers.outline import EMPHASIS, ITEM, LINE, Outline

_BULLET = re.compile(r"^(?:[-*+–]\s+|[•・●◦▪·]\s*|\d{1,4}[.)]\s+|\d{1,4}、)")
_UNDERLINE = re.compile(r"[-=]{2,}$")
_HEADING = re.compile(r"(#{1,6})\s+(?!\d+ )")
_SET_OFF = re.compile(r"(?:\*\*|[【■◆]|={2,} ?)([^*【】=:：]{1,60})[:：]?(?:\*\*|】| ?={2,})?[:：]?")
"""A title as people type one: **Staging**, 【本番】, == Staging ==."""


def read(outline: Outline, text: str) -> Listing:
    listing = outline.listing
    listing.check_size(text.count("\n") // 2)
    marked_at: int | None = None  # How far the last marked line is indented: what is further in belongs to it.
    typed = ["", *text.expandtabs(4).split("\n"), ""]
    lines = [(number, line) for number, line in enumerate(typed) if line.strip()]
    margin = min((_indent(line) for _, line in lines), default=0)
    for (number, line), (_, following) in pairwise([*lines, (0, "")]):
        where, words, indent = f"line {number}", line.strip(), _indent(line) - margin
        bullet, after_a_gap = _BULLET.match(words), not typed[number - 1].strip()
        if heading := _HEADING.match(words):
            listing.heading(words, len(heading[1]))
            outline.heading(where, words[heading.end() :], len(heading[1]))
        elif words.startswith("```") or not (any(map(str.isalnum, words)) or privacy.marked(words)):
            listing.ignore("lines without words", where)
        elif not bullet and privacy.is_title(words):
            listing.heading(words)
            outline.heading(where, words, EMPHASIS)
        elif title := _title(words, typed[number + 1].strip() if after_a_gap else ""):
            if privacy.is_label(words) or privacy.mentioned(title):
                listing.heading(words)
            outline.heading(where, title, EMPHASIS)
        else:
            under = following.strip()
            if not bullet and (_BULLET.match(under) or _UNDERLINE.match(under)) and privacy.introduces(words):
                listing.mark_private()
            if marked_at is None or indent <= marked_at:
                marked_at = indent if privacy.marked(words) else None
            if after_a_gap and not (bullet or indent):
                outline.gap()
            depth = ITEM + indent if bullet or indent else LINE
            outline.line(where, _BULLET.sub("", words), depth, private=marked_at is not None)
    return outline.finish()


def _indent(line: str) -> int:
    """One space is a slip of the hand, unless it is a wide one or a bullet follows."""
    spaces = len(line) - len(line.lstrip())
    return 0 if spaces == 1 and line[0] == " " and not _BULLET.match(line[1:]) else spaces


def _title(words: str, below: str) -> str:
    if (set_off := _SET_OFF.fullmatch(words)) and not words.rstrip("*").endswith((".", "。")):
        return set_off[1].strip()
    underlined = _UNDERLINE.match(below) and len(below) >= len(words) - 2 and not _BULLET.match(words)
    return words if underlined else ""
