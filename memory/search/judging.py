"""Has the judge read the few likeliest memories beside a message, and weighs them again."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from memory.search import recall
from memory.search.corpus import Document, Query
from memory.search.evidence import Floats
from memory.search.odds import judged_weights
from memory.search.recall import Pool, ScoredRow, WeighedRows
from memory.text.particulars import disagree
from memory.text.tokens import tokenize
from memory.understanding import Understanding
from memory.understanding.chances import log_odds, sigmoid

_JUDGED = 4
_WORTH_JUDGING = 0.01
"""The chance, by words and vectors, from which a memory is read."""
_CLOSE = 1 / 3
"""The share of the best memory's chance from which another is its rival."""
_NO_ANSWER, _ANSWER = -1.5, 2.0
"""Log odds, as the next two are."""
_PLAIN_ANSWER, _UNREAD = 4.0, -2.0
_LEAST_CHANCE = 0.002


async def fits(query: Query, texts: Sequence[str], understanding: Understanding) -> dict[str, float] | None:
    """The log odds that each text answers the query, or None while the judge cannot be had."""
    if unread := [text for text in dict.fromkeys(texts) if text not in query.fits]:
        chances = await understanding.answers([(text, query.text) for text in unread])
        if chances is None:
            return None
        query.fits.update(zip(unread, log_odds(chances, _LEAST_CHANCE).tolist(), strict=True))
    return query.fits


async def fits_led_by(
    memory: Document, query: Query, leading: Sequence[str], trailing: Sequence[str], understanding: Understanding
) -> Mapping[str, float] | None:
    """As `fits`, with less reading. `leading` has the likeliest memory's text, and then those of its rivals.

    Once one of them is sure to answer, the trailing texts are taken not to.
    """
    if len(leading) == 1 and _answers_plainly(memory, query):
        return dict.fromkeys(trailing, _UNREAD) | {leading[0]: _PLAIN_ANSWER} | query.fits
    read = await fits(query, leading, understanding)
    if read and max(read[text] for text in leading) >= _ANSWER:
        return dict.fromkeys(trailing, _UNREAD) | read
    return await fits(query, [*leading, *trailing], understanding)


async def relevant(query: Query, pools: Sequence[Pool], limit: int, understanding: Understanding) -> list[ScoredRow]:
    """Return the memories relevant to a message, as `recall.relevant` does without the judge."""
    if (weighed := recall.weigh(query, pools, limit)) is None:
        return []
    places, texts = to_judge(query, weighed)
    chances, memories = weighed.scores[places], _documents(weighed, places)
    close = np.count_nonzero(chances >= _CLOSE * weighed.scores.max())
    if texts and (judged := await fits_led_by(memories[0], query, texts[:close], texts[close:], understanding)):
        fit = [judged[text] for text in texts]
        kept = [not is_look_alike(query, *each) for each in zip(memories, fit, strict=True)]
        weighed.scores[places] = sigmoid(signals(chances, np.array(fit)) @ judged_weights()) * kept
    return recall.chosen(weighed, limit)


def is_look_alike(query: Query, memory: Document, fit: float) -> bool:
    """Whether the judge finds no answer in a memory that is plainly of another: Pim's breed, asked for Biscuit's."""
    return fit < _NO_ANSWER and _is_of_another(memory, query)


def to_judge(query: Query, weighed: WeighedRows) -> tuple[NDArray[np.intp], list[str]]:
    """Which candidates the judge is to read, and what of each."""
    places = np.argsort(-weighed.scores)[:_JUDGED]
    places = places[weighed.scores[places] >= _WORTH_JUDGING]
    return places, [document.passage_for(query.vector) for document in _documents(weighed, places)]


def signals(chances: Floats, fit: Floats) -> Floats:
    """A row for each memory: how the two weighed it, alone and against the best, and a constant."""
    odds = log_odds(chances, _LEAST_CHANCE)
    return np.column_stack([odds, odds - odds.max(), fit, fit - fit.max(), np.ones_like(odds)])


def _documents(weighed: WeighedRows, places: NDArray[np.intp]) -> list[Document]:
    return [weighed.scan.document(number) for number in weighed.evidence.numbers[places].tolist()]


def _answers_plainly(memory: Document, query: Query) -> bool:
    """Whether it has each of the question's words. With no rival, that is a better sign than the judge's word."""
    words, tokens = query.reading.words, set(tokenize(memory.passage_for(query.vector)))
    has_all = all(round(sum(word.forms[form] for form in tokens & word.forms.keys()), 2) >= 1 for word in words)
    return len(words) > 1 and has_all and not _is_of_another(memory, query)


def _is_of_another(memory: Document, query: Query) -> bool:
    is_of_a_relative = memory.names_relative and not query.reading.names_relative
    return is_of_a_relative or disagree(query.text, memory.text, one_language=memory.language == query.reading.language)
