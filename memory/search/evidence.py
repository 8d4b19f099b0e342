"""Finds the likeliest memories for a query, and measures what speaks for and against each."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Document, Query
from memory.search.keys import Closeness, Lookup
from memory.search.scan import ShelfScan

Floats = NDArray[np.float32]

WORD_SIGNALS = (
    "covered",  # The share of the query's words that meet the memory, closer links counting for more.
    "covered_behind",  # How much more of them the best candidate covers.
    "same_form",  # The share found as they are written.
    "matched",  # How many are found, as written or as synonyms.
    "related",  # How many more meet it only through a topic.
    "best_synonym",  # The weightiest word found only as a synonym or an instance.
    "best_topic",  # The weightiest word that only shares a topic.
    "rival",  # The memory names another subject: staging, where production was asked for.
    "alternative",  # It names another value: Tuesday, where Monday was asked for.
    "missed",  # The share that it lacks, though it is in the same language.
    "missed_known",  # The share that it lacks, though the lexicon would have found them in any language.
    "foreign",  # The share that could not be found: unknown to the lexicon, and in another language.
    "of_memory",  # The share of the memory's own words that the query has.
    "of_relative",  # The memory is about a relative or a friend, and the query names none.
    "length",  # How much the query says.
)
MEANING_SIGNALS = (
    "cosine",  # With the memory's closest passage.
    "close",  # How far that is above a middling one.
    "unspoken",  # The cosine, times the foreign share: it counts for more where words cannot tell.
    "usual",  # The mean cosine of the other rows.
    "behind",  # How far it trails the best candidate, by cosine and cover together.
    "ahead",  # How far it leads the next.
    "crowd",  # How many rows there are, since the best of many looks good by chance.
)
SIGNALS = WORD_SIGNALS + MEANING_SIGNALS

_CLOSENESS = np.array([1.0, 1.0, 0.8, 0.0, 0.5, 0.5, 0.5], np.float32)
"""By link."""
_COMMON_DISCOUNT = 0.7
_LONG_MEMORY = 8
"""Words. A question is about one sentence of a memory, however many others it has."""
# A small shelf says little about how alike unrelated texts are, so a few usual rows are counted in.
_USUAL_ROWS = 5
_USUAL_COSINE = 0.15
_USUAL_RUNNER_UP = 0.3
_MIDDLING_COSINE = 0.5


class Evidence(NamedTuple):
    numbers: NDArray[np.intp]
    """The candidates, as the scan numbers them."""
    has_vector: NDArray[np.bool_]
    signals: Floats
    """By signal, in the order of `SIGNALS`, and by candidate."""

    def signal(self, name: str) -> Floats:
        return np.asarray(self.signals[SIGNALS.index(name)])


def gather(query: Query, scan: ShelfScan, most: int) -> Evidence:
    """Collect the evidence for the `most` likeliest rows of a scan that is not empty."""
    lookup = query.lookup
    cosines = scan.cosines(query)
    missing = np.isnan(cosines)
    cosines[missing] = _USUAL_COSINE
    positions, held, counts = scan.holding(lookup.keys)
    shares = lookup.shares[:, :, positions]
    weights = _weights(lookup, shares, counts, len(scan))

    numbers = np.arange(len(scan))
    if len(scan) > most:
        worth = (shares * _CLOSENESS[:, None, None]).max(axis=0)
        promise = cosines + (weights / _total(weights) / 2) @ worth @ held
        numbers = np.sort(np.argpartition(promise, -most)[-most:])

    links = np.minimum(shares @ held[:, numbers], 1)
    values = _word_signals(query, weights, links, [scan.document(number) for number in numbers.tolist()])
    values |= _meaning_signals(cosines, numbers, values["covered"], values["foreign"])
    signals = np.empty((len(SIGNALS), len(numbers)), np.float32)
    for row, name in enumerate(SIGNALS):
        signals[row] = values[name]
    return Evidence(numbers, ~missing[numbers], signals)


def _weights(lookup: Lookup, shares: Floats, counts: Floats, rows: int) -> Floats:
    """Weigh each word by its rarity. One that many memories share does little to tell them apart."""
    holders = ((shares[Closeness.FORM] + shares[Closeness.SYNONYM] > 0) * counts).max(axis=1, initial=0)
    rarity = 1 - np.log(np.maximum(holders, 1)) * (_COMMON_DISCOUNT / math.log(rows + 10))
    # A mention that no memory holds only says whose shelves to read.
    return np.asarray(lookup.weights * rarity * (holders >= lookup.mentions), np.float32)


def _total(weights: Floats) -> float:
    return float(weights.sum()) or 1.0


def _word_signals(query: Query, weights: Floats, links: Floats, documents: list[Document]) -> dict[str, Any]:
    # Each word counts once, under the closest link that it has to the memory.
    reached = np.maximum.accumulate(links)
    closest = reached.copy()
    closest[1:] -= reached[:-1]
    total = _total(weights)
    amounts = weights @ closest
    peaks = (weights[:, None] * closest).max(axis=1, initial=0)
    same = weights @ reached[Closeness.INSTANCE]
    missing = 1 - reached[-1] + closest[Closeness.RIVAL]
    one_language = np.array([document.language == query.reading.language for document in documents])
    missed = weights @ missing / total
    missed_known = (weights * query.lookup.known) @ missing / total
    covered = _CLOSENESS @ amounts / total
    return {
        "covered": covered,
        "covered_behind": covered.max() - covered,
        "same_form": amounts[Closeness.FORM] / total,
        "matched": np.sqrt(same),
        "related": np.sqrt(amounts[Closeness.ALTERNATIVE :].sum(axis=0)),
        "best_synonym": np.maximum(peaks[Closeness.SYNONYM], peaks[Closeness.INSTANCE]),
        "best_topic": peaks[Closeness.TOPIC],
        "rival": peaks[Closeness.RIVAL],
        "alternative": peaks[Closeness.ALTERNATIVE],
        "missed": missed * one_language,
        "missed_known": missed_known,
        "foreign": (missed - missed_known) * ~one_language,
        "of_memory": np.minimum(same / [min(max(document.weight, 1), _LONG_MEMORY) for document in documents], 1),
        "of_relative": not query.reading.names_relative and [document.names_relative for document in documents],
        "length": math.log1p(min(total, 8)),
    }


def _meaning_signals(cosines: Floats, numbers: NDArray[np.intp], covered: Floats, foreign: Floats) -> dict[str, Any]:
    own = cosines[numbers]
    both = own + covered / 2
    best, second, *_ = sorted([*both.tolist(), _USUAL_RUNNER_UP, _USUAL_RUNNER_UP], reverse=True)
    return {
        "cosine": own,
        "close": np.maximum(own - _MIDDLING_COSINE, 0),
        "unspoken": own * foreign,
        "usual": (cosines.sum() + _USUAL_COSINE * _USUAL_ROWS - own) / (len(cosines) - 1 + _USUAL_ROWS),
        "behind": best - both,
        "ahead": np.maximum(both - second, 0),
        "crowd": math.log(min(len(cosines), 200)),
    }
