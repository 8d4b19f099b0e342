"""The rules for two statements about one subject."""

from memory.search.compare.difference import Difference
from memory.search.compare.lexicon import DUTY, SINGLE, Marker, TermKind
from memory.search.compare.people import may_be_one_of_several
from memory.search.compare.relation import Relation
from memory.search.compare.statement import Term

_DAYS = {"weekday", "date", "frequency"}
# "Weekly" and "every two weeks"; "six" and "six years old".
_INTERCHANGEABLE = ({"frequency", "duration"}, *({"number", sort} for sort in ("duration", "money", "time", "floor")))


def judge_predicates(difference: Difference, added: list[Term], lost: list[Term]) -> Relation:
    """Judge two statements that say different things of one subject."""
    if not added or not lost:
        return _extended(difference, added or lost)
    if difference.flipped:
        # "Not in Paris" and "in Lyon" agree. "Welcome at the office" and "banned at the office" do not.
        in_common = any(not term.in_subject for term in difference.shared)
        only_verbs = any(all(term.kind is TermKind.VERB for term in terms) for terms in (added, lost))
        permits = "may" in difference.verbs and difference.old.subject
        return Relation.UNSURE if permits and in_common and only_verbs else Relation.DIFFERENT
    new_verbs, old_verbs = ([term for term in terms if term.kind is TermKind.VERB] for terms in (added, lost))
    if new_verbs or old_verbs:
        return Relation.DIFFERENT
    new_sorts, old_sorts = ({term.sort for term in terms if term.is_value} for terms in (added, lost))
    if new_sorts & old_sorts:
        return _other_value(difference, added, lost, new_sorts & old_sorts)
    if len(added) == len(lost) == 1 and new_sorts | old_sorts in _INTERCHANGEABLE:
        return _other_value(difference, added, lost, new_sorts | old_sorts)
    if new_sorts & _DAYS and old_sorts & _DAYS:
        return Relation.DIFFERENT if difference.admits_several or not difference.shared else Relation.UNSURE
    if (new_sorts and old_sorts) or any(term.kind is TermKind.VALUE for term in added) != any(
        term.kind is TermKind.VALUE for term in lost
    ):
        return Relation.DIFFERENT
    relation = _other_words(difference, added, lost)
    if relation is not Relation.REPLACES or difference.new.changed:
        return relation
    # "On Zoom" and "in English" answer different questions, and one may need both a ticket and a review.
    needs = "need" in difference.verbs and lost[0].link == Marker.AGENT and not difference.verbs & DUTY
    doubtful = "language" in new_sorts ^ old_sorts or needs or may_be_one_of_several(difference.new, difference.old)
    return Relation.UNSURE if doubtful else relation


def _extended(difference: Difference, extra: list[Term]) -> Relation:
    """Judge a pair in which one statement says all that the other does, and more."""
    predicate = [term for term in difference.shared if not term.in_subject]
    if not predicate and difference.old.subject:
        return Relation.DIFFERENT
    if difference.flipped or difference.old.denied or any(term.kind is TermKind.VERB for term in extra):
        return Relation.UNSURE
    longer = difference.new if difference.added else difference.old
    phrases = {term.phrase for term in extra if term.kind is not TermKind.VALUE}
    narrows = any(
        t.phrase in phrases and t not in extra and t.kind is not TermKind.VALUE and not t.faint for t in longer.terms
    )
    if narrows and (difference.admits_several or not difference.added):
        return Relation.UNSURE  # "Tea" and "green tea", "York" and "New York".
    if Marker.ALSO in difference.new.markers and difference.added:
        return Relation.UNSURE
    return Relation.REPLACES if difference.added else Relation.SAME


