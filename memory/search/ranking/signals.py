"""What the ranker knows of each shortlisted line: how it, and the exchange that it is part of, meet the question."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.search.ranking.cues import ASKS_FOR, count_cues, is_wide
from memory.search.ranking.line import Floats, Line, Rows
from memory.search.ranking.match import Match
from memory.search.ranking.network import Signals
from memory.understanding.chances import softmax

_MAY_REPLY = 0.3
_BARE = 5
"""Tokens. A reply of no more means little without its question."""


def _at(values: NDArray[Any], places: Rows) -> Floats:
    """The values of these neighbours, and zero where there is none."""
    return np.asarray(values[..., places] * (places >= 0), np.float32)


class Shortlist:
    """`answers` and `replaces` give the chance that each shortlisted line does so to each line."""

    def __init__(self, match: Match, answers: Floats, replaces: Floats) -> None:
        self.match, self.excerpt, self.scan = match, match.excerpt, match.excerpt.scan
        self.answers, self.replaces = answers, replaces
        self.size, self.rows = self.excerpt.size, self.excerpt.shortlist
        self.lines, self.threaded = self.excerpt.lines[: self.size], self.excerpt.facts["threaded"][: self.size]

    def signals(self) -> Signals:
        return self._words() | self._meaning() | self._exchange() | self._context() | self._line() | self._question()

    def among_rivals(self, scores: Floats) -> Signals:
        """What a first ranking shows: which of the likely lines each one follows, replaces or is replaced by."""
        size, facts, excerpt = self.size, self.excerpt.facts[: self.size], self.excerpt
        likely, replaces = softmax(scores), self.replaces
        nearly = np.exp((scores - scores.max()) / 2)
        alike, later = np.maximum(excerpt.alike, 0), excerpt.later
        together = (facts["topic"][:, None] == facts["topic"]) & self.threaded
        changes = 0.5 + 0.5 * np.tanh(excerpt.roles["changes"][:size] / 2)
        inherited = replaces @ likely
        return {
            "first": scores,
            "first_behind": np.minimum(scores.max() - scores, 10),
            "first_share": likely,
            "first_best": float(scores.max()),
            "replaces_likely": inherited,
            "replaces_likely_twice": replaces @ inherited,
            "replaces_near": (replaces * nearly).max(axis=1),
            "replaced_by_likely": likely @ replaces,
            "replaced_by_near": (replaces.T * nearly).max(axis=1),
            "answers_likely": self.answers[:, :size] @ likely,
            "answered_by_likely": likely @ self.answers[:, :size],
            "likely_before": later @ likely,
            "likely_after": likely @ later,
            "alike_before": (later * alike) @ likely,
            "alike_after": likely @ (later * alike),
            "change_after": ((later * alike).T * nearly * changes).max(axis=1),
            "near_after": (later.T * nearly).max(axis=1),
            "thread_before": (later & together) @ likely,
            "thread_after": likely @ (later & together),
        }

    def plain_match(self) -> Floats:
        """Each line's score in the first pass, or that of the line which it replaces."""
        rough = self.scan.rough[self.rows]
        return np.asarray(
            rough + (np.sqrt(self.replaces) * np.maximum(rough - rough[:, None], 0)).max(axis=1), np.float32
        )

    def passed_to_replies(self, chances: Floats) -> Floats:
        """A question alone is no answer, so its chance goes to the lines that reply to it, or is lost."""
        only_asks = np.array([line.asking == 1 and not line.is_memory for line in self.lines])
        replies = self.answers[:, : self.size]
        shares = replies * (replies > _MAY_REPLY) * np.outer(~only_asks * np.sqrt(chances), only_asks)
        return np.asarray(chances * ~only_asks + shares / np.maximum(shares.sum(axis=0), 1e-9) @ chances, np.float32)

    def could_answer(self) -> NDArray[np.bool_]:
        """An earlier asking matches a question better than any answer does, and so does a greeting met by its like."""
        asked = set(self.scan.question.query.tokens)
        is_question = self.scan.question.is_question

        def repeats(line: Line) -> bool:
            if line.is_memory:
                return False
            if is_question:
                told, its_own = line.analysis.told, line.analysis.asked
                return line.asking > 0 and asked.isdisjoint(told) and bool(asked) and asked == set(its_own)
            return line.tokens <= asked

        return ~np.array([repeats(line) for line in self.lines])

    def leans_on(self, place: int, asked: int) -> bool:
        """Whether a line lacks much of the question that the line which it answers has."""
        met, lines = self.match.met, self.excerpt.lines
        adds = self.match.weight @ np.maximum(met[:, asked] - met[:, place], 0) / self.match.total
        return bool(lines[place].size <= _BARE or (adds > 0.25 and lines[place].size <= 4 * _BARE))

    def _words(self) -> Signals:
        scan, match, excerpt = self.scan, self.match, self.excerpt
        words, holds, own = scan.words[excerpt.rows], match.holds, match.holds[:, : self.size]
        told = np.zeros_like(own)
        for term, place in np.argwhere(own).tolist():
            told[term, place] = scan.terms[term] in excerpt.analyses[place].told
        last, second, following = (
            _at(holds, places) > 0 for places in (excerpt.before[0], excerpt.before[1], excerpt.after[0])
        )
        return {
            "words": words[: self.size],
            "words_of_best": words[: self.size] / max(float(scan.words.max()), 0.1),
            "words-1": _at(words, excerpt.before[0]),
            "words-2": _at(words, excerpt.before[1]),
            "words+1": _at(words, excerpt.after[0]),
            "words+2": _at(words, excerpt.after[1]),
            "told": scan.weights @ told,
            "only_asked": scan.weights @ (own & ~told),
            "told_of_all": scan.rarity @ told / max(float(scan.rarity.sum()), 1e-6),
            "held_with_last": scan.weights @ (own | last),
            "held_around": scan.weights @ (own | last | second | following),
            "rarest": (scan.rarity[:, None] * own).max(axis=0, initial=0) / np.log(len(scan) + 20),
            "holds_name": own[scan.is_name].any(axis=0),
            "listed": match.listed[: self.size],
            "related": match.related[: self.size],
            "rival": match.rival[: self.size],
        }

    def _meaning(self) -> Signals:
        scan, match, excerpt = self.scan, self.match, self.excerpt
        meaning, compared = match.meaning, scan.compared[self.rows]
        return {
            "cosine": match.cosine[: self.size],
            "whole_meaning": scan.meaning[self.rows],
            "meaning": meaning[: self.size],
            "meaning_from_best": (meaning[: self.size] - meaning.max()) * compared,
            "meaning-1": _at(meaning, excerpt.before[0]),
            "meaning-2": _at(meaning, excerpt.before[1]),
            "meaning+1": _at(meaning, excerpt.after[0]),
            "soft_cover": match.weight @ match.softly[:, : self.size] / match.total,
            "no_vector": ~compared,
        }

    def _exchange(self) -> Signals:
        """The line alone, then read with the one that it answers, with its thread's first, and with what it replaces."""
        match, excerpt, answers, size = self.match, self.excerpt, self.answers, self.size
        met, words, threaded = match.met, self.scan.words[excerpt.rows], self.threaded
        alone = met[:, :size]
        with_answered = np.maximum(alone, met @ answers.T)
        in_thread = np.maximum(_at(met, excerpt.opener), _at(met, excerpt.before).max(axis=1)) * threaded
        with_thread = np.maximum(with_answered, in_thread)
        with_replaced = np.maximum(
            with_thread, (with_thread[:, None, :] * np.sqrt(self.replaces)).max(axis=2, initial=0)
        )
        own = match.weight * match.is_own
        return (
            match.summary("exact", match.exactly[:, :size])
            | match.summary("alone", alone)
            | match.summary("answering", with_answered)
            | match.summary("thread", with_thread)
            | match.summary("replacing", with_replaced)
            | {
                "own_cover": own @ with_answered / max(float(own.sum()), 0.1),
                "answers": answers.sum(axis=1),
                "answered": answers[:, :size].max(axis=0),
                "answered_words": answers @ words,
                "answered_meaning": answers @ match.meaning,
                "answered_cover": answers @ (match.weight @ met) / match.total,
                "opener_words": _at(words, excerpt.opener) * threaded,
                "opener_meaning": _at(match.meaning, excerpt.opener) * threaded,
                "opener_awaits": _at(excerpt.roles["awaits"], excerpt.opener) * threaded,
                "replaces": self.replaces.max(axis=1),
                "replaced": self.replaces.max(axis=0),
                "replaced_words": (self.replaces * words[:size]).max(axis=1),
                "replaced_meaning": (self.replaces * match.meaning[:size]).max(axis=1),
            }
        )

    def _context(self) -> Signals:
        scan, rows, excerpt = self.scan, self.rows, self.excerpt
        authors, asking = excerpt.facts["author"], excerpt.traits["asking"]
        return {
            "rough_from_best": scan.rough[rows] - scan.rough.max(),
            "sitting_words": scan.sitting_words[rows],
            "sitting_words_from_best": scan.sitting_words[rows] - scan.sitting_words.max(),
            "sitting_from_best": scan.sitting_best[rows] - scan.own.max(),
            "sitting_meaning": scan.sitting_meaning[rows],
            "follows_question": _at(asking, excerpt.before[0]) > 0,
            "draws_question": _at(asking, excerpt.after[0]) > 0,
            "follows_another": (excerpt.before[0] >= 0) & (authors[excerpt.before[0]] != authors[: self.size]),
            "by_opener": (excerpt.opener >= 0) & (authors[excerpt.opener] == authors[: self.size]),
            "opens_sitting": np.array([1 / (1 + line.turn / 3) for line in self.lines]),
            "threaded": self.threaded,
            "last_in_thread": self.threaded & (excerpt.after[0] < 0),
        }

    def _line(self) -> Signals:
        values = (self.excerpt.roles | self.excerpt.traits).items()
        return {name + "_": each[: self.size] for name, each in values if name != "wide"} | {
            "is_memory": np.array([line.is_memory for line in self.lines]),
        }

    def _question(self) -> Signals:
        scan, rows, match, size = self.scan, self.rows, self.match, self.size
        question, traits = scan.question, {name: each[:size] for name, each in self.excerpt.traits.items()}
        asks_time, asks_who, asks_amount, asks_where = (
            cue.search(question.folded) is not None for cue in ASKS_FOR.values()
        )
        of_self, wide = count_cues(question.folded)[0] > 0, is_wide(question.query.text)
        given = np.array([(line.is_memory, line.key) in question.answered for line in self.excerpt.lines])
        asked = set(question.terms)
        return {
            "by_named": scan.by_named[rows],
            "by_another": ~scan.by_named[rows] & scan.names_speaker,
            "by_asker": (scan.facts["author"][rows] == question.asker) & of_self,
            "asks_of_self": of_self,
            "on_day": np.maximum(scan.on_day[rows], scan.names_day[rows]),
            "after_day": scan.after_day[rows],
            "before_day": scan.before_day[rows],
            "asks_days": question.days is not None,
            "asks_time": asks_time,
            "gives_time": np.maximum(traits["tells_time"], traits["numbers"]) * asks_time,
            "asks_who": asks_who,
            "gives_name": np.maximum(traits["names"], traits["of_self"]) * asks_who,
            "asks_amount": asks_amount,
            "gives_amount": traits["numbers"] * asks_amount,
            "asks_where": asks_where,
            "gives_day": np.max([traits["weekday"], traits["date"], traits["clock"]], axis=0) * asks_time,
            "adds": np.log1p([min(len(line.tokens - asked), 8) for line in self.lines]),
            "is_question": question.is_question,
            "wide_script": wide,
            "other_script": traits["wide"] != wide,
            "other_language": np.array(
                [line.analysis.language != question.query.reading.language for line in self.lines]
            ),
            "question_weight": float(np.log1p(match.total)),
            "known_share": float(match.weight @ match.anywhere / match.total),
            "best_words": float(scan.words.max()),
            "best_meaning": float(match.meaning.max()),
            "crowd": float(np.log(min(len(scan), 300))),
            "follows_up": question.earlier is not None,
            "given_before": given[:size],
            "beside_given": (_at(given, self.excerpt.before[:2]) + _at(given, self.excerpt.after)).max(axis=0),
            "shares_with_given": np.log1p(self.excerpt.shared @ given),
        }
