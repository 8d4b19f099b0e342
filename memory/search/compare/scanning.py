"""A text as a row of pieces: values, words that the lexicon knows, and the rest."""

from dataclasses import dataclass, replace

import regex

from memory.search.compare.atoms import ATOM
from memory.search.compare.lexicon import Marker, TermEntry, TermKind, TermLexicon, lexicon
from memory.text.folding import Folded
from memory.text.language import likeliest_language
from memory.text.tokens import MENTION

_HIRAGANA = regex.compile(r"\p{Hiragana}")
_HAN = regex.compile(r"\p{Han}")
_MEANINGFUL = regex.compile(r"[\w\p{S}]")
_IDENTIFIER = regex.compile(r"[\d#@_./]")


@dataclass(frozen=True, slots=True)
class Piece:
    kind: TermKind
    key: str
    sort: str
    start: int  # In the original text.
    end: int
    denies: bool = False

    def marks(self, *markers: Marker) -> bool:
        return self.kind is TermKind.MARKER and self.key in markers


def lexicon_for(folded: Folded) -> TermLexicon:
    """Return the lexicon of the text's language. Between equals, take the one that knows more of its words."""
    return lexicon(likeliest_language(folded.typed, lambda language: lexicon(language).count_known(folded.text)))


def scan(folded: Folded, words: TermLexicon) -> list[Piece]:
    matches = list(ATOM.finditer(folded.text))
    atoms = [match[0] for match in matches]
    stems = [words.stem(atom) for atom in atoms]
    pieces: list[Piece] = []
    done = 0
    for index, match in enumerate(matches):
        if match.start() < done:
            continue
        start, done = match.span()
        known = words.phrase_at(atoms, stems, index)
        if known and words.verb_last and _is_bare_stem(known, folded.text[done : done + 1]):
            known = None
        known_end = matches[index + known[1] - 1].end() if known else start
        written = folded.typed[slice(*folded.span(start, done))]
        value = words.values.at(folded.text, start)
        if value and value.end >= known_end + (known is not None and known[0].sort == "frequency"):
            entry, start, done = TermEntry(TermKind.VALUE, value.key, value.sort), value.start, value.end
        elif (index and _is_label(written, known[0] if known else None)) or words.names.match(folded.text, start):
            entry = TermEntry(TermKind.NAME, match[0])
        elif in_context := words.in_context(folded.text, start):
            entry, done = in_context
        elif known and not (pieces and _is_namesake(written, known, pieces[-1], folded.typed)):
            entry, done = known[0], known_end
        elif _is_inflection(match[0], pieces):
            entry = TermEntry(TermKind.MARKER, Marker.FILLER, "inflection")
        else:
            entry = _unknown(match[0], stems[index], written, leads=index == 0 and words.spaced, spaced=words.spaced)
        pieces.append(Piece(entry.kind, entry.key, entry.sort, *folded.span(start, done), entry.denies))
        if pieces[-1].marks(Marker.HONORIFIC):
            _mark_name(pieces)
    return pieces


def _mark_name(pieces: list[Piece]) -> None:
    """Mark as a name the unknown characters before the honorific that ends `pieces`."""
    for index in range(len(pieces) - 2, -1, -1):
        if pieces[index].kind is not TermKind.WORD:
            return
        pieces[index] = replace(pieces[index], kind=TermKind.NAME)


def _is_bare_stem(known: tuple[TermEntry, int], following: str) -> bool:
    """Whether a Japanese verb of one character lacks its ending, and so is part of a noun."""
    entry, length = known
    return entry.kind is TermKind.VERB and length == 1 and bool(_HAN.match(following))


def _is_label(written: str, entry: TermEntry | None) -> bool:
    """Whether a small word is really a label: the A of "plan A", the US of "the US office"."""
    small_word = entry is not None and entry.key in {Marker.INDEFINITE, Marker.WE, Marker.FILLER}
    return written == "A" or (small_word and written.isupper() and len(written) <= 3)


def _is_namesake(written: str, known: tuple[TermEntry, int], before: Piece, text: str) -> bool:
    """Whether a capital in mid-sentence makes a name of a common word: "on Drive", "with Teams"."""
    entry, length = known
    slight = entry.kind is TermKind.VERB or (entry.sort == "team" and written.endswith("s"))
    follows_link = before.marks(Marker.PLACE, Marker.LINK, Marker.AGENT, Marker.OF) or before.key == "use"
    return slight and length == 1 and written.istitle() and follows_link and not text.istitle()


def _is_inflection(atom: str, before: list[Piece]) -> bool:
    """Whether this is hiragana that trails a stem. After a particle it begins a word instead."""
    if not before or not _HIRAGANA.match(atom):
        return False
    last = before[-1]
    if last.kind is TermKind.MARKER:
        return last.sort == "inflection" or last.marks(Marker.CHANGE, Marker.NEGATION, Marker.CEASED)
    return last.kind is TermKind.VERB or bool(_HAN.match(last.key))


def _unknown(atom: str, stem: str, written: str, *, leads: bool, spaced: bool) -> TermEntry:
    if MENTION.fullmatch(atom):
        return TermEntry(TermKind.NAME, written, "person")
    if not _MEANINGFUL.search(atom):
        return TermEntry(TermKind.MARKER, Marker.STOP if atom in ",;.!?。、(" else Marker.FILLER)
    foreign = not spaced and atom.isascii()
    if foreign or _IDENTIFIER.search(atom) or (written[leads:] != written[leads:].lower()):
        return TermEntry(TermKind.NAME, stem)
    return TermEntry(TermKind.WORD, stem)