def _other_value(difference: Difference, added: list[Term], lost: list[Term], sorts: set[str]) -> Relation:
    """Judge a pair in which each has a value of one sort."""
    new_words, old_words = ([term for term in terms if term.sort not in sorts] for terms in (added, lost))
    if new_words and old_words:
        return Relation.DIFFERENT
    counted = any(term.kind is TermKind.VALUE for term in lost)
    ends = {added[0].link, lost[0].link} == {Marker.ORIGIN, Marker.LINK}  # "From 9" and "until 5".
    if Marker.ALSO in difference.new.markers or (ends and not difference.new.changed):
        return Relation.DIFFERENT
    if difference.admits_several and not difference.new.changed:
        if not counted:
            return Relation.DIFFERENT
        if sorts & {*_DAYS, "time"} or lost[0].link == Marker.PLACE:
            return Relation.UNSURE
    if difference.new.changed or Marker.LATELY in difference.new.markers:
        return Relation.UNSURE if any(term.kind is TermKind.VALUE for term in old_words) else Relation.REPLACES
    outing = "date" in sorts or ("weekday" in sorts and difference.old.speaker == Marker.ME)
    if outing and not difference.old.subject and not difference.verbs & SINGLE:
        return Relation.UNSURE  # It was moved, or there is a second one.
    if difference.verbs_differ or old_words or any(term.kind is not TermKind.VALUE for term in new_words):
        return Relation.UNSURE
    return Relation.UNSURE if len(sorts) > 1 and "weekday" in sorts else Relation.REPLACES


def _other_words(difference: Difference, added: list[Term], lost: list[Term]) -> Relation:
    """Judge, by the sentence's shape, a pair in which each has words that the other lacks."""
    new, old = difference.new, difference.old
    if Marker.ALSO in new.markers:
        return Relation.DIFFERENT
    if difference.admits_several or "prefer" in difference.verbs:
        renamed = "name" in new.verbs & old.verbs and bool(difference.shared)
        return Relation.UNSURE if new.changed or renamed else Relation.DIFFERENT
    if sum(len({term.phrase for term in terms}) for terms in (added, lost)) > 3:
        return Relation.DIFFERENT
    anchored = any(not term.in_subject and (term.kind is TermKind.NAME or term.sort) for term in difference.shared)
    named = all(any(term.kind is TermKind.NAME or term.sort for term in terms) for terms in (added, lost))
    if new.changed and (old.subject or difference.shared or "live" in old.verbs):
        return Relation.REPLACES
    if difference.verbs_differ:  # "Written in Go" and "hosted in Paris".
        return Relation.DIFFERENT
    if "live" in difference.verbs and new.spaced and old.spaced and added[0].link != lost[0].link:
        return Relation.DIFFERENT  # "In Leeds", "with Ann" and "alone" answer different questions.
    if difference.verbs & (SINGLE | DUTY):
        agreed = new.verbs & old.verbs or added[0].link == lost[0].link == Marker.PLACE
        return Relation.REPLACES if agreed or difference.verbs & DUTY else Relation.DIFFERENT
    if "use" in difference.verbs:
        return _other_tool(difference, anchored and not named)
    if not old.about_thing and (old.speaker == Marker.ME or not difference.shared or not lost[0].link):
        return Relation.DIFFERENT
    if bool(added[0].link) != bool(lost[0].link):
        # "The venue is Lyon" and "it is in Nice" answer one question.
        unlinked = old if added[0].link else new
        return Relation.UNSURE if any(term.key == "location" for term in unlinked.terms) else Relation.DIFFERENT
    if any(len({term.phrase for term in terms}) > 1 for terms in (added, lost)) or (anchored and not named):
        return Relation.UNSURE if old.subject else Relation.DIFFERENT
    if lost[0].link == Marker.OBJECT:
        return Relation.UNSURE if named else Relation.DIFFERENT
    if lost[0].link:
        same_link = added[0].link == lost[0].link and (
            new.verbs == old.verbs or difference.verbs <= {"place", "happen"}
        )
        return Relation.REPLACES if same_link else Relation.UNSURE
    attribute = any(
        term.in_subject and (term.sort in {"attribute", "aspect", "role"} or term.key == "name") for term in old.terms
    )
    # "Room Orion" and "room Lyra" are of one sort, whatever the names mean.
    labelled = any(term.phrase == lost[0].phrase and not term.in_subject for term in difference.shared)
    if named or attribute or labelled or Marker.LATELY in new.markers or (old.equates and new.equates):
        return Relation.REPLACES
    return Relation.UNSURE


def _other_tool(difference: Difference, same_tool: bool) -> Relation:
    """Judge two statements of what is used. One uses many things, though only one for each purpose."""
    old = difference.old
    purpose = [term for term in difference.shared if term.kind is not TermKind.VERB]
    if same_tool or not purpose:
        return Relation.DIFFERENT
    has_purpose = any(not term.in_subject or term.link for term in purpose)
    return Relation.REPLACES if has_purpose or (not old.spaced and old.about_thing) else Relation.UNSURE
