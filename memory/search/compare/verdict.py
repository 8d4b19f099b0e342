"""The rules that turn the difference between two statements into a relation."""

from memory.search.compare.difference import Difference
from memory.search.compare.lexicon import DUTY, QUALIFYING, SINGLE, Marker, TermKind
from memory.search.compare.order import redirected, swapped
from memory.search.compare.people import are_anagrams, mine_and_theirs
from memory.search.compare.predicates import judge_predicates
from memory.search.compare.relation import Relation
from memory.search.compare.statement import Statement, Term

_MEASURES = {"money", "duration", "share", "size", "length", "weight"}


def by_rules(difference: Difference) -> Relation:
    """Return the relation by rules: subjects first, and what is said of them only if they agree."""
    relation = _judge(difference)
    if relation in {Relation.SAME, Relation.REPLACES} and are_anagrams(difference.new, difference.old):
        return Relation.UNSURE
    if difference.added and difference.lost and difference.new.bygone != difference.old.bygone:
        return Relation.DIFFERENT  # Where someone once lived is no rival of where they live.
    subject = difference.old.subject
    lately = Marker.LATELY in difference.new.markers and not difference.admits_several
    announced = (difference.new.changed or lately) and subject and all(term in difference.shared for term in subject)
    if relation is Relation.DIFFERENT and announced and _may_be_rivals(difference.added, difference.lost):
        return Relation.UNSURE  # Something about this subject has changed, and the rules cannot tell what.
    return relation


def _may_be_rivals(added: list[Term], lost: list[Term]) -> bool:
    ours, theirs = ({term.sort for term in terms if term.kind is TermKind.VALUE} for terms in (added, lost))
    return ours == theirs and not (ours and any(term.in_subject for term in added))


def _judge(difference: Difference) -> Relation:
    new, old, added, lost = difference.new, difference.old, difference.added, difference.lost
    if {new.speaker, old.speaker} == {Marker.ME, Marker.WE} and not difference.verbs & DUTY:
        return Relation.DIFFERENT
    if not added and not lost:
        return _reworded(difference)
    if not difference.shared and not (new.verbs & old.verbs or new.speaker == old.speaker == Marker.ME):
        return Relation.DIFFERENT
    new_subject, old_subject = ([term for term in terms if term.in_subject] for terms in (added, lost))
    if added and lost and difference.shared and all(term.sort == "date" for term in difference.shared):
        return Relation.DIFFERENT  # Falling on one day is all that they have in common.
    if new_subject and old_subject:
        return _other_subject(difference)
    if new.former and lost and new.former >= {term.key for term in lost}:
        return Relation.REPLACES
    if new.denied and not old.denied and not added and all(term.link for term in old_subject):
        return Relation.REPLACES  # Denying the whole denies the part.
    if bool(new_subject) != bool(old_subject) and Marker.RELATIVE in new.markers and _other_doer(difference):
        return Relation.UNSURE
    if new_subject or old_subject:
        return _qualified(difference, new_subject or old_subject, old if new_subject else new)
    return judge_predicates(difference, added, lost)


def _reworded(difference: Difference) -> Relation:
    """Judge a pair with the same terms, by polarity, order and the small words."""
    new, old = difference.new, difference.old
    if not difference.shared:
        return Relation.DIFFERENT
    if swapped(new, old) or redirected(new, old) or Marker.PAST in new.markers ^ old.markers:
        return Relation.UNSURE
    if difference.flipped or {"may", "need"} <= new.verbs ^ old.verbs:
        return Relation.REPLACES
    known = {term.key for term in old.terms}
    adds = any(term.sort == "frequency" and term.key not in known for term in new.terms)
    return Relation.REPLACES if adds else Relation.SAME


def _other_subject(difference: Difference) -> Relation:
    """Judge a pair with two subjects. The sentence's shape may show that what differs is really the value."""
    differing = difference.added + difference.lost
    if len(differing) == 2 and differing[0].sort == differing[1].sort in _MEASURES and not difference.flipped:
        # A threshold has moved: "purchases over $500 need approval".
        bounded = any(term.sort == "bound" for term in difference.old.terms)
        return Relation.REPLACES if bounded else Relation.UNSURE
    return Relation.UNSURE if _ends_differently(difference) or _other_doer(difference) else Relation.DIFFERENT


