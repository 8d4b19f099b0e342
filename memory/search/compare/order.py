"""Statements made of the same terms that still say different things."""

from memory.search.compare.lexicon import IMPLIED, Marker
from memory.search.compare.statement import Statement


def swapped(new: Statement, old: Statement) -> bool:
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
    start = _common_start(ours, theirs)
    end = _common_start(ours[start:][::-1], theirs[start:][::-1])
    ours, theirs = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    heads = [size for size in range(1, len(ours)) if ours[:size] == theirs[-size:]]
    tails = [size for size in range(1, len(ours)) if ours[-size:] == theirs[:size]]
    return any(ours[head:-tail] and ours[head:-tail] == theirs[tail:-head] for head in heads[:3] for tail in tails[:3])


def _common_start(ours: list[str], theirs: list[str]) -> int:
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(ours), len(theirs)))


def redirected(new: Statement, old: Statement) -> bool:
    """Whether "from" became "to" or "in". A time is another matter: to run from 9 is to start at 9."""
    links = {term.key: term.link for term in old.terms}
    return any(
        {term.link, links.get(term.key)} == {Marker.ORIGIN, other}
        for term in new.terms
        for other in ((Marker.LINK,) if term.is_value else (Marker.LINK, Marker.PLACE))
    )
