"""Combines the pair judge's view of two statements with what the rules have read in them.

The judge knows that "bin day" is when "the bins are collected", but hardly tells 8 from 7 or one name from another. So it
is mainly asked whether the two have one subject, and is believed that nothing is new only where no exact term is.
It was trained on look-alikes, and guesses wildly at statements that have little in common. So it is asked both ways round,
and their cosine counts too.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from memory.search.compare.difference import Difference
from memory.search.compare.lexicon import DUTY, SINGLE, Marker, TermKind
from memory.search.compare.people import may_be_one_of_several
from memory.search.compare.relation import Relation
from memory.search.compare.statement import Term
from memory.understanding.chances import log_odds
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Bearing

_OF_ONE_SUBJECT = (Bearing.SAME, Bearing.MORE, Bearing.NEW, Bearing.ENDS)
_LEAST_CHANCE = 0.003

# The terms of the log-odds that two statements have one subject.
_FORWARD, _BACKWARD = 0.6, 0.4
_RULES_AGREE = 4.0
_CLOSE = 0.7
_PER_COSINE = 7.0
"""What is lost as the cosine falls below `_CLOSE`."""
_SIGNS: tuple[tuple[float, Callable[[Difference], bool]], ...] = (
    (3.5, lambda pair: _announces_change(pair)),
    (-1.0, lambda pair: not pair.translated and _both_have(pair, lambda term: term.in_subject)),
    (-1.0, lambda pair: _names_another(pair)),
    (-1.0, lambda pair: _may_add_another(pair)),
    (-0.5, lambda pair: _both_have(pair, lambda term: term.kind is TermKind.VALUE)),
)

_APART_BELOW = {Relation.REPLACES: -math.inf, Relation.UNSURE: -2.25, Relation.DIFFERENT: -1.25}
_TOGETHER_FROM = 0.5
_TRANSLATION_FROM = 2.5
# The cosines below which the judge is not acted on.
_LEAST_FOR_NEWS = 0.3
_LEAST_COSINE = 0.45
_LEAST_FOR_OTHER_SUBJECT = 0.55
_LEAST_FOR_OTHER_DUTY = 0.75

_RESTATES_FROM = 0.9
_MAY_RESTATE_FROM = 0.5


@dataclass(frozen=True, slots=True)
class Opinions:
    """What the models make of a pair."""

    forward: Judgement[Bearing]
    """What the new statement does to the old."""
    backward: Judgement[Bearing]
    cosine: float


def weighed(difference: Difference, literal: Relation, opinions: Opinions) -> Relation:
    """Return the relation of two statements that the rules do not find the same. `literal` is what they do find."""
    if literal is Relation.DIFFERENT and _answers_another_question(difference):
        return literal
    if literal is Relation.DIFFERENT and _says_something_else(difference, opinions.cosine):
        return literal
    odds = _FORWARD * _log_odds(opinions.forward) + _BACKWARD * _log_odds(opinions.backward)
    odds += sum(weight for weight, shows in _SIGNS if shows(difference))
    odds += _RULES_AGREE if literal is Relation.REPLACES else _PER_COSINE * min(opinions.cosine - _CLOSE, 0)
    if literal is not Relation.REPLACES and odds >= _APART_BELOW[literal] and _is_another_duty(difference):
        return Relation.DIFFERENT if opinions.cosine < _LEAST_FOR_OTHER_DUTY else Relation.UNSURE
    if odds < (_TRANSLATION_FROM if difference.translated else _TOGETHER_FROM):
        return Relation.DIFFERENT if odds < _APART_BELOW[literal] else Relation.UNSURE
    if literal is Relation.REPLACES:
        return literal
    if _is_far(difference, opinions.cosine) or _names_another(difference) or not (difference.added or difference.lost):
        return Relation.UNSURE
    restates = opinions.forward.chance(Bearing.SAME) / max(opinions.forward.chance(*_OF_ONE_SUBJECT), _LEAST_CHANCE)
    if restates >= _RESTATES_FROM and not _may_bring_something(difference):
        return Relation.SAME
    if _drops_a_value(difference) or (restates < _MAY_RESTATE_FROM and _may_both_hold(difference)):
        return Relation.UNSURE
    # A restatement in doubt replaces too: the reply then shows both texts, so a slip is seen.
    return Relation.REPLACES


def may_be_found_same(difference: Difference, literal: Relation) -> bool:
    """Whether any opinions could have `weighed` return `SAME`."""
    return literal is not Relation.REPLACES and not _may_bring_something(difference)


def _log_odds(judgement: Judgement[Bearing]) -> float:
    return float(log_odds(judgement.chance(*_OF_ONE_SUBJECT), _LEAST_CHANCE))


def _announces_change(difference: Difference) -> bool:
    return difference.new.changed or Marker.LATELY in difference.new.markers


def _answers_another_question(difference: Difference) -> bool:
    """Whether one says where someone lives, say, and the other where they grew up, work or used to live."""
    new, old = difference.new, difference.old
    if not (difference.added and difference.lost):
        return False
    comes_from = "live" in difference.verbs and Marker.ORIGIN in new.markers ^ old.markers and not new.changed
    return comes_from or new.bygone != old.bygone or (difference.verbs_differ and difference.verbs <= SINGLE)


def _says_something_else(difference: Difference, cosine: float) -> bool:
    """Whether it tells another thing of one subject, in which the judge sees a new value: "Pim is brown", "Pim eats fish"."""
    is_news = _announces_change(difference) or difference.translated
    shares_a_name = any(term.kind is TermKind.NAME for term in difference.shared)
    has_values = _both_have(difference, lambda term: term.is_value)
    return shares_a_name and not (is_news or has_values) and cosine < _LEAST_FOR_OTHER_SUBJECT


def _is_far(difference: Difference, cosine: float) -> bool:
    if _announces_change(difference):
        return cosine < _LEAST_FOR_NEWS
    is_reworded = any(term.in_subject for term in difference.added + difference.lost)
    return cosine < (_LEAST_FOR_OTHER_SUBJECT if is_reworded else _LEAST_COSINE)


def _is_another_duty(difference: Difference) -> bool:
    """Whether one holder has two things, which the judge takes for one: "Ana owns billing", "Ana looks after the VPN"."""
    differing = [term for term in difference.added + difference.lost if term.kind is not TermKind.VERB]
    return (
        bool(difference.new.verbs & difference.old.verbs & DUTY)
        and not difference.translated
        and _both_have(difference, lambda term: term.in_subject)
        and all(term.in_subject for term in differing)
        and not any(term.in_subject for term in difference.shared)
    )


def _names_another(difference: Difference) -> bool:
    """Whether the subjects differ in a name or a number: "room 4" and "room 7", "my son" and "my daughter"."""
    return _both_have(difference, lambda term: term.in_subject and _is_exact(term))


def _may_add_another(difference: Difference) -> bool:
    """Whether both may be true: "we have an office in Paris" and "we have an office in Rome"."""
    differs = bool(difference.added and difference.lost)
    return differs and difference.admits_several and not (difference.flipped or _announces_change(difference))


def _may_both_hold(difference: Difference) -> bool:
    """Like `_may_add_another`, or whether two people may share it: "Bob reviews the API", "Carol reviews the API"."""
    is_named = _both_have(difference, lambda term: term.kind is TermKind.NAME)
    return _may_add_another(difference) or (is_named and may_be_one_of_several(difference.new, difference.old))


def _may_bring_something(difference: Difference) -> bool:
    return difference.flipped or any(map(_is_exact, difference.added))


def _drops_a_value(difference: Difference) -> bool:
    """Whether the old statement has a time or a quantity that the new one neither repeats nor replaces."""
    new, lost = (sum(term.kind is TermKind.VALUE for term in terms) for terms in (difference.added, difference.lost))
    return lost > new and not difference.flipped


def _both_have(difference: Difference, holds: Callable[[Term], bool]) -> bool:
    return any(map(holds, difference.added)) and any(map(holds, difference.lost))


def _is_exact(term: Term) -> bool:
    return term.kind is TermKind.NAME or term.is_value or term.sort == "person"