def _ends_differently(difference: Difference) -> bool:
    """With no verb recognized, the value may be hiding at the end of what was taken for the subject."""
    new, old, shared = difference.new, difference.old, difference.shared
    if not all(term.in_subject for term in new.terms + old.terms) or any(term.link for term in difference.lost):
        return False
    opens_alike = len(shared) >= max(2, len(difference.lost)) and old.subject[: len(shared)] == shared
    named = all(term.kind is TermKind.NAME for term in difference.added + difference.lost)
    return opens_alike and old.about_thing and (named or not old.spaced)


def _other_doer(difference: Difference) -> bool:
    """Check for one duty with two holders: "Ana runs the demo" and "Bo runs the demo"."""
    new, old = difference.new, difference.old
    if (
        difference.admits_several
        or difference.verbs & {*SINGLE, "place"}
        or difference.flipped
        or difference.translated
    ):
        return False
    # The copula of "it is Bo who runs the demo" describes nobody.
    describes = any(Marker.COPULA in each.markers and Marker.RELATIVE not in each.markers for each in (new, old))
    if describes or any(term.kind is TermKind.VALUE for term in difference.shared):
        return False
    return bool(difference.shared) and all(
        list(each.terms[: len(terms)]) == terms
        and len(terms) <= (1 if each.spaced else 3)
        and all(term.kind in {TermKind.WORD, TermKind.NAME} for term in terms)
        for each, terms in ((new, difference.added), (old, difference.lost))
    )


def _qualified(difference: Difference, qualifier: list[Term], plain: Statement) -> Relation:
    """Judge a pair in which one subject has extra words: it is narrower, or named more fully.

    That is asked about only where the two would otherwise restate or contradict each other.
    """
    if any(term.sort == "person" or term.kind is TermKind.VALUE for term in qualifier):
        return Relation.DIFFERENT
    other = difference.new if plain is difference.old else difference.old
    if mine_and_theirs(plain, other) or _tells_of_its_value(difference, plain, other, qualifier):
        return Relation.DIFFERENT
    own = {term.key for term in plain.subject}
    in_common = any(term.key in own for term in difference.shared)
    if not in_common and (own or plain.speaker == Marker.ME or not difference.shared):
        return Relation.DIFFERENT
    added, lost = ([term for term in terms if not term.in_subject] for terms in (difference.added, difference.lost))
    if added and lost and any(term.key in QUALIFYING for term in qualifier) and not _only_values(added + lost):
        return Relation.DIFFERENT  # The other names its own case in words that the lexicon lacks.
    if not plain.subject and (added or lost) and not (_only_values(added) and _only_values(lost)):
        return Relation.DIFFERENT
    if added and lost and judge_predicates(difference, added, lost) is Relation.DIFFERENT:
        return Relation.DIFFERENT
    if bool(added) != bool(lost) and not any(not term.in_subject for term in difference.shared):
        return Relation.DIFFERENT
    # With no value to go by, each having words of its own is enough, unless both have them after the verb.
    if difference.added and difference.lost and not any(term.is_value for term in (*difference.shared, *added, *lost)):
        return Relation.UNSURE if added and lost else Relation.DIFFERENT
    return Relation.UNSURE


def _tells_of_its_value(difference: Difference, plain: Statement, other: Statement, qualifier: list[Term]) -> bool:
    """Check for more about someone whom the other names: "our vet is Ida Brun" and "Ida Brun works on Fridays"."""
    more = difference.added if plain is difference.new else difference.lost
    names_them = Marker.COPULA in other.markers and all(term in qualifier for term in other.subject)
    is_someone = bool(plain.subject) and all(term.kind is TermKind.NAME for term in plain.subject[1:])
    return (
        names_them
        and is_someone
        and Marker.COPULA not in plain.markers
        and bool(more)
        and not (plain.changed or plain.denied)
    )


def _only_values(terms: list[Term]) -> bool:
    return bool(terms) and all(term.is_value for term in terms)
