"""What the ranker knows of each shortlisted message: how it, its neighbours and its sitting meet the question."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.search.history.cues import WHEN, is_wide
from memory.search.history.scan import Scan
from memory.search.history.sentences import split_questions
from memory.search.history.transcript import Floats, Rows

Signals = dict[str, NDArray[Any] | float]
"""By name, a value for each message, or one for them all."""

_OFFSETS = np.array([[-2], [-1], [0], [1], [2]])
_BEFORE, _HERE, _AFTER = 1, 2, 3


class Shortlist:
    def __init__(self, scan: Scan, size: int) -> None:
        self.scan = scan
        self.rows: Rows = scan.shortlist(size)
        wanted = self.rows + _OFFSETS
        self._around = np.minimum(np.maximum(wanted, 0), len(scan.matches) - 1)
        self._facts = scan.matches.facts.take(self._around)
        self.facts = self._facts[_HERE]
        self._there = (self._around == wanted) & (self._facts["sitting"] == self.facts["sitting"])
        self._holds = scan.holds[:, self._around] & self._there
        self._told = scan.matches.told[:, self.rows] > 0
        self._asked_before = (scan.matches.asked[:, self._around[_BEFORE]] > 0) & self._there[_BEFORE]
        self._closest = self._closest_piece()
        self._is_question = bool(split_questions(scan.query.text)[1])

    def for_ranking(self) -> Signals:
        return self._words() | self._meaning() | self._context() | self._message() | self._question()

    def for_cutoff(self) -> Signals:
        """These stand on their own, where the others compare: the best of a topic may still be of no use.

        A reply to someone else's question is read together with it, since "the second drawer" matches nothing.
        """
        scan, before = self.scan, self._facts[_BEFORE]
        shares = scan.rarity / max(float(scan.rarity.sum()), 1e-6)
        replies = self._there[_BEFORE] & (before["asking"] > 0.5) & (before["author"] != self.facts["author"])
        wide = is_wide(scan.query.text)
        told = self._told | (self._asked_before & replies)
        return {
            "no_vector": ~scan.compared[self.rows],
            "cosine": np.maximum(self._closest, scan.matches.cosine[self._around[_BEFORE]] * replies),
            "told": shares @ told,
            "words_told": self._words_told(told),
            "told_nearby": shares @ self._holds[:, : _HERE + 1].any(axis=1),
            "terms_told": np.log1p(told[~scan.is_name].sum(axis=0)),
            "terms": float(np.log1p(len(shares))),
            "replies": replies,
            "reply_size": np.log1p(np.minimum(self.facts["size"], 30)) * replies,
            "by_named": scan.by_named[self.rows],
            "is_question": self._is_question,
            "wide_script": wide,
            "other_script": self.facts["wide"] != wide,
            "topic_size": float(np.log(min(len(scan.matches), 700))),
        }

    def could_answer(self) -> NDArray[np.bool_]:
        """An earlier asking matches a question better than any answer does, and so does a greeting met by its like."""
        scan, facts = self.scan, self.facts
        told, asked = scan.rarity @ self._told, scan.rarity @ (scan.matches.asked[:, self.rows] > 0)
        asks = (asked > told) | ((facts["asking"] > 0.5) & (asked == told))
        echoes = (facts["size"] <= self._told.sum(axis=0)) & (not self._is_question)
        connected = scan.compared[self.rows] | (told > 0) | self._asked_before.any(axis=0)
        eligible: NDArray[np.bool_] = connected & ~asks & ~echoes
        return eligible

    def _words(self) -> Signals:
        scan, holds, weights = self.scan, self._holds, self.scan.weights
        words = scan.words[self._around] * self._there
        rarest = (scan.rarity[:, None] * holds[:, _HERE]).max(axis=0, initial=0)
        return {f"words{offset:+}": values for offset, values in enumerate(words, -2)} | {
            "words_of_best": words[_HERE] / max(float(scan.words.max()), 0.1),
            "told": weights @ self._told,
            "asked_before": weights @ self._asked_before,
            "held_with_last": weights @ holds[:, _BEFORE : _HERE + 1].any(axis=1),
            "held_with_last_two": weights @ holds[:, : _HERE + 1].any(axis=1),
            "held_around": weights @ holds.any(axis=1),
            "rarest": rarest / np.log(len(scan.matches) + 20),
        }

    def _meaning(self) -> Signals:
        scan, compared = self.scan, self.scan.compared[self.rows]
        meaning = scan.meaning[self._around] * self._there
        return {f"meaning{offset:+}": values for offset, values in enumerate(meaning, -2)} | {
            "meaning_from_best": (meaning[_HERE] - scan.meaning.max()) * compared,
            "piece": (self._closest - scan.usual) / scan.spread * compared,
            "piece_from_best": (self._closest - self._closest.max()) / scan.spread * compared,
            "no_vector": ~compared,
        }

    def _context(self) -> Signals:
        scan, rows, facts, there = self.scan, self.rows, self._facts, self._there
        return {
            "rough_from_best": scan.rough[rows] - scan.rough[rows[0]],
            "sitting_words": scan.sitting_words[rows],
            "sitting_words_from_best": scan.sitting_words[rows] - scan.sitting_words.max(),
            "sitting_from_best": scan.sitting_best[rows] - scan.own.max(),
            "sitting_meaning": scan.sitting_meaning[rows],
            "follows_question": (facts["asking"][_BEFORE] > 0) & there[_BEFORE],
            "draws_question": (facts["asking"][_AFTER] > 0) & there[_AFTER],
            "follows_another": (facts["author"][_BEFORE] != self.facts["author"]) & there[_BEFORE],
            "opens_sitting": 1 / (1 + self.facts["turn"] / 3),
        }

    def _message(self) -> Signals:
        facts = self.facts
        return {
            "size": np.log1p(np.minimum(facts["size"], 40)),
            "long": np.log(np.minimum(np.maximum(facts["size"] / 30, 1), 3)),
            "fresh": np.log1p(np.minimum(facts["fresh"], 20)),
            "asking": facts["asking"],
            "of_self": np.log1p(np.minimum(facts["self"], 5)),
            "of_other": np.log1p(np.minimum(facts["other"], 5)),
            "tells_time": facts["time"] > 0,
        }

    def _question(self) -> Signals:
        scan, rows = self.scan, self.rows
        asks_time = WHEN.search(scan.folded) is not None
        return {
            "by_named": scan.by_named[rows],
            "by_another": ~scan.by_named[rows] & scan.names_speaker,
            "holds_name": self._holds[scan.is_name, _HERE].any(axis=0),
            "on_day": scan.on_day[rows],
            "after_day": scan.after_day[rows],
            "before_day": scan.before_day[rows],
            "asks_time": asks_time,
            "tells_time_asked": (self.facts["time"] > 0) & asks_time,
            "terms_known": scan.known / max(float(scan.rarity.sum()), 1e-6),
            "best_words": float(scan.words.max()),
            "best_meaning": float(scan.meaning.max()),
        }

    def _words_told(self, told: NDArray[np.bool_]) -> Floats:
        """The share of the question's words in each message, weighed by the lexicon and not by this topic."""
        reading, terms = self.scan.query.reading, self.scan.matches.terms
        words = reading.words[: len(terms)]
        worth = np.array([[word.forms.get(term, 0) for term in terms] for word in words], np.float32)
        found = np.minimum(worth.reshape(len(words), len(terms)) @ told, 1)
        weights = np.array([word.weight for word in words], np.float32)
        return np.asarray(weights @ found / max(reading.weight, 1e-6), np.float32)

    def _closest_piece(self) -> Floats:
        """The cosine of each message's best piece. The vector of a whole paragraph blurs the sentence that answers."""
        closest, vector = self.scan.matches.cosine[self.rows], self.scan.query.vector
        if vector is None:
            return closest
        packed = [self.scan.matches.pieces[row] for row in self.rows.tolist()]
        counts = np.array([len(pieces) for pieces in packed]) // len(vector)
        pieces = np.frombuffer(b"".join(packed), np.int8).reshape(-1, len(vector)).astype(np.float32)
        cosines = np.vecdot(pieces, vector) / np.sqrt(np.maximum(np.vecdot(pieces, pieces), 1))
        np.maximum.at(closest, np.arange(len(packed)).repeat(counts), cosines)
        return closest
