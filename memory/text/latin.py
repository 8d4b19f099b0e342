"""Which language a text in Latin script is in, by its commonest words and its runs of letters taken together.

Neither is enough alone: "la" and "que" are Spanish too, and "client contact details" is spelled much like French.
"""

import json
import math
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from memory.languages import packs
from memory.text.folding import fold_characters

OTHER = "und"
"""The code for any language that we do not speak."""

_OTHERS: Mapping[str, str] = packs.load(".", "detection")["others"]
_OURS = {code: signs["words"] for code, signs in packs.each("detection").items() if "words" in signs}
_LISTED = {code: frozenset(words.split()) for code, words in {**_OURS, **_OTHERS}.items()}
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS = 40
_UNSEEN = 1e-5
# Evidence and leads are counted in common words.
_SPELLING_WEIGHT = 0.1
_PLAIN_LEAD = 2
_LEAD_WITH_MORE_WORDS = 0.8
_LEAD_BY_SPELLING = 2.2


def latin_language(text: str, cues: Mapping[str, int]) -> str | None:
    """Return the language that has a clear lead, or `OTHER`. `cues` counts the cues of each language of ours."""
    folded = _WORD.findall(fold_characters(text))
    counts = {code: cues.get(code, 0) + sum(word in words for word in folded) for code, words in _LISTED.items()}
    first, second, *_ = sorted(counts, key=counts.__getitem__, reverse=True)
    if first in _OURS and counts[first] - counts[second] >= _PLAIN_LEAD:
        return first
    spelling = dict(zip(_LISTED, map(sum, zip(*map(_likelihoods, _runs(text)), strict=True)), strict=False))
    evidence = {code: count + _SPELLING_WEIGHT * spelling.get(code, 0) for code, count in counts.items()}

    def leads(one: str, other: str) -> bool:
        # "En" and "des" alone say little, being words of several languages.
        shared = one in _OURS and counts[one] == 1 and any(counts[code] for code in _OTHERS)
        needed = _LEAD_WITH_MORE_WORDS if counts[one] > counts[other] and not shared else _LEAD_BY_SPELLING
        return evidence[one] - evidence[other] >= needed

    ours, theirs = (max(codes, key=evidence.__getitem__) for codes in (_OURS, _OTHERS))
    if len(folded) > 1 and all(leads(theirs, code) for code in _OURS):
        return OTHER
    may_be_theirs = evidence[theirs] > evidence[ours] and counts[theirs] >= counts[ours]
    return ours if not may_be_theirs and all(leads(ours, code) for code in _OURS if code != ours) else None


def _runs(text: str) -> list[str]:
    """The runs of up to three letters, but for those of names, which are spelled alike in any language."""
    written = _WORD.findall(text)[:_MOST_WORDS]
    words = [f" {word.lower()} " for at, word in enumerate(written) if not at or word.islower()]
    runs = (word[at : at + size] for word in words for size in (1, 2, 3) for at in range(len(word) - size + 1))
    return [run for run in runs if run.strip()]


@lru_cache(8192)
def _likelihoods(run: str) -> list[float]:
    """The log of a run's frequency in each listed language."""
    profiles = map(_profile, _LISTED)
    return [math.log(each["freq"].get(run, 0) / each["n_words"][len(run) - 1] + _UNSEEN) for each in profiles]


@cache
def _profile(code: str) -> Any:
    """How often a language has each run of letters. langdetect's own detector is slower, and sure of any short text."""
    return json.loads((files("langdetect") / "profiles" / code).read_bytes())
