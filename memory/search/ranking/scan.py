"""The first pass: cheap scores for every line in reach, which pick the shortlist that is looked at closely."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress

import numpy as np
from numpy.typing import NDArray

from memory.access import View
from memory.embedding.vectors import normalized
from memory.model import Topic
from memory.search.ranking.cues import named_speakers
from memory.search.ranking.line import BOT, Floats, Line, Rows
from memory.search.ranking.question import Inquiry
from memory.search.ranking.transcript import FACTS, Transcript
from memory.text.tokens import tokenize

_WEEK = 7 * 86_400
_NAME_WEIGHT = 0.1
"""A speaker's name is mostly found in what is said to them, and the question is mostly about what they said."""
_SEEDS, _AFTER_EACH, _ALIKE_EACH = 6, 5, 4


@dataclass(frozen=True, slots=True)
class Reach:
    """Which of a room's messages a search may read. The others influence nothing, not even a word's rarity."""

    topic: int
    """Where the question was asked."""
    before: float = math.inf
    """Of that topic, only the messages numbered below this."""
    whole_room: bool = False
    """Also what people said in its other topics."""
    since: float = -math.inf
    replies: bool = True
    """Also what the bot said in that topic."""

    @classmethod
    def of(cls, view: View, topic: Topic, before: int | None, *, whole_room: bool, replies: bool) -> "Reach":
        through = topic.length if before is None else min(topic.length, before - 1)
        return cls(topic.key, through + 1, whole_room, view.since.timestamp() if view.since else -math.inf, replies)

    def covers(self, facts: NDArray[np.void]) -> NDArray[np.bool_]:
        by_people = facts["author"] != BOT.key
        here = (facts["number"] < self.before) & (by_people | self.replies)
        in_reach = np.where(facts["topic"] == self.topic, here, by_people & self.whole_room)
        covered: NDArray[np.bool_] = in_reach & (facts["at"] >= self.since)
        return covered


