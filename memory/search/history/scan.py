"""The first pass: cheap scores for every message, which pick the shortlist that the ranker looks at closely."""

import numpy as np

from memory.search.corpus import Query
from memory.search.history.cues import named_days, named_speakers
from memory.search.history.transcript import Floats, Matches, Rows
from memory.text.tokens import MENTION, fold, tokenize

_MOST_TERMS = 48
_WEEK = 7 * 86_400
_NAME_WEIGHT = 0.1
"""A speaker's name is mostly found in what is said to them, and the question is mostly about what they said."""


def terms_of(query: Query) -> list[str]:
    mentions = tokenize(" ".join(MENTION.findall(query.text)))
    return list(dict.fromkeys([*mentions, *query.tokens]))[:_MOST_TERMS]


class Scan:
    """Its arrays have a value for each message, but for `is_name`, `rarity` and `weights`, which have one a term."""

    def __init__(self, query: Query, matches: Matches) -> None:
        self.query = query
        self.folded = fold(query.text)
        self.matches = matches
        self._read_speakers()
        self._read_words()
        self._read_meaning()
        self._read_days()
        self.own: Floats = self.words + 0.12 * self.meaning
        self._read_sittings()
        self.rough = self._rough()

    def shortlist(self, size: int) -> Rows:
        """The best rows, best first. Of equals, the later comes first."""
        rows = np.argpartition(-self.rough, size)[:size] if size < len(self.rough) else np.arange(len(self.rough))
        return rows[np.lexsort((-rows, -self.rough[rows]))]

    def _read_speakers(self) -> None:
        named = named_speakers(self.folded, self.matches.speakers)
        name_terms = set(tokenize(" ".join(named.values())))
        self.names_speaker = bool(named)
        self.is_name = np.array([term in name_terms for term in self.matches.terms], bool)
        self.by_named = np.zeros(len(self.matches), bool)
        for author in named:
            self.by_named |= self.matches.facts["author"] == author

    def _read_words(self) -> None:
        """BM25, scaled so that about 1 is a message that holds every term that any message holds."""
        counts, sizes = self.matches.told + self.matches.asked, self.matches.facts["size"]
        self.holds = counts > 0
        holders = np.count_nonzero(self.holds, axis=1)
        # As if twenty more messages held none of the terms, so that in a tiny topic a term is not common for being there.
        rarity = np.log1p((len(sizes) + 20 - holders) / (holders + 0.5))
        self.rarity = np.where(self.is_name, _NAME_WEIGHT * rarity, rarity).astype(np.float32)
        self.known = float(self.rarity[holders > 0].sum())
        self.weights = self.rarity / max(self.known, 6.0)
        damping = 0.54 + sizes * (0.36 / max(float(sizes.mean()), 1.0))
        self.words: Floats = 1.9 * self.weights @ (counts / (counts + damping))

    def _read_meaning(self) -> None:
        """Cosines in standard deviations, which makes questions and models alike. A prior steadies a tiny topic."""
        self.compared = self.matches.facts["embedded"] & (self.query.vector is not None)
        cosines = self.matches.cosine[self.compared]
        self.usual = (float(cosines.sum()) + 0.5) / (len(cosines) + 5)
        self.spread = ((float(np.square(cosines - self.usual).sum()) + 0.05) / (len(cosines) + 5)) ** 0.5
        self.meaning: Floats = (self.matches.cosine - self.usual) / self.spread * self.compared

    def _read_days(self) -> None:
        """People tell of a day afterwards, and sometimes ahead, so the days around the one named count too."""
        at = self.matches.facts["at"]
        self.on_day = self.after_day = self.before_day = np.zeros(len(at), np.float32)
        if span := named_days(self.folded, at[-1]):
            early, late = at < span.start, at >= span.end
            nearness = np.exp(-np.abs(at - at.clip(*span)) / _WEEK).astype(np.float32)
            self.on_day, self.after_day, self.before_day = nearness * ~(early | late), nearness * late, nearness * early

    def _read_sittings(self) -> None:
        sittings = self.matches.facts["sitting"]
        opens = np.ones(len(sittings), bool)
        opens[1:] = sittings[1:] != sittings[:-1]
        starts = np.flatnonzero(opens)
        lengths = np.diff(starts, append=len(opens))
        self.follows = ~opens[1:]
        self.sitting_words = (self.weights @ np.logical_or.reduceat(self.holds, starts, axis=1)).repeat(lengths)
        self.sitting_best = np.maximum.reduceat(self.own, starts).repeat(lengths)
        self.sitting_meaning = (np.add.reduceat(self.meaning, starts) / lengths).repeat(lengths)

    def _rough(self) -> Floats:
        own, follows = self.own, self.follows
        rough: Floats = own + 0.4 * (self.on_day + self.after_day + self.sitting_words)
        rough += 0.08 * np.log1p(np.minimum(self.matches.facts["size"], 30))
        rough[self.by_named] += 0.35
        rough[1:] += 0.4 * own[:-1] * follows
        rough[:-1] += 0.2 * own[1:] * follows
        rough[2:] += 0.2 * own[:-2] * (follows[1:] & follows[:-1])
        return rough
