"""The rules that turn the difference between two statements into a relation."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from os.path import commonprefix

from memory.search.compare.lexicon import DUTY, IMPLIED, QUALIFYING, SEVERAL, SINGLE, Kind, Marker
from memory.search.compare.statement import Statement, Term


class Relation(StrEnum):
    SAME = auto()
    """A restatement that adds nothing."""
    REPLACES = auto()
    """The same subject with a new value, the opposite polarity or more detail."""
    DIFFERENT = auto()
    """Both are to be kept."""
    UNSURE = auto()
    """The person is to be asked."""


_DAYS = {"weekday", "date", "frequency"}
# "Weekly" and "every two weeks"; "six" and "six years old".
_INTERCHANGEABLE = ({"frequency", "duration"}, {"number", "duration"}, {"number", "money"}, {"number", "time"})
_COLOURLESS = {"happen", "need", "may", "have", "use"}  # Verbs that go with any other.


def _unmatched(terms: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    """Each of `others` cancels one term, in its own half of the sentence if it can."""
    left = list(terms)
    spare = Counter((term.key, term.in_subject) for term in others)
    for crosses in (False, True):
        kept = []
        for term in left:
            slot = (term.key, term.in_subject != crosses)
            if spare[slot]:
                spare[slot] -= 1
            else:
                kept.append(term)
        left = kept
    return left


def _telling(terms: list[Term], others: list[Term]) -> list[Term]:
    rivals = {term.sort for term in others if term.sort}
    if rivals & {"weekday", "date", "duration"} and not any(term.sort in _DAYS and not term.faint for term in terms):
        rivals.add("frequency")
    other_verb = any(term.kind is Kind.VERB and not term.faint for term in others)
    return [term for term in terms if not term.faint or term.sort in rivals or (other_verb and term.kind is Kind.VERB)]


@dataclass(frozen=True, slots=True)
class Difference:
    new: Statement
    old: Statement
    added: list[Term]
    lost: list[Term]
    shared: list[Term]  # As the old statement has them.

    @classmethod
    def between(
        cls, new: Statement, old: Statement, new_synonyms: Collection[Term] = (), old_synonyms: Collection[Term] = ()
    ) -> "Difference":
        added = [term for term in _unmatched(new.terms, old.terms) if term not in new_synonyms]
        lost = [term for term in _unmatched(old.terms, new.terms) if term not in old_synonyms]
        shared = [term for term in old.terms if term not in lost and not term.faint]
        return cls(new, old, _telling(added, lost), _telling(lost, added), shared)

    @property
    def flipped(self) -> bool:
        return self.new.denied != self.old.denied

    @property
    def translated(self) -> bool:
        return self.new.language != self.old.language

    @property
    def verbs_differ(self) -> bool:
        ours, theirs = self.new.verbs - _COLOURLESS, self.old.verbs - _COLOURLESS
        return bool(ours - theirs and theirs - ours) and not ours | theirs <= {"place", "live"}

    @property
    def verbs(self) -> set[str]:
        return self.new.verbs | self.old.verbs

    @property
    def admits_several(self) -> bool:
        """Whether a second value may stand beside the first. Any number of things can be untrue at once."""
        return bool(self.verbs & SEVERAL) or Marker.ALSO in self.new.markers or self.old.denied


def judge(difference: Difference) -> Relation:
    new, old, added, lost = difference.new, difference.old, difference.added, difference.lost
    if {new.speaker, old.speaker} == {Marker.ME, Marker.WE} and not difference.verbs & DUTY:
        return Relation.DIFFERENT
    if not added and not lost:
        return _reworded(difference)
    if not difference.shared and not (new.verbs & old.verbs or new.speaker == old.speaker == Marker.ME):
        return Relation.DIFFERENT
    new_subject, old_subject = ([term for term in terms if term.in_subject] for terms in (added, lost))
    if new_subject and old_subject:
        return _other_subject(difference)
    if new.former and lost and new.former >= {term.key for term in lost}:
        return Relation.REPLACES
    if new.denied and not old.denied and not added and all(term.link for term in old_subject):
        return Relation.REPLACES  # Denying the whole denies the part.
    if new_subject or old_subject:
        return _qualified(difference, new_subject or old_subject, old if new_subject else new)
    return _predicates(difference, added, lost)


def _reworded(difference: Difference) -> Relation:
    """The same terms: only polarity, order and the small words are left to differ."""
    new, old = difference.new, difference.old
    if not difference.shared:
        return Relation.DIFFERENT
    if _swapped(new, old) or _redirected(new, old) or Marker.PAST in new.markers ^ old.markers:
        return Relation.UNSURE
    if difference.flipped or {"may", "need"} <= new.verbs ^ old.verbs:
        return Relation.REPLACES
    known = {term.key for term in old.terms}
    adds = any(term.sort == "frequency" and term.key not in known for term in new.terms)
    return Relation.REPLACES if adds else Relation.SAME


def _swapped(new: Statement, old: Statement) -> bool:
    """Whether like things changed places: "from 9 to 5" and "from 5 to 9", "A reports to B" and "B reports to A"."""
    if new.language != old.language:
        return False
    ours, theirs = ([term for term in each.terms if not term.faint] for each in (new, old))
    if [term.key for term in ours] == [term.key for term in theirs]:
        return False
    for sort in {term.sort for term in ours if term.sort}:
        if [t.key for t in ours if t.sort == sort] != [t.key for t in theirs if t.sort == sort]:
            return True
    if new.markers == old.markers and _mirrored([term.key for term in ours], [term.key for term in theirs]):
        return True
    places = [{term.key: (term.in_subject, term.link) for term in terms} for terms in (ours, theirs)]
    moves = {(places[0][key], places[1][key]) for key in places[0].keys() & places[1].keys()}
    has_verb = bool(new.verbs - IMPLIED) or Marker.COPULA not in new.markers
    return any(a != b and (b, a) in moves and (has_verb or a[0] == b[0]) for a, b in moves)


def _mirrored(ours: list[str], theirs: list[str]) -> bool:
    """Whether two runs of terms changed places around a third."""
    start = len(commonprefix([ours, theirs]))
    end = len(commonprefix([ours[start:][::-1], theirs[start:][::-1]]))
    ours, theirs = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    heads = [size for size in range(1, len(ours)) if ours[:size] == theirs[-size:]]
    tails = [size for size in range(1, len(ours)) if ours[-size:] == theirs[:size]]
    return any(ours[head:-tail] and ours[head:-tail] == theirs[tail:-head] for head in heads[:3] for tail in tails[:3])


def _redirected(new: Statement, old: Statement) -> bool:
    """Whether "from" became "to" or "in". A time is another matter: to run from 9 is to start at 9."""
    links = {term.key: term.link for term in old.terms}
    return any(
        {term.link, links.get(term.key)} == {Marker.ORIGIN, other}
        for term in new.terms
        for other in ((Marker.LINK,) if term.is_value else (Marker.LINK, Marker.PLACE))
    )


def _other_subject(difference: Difference) -> Relation:
    """Where no verb was recognized, the value may be hiding at the end of what was taken for the subject."""
    new, old = difference.new, difference.old
    if not all(term.in_subject for each in (new, old) for term in each.terms) or not old.about_thing:
        return Relation.DIFFERENT
    opening = len(difference.shared)
    same_opening = opening >= len(difference.lost) and list(old.subject[:opening]) == difference.shared
    has_link = any(term.link for term in difference.lost)
    return Relation.UNSURE if same_opening and opening > 1 and not has_link else Relation.DIFFERENT


def _qualified(difference: Difference, qualifier: list[Term], plain: Statement) -> Relation:
    """One subject has words that the other lacks."""
    if any(term.sort == "person" or term.kind is Kind.VALUE for term in qualifier):
        return Relation.DIFFERENT
    if not any(term.key in {each.key for each in plain.subject} for term in difference.shared) and (
        plain.subject or plain.speaker == Marker.ME or not difference.shared
    ):
        return Relation.DIFFERENT
    added, lost = ([term for term in terms if not term.in_subject] for terms in (difference.added, difference.lost))
    if added and lost and any(term.key in QUALIFYING for term in qualifier) and not _only_values(added + lost):
        return Relation.DIFFERENT
    if not plain.subject and (added or lost) and not (_only_values(added) and _only_values(lost)):
        return Relation.DIFFERENT
    if added and lost and _predicates(difference, added, lost) is Relation.DIFFERENT:
        return Relation.DIFFERENT
    if bool(added) != bool(lost) and not any(not term.in_subject for term in difference.shared):
        return Relation.DIFFERENT
    if difference.added and difference.lost and not any(term.is_value for term in (*difference.shared, *added, *lost)):
        return Relation.UNSURE if added and lost else Relation.DIFFERENT
    return Relation.UNSURE


def _only_values(terms: list[Term]) -> bool:
    return bool(terms) and all(term.is_value for term in terms)


def _predicates(difference: Difference, added: list[Term], lost: list[Term]) -> Relation:
    """The subject is the same, and something else is said of it."""
    if not added or not lost:
        return _extended(difference, added or lost)
    if difference.flipped:
        # "Not in Paris" and "in Lyon" agree.
        return Relation.DIFFERENT
    new_verbs, old_verbs = ([term for term in terms if term.kind is Kind.VERB] for terms in (added, lost))
    if new_verbs or old_verbs:
        return Relation.DIFFERENT
    new_sorts, old_sorts = ({term.sort for term in terms if term.is_value} for terms in (added, lost))
    if new_sorts & old_sorts:
        return _other_value(difference, added, lost, new_sorts & old_sorts)
    if len(added) == len(lost) == 1 and new_sorts | old_sorts in _INTERCHANGEABLE:
        return _other_value(difference, added, lost, new_sorts | old_sorts)
    if new_sorts & _DAYS and old_sorts & _DAYS:
        return Relation.DIFFERENT if difference.admits_several or not difference.shared else Relation.UNSURE
    if (new_sorts and old_sorts) or any(term.kind is Kind.VALUE for term in added) != any(
        term.kind is Kind.VALUE for term in lost
    ):
        return Relation.DIFFERENT
    return _other_words(difference, added, lost)


def _extended(difference: Difference, extra: list[Term]) -> Relation:
    """One statement says all that the other does, and more."""
    predicate = [term for term in difference.shared if not term.in_subject]
    if not predicate and difference.old.subject:
        return Relation.DIFFERENT
    if difference.flipped or difference.old.denied or any(term.kind is Kind.VERB for term in extra):
        return Relation.UNSURE
    longer = difference.new if difference.added else difference.old
    phrases = {term.phrase for term in extra if term.kind is not Kind.VALUE}
    narrows = any(
        t.phrase in phrases and t not in extra and t.kind is not Kind.VALUE and not t.faint for t in longer.terms
    )
    if narrows and (difference.admits_several or not difference.added):
        return Relation.UNSURE  # "Tea" and "green tea", "York" and "New York".
    if Marker.ALSO in difference.new.markers and difference.added:
        return Relation.UNSURE
    return Relation.REPLACES if difference.added else Relation.SAME


def _other_value(difference: Difference, added: list[Term], lost: list[Term], sorts: set[str]) -> Relation:
    """Each has a value of one sort."""
    new_words, old_words = ([term for term in terms if term.sort not in sorts] for terms in (added, lost))
    if new_words and old_words:
        return Relation.DIFFERENT
    counted = any(term.kind is Kind.VALUE for term in lost)
    ends = {added[0].link, lost[0].link} == {Marker.ORIGIN, Marker.LINK}  # "From 9" and "until 5".
    if Marker.ALSO in difference.new.markers or (ends and not difference.new.changed):
        return Relation.DIFFERENT
    if difference.admits_several and not difference.new.changed:
        if not counted:
            return Relation.DIFFERENT
        if sorts & {*_DAYS, "time"} or lost[0].link == Marker.PLACE:
            return Relation.UNSURE
    if difference.new.changed or Marker.LATELY in difference.new.markers:
        return Relation.UNSURE if any(term.kind is Kind.VALUE for term in old_words) else Relation.REPLACES
    outing = "date" in sorts or ("weekday" in sorts and difference.old.speaker == Marker.ME)
    if outing and not difference.old.subject and not difference.verbs & SINGLE:
        return Relation.UNSURE  # It was moved, or there is a second one.
    if difference.verbs_differ or old_words or any(term.kind is not Kind.VALUE for term in new_words):
        return Relation.UNSURE
    return Relation.UNSURE if len(sorts) > 1 and "weekday" in sorts else Relation.REPLACES


def _other_words(difference: Difference, added: list[Term], lost: list[Term]) -> Relation:
    """Each has words that the other lacks, and only the sentence's shape tells whether they are rivals."""
    new, old = difference.new, difference.old
    if Marker.ALSO in new.markers:
        return Relation.DIFFERENT
    if difference.admits_several or "prefer" in difference.verbs:
        renamed = "name" in new.verbs & old.verbs and bool(difference.shared)
        return Relation.UNSURE if new.changed or renamed else Relation.DIFFERENT
    if sum(len({term.phrase for term in terms}) for terms in (added, lost)) > 3:
        return Relation.DIFFERENT
    anchored = any(not term.in_subject and (term.kind is Kind.NAME or term.sort) for term in difference.shared)
    named = all(any(term.kind is Kind.NAME or term.sort for term in terms) for terms in (added, lost))
    if new.changed and (old.subject or difference.shared or "live" in old.verbs):
        return Relation.REPLACES
    if difference.verbs_differ:
        return Relation.DIFFERENT
    if difference.verbs & (SINGLE | DUTY):
        agreed = new.verbs & old.verbs or added[0].link == lost[0].link == Marker.PLACE
        return Relation.REPLACES if agreed or difference.verbs & DUTY else Relation.DIFFERENT
    if "use" in difference.verbs:
        return _other_tool(difference, anchored and not named)
    if not old.about_thing and (old.speaker == Marker.ME or not difference.shared or not lost[0].link):
        return Relation.DIFFERENT
    if bool(added[0].link) != bool(lost[0].link):
        return Relation.DIFFERENT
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
    if named or attribute or Marker.LATELY in new.markers or (old.equates and new.equates):
        return Relation.REPLACES
    return Relation.UNSURE


def _other_tool(difference: Difference, same_tool: bool) -> Relation:
    """One uses many things, though only one for each purpose."""
    old = difference.old
    purpose = [term for term in difference.shared if term.kind is not Kind.VERB]
    if same_tool or not purpose:
        return Relation.DIFFERENT
    has_purpose = any(not term.in_subject or term.link for term in purpose)
    return Relation.REPLACES if has_purpose or (not old.spaced and old.about_thing) else Relation.UNSURE
