"""Whether two statements with dates tell of one event. No I/O."""

from memory.search.compare import Relation, statement
from memory.search.compare.lexicon import Marker
from memory.search.compare.values import TEMPORAL
from memory.text.lexicon import LIGHT
from memory.text.words import AnalysedText, Word, read

_OF_ANY_EVENT = frozenset({"travel", "vacation", "appointment"})
"""Senses that the days and the place already imply."""


def one_occasion(new: str, old: str) -> Relation | None:
    """Return how two statements of one event relate, or None where they may be two events."""
    first, second = statement.read(new), statement.read(old)
    ours, theirs = _details(first), _details(second)
    added, lost = ours.keys() - theirs.keys(), theirs.keys() - ours.keys()
    if first.denied != second.denied or not ours.keys() & theirs.keys() or (added and lost):
        return None
    # A name, a place or a relative on one side only may make it someone else's event.
    extra = AnalysedText("", [(ours | theirs)[form] for form in added | lost])
    if extra.names_relative or not all(word.entry.senses and "abroad" not in word.entry.topics for word in extra.words):
        return None
    return Relation.SAME if lost else Relation.REPLACES


def rescheduled(new: str, old: str) -> bool:
    """Of two statements on one subject: whether the new one moves its date, rather than adding a second occasion.

    "The deadline" is one thing with one date. One may well have two trips, or two appointments with the dentist.
    """
    first, second = statement.read(new), statement.read(old)
    one_thing = all(each.about_thing and each.subject and each.speaker != Marker.ME for each in (first, second))
    moved = first.changed or Marker.LATELY in first.markers or one_thing
    return bool(moved) and all(any(term.sort == "date" for term in each.terms) for each in (first, second))


def _details(told: statement.Statement) -> dict[str, Word]:
    """Its words, apart from the dates and from what any such event is called."""
    text = told.text
    for term in told.terms:
        if term.sort in TEMPORAL:
            text = text[: term.start] + "," * (term.end - term.start) + text[term.end :]
    words = (word for word in read(text).words if word.weight > LIGHT and _OF_ANY_EVENT.isdisjoint(word.entry.senses))
    return {form: word for word in words if (form := next(iter(word.forms), "")) and not form.isdigit()}
