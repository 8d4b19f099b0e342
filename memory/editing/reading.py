"""A fact and the new value for it, read side by side."""

from dataclasses import dataclass
from functools import cached_property

import regex

from memory.editing.parts import ENTRY
from memory.search.compare.lexicon import Marker, TermKind, lexicon
from memory.search.compare.scanning import Piece, lexicon_for, scan
from memory.search.compare.statement import Statement, read
from memory.text.fact_grammar import for_matching, grammar_for
from memory.text.folding import Folded, Span

LONGEST = 300
"""The most characters that are read word by word."""

_WRAPPING = ' \t\n.。!！"“”「」『』«»'
_PREDICATING = (Marker.COPULA, Marker.PAST, Marker.NEGATION, Marker.CEASED, Marker.CHANGE, Marker.OBJECT)
_TOKEN = regex.compile(r"(?:\w+://\S*[\w/]|[#+~/]?[A-Za-z\d](?:[A-Za-z\d@/.:+_~-]*[A-Za-z\d])?)(?: \d+\b(?![:.,]\d))*")


@dataclass(frozen=True)
class Amendment:
    old: str
    value: str
    target: str
    """The words that said what to change: its subject, or its old value."""
    language: str

    @classmethod
    def of(cls, old: str, value: str, target: str = "", *, within: str = "") -> "Amendment":
        """Read a fact, in the language of the text that it is `within`."""
        value = value.strip(_WRAPPING)
        lead_in = grammar_for(value).lead_in.search(for_matching(value))
        language = lexicon_for(Folded.spelled_out((within or old)[:LONGEST])).language
        return cls(old, value[lead_in.end() :] if lead_in else value, target[:LONGEST].strip(_WRAPPING), language)

    @cached_property
    def statement(self) -> Statement:
        return read(self.old, self.language)

    @cached_property
    def old_pieces(self) -> list[Piece]:
        return scan(Folded.spelled_out(self.old), lexicon(self.language))

    @cached_property
    def new_pieces(self) -> list[Piece]:
        return pieces_of(self.value, self.language)

    @cached_property
    def target_content(self) -> list[Piece]:
        return content(pieces_of(self.target, self.language))

    def is_named(self, piece: Piece) -> bool:
        """Whether a piece of the fact says what it is about, as the target does or as the key of its entry."""
        first = next(other for other in self.old_pieces if other.key == piece.key)
        return piece.end <= self.key_end or (
            piece == first and any(piece.key == each.key for each in self.target_content)
        )

    @cached_property
    def key_end(self) -> int:
        return found.end("key") if (found := ENTRY.match(self.old)) else 0

    @property
    def names_an_aspect(self) -> bool:
        """Whether the target says more than the fact's own words: the "contact" of "the invoice contact"."""
        return any(not self.is_old(piece) or piece.kind is TermKind.VERB for piece in self.target_content)

    def is_old(self, piece: Piece) -> bool:
        return any(piece.key == other.key for other in self.old_pieces)

    @cached_property
    def is_statement(self) -> bool:
        """Whether the new words say something by themselves, rather than being a value alone."""
        pieces, subject = self.new_pieces, self.statement.subject
        if self.statement.spaced and len(pieces) > 1 and pieces[0].marks(Marker.ME, Marker.WE):
            return self.value[: pieces[0].end] != "on" or self.language == "fr"
        if any(piece.marks(*_PREDICATING) and self._is_word(piece) for piece in pieces[1:-1]):
            return True
        opening = {piece.key for piece in content(pieces)[: len(subject) + 1]}
        is_name = self.value.istitle() and not self.old[subject[0].start].isupper() if subject else False
        if subject and len(content(pieces)) > len(subject) and {t.key for t in subject} <= opening and not is_name:
            return True
        verbs = [piece for piece in pieces[1:] if piece.kind is TermKind.VERB and self._is_word(piece)]
        verbs = [verb for verb in verbs if not self.value[: verb.end].endswith("ing")]
        return any(self.is_old(verb) or (verb is not pieces[-1] and self.statement.spaced) for verb in verbs)

    def _is_word(self, piece: Piece) -> bool:
        """Whether it is neither part of a code nor the capitalized word of a name."""
        written = self.value[piece.start : piece.end]
        return not written.istitle() and not any(a <= piece.start < b for a, b in codes(self.value, self.new_pieces))


def pieces_of(text: str, language: str = "") -> list[Piece]:
    """Scan words in their own language and in the one given, and return the better reading."""
    folded = Folded.spelled_out(text)
    own = lexicon_for(folded)
    if language in ("", own.language):
        return scan(folded, own)
    readings = scan(folded, lexicon(language)), scan(folded, own)
    return min(readings, key=lambda pieces: sum(piece.kind in {TermKind.WORD, TermKind.NAME} for piece in pieces))


def content(pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.kind is not TermKind.MARKER]


def codes(text: str, pieces: list[Piece]) -> list[Span]:
    """Return the hosts, links, telephone numbers and labels such as "4C-17", which are replaced whole or not at all."""
    found = []
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        inside = [piece for piece in content(pieces) if piece.start < end and start < piece.end]
        if " " in token[0] and not regex.match(r"\+?\d+ ", token[0]):
            end = start + token[0].index(" ")
            inside = [piece for piece in inside if piece.start < end]
        values = all(piece.kind is TermKind.VALUE for piece in inside)
        is_value = values and (len(inside) == 1 or any(piece.sort != "number" for piece in inside))
        if inside and not is_value and regex.search(r"\d|\w[.@/_]\w", text[start:end]):
            found.append((start, end))
    return found
