"""Whether some messages bear out a line that a model wrote from them."""

import re
from collections.abc import Sequence

from bot.language.detection import detect
from bot.language.words import particulars, telling
from memory.text.folding import fold_characters
from memory.understanding import Understanding
from memory.understanding.labels import Bearing

_LITERAL = re.compile(r"https?://[!-~]*[\w/]|[\w-]+\.[a-z]{2,}\b|@\w+|\d+", re.ASCII)
"""Addresses and numbers, which are the same in every language."""
_ENOUGH_WORDS, _MOST_WORDS = 0.6, 0.8
_RESTATED, _LIKELY = 0.4, 0.5
_MOST_COMPARED = 3


async def is_borne_out(understanding: Understanding, line: str, said: Sequence[str], speakers: Sequence[str]) -> bool:
    """Its numbers and names must be theirs, and so must most of its words, unless the judge finds the same sense."""
    source, names = "\n".join(said), telling(" ".join(speakers))
    words, known = telling(line) - names, telling(source)
    if not words or not _literals(line) <= _literals(" ".join([source, *speakers])):
        return False
    is_translated = len({locale.partition("_")[0] for locale in (detect(line), detect(source)) if locale}) > 1
    if not is_translated and not particulars(line) - names <= known:
        return False
    share = len(words & known) / len(words)
    judged = await understanding.changes([(line, source), *((text, line) for text in dict.fromkeys([source, *said]))])
    if judged is None:
        return share >= _MOST_WORDS
    of_source, *of_line = judged
    if any(each.chance(Bearing.SAME) >= _RESTATED for each in of_line):
        return True
    if of_line[0].chance(Bearing.ENDS, Bearing.DROP) >= _LIKELY:  # It calls off what they announce.
        return False
    if of_source.chance(Bearing.SAME, Bearing.MORE) >= _LIKELY:
        return share >= _ENOUGH_WORDS
    is_at_odds = of_line[0].chance(Bearing.NEW, Bearing.ENDS) >= _LIKELY or of_source.chance(Bearing.TALK) >= _LIKELY
    return share >= _MOST_WORDS and not is_at_odds


async def is_restated(understanding: Understanding, line: str, texts: Sequence[str]) -> bool:
    """Whether the judge finds that it says the same as one of the texts with which it shares most words."""
    words = telling(line)
    shared = {text: len(words & telling(text)) for text in texts}
    near = sorted((text for text in shared if shared[text] > 1), key=shared.__getitem__)[-_MOST_COMPARED:]
    judged = await understanding.changes([(text, line) for text in near]) if near else None
    return any(each.chance(Bearing.SAME) >= _RESTATED for each in judged or ())


def _literals(text: str) -> set[str]:
    return {each.lstrip("0") for each in _LITERAL.findall(fold_characters(text))} - {""}
