"""Swapping the value in one fact for another, leaving the rest as it was typed."""

from dataclasses import dataclass

import regex

from memory.editing.parts import Edit
from memory.editing.quantities import swap_quantities
from memory.editing.reading import LONGEST, Amendment, codes, content
from memory.search.compare.atoms import LETTER
from memory.search.compare.lexicon import Marker, TermKind
from memory.search.compare.scanning import Piece
from memory.text.facts import spliced
from memory.text.folding import Folded, Span

_ARTICLES = (Marker.DEFINITE, Marker.INDEFINITE, Marker.MY, Marker.OUR)
_LINKS = (Marker.PLACE, Marker.LINK, Marker.ORIGIN, Marker.AGENT)


@dataclass(frozen=True, slots=True)
class Rewrite:
    text: str
    sure: bool = True
    """Otherwise it is a guess, to be shown before it is applied."""


def amend(old: str, value: str, target: str = "", *, within: str = "") -> Rewrite | None:
    """Return a fact with `value` in place of its one value of that sort, or of `target` if that is the old value.

    None when there is nothing to swap it for, or when `value` is a whole statement.
    """
    if max(len(old), len(value)) > LONGEST:
        return None
    reading = Amendment.of(old, value, target, within=within)
    new = content(reading.new_pieces)
    if not reading.value or reading.is_statement:
        return None
    if span := _old_value(reading):
        return swap(reading, span)
    if new_codes := codes(reading.value, reading.new_pieces):
        alone = new_codes[0][1] == len(reading.value) and new_codes[0][0] <= new[0].start
        if alone and (span := _old_code(reading)):
            return Rewrite(spliced(old, [(span, reading.value[new_codes[0][0] :])]))
    elif any(piece.kind is TermKind.VALUE for piece in new) and all(_qualifies(piece, reading) for piece in new):
        if edits := swap_quantities(reading):
            return Rewrite(spliced(old, edits))
        if all(piece.sort == "number" for piece in new) and (span := _old_code(reading)):
            return Rewrite(spliced(old, [(span, reading.value)]))
        if any(piece.kind is TermKind.VALUE and not reading.is_named(piece) for piece in reading.old_pieces):
            return None
    return _other_words(reading)


def occurrences(text: str, words: str) -> list[Span]:
    """Return where some words stand in a text, whatever their case, width or script."""
    folded, wanted = Folded.spelled_out(text), Folded.spelled_out(words).text
    edge = rf"(?!(?<={LETTER}|\d[.:]){LETTER}|(?<=\d)[.:]\d)"
    found = regex.finditer(edge + regex.escape(wanted) + edge, folded.text) if wanted else ()
    return [folded.span(*match.span()) for match in found]


def swap(reading: Amendment, span: Span, *, sure: bool = True) -> Rewrite:
    edit = (_, end), _ = _fitted(reading, span)
    text = spliced(reading.old, [edit])
    repeats = len(occurrences(text, reading.value)) > 1  # "Use spaces, not spaces."
    # A whole statement that was taken for a value ends in a word that still follows it.
    echoes = reading.new_pieces[-1].key in {piece.key for piece in content(reading.old_pieces) if piece.start >= end}
    return Rewrite(text, sure and not (repeats or echoes))


def _qualifies(piece: Piece, reading: Amendment) -> bool:
    return piece.kind in {TermKind.VALUE, TermKind.VERB} or bool(piece.sort) or reading.is_old(piece)


def _old_value(reading: Amendment) -> Span | None:
    """Where the target stands in the fact, if it is the old value rather than what the fact is about."""
    found = occurrences(reading.old, reading.target)
    if len(found) != 1:
        return None
    [(start, end)] = found
    is_key = end <= reading.key_end or reading.old[end:].lstrip().startswith((":", "："))
    if is_key and not _sorts(reading.new_pieces):
        return None
    covered = [piece for piece in content(reading.old_pieces) if piece.start < end and start < piece.end]
    new = content(reading.new_pieces)
    if len(covered) == len(content(reading.old_pieces)):
        return found[0] if len(covered) <= len(new) + 1 and _sorts(covered) == _sorts(new) else None
    if found[0] in codes(reading.old, reading.old_pieces):
        others = _old_code(reading)
        return found[0] if codes(reading.value, reading.new_pieces) and not others else None
    if _sorts(covered) or _sorts(new):
        return found[0] if _sorts(covered) == _sorts(new) else None
    if reading.key_end:
        return found[0] if start > reading.key_end else None
    terms = [term for term in reading.statement.terms if term.start < end and start < term.end]
    if codes(reading.value, reading.new_pieces) or reading.old[start].isupper() != reading.value[0].isupper():
        return None
    is_value = terms and not any(term.in_subject or term.kind is TermKind.VERB for term in terms)
    owned = any(piece.marks(Marker.MY, Marker.OUR) for piece in reading.old_pieces if start - 5 <= piece.start < end)
    return found[0] if is_value and not owned else None


def _sorts(pieces: list[Piece]) -> set[str]:
    return {piece.sort for piece in pieces if piece.kind is TermKind.VALUE}


