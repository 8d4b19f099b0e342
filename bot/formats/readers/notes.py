"""A list of memories as plain lines."""

import re
from itertools import pairwise

from bot.formats.readers import privacy
from bot.formats.readers.listing import Listing

CHECKBOX = re.compile(r"^(?:\[[ xX]?\]|[☐☑☒])\s+")

_BULLET = re.compile(r"^(?:[-*+]\s+|[•・●]\s*|\d{1,4}[.)]\s+|\d{1,4}、)")
_UNDER_A_TITLE = re.compile(rf"{_BULLET.pattern}|[-=]{{3,}}$")
_HEADING = re.compile(r"(#{1,6})\s+(?!\d)")


def read(name: str, text: str) -> Listing:
    listing = Listing(name)
    listing.check_size(text.count("\n") // 2)
    marked_at: int | None = None  # How far the last marked line is indented: what is further in belongs to it.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for (number, line), (_, following) in pairwise([*lines, (0, "")]):
        where, words, indent = f"line {number}", line.strip(), len(line) - len(line.lstrip())
        if heading := _HEADING.match(words):
            listing.heading(where, words, len(heading[1]))
        elif words.startswith("```") or not (any(map(str.isalnum, words)) or privacy.marked(words)):
            listing.ignore("lines without words", where)
        elif not _BULLET.match(words) and privacy.is_title(words):
            listing.heading(where, words)
        else:
            if not _BULLET.match(words) and _UNDER_A_TITLE.match(following.strip()) and privacy.introduces(words):
                listing.mark_private()
            if marked_at is None or indent <= marked_at:
                marked_at = indent if privacy.marked(words) else None
            listing.add_text(where, CHECKBOX.sub("", _BULLET.sub("", words)), private=marked_at is not None)
    return listing