class Scan:
    """Its arrays have a value for each of `lines`, but for `is_name`, `rarity` and `weights`, which have one a term."""

    def __init__(self, question: Inquiry, talk: Sequence[Transcript], memories: Transcript, reach: Reach) -> None:
        self.question = question
        self.terms = list(question.terms)
        self._parts = [*talk, memories]
        self._gather(reach)
        if not len(self):
            return
        self._read_speakers()
        self._read_words()
        self._read_meaning()
        self._read_days()
        self.own: Floats = self.words + 0.1 * self.meaning + 0.3 * self.soft_cover
        self._read_sittings()
        self.rough = self._rough()

    def __len__(self) -> int:
        return len(self.lines)

    def shortlist(self, size: int) -> Rows:
        """The best rows, best first, and then those that may answer or replace the very best."""
        best = _top(self.rough, size).tolist()
        seeds = [row for row in _top(self.own, 2 * _SEEDS).tolist() if self.lines[row].asking < 0.5][:_SEEDS]
        after = [row for seed in _top(self.own, _SEEDS).tolist() for row in self._following(seed)]
        return np.array(list(dict.fromkeys([*best, *after, *self._later_and_alike(seeds)])), np.intp)

    def uses(self, terms: Sequence[str]) -> tuple[Rows, Rows]:
        """For each use of a term by a line in reach, which term it is and the line's row."""
        found = [(*part.uses(terms), start) for part, start in zip(self._parts, self._starts, strict=True) if len(part)]
        rows = self._renumbered[np.concatenate([rows + start for _, rows, start in found])]
        return np.concatenate([used for used, _, _ in found])[rows >= 0], rows[rows >= 0]

    def cosines(self, vectors: Floats) -> Floats:
        return np.hstack([part.cosines(vectors) for part in self._parts])[:, self._kept]

    def uses_of(self, tokens: Sequence[str]) -> NDArray[np.intp]:
        return np.minimum(np.bincount(self.uses(tokens)[0], minlength=len(tokens)), len(self))

    def rarity_of(self, holders: NDArray[np.intp]) -> Floats:
        """As if twenty more lines held none of the terms, so that among a few a term is not common for being there."""
        return np.log1p((len(self) + 20 - holders) / (holders + 0.5)).astype(np.float32)

    def _gather(self, reach: Reach) -> None:
        facts = np.concatenate([part.facts.view(np.uint8) for part in self._parts]).view(
            FACTS
        )  # As records, it is slow.
        self._starts = list(accumulate(map(len, self._parts[:-1]), initial=0))
        starts = np.repeat(self._starts, [len(part) for part in self._parts])
        covered = reach.covers(facts)
        for part, start in zip(self._parts, self._starts, strict=True):
            # That a question was put to the bot before must not make it look as if nobody knew.
            covered[[start + row for row in part.askings(set(self.question.query.tokens))]] = False
        # A learned memory gives way to its message, which has the exchange around it and can be linked to.
        talk = list(zip(self._parts[:-1], np.split(covered, self._starts[1:]), strict=False))
        covered[self._starts[-1] :] = [
            not (memory.is_learned and any(part.says(memory, among) for part, among in talk))
            for memory in self._parts[-1].lines
        ]
        kept = np.flatnonzero(covered)
        self._kept = slice(None) if covered.all() else kept
        self.facts = facts.take(kept)
        self.lines = list(compress(chain(*(part.lines for part in self._parts)), covered.tolist()))
        self.row_of: dict[Line | None, int] = dict(zip(self.lines, range(len(kept)), strict=True))
        self._renumbered, previous = np.where(covered, np.cumsum(covered) - 1, -1), (facts["previous"] + starts)[kept]
        self._previous = np.where(covered[previous], self._renumbered[previous], np.arange(len(kept)))
        self._sittings = np.unique((facts["sitting"] + starts)[kept], return_inverse=True)[1]

    def _read_speakers(self) -> None:
        speakers = {speaker.key: speaker.names for part in self._parts for speaker in part.speakers}
        named = named_speakers(self.question.folded, speakers)
        name_terms = set(tokenize(" ".join(named.values())))
        self.names_speaker = bool(named)
        self.is_name = np.array([term in name_terms for term in self.terms], bool)
        self.by_named = np.isin(self.facts["author"], list(named))

    def _read_words(self) -> None:
        """BM25, scaled so that about 1 is a line that holds every term that any line holds."""
        counts, sizes = np.zeros((len(self.terms), len(self)), np.float32), self.facts["size"]
        np.add.at(counts, self.uses(self.terms), np.float32(1))
        self.holds = counts > 0
        self.holders = np.count_nonzero(self.holds, axis=1)
        worth = np.fromiter(self.question.terms.values(), np.float32) * np.where(self.is_name, _NAME_WEIGHT, 1)
        self.rarity: Floats = (self.rarity_of(self.holders) * worth).astype(np.float32)
        self.known = float(self.rarity[self.holders > 0].sum())
        self.weights = self.rarity / max(self.known, 6.0)
        damping = 0.54 + sizes * (0.36 / max(float(sizes.mean()), 1.0))
        self.words: Floats = 1.9 * self.weights @ (counts / (counts + damping))

    def _read_meaning(self) -> None:
        """Cosines in standard deviations, which makes questions and models alike. A prior steadies a few lines."""
        vectors, phrases = self.question.vectors, self.question.phrases
        self.compared = self.facts["embedded"] & (vectors is not None)
        cosines = np.zeros((1 + len(phrases), len(self)), np.float32) if vectors is None else self.cosines(vectors)
        count = np.count_nonzero(self.compared) + 10
        self.usual: Floats = ((cosines.sum(axis=1, keepdims=True) + 1.5) / count).astype(np.float32)
        deviations = (cosines - self.usual) * self.compared
        self.spread: Floats = np.sqrt(
            (np.square(deviations).sum(axis=1, keepdims=True) + 0.15) / count, dtype=np.float32
        )
        self.meaning: Floats = deviations[0] / self.spread[0]
        weights = np.array([phrase.weight for phrase in phrases], np.float32)
        self.softly: Floats = soft(deviations[1:] / self.spread[1:])
        self.soft_cover: Floats = weights @ self.softly / max(float(weights.sum()), 1.0)

    def _read_days(self) -> None:
        """People tell of a day afterwards, and sometimes ahead, so the days around the one named count too."""
        at = self.facts["at"]
        self.on_day = self.after_day = self.before_day = self.names_day = np.zeros(len(at), np.float32)
        if days := self.question.days:
            early, late = at < days[0], at >= days[1]
            nearness = np.exp(-np.abs(at - at.clip(*days)) / _WEEK).astype(np.float32)
            self.on_day, self.after_day, self.before_day = nearness * ~(early | late), nearness * late, nearness * early
            self.names_day = np.isin(self.facts["position"], list(self.question.naming_days)).astype(np.float32)

    def _read_sittings(self) -> None:
        sittings, count = self._sittings, int(self._sittings.max()) + 1
        held = np.zeros((len(self.terms), count), np.float32)
        terms, rows = np.nonzero(self.holds)
        held[terms, sittings[rows]] = 1
        best = np.full(count, -np.inf, np.float32)
        np.maximum.at(best, sittings, self.own)
        self.sitting_words, self.sitting_best = (self.weights @ held)[sittings], best[sittings]
        self.sitting_meaning = (np.bincount(sittings, self.meaning) / np.bincount(sittings))[sittings]

    def _rough(self) -> Floats:
        own, previous = self.own, self._previous
        follows = previous != np.arange(len(self))
        rough: Floats = own + 0.4 * (np.maximum(self.on_day + self.after_day, self.names_day) + self.sitting_words)
        rough += 0.08 * np.log1p(np.minimum(self.facts["size"], 30)) + 0.35 * self.by_named
        rough += (0.4 * own[previous] + 0.2 * own[previous[previous]] * follows[previous]) * follows
        rough[previous[follows]] += 0.2 * own[follows]
        return rough

    def _following(self, row: int) -> list[int]:
        rows: list[int] = []
        line: Line | None = self.lines[row]
        while len(rows) < _AFTER_EACH and line and (line := line.next) and line in self.row_of:
            rows.append(self.row_of[line])
        return rows

    def _later_and_alike(self, seeds: list[int]) -> list[int]:
        """Later lines on the subject of each seed. A change often shares more with the old value than with the question."""
        found: list[int] = []
        for seed, cosines in zip(seeds, self._cosines_with(seeds), strict=True):
            alike = self._sharing(sorted(self.lines[seed].tokens)[:40]) + 0.3 * self.own + cosines
            later = np.flatnonzero(self.facts["at"] > self.lines[seed].at)
            found += later[_top(alike[later], _ALIKE_EACH)].tolist()
        return found

    def _cosines_with(self, rows: list[int]) -> Floats:
        width = 0 if self.question.vectors is None else self.question.vectors.shape[1]
        packed = b"".join(self.lines[row].vectors[:width] or bytes(width) for row in rows)
        return self.cosines(normalized(np.frombuffer(packed, np.int8).reshape(len(rows), width)))

    def _sharing(self, tokens: Sequence[str]) -> Floats:
        """The share of these tokens that each line holds, the rare ones counting for more."""
        holds = np.zeros((len(tokens), len(self)), bool)
        holds[self.uses(tokens)] = True
        held, rows = np.divmod(np.flatnonzero(holds), len(self))
        rarity = self.rarity_of(np.bincount(held, minlength=len(tokens)))
        return (np.bincount(rows, rarity[held], len(self)) / max(float(rarity.sum()), 10.0)).astype(np.float32)


def soft(deviations: Floats) -> Floats:
    """How far a phrase is met in meaning, from 0 to 1, given its cosine with a line in standard deviations."""
    return np.clip((deviations - 1) / 3, 0, 1)


def _top(scores: Floats, count: int) -> Rows:
    """Best first. Of equals, the later comes first."""
    rows = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return rows[np.lexsort((-rows, -scores[rows]))]
