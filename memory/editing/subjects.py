"""Whether a message speaks of the same person and thing as a memory, going by their words alone.

A model finds "crew call" much like "cast call". Whatever the words cannot confirm is a reason to ask.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile

import regex

from memory.editing.reading import content
from memory.editing.swapping import WordSpan
from memory.search.compare.lexicon import Marker, TermKind, lexicon
from memory.search.compare.scanning import Piece
from memory.text.folding import fold_characters
from memory.text.words import RELATIVES, read

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_KANA = regex.compile(r"\p{Hiragana}+")
_DECIMALS = regex.compile(r"\.\d+")
_NOUNS = (TermKind.WORD, TermKind.NAME, TermKind.KNOWN)
_BEINGS = RELATIVES | {"pets", "manager"}
_SPEAKER = (Marker.ME, Marker.MY)
_BEFORE, _AFTER = -1, 1


@dataclass(frozen=True)
class Subjects:
    """A memory and a message, each read without the value that changes, if one does."""

    old: WordSpan
    new: WordSpan
    language: str
    is_order: bool = False
    """The message may open with a verb that the lexicon lacks."""

    @cached_property
    def shared(self) -> list[list[Piece]]:
        """The runs of the message's words that the memory has too."""
        runs = [list(run) for known, run in groupby(self.new.pieces, key=self._is_shared) if known]
        return [run for run in runs if not self._is_chance(run)]

    @property
    def words(self) -> str:
        """Those words, as typed."""
        return " ".join(self.new.within[run[0].start : run[-1].end] for run in self.shared)

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(piece.key for run in self.shared for piece in run)

    @property
    def names_nothing(self) -> bool:
        """Whether the message gives a value, and does not say of what: "no, it's 10"."""
        return not any(map(self._is_foreign, self.new.pieces))

    @property
    def differ(self) -> bool:
        """Whether either says that it is about someone or something that the other is not."""
        return self._has_other_value or self._has_other_being or self._has_other_name or any(self._qualifiers())

    @property
    def says_more(self) -> bool:
        """Whether the message goes on from a shared word to one of its own, which may be a verb or another thing."""
        return any(self._is_foreign(piece) for _, _, piece in self._neighbours())

    @property
    def unexplained(self) -> int:
        """How many stretches of the message are not the memory's words, the new value, or the words of a change."""
        said = (piece for piece in self.new.pieces if piece.sort != "inflection")
        return sum(is_new for is_new, _ in groupby(said, key=self._is_unexplained))

    def says(self, *markers: Marker) -> bool:
        return any(piece.marks(*markers) for piece in self.new.pieces)

    def _is_unexplained(self, piece: Piece) -> bool:
        is_verb = piece.kind is TermKind.VERB and not self.new.touches(piece.start, piece.end)
        return self._is_foreign(piece) or (is_verb and not self._is_shared(piece))

    def _is_shared(self, piece: Piece) -> bool:
        if piece.kind is TermKind.MARKER or self.new.touches(piece.start, piece.end):
            return False
        return bool(_matches(piece, self.new, self.old))

    def _is_chance(self, run: Sequence[Piece]) -> bool:
        """Whether it is an ending, or one character of a longer word that the memory lacks."""
        written = self.new.within[run[0].start : run[-1].end]
        if _KANA.fullmatch(written) and len(written) < 3:
            return True
        touching = (p for p in content(self.new.pieces) if p.end == run[0].start or p.start == run[-1].end)
        return len(written) == 1 and any(p.kind is TermKind.WORD and self._is_foreign(p) for p in touching)

    def _is_foreign(self, piece: Piece) -> bool:
        """Whether it is a noun of the message that the memory lacks, and more than an aspect such as "time"."""
        is_verb = self.is_order and piece == content(self.new.pieces)[0] and lexicon(self.language).spaced
        return _is_noun(piece, self.new) and not is_verb and not _matches(piece, self.new, self.old)

    def _is_unsaid(self, piece: Piece) -> bool:
        return _is_noun(piece, self.old) and not _matches(piece, self.old, self.new)

    @property
    def _has_other_value(self) -> bool:
        """Whether the message has a day or a number that is neither the new value nor in the memory."""
        values = (p for p in self.new.pieces if p.kind is TermKind.VALUE and not self.new.touches(p.start, p.end))
        return any(piece.key != "1" and not _matches(piece, self.new, self.old) for piece in values)

    @property
    def _has_other_being(self) -> bool:
        """Whether one is about a relative or a pet that the other does not name."""
        ours, theirs = _beings(self.new), _beings(self.old)
        is_of_speaker = self.says(*_SPEAKER) or not lexicon(self.language).spaced
        return bool(ours - _senses(self.old.within)) or bool(is_of_speaker and theirs and not ours)

    @property
    def _has_other_name(self) -> bool:
        foreign = any(p.kind is TermKind.NAME and self._is_foreign(p) for p in self.new.pieces)
        return foreign and any(p.kind is TermKind.NAME and self._is_unsaid(p) for p in self.old.pieces)

    def _qualifiers(self) -> Iterator[Piece]:
        """Yield the message's words that narrow a shared one, and a "my" that stands where the memory has an owner."""
        is_speakers = any(piece.marks(*_SPEAKER) for piece in self.old.pieces)
        for edge, side, piece in self._neighbours():
            beside = (_neighbour(self.old, same, side) for same in _matches(edge, self.new, self.old))
            is_opposed = any(other and self._is_unsaid(other) for other in beside)
            is_another_owner = side == _BEFORE and piece.marks(*_SPEAKER) and is_opposed and not is_speakers
            if is_another_owner or (self._is_foreign(piece) and (is_opposed or self._may_narrow(edge, side, piece))):
                yield piece

    def _neighbours(self) -> Iterator[tuple[Piece, int, Piece]]:
        """Yield each end of each shared run, with its side and the message's word on that side."""
        for run in self.shared:
            for edge, side in ((run[0], _BEFORE), (run[-1], _AFTER)):
                if piece := _neighbour(self.new, edge, side):
                    yield edge, side, piece

    def _may_narrow(self, edge: Piece, side: int, piece: Piece) -> bool:
        """Whether a word is a name, or stands where the language puts what qualifies a noun."""
        words = lexicon(self.language)
        if piece.kind is TermKind.NAME or side == (_AFTER if words.head_first else _BEFORE):
            return True
        is_linked = abs(self.new.pieces.index(piece) - self.new.pieces.index(edge)) > 1
        return is_linked and words.spaced and not words.head_first  # "The budget for Pinter".


