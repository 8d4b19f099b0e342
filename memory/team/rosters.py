"""Lists that pair people with duties or with turns, and need no verb to say so. No I/O."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from memory.people import wording
from memory.people.names import Naming
from memory.team import subjects
from memory.text.facts import Fact

_PIECE = regex.compile(r"[^\s,;、。•*-](?:[^,;、。\n]*[^\s,;、。.!])?")
_PAIR = regex.compile(rf"(?:.*: ?)?(?P<what>\w[^:{wording.NAME}]{{0,40}}?) ?(?P<sign>->|[:=→–—]| -)? ?{wording.NAME}")
_LONGEST_PIECE = 120


class Entry(NamedTuple):
    who: tuple[Naming, ...]
    what: str
    fact: Fact


def entries(text: str, masked: str, namings: Sequence[Naming]) -> list[Entry]:
    """Return the entries of "billing: Ana, search: Ben" or "on call: Ana this week, Ben next week". One makes no list."""
    if len(namings) < 2:
        return []
    pieces = [
        (Fact(text[slice(*span)], *span, span, span), who)
        for span in (found.span() for found in _PIECE.finditer(masked))
        if (who := tuple(naming for naming in namings if span[0] <= naming.start < span[1]))
        and span[1] - span[0] <= _LONGEST_PIECE
        and not wording.found_in("unsettled", masked[slice(*span)])
    ]
    for found in (list(_turns(text, masked, pieces)), list(_pairs(text, masked, pieces))):
        if len(found) > 1:
            return found
    return []


def _turns(text: str, masked: str, pieces: Sequence[tuple[Fact, tuple[Naming, ...]]]) -> Iterator[Entry]:
    """The rota is named once, in or above the first entry, and each of the others has only a name and days."""
    rota = next((found for pattern in wording.patterns("rota") if (found := pattern.search(masked))), None)
    if rota is None:
        return
    what = ""
    for fact, who in pieces:
        words = masked[fact.start : fact.end]
        if fact.start <= rota.start() < fact.end:
            what = subjects.gist(words).strip(" :")
            yield Entry(who, what, fact)
        elif fact.start > rota.start() and subjects.is_only_about(frozenset(), words):
            is_turn = wording.found_in("light", words) and not wording.found_in("away", words)
            titled = Fact(fact.text, fact.start, fact.end, fact.sentence, fact.line, text[slice(*rota.span())] + ":")
            yield from [Entry(who, what, titled)] * is_turn


def _pairs(text: str, masked: str, pieces: Sequence[tuple[Fact, tuple[Naming, ...]]]) -> Iterator[Entry]:
    """A duty and a name need a sign between them, unless the list has a title that says what it is."""
    has_title = ":" in masked and subjects.speaks_of_duty(masked.partition(":")[0])
    for fact, who in pieces:
        found = _PAIR.match(masked, fact.start, fact.end)
        if found and (found["sign"] or has_title) and who[-1].end == fact.end and not who[0].is_speaker:
            start, what = found.start("what"), text[slice(*found.span("what"))].strip()
            if subjects.subject_of(what, "") and found["what"].strip() not in wording.words("no_duty"):
                yield Entry(who, what, Fact(text[start : fact.end], start, fact.end, fact.sentence, fact.line))