def _old_code(reading: Amendment) -> Span | None:
    """The fact's one host, link or label that the target does not name. Failing that, its one bare number."""
    old = reading.old
    found = [span for span in codes(old, reading.old_pieces) if not occurrences(reading.target, old[slice(*span)])]
    if len(found) > 1:
        subject_end = max((term.end for term in reading.statement.subject), default=0)
        found = [span for span in found if span[1] > subject_end]
    if len(found) > 1:
        found = [span for span in found if _shape(old[slice(*span)]) == _shape(reading.value)]
        return found[0] if len(found) == 1 else None
    if not found and not regex.search(r"[A-Za-z]{3}", reading.value):
        numbers = [piece for piece in reading.old_pieces if piece.sort == "number" and not reading.is_named(piece)]
        found = [(piece.start, piece.end) for piece in numbers if old[piece.start : piece.end].isdigit()]
    return found[0] if len(found) == 1 else None


def _shape(code: str) -> str:
    return regex.sub(r"\d+", "9", regex.sub(r"[A-Za-z]", "a", code))


def _other_words(reading: Amendment) -> Rewrite | None:
    """Swap the run of words that the fact says of its subject. It is a guess unless only one run could be meant."""
    runs, new = _runs(reading), content(reading.new_pieces)
    subject = {term.start for term in reading.statement.terms if term.in_subject}
    sorts = {piece.sort for piece in new if piece.sort and piece.kind is not TermKind.VALUE}
    alike = [[piece] for run in runs for piece in run if piece.sort in sorts] if len(new) == 1 else []
    said = [run for run in runs if not all(piece.start in subject for piece in run)]
    # With the subject named and nothing said of it, or with only the rest named, what is left is the value.
    choices = alike or said or (runs if len(runs) == 1 and (reading.target or reading.key_end) else [])
    if not _sorts(new):
        choices = [run for run in choices if not all(piece.kind is TermKind.VALUE for piece in run)]
    is_narrowed = len(choices) == 1 or reading.names_an_aspect
    if reading.value[0].isupper():
        choices = [run for run in choices if any(reading.old[piece.start].isupper() for piece in run)] or choices
    if not choices:
        return None
    run = choices[-1]
    return swap(reading, (run[0].start, run[-1].end), sure=len(choices) == 1 and is_narrowed and _is_like(run, reading))


def _runs(reading: Amendment) -> list[list[Piece]]:
    """Return the runs of neighbouring words that are neither grammar, nor verbs, nor named by the target."""
    terms = {term.start: term for term in reading.statement.terms if not term.is_article}
    runs: list[list[Piece]] = [[]]
    for piece in reading.old_pieces:
        term = terms.get(piece.start)
        if term and not (term.faint or term.kind is TermKind.VERB or reading.is_named(piece)):
            last = terms[runs[-1][-1].start] if runs[-1] else term
            if (last.kind is TermKind.VALUE) != (term.kind is TermKind.VALUE) and not _sorts(reading.new_pieces):
                runs.append([])
            runs[-1].append(piece)
        elif runs[-1] and not (piece.marks(Marker.OF, Marker.DEFINITE) or reading.old[piece.start] in ",&-'’・"):
            runs.append([])
    return [run for run in runs if run]


def _is_like(run: list[Piece], reading: Amendment) -> bool:
    """Whether the old words are of the new ones' kind and size, so that they hide nothing else."""
    new, written = content(reading.new_pieces), reading.old[run[0].start : run[-1].end]
    if bool(_sorts(run)) != bool(_sorts(new)) and not codes(reading.value, reading.new_pieces):
        return False
    if any(piece.sort == "language" for piece in new) and not any(piece.sort == "language" for piece in run):
        return False  # It may ask for a translation.
    before = [piece for piece in reading.old_pieces if piece.end <= run[0].start]
    after = [piece for piece in reading.old_pieces if piece.start >= run[-1].end]
    if reading.statement.spaced:
        names_differ = reading.value[0].isupper() and written.islower()
        return len(run) <= len(new) + 1 + (not names_differ) and not (names_differ and len(run) > 1 and after)
    set_off = bool(before) and before[-1].kind in {TermKind.MARKER, TermKind.VERB}
    return len(written) <= len(reading.value) + (5 if set_off else 1)


def _fitted(reading: Amendment, span: Span) -> Edit:
    """Widen a span over the words beside it that the new value brings too, such as an article or an honorific."""
    start, end = span
    before = [piece for piece in reading.old_pieces if piece.end <= start]
    after = [piece for piece in reading.old_pieces if piece.start >= end]
    first, last = reading.new_pieces[0], reading.new_pieces[-1]
    if reading.statement.spaced and first.marks(*_LINKS, *_ARTICLES) and len(reading.new_pieces) > 1:
        for markers in (_ARTICLES, _LINKS)[: 1 + first.marks(*_LINKS)]:
            if before and before[-1].marks(*markers):
                start = before.pop().start
    elif len(reading.new_pieces) > 1 and not (reading.statement.spaced and first.kind is TermKind.MARKER):
        reach = 2 if first.kind is TermKind.VERB else 1
        start = next((piece.start for piece in before[-reach:] if piece.key == first.key), start)
    if after and (after[0].key == last.key or (after[0].marks(Marker.HONORIFIC) and last.marks(Marker.HONORIFIC))):
        end = after[0].end
    return (start, end), reading.value