def _matches(piece: Piece, ours: WordSpan, theirs: WordSpan) -> list[Piece]:
    """Where the other text has a word. One with no spaces around it may have been cut differently there."""
    alike = (other for other in content(theirs.pieces) if other.key == piece.key)
    if same := [other for other in alike if _decimals(other, theirs) == _decimals(piece, ours)]:
        return same
    written = fold_characters(ours.within[piece.start : piece.end])
    if piece.kind is TermKind.VALUE or not _UNSPACED.match(written):
        return []
    at = fold_characters(theirs.within).find(written)
    return [other for other in theirs.pieces if at >= 0 and other.start < at + len(written) and at < other.end]


def _decimals(piece: Piece, words: WordSpan) -> list[str]:
    """As written, since version 3.10 is not version 3.1."""
    return _DECIMALS.findall(words.within, piece.start, piece.end) if piece.sort == "number" else []


def _is_noun(piece: Piece, words: WordSpan) -> bool:
    written = words.within[piece.start : piece.end]
    is_slight = piece.sort in {"aspect", "frequency"} or _KANA.fullmatch(written) or not any(map(str.isalnum, written))
    return piece.kind in _NOUNS and not is_slight and not words.touches(piece.start, piece.end)


def _neighbour(words: WordSpan, piece: Piece, side: int) -> Piece | None:
    """The word next to one, or the one that "of", "of the" or a following "for" links it to."""
    onward = words.pieces[::side]
    beyond = onward[onward.index(piece) + 1 :]
    links = (Marker.OF, Marker.HONORIFIC, *([Marker.PURPOSE] if side == _AFTER else []))
    between = list(takewhile(lambda other: other.marks(*links, Marker.DEFINITE), beyond))
    is_parted = between and all(other.marks(Marker.DEFINITE) for other in between)
    return None if is_parted else next(iter(beyond[len(between) :]), None)


def _beings(words: WordSpan) -> set[str]:
    rest = read(f"{words.within[: words.start]} {words.within[words.end :]}").words
    return {sense for word in rest if not _BEINGS.isdisjoint(word.entry.topics) for sense in word.entry.senses}


def _senses(text: str) -> set[str]:
    return {sense for word in read(text).words for sense in word.entry.senses}
