"""Ranks memories and messages together by the chance that each answers a question."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from memory.search.ranking import links
from memory.search.ranking.excerpt import Excerpt
from memory.search.ranking.line import Line
from memory.search.ranking.match import Match
from memory.search.ranking.network import Network
from memory.search.ranking.question import Inquiry
from memory.search.ranking.scan import Reach, Scan
from memory.search.ranking.signals import Shortlist
from memory.search.ranking.transcript import Transcript
from memory.search.ranking.weights import fitted
from memory.understanding.chances import sigmoid, softmax

SHORTLIST = 48

ANSWERED = 0.6
"""The chance that one of the best lines answers the question, from which they are given as the answer."""
THE_BEST = 8
_BESIDE_THE_BEST = 0.08
"""What share of the best line's chance another needs, to be given with it."""
_REPLIES, _REPLACES = 0.4, 0.2
"""The chances from which one line is taken to do so to another. A stale answer costs more than a missing one."""
_A_WORD_REPLIES = 0.15
"""One word after a question means nothing alone, so less will do."""
_SURELY_REPLACES = 0.6
"""For a line that would not have been among the likeliest answers itself."""
_PLAIN_MATCH = 1.0
"""The networks learned from invented chats. In real ones they rank better with this much of the first pass mixed in."""
LEADING = 3
_PLAIN_MATCH_BEHIND = 12.0
"""The networks pick one answer. Behind the leading lines, what bears on the question at all is better told by the match."""
_GOOD_CHANCE, _SOME_COVER = 0.3, 0.35
_COVERED = 0.4
"""What the chance of an answer gains where the best line, with its question, holds all that was asked."""


class Weighed(Protocol):
    @property
    def chance(self) -> float: ...

    @property
    def is_guess(self) -> bool: ...


T = TypeVar("T", bound=Weighed)


class Ranked(NamedTuple):
    line: Line
    chance: float
    """That it is the answer. What these leave of 1 is the chance that there is none."""
    asked: Line | None
    """The earlier line that it replies to, where it needs that to make sense."""
    outdates: tuple[Line, ...]
    """The lines that would have answered, and whose value it replaces."""
    is_guess: bool
    """It names another thing than the one asked about, or has neither a good chance nor much of the question."""
    changes: bool
    """Whether it reads like the news of a change."""
    piece: int
    """Which of its pieces is closest in meaning, counting from 1, or 0 for the whole."""


def rank(inquiry: Inquiry, talk: Sequence[Transcript], memories: Transcript, reach: Reach, limit: int) -> list[Ranked]:
    """Return the few likeliest lines, however unlikely, and then those that bear most on the question."""
    scan = Scan(inquiry, talk, memories, reach)
    if not len(scan) or limit <= 0:
        return []
    weights = fitted()
    match = Match(Excerpt(scan, max(SHORTLIST, limit), weights.roles))
    return ranked(linked(match, weights.replies, weights.changes), weights.first, weights.second, limit)


def linked(match: Match, replies: Network, changes: Network) -> Shortlist:
    """Work out which lines answer which, and which replace which."""
    excerpt = match.excerpt
    answers = np.zeros((excerpt.size, len(excerpt.lines)), np.float32)
    later, earlier, signals = links.reply_pairs(excerpt)
    answers[later, earlier] = sigmoid(replies.score(signals, len(later)))
    answers /= np.maximum(answers.sum(axis=1, keepdims=True), 1)
    known = np.flatnonzero(excerpt.parent >= 0)
    answers[known] = 0
    answers[known, excerpt.parent[known]] = 1

    replaces = np.zeros((excerpt.size, excerpt.size), np.float32)
    later, earlier, signals = links.change_pairs(match)
    replaces[later, earlier] = sigmoid(changes.score(signals, len(later)))
    return Shortlist(match, answers, replaces)


def ranked(shortlist: Shortlist, alone: Network, among_rivals: Network, limit: int) -> list[Ranked]:
    signals = shortlist.signals()
    first = alone.score(signals, shortlist.size)
    second = among_rivals.score(signals | shortlist.among_rivals(first), shortlist.size)
    scores = np.where(shortlist.could_answer(), (first + second) / 2, -30 + first)
    answered = 1 - np.exp(-np.logaddexp.reduce(scores, initial=0))
    plain = shortlist.plain_match()
    shares = shortlist.passed_to_replies(softmax(scores + _PLAIN_MATCH * plain))
    cover = float(np.asarray(signals["answering_cover"])[shares.argmax()])
    chances = shares * min(answered + _COVERED * max(2 * cover - 1, 0), 1)
    guesses = (chances < _GOOD_CHANCE) & (signals["replacing_cover"] < _SOME_COVER) | (signals["rival"] > 0.5)
    needed = np.where(first > first.max() - 3, _REPLACES, _SURELY_REPLACES)
    lines, found = shortlist.excerpt.lines, []
    order = [*np.argsort(-chances)[:LEADING], *np.argsort(-scores - _PLAIN_MATCH_BEHIND * plain)]
    answering, replacing = shortlist.answers.argmax(axis=1).tolist(), (shortlist.replaces > needed).tolist()
    for place in list(dict.fromkeys(map(int, order)))[:limit]:
        asked = answering[place]
        replies = _A_WORD_REPLIES if lines[place].size <= 1 and lines[asked].asking > 0.5 else _REPLIES
        needs_it = shortlist.answers[place, asked] > replies and shortlist.leans_on(place, asked)
        outdates, piece = tuple(compress(lines, replacing[place])), shortlist.excerpt.closest_piece(place)
        changes = bool(shortlist.excerpt.roles["changes"][place] > 0)
        found.append(
            Ranked(
                lines[place],
                float(chances[place]),
                lines[asked] if needs_it else None,
                outdates,
                bool(guesses[place]),
                changes,
                piece,
            )
        )
    return found


def likely(ranking: Sequence[T]) -> list[T]:
    """Return those of the leading lines that are worth giving as the answer, or none."""
    if sum(sorted(each.chance for each in ranking)[-THE_BEST:]) < ANSWERED:
        return []
    least = _BESIDE_THE_BEST * ranking[0].chance
    return [each for each in ranking[:LEADING] if each.chance >= least and not each.is_guess]
