"""Swapping the value in a statement for another, leaving the rest as it was typed."""

from collections.abc import Sequence

import regex

from memory.languages import any_pattern
from memory.search.compare.atoms import LANGUAGES, LETTER
from memory.search.compare.lexicon import Marker, TermKind, lexicon
from memory.search.compare.scanning import Piece, lexicon_for, scan
from memory.search.compare.statement import Statement, Term, read
from memory.text.folding import Folded, Span

_WRAPPING = ' \t\n.。!！"“”「」『』«»'
_PREDICATING = (Marker.COPULA, Marker.ME, Marker.WE, Marker.NEGATION, Marker.CEASED, Marker.CHANGE, Marker.OBJECT)
_ARTICLES = (Marker.DEFINITE, Marker.INDEFINITE, Marker.MY, Marker.OUR)
_EVERY = regex.compile(any_pattern(LANGUAGES, "every"), regex.IGNORECASE)


def amend(old: str, value: str, subject: str = "") -> str | None:
    """`old` with `value` in place of its one value of that sort, or of `subject` if that is the value itself.

    None when it is unclear what to swap, or when `value` is a whole statement.
    """
    value = value.strip(_WRAPPING)
    statement = read(old)
    pieces = _pieces(value, statement.language)
    content = [piece for piece in pieces if piece.kind is not TermKind.MARKER]
    if not content or _is_statement(pieces, statement):
        return None
    if span := _literal(statement, subject.strip(_WRAPPING), content):
        return _swap(old, [(span, value)])
    values = [piece for piece in content if piece.kind is TermKind.VALUE]
    if values and all(piece.kind is TermKind.VALUE or piece.sort or _occurs(piece, statement) for piece in content):
        rivals = [_rival(statement, piece) for piece in values]
        if None in rivals or len(set(rivals)) < len(rivals):
            return None
        return _swap(old, [_edit(old, t, value, p) for t, p in zip(rivals, values, strict=True) if t])
    span = _plain_value(statement, content)
    return _swap(old, [(_with_leading_words(old, span, pieces[0], statement.language), value)]) if span else None


def _pieces(value: str, language: str) -> list[Piece]:
    """Scan a value in its own language and the old statement's, and return the better reading."""
    folded = Folded.spelled_out(value)
    readings = scan(folded, lexicon(language)), scan(folded, lexicon_for(folded))
    return min(readings, key=lambda pieces: sum(piece.kind in {TermKind.WORD, TermKind.NAME} for piece in pieces))


def _occurs(piece: Piece, statement: Statement) -> bool:
    return any(term.key == piece.key for term in statement.terms)


def _is_statement(pieces: list[Piece], old: Statement) -> bool:
    if any(piece.marks(*_PREDICATING) for piece in pieces):
        return True
    keys = {piece.key for piece in pieces}
    if old.subject and all(term.key in keys for term in old.subject):
        return True
    return any(piece.kind is TermKind.VERB for piece in pieces[1:-1])


def _literal(old: Statement, subject: str, content: list[Piece]) -> Span | None:
    """Where `subject` stands in the statement, if it is the old value rather than what the statement is about."""
    if not subject:
        return None
    folded = Folded.spelled_out(old.text)
    edge = rf"(?!(?<={LETTER}){LETTER})"
    found = list(regex.finditer(edge + regex.escape(Folded.spelled_out(subject).text) + edge, folded.text))
    if len(found) != 1:
        return None
    start, end = folded.span(*found[0].span())
    covered = [term for term in old.terms if term.start < end and start < term.end]
    sorts = [{each.sort for each in group if each.kind is TermKind.VALUE} for group in (covered, content)]
    if not covered or bool(sorts[0]) != bool(sorts[1]):
        return None
    is_value = not any(term.in_subject or term.kind is TermKind.VERB for term in covered)
    return (start, end) if is_value or sorts[0] else None


def _rival(old: Statement, value: Piece) -> Term | None:
    values = [term for term in old.terms if term.kind is TermKind.VALUE and not term.is_article]
    alike = [term for term in values if term.sort == value.sort]
    if not alike and value.sort == "number":
        alike = [term for term in values if term.sort not in {"weekday", "date"}]
    if not alike and value.sort in {"weekday", "date"}:
        alike = [term for term in values if term.sort in {"weekday", "date"}]
    if len(alike) > 1:
        alike = [term for term in alike if not term.in_subject]
    return alike[0] if len(alike) == 1 else None


def _edit(old: str, term: Term, value: str, piece: Piece) -> tuple[Span, str]:
    """Return the span to replace and its new text. A bare number keeps the unit, and a weekday its "every"."""
    written, was = value[piece.start : piece.end], old[term.start : term.end]
    digits = regex.search(r"\d(?:[\d.,]*\d)?", was)
    if digits and piece.sort == "number" and term.sort != "time" and written[-1].isdigit():
        return (term.start + digits.start(), term.start + digits.end()), written
    every = _EVERY.match(was)
    if every and not _EVERY.match(written):
        return (term.start + every.end(), term.end), written
    return (term.start, term.end), written


def _plain_value(old: Statement, content: list[Piece]) -> Span | None:
    said = [term for term in old.terms if not term.in_subject and term.kind is not TermKind.VERB and not term.faint]
    sorts = {piece.sort for piece in content if piece.sort}
    said = [term for term in said if term.sort in sorts] or said
    if len({term.phrase for term in said}) != 1 or all(term.kind is TermKind.VALUE for term in said):
        return None
    return said[0].start, said[-1].end


def _with_leading_words(old: str, span: Span, first: Piece, language: str) -> Span:
    """Widens `span` over the article or preposition before it, if the new value brings its own."""
    if not first.marks(Marker.PLACE, *_ARTICLES):
        return span
    start, end = span
    before = [piece for piece in scan(Folded.spelled_out(old), lexicon(language)) if piece.end <= start]
    for markers in (_ARTICLES, (Marker.PLACE,))[: 1 + first.marks(Marker.PLACE)]:
        if before and before[-1].marks(*markers):
            start = before.pop().start
    return start, end


def _swap(text: str, edits: Sequence[tuple[Span, str]]) -> str:
    for (start, end), value in sorted(edits, reverse=True):
        text = text[:start] + value + text[end:]
    return text
