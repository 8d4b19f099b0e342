"""Putting new days, times and amounts in place of a fact's old ones."""

import regex

from memory.editing.parts import Edit
from memory.editing.reading import Amendment, codes
from memory.languages import any_pattern
from memory.search.compare.atoms import LANGUAGES
from memory.search.compare.lexicon import TermKind
from memory.search.compare.scanning import Piece

_EVERY = regex.compile(any_pattern(LANGUAGES, "every"), regex.IGNORECASE)
_DAYS = {"weekday", "date"}
_DIGITS = regex.compile(r"-?\d(?:[\d.,]*\d|(?: \d{3})+\b)?")


def swap_quantities(reading: Amendment) -> list[Edit]:
    """Return an edit for each sort of value in the new words, or none unless each has exactly one place to go."""
    enclosing = codes(reading.old, reading.old_pieces)
    old = [p for p in _values(reading.old_pieces) if not any(start <= p.start < end for start, end in enclosing)]
    groups: dict[str, list[Piece]] = {}
    for piece in _values(reading.new_pieces):
        groups.setdefault("day" if piece.sort in _DAYS else piece.sort, []).append(piece)
    rivals = [_rivals(reading, old, new) for new in groups.values()]
    if not all(rivals) or len({piece for some in rivals for piece in some}) < sum(map(len, rivals)):
        return []
    return [_edit(reading, was, new) for was, new in zip(rivals, groups.values(), strict=True)]


def _values(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.kind is TermKind.VALUE]


def _rivals(reading: Amendment, old: list[Piece], new: list[Piece]) -> list[Piece]:
    """The old values that some new ones of one sort take the place of: one for one, or a range for a range."""
    sort, digits = new[0].sort, reading.value[new[0].start : new[0].end][-1].isdigit()
    alike = [piece for piece in old if piece.sort == sort or {piece.sort, sort} <= _DAYS]
    if not alike and sort == "number" and digits:
        alike = [piece for piece in old if piece.sort not in _DAYS]
    if not alike and regex.fullmatch(r"\d\d?[日号]", reading.value):  # A day of the month, or a number of days.
        alike = [piece for piece in old if piece.sort in {"date", "duration"}]
    named = [piece for piece in alike if reading.is_named(piece)]
    if len(named) == len(reading.target_content) == len(new):
        return named
    alike = [piece for piece in alike if piece not in named]
    if len(alike) > len(new) and not _is_one_day(reading, alike):
        subject = {term.start for term in reading.statement.terms if term.in_subject}
        alike = [piece for piece in alike if piece.start not in subject]
    if len(alike) > len(new):
        return alike if _is_one_day(reading, alike) else []
    return alike if len(alike) < 2 or _adjoin(reading, alike) else []


def _is_one_day(reading: Amendment, values: list[Piece]) -> bool:
    """Whether these are a weekday and its date, which change together."""
    return sorted(piece.sort for piece in values) == ["date", "weekday"] and _adjoin(reading, values)


def _adjoin(reading: Amendment, values: list[Piece]) -> bool:
    inside = (piece for piece in reading.old_pieces if values[0].end <= piece.start < values[-1].start)
    return all(piece in values or piece.kind is TermKind.MARKER or piece.end - piece.start == 1 for piece in inside)


def _edit(reading: Amendment, old: list[Piece], new: list[Piece]) -> Edit:
    """Return the span to replace and its new text. A bare number keeps the unit, and a day its "every" or its month."""
    start, end = old[0].start, old[-1].end
    written, was = reading.value[new[0].start : new[-1].end], reading.old[start:end]
    digits = list(_DIGITS.finditer(was))
    if len(old) == 1 and digits and written[-1].isdigit() and new[0].sort == "number" and old[0].sort != "time":
        return (start + digits[0].start(), start + digits[0].end()), written
    if len(old) == 1 and len(digits) > 1 and regex.fullmatch(r"\d\d?[日号]", written):
        return (start + digits[-1].start(), end), written
    every = _EVERY.match(was)
    if every and not _EVERY.match(written):
        return (start + every.end(), end), written
    return (start, end), written
