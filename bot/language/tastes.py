"""Tells a personal preference, which may follow its owner out of a group, from everything else that people like.

It goes by what is allowed: the sentence names a subject of taste, and each of its other words is known to add nothing.
One unknown word, which may be a colleague, a client or a plan, keeps it in the group.
"""

import re

from bot.language.cues import CuedText

_UNKNOWN = re.compile(r"[^\W\d_]|@")


def is_taste(reading: CuedText) -> bool:
    """Whether it speaks of food, pastimes or tools, and of nothing else."""
    return _holds_only(reading, "open_taste", "taste_subject")


def is_manner(reading: CuedText) -> bool:
    """Whether it says how to address or answer the speaker, and nothing else."""
    return _holds_only(reading, "naming", "manner_subject")


def is_everyday(reading: CuedText) -> bool:
    """Whether it holds only tastes and such plain facts as a name, a birthday, a town or an allergy."""
    return _holds_only(reading, "everyday", "taste_subject")


def _holds_only(reading: CuedText, *subjects: str) -> bool:
    rest = reading
    for cue in (*subjects, "framing"):
        rest = rest.without(cue)
    return reading.has(*subjects) and not _UNKNOWN.search(rest.text)
