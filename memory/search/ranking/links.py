"""What tells whether a line answers an earlier one, and whether it replaces an earlier one's value."""

import numpy as np

from memory.search.ranking.analysis import Analysis
from memory.search.ranking.cues import VALUES
from memory.search.ranking.excerpt import BEFORE, Excerpt
from memory.search.ranking.line import Floats, Rows
from memory.search.ranking.match import Match
from memory.search.ranking.network import Signals

_ALIKE = 6
"""How many earlier lines each is compared with, to see whether it replaces them."""


def reply_pairs(excerpt: Excerpt) -> tuple[Rows, Rows, Signals]:
    """Each shortlisted line with each of those just before it: the later, the earlier, and their signals."""
    steps, later = np.nonzero(excerpt.before >= 0)
    earlier = excerpt.before[steps, later]
    there, authors, awaits = excerpt.before >= 0, excerpt.facts["author"], excerpt.roles["awaits"]
    own = authors[: excerpt.size]

    def between(values: Floats) -> Floats:
        """The highest among the lines between the two."""
        highest = np.maximum.accumulate(np.where(there, values, -4))
        return np.asarray(np.vstack([np.full(excerpt.size, -4), highest[: BEFORE - 1]])[steps, later], np.float32)

    lines, following = excerpt.lines, excerpt.after[0]
    folded = [line.folded for line in lines[: excerpt.size]]
    called = [
        any(name in folded[one] for name in lines[other].speaker.names)
        for one, other in zip(later.tolist(), earlier.tolist(), strict=True)
    ]
    signals = _of_pair(excerpt, later, earlier) | {
        "distance": np.log1p(steps),
        "adjacent": steps == 0,
        "calls_author": np.array(called, bool),
        "awaited_between": between(awaits[excerpt.before]),
        "replied_between": between(excerpt.roles["replies"][excerpt.before]),
        "spoke_between": between(authors[excerpt.before] == own) > 0,
        "asker_follows": (following[later] >= 0) & (authors[following[later]] == authors[earlier]),
        "best_awaited": np.where(there, awaits[excerpt.before], -4).max(axis=0)[later],
    }
    return later, earlier, signals


def change_pairs(match: Match) -> tuple[Rows, Rows, Signals]:
    """Each shortlisted line with the earlier ones that are most like it, or most like the question."""
    excerpt = match.excerpt
    size, facts, analyses, alike = excerpt.size, excerpt.facts, excerpt.analyses, excerpt.alike
    promise = alike + 0.15 * excerpt.scan.own[excerpt.shortlist] + 0.05 * excerpt.roles["informs"][:size]
    promise = np.where(excerpt.later, promise, -4)
    likeliest = np.argsort(-promise, axis=1)[:, :_ALIKE]
    later, places = np.nonzero(np.take_along_axis(excerpt.later, likeliest, axis=1))
    earlier = likeliest[later, places]
    pairs = [(analyses[one], analyses[other]) for one, other in zip(later.tolist(), earlier.tolist(), strict=True)]
    met, new_met, old_met = match.weight / match.total, match.met[:, later], match.met[:, earlier]
    values = np.array([excerpt.traits[kind] for kind in VALUES])
    opener = np.where(excerpt.opener >= 0, excerpt.opener, np.arange(size))
    signals = _of_pair(excerpt, later, earlier) | {
        "promise_behind": promise[later, earlier] - promise.max(axis=1)[later],
        "alike_behind": alike[later, earlier] - np.where(excerpt.later, alike, -1).max(axis=1)[later],
        "alike_behind_later": alike[later, earlier] - np.where(excerpt.later, alike, -1).max(axis=0)[earlier],
        "same_topic": facts["topic"][later] == facts["topic"][earlier],
        "shared_with_opener": np.log1p(excerpt.shared[later, opener[earlier]]),
        "opener_shared": np.log1p(excerpt.shared[earlier, opener[later]]),
        "both_meet": met @ np.minimum(new_met, old_met),
        "only_earlier_meets": met @ np.maximum(old_met - new_met, 0),
        "only_later_meets": met @ np.maximum(new_met - old_met, 0),
        "same_kind": (values[:, later] * values[:, earlier]).sum(axis=0),
        "other_kind": np.abs(values[:, later] - values[:, earlier]).sum(axis=0),
    }
    compared = np.array([_compare(new, old) for new, old in pairs], bool).reshape(len(pairs), len(_COMPARED))
    return later, earlier, signals | dict(zip(_COMPARED, compared.T, strict=True))


_COMPARED = ("new_number", "same_number", "same_unit", "same_name", "other_name")


def _compare(new: Analysis, old: Analysis) -> tuple[bool, ...]:
    return (
        bool(old.numbers) and not new.numbers <= old.numbers,
        not new.numbers.isdisjoint(old.numbers),
        not new.units.isdisjoint(old.units),
        not (new.names.isdisjoint(old.tokens) and old.names.isdisjoint(new.tokens)),
        not (new.names <= old.tokens or old.names <= new.tokens),
    )


def _of_pair(excerpt: Excerpt, later: Rows, earlier: Rows) -> Signals:
    facts, shared, weight = excerpt.facts, excerpt.shared[later, earlier], excerpt.token_weight
    signals: Signals = {
        "cosine": (excerpt.vectors[: excerpt.size] @ excerpt.vectors.T)[later, earlier],
        "no_vector": ~(excerpt.scan.compared[excerpt.rows[later]] & excerpt.scan.compared[excerpt.rows[earlier]]),
        "shared": np.log1p(shared),
        "shared_of_later": shared / (weight[later] + 3),
        "shared_of_earlier": shared / (weight[earlier] + 3),
        "same_author": facts["author"][later] == facts["author"][earlier],
        "pause": np.log1p(np.clip(facts["at"][later] - facts["at"][earlier], 1800, 14 * 86_400) / 1800),
        "threaded": facts["threaded"][later] & (facts["topic"][later] == facts["topic"][earlier]),
        "is_opener": excerpt.opener[later] == earlier,
    }
    for name, values in (excerpt.roles | excerpt.traits).items():
        signals |= {f"later_{name}": values[later], f"earlier_{name}": values[earlier]}
    return signals
