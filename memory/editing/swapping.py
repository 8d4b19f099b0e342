"""Putting the words that a model marked in a message in place of those that it marked in a memory.

A model's marks fall on token edges, and it is weak at numbers. So they are widened to whole words and values, and what
is swapped has to be of one type.
"""

from dataclasses import dataclass, replace

import regex

from memory.editing.amend import Rewrite
from memory.editing.quantities import swap_quantities
from memory.editing.reading import Amendment, codes, content, pieces_of
from memory.search.compare.atoms import LETTER
from memory.search.compare.lexicon import Marker, TermKind
from memory.search.compare.scanning import Piece
from memory.text.facts import spliced
from memory.text.folding import Span
from memory.text.rotas import day_named, days_listed

_INSIDE_A_WORD = regex.compile(
    rf"(?<={LETTER}|\d[.,:](?=\d)){LETTER}|(?<=\d)[.,:]\d|(?<=[\p{{Katakana}}ー])[\p{{Katakana}}ー]"
)
_WHOLE_TOKEN = regex.compile(r"<@[^<>\s]+>")
_DAY_OF_MONTH = regex.compile(r"\d\d?[日号號]")
_FRAME = regex.compile(r"[^:：]{1,30}(?::\s|：)\s*(?=\S)|[每毎](?=[周週星月])")
_EDGES = ' \t\n,，、;；。!！"“”「」『』«»'
_PARTICLES = (Marker.PLACE, Marker.LINK, Marker.AGENT, Marker.OBJECT, Marker.COPULA, Marker.CHANGE)
_LOST_WORDS = 3
"""How many more words the old value may have than the new, before it may well hold something else too."""


@dataclass(frozen=True)
class WordSpan:
    """A stretch of a text."""

    within: str
    start: int
    end: int
    pieces: list[Piece]
    """Of all of the text."""

    @classmethod
    def at(cls, text: str, start: int, end: int, language: str = "") -> "WordSpan":
        """Return the whole words that a span touches, less the punctuation around them."""
        end = start + len(text[start:end].rstrip(_EDGES).removesuffix("."))
        start = end - len(text[start:end].lstrip(_EDGES))
        while start < end and _INSIDE_A_WORD.match(text, start):
            start -= 1
        while start < end and _INSIDE_A_WORD.match(text, end):
            end += 1
        words = cls(text, start, end, pieces_of(text, language))
        return words._over([mention.span() for mention in _WHOLE_TOKEN.finditer(text)])

    @property
    def text(self) -> str:
        return self.within[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def content(self) -> list[Piece]:
        return [piece for piece in content(self.pieces) if self.touches(piece.start, piece.end)]

    @property
    def values(self) -> list[Piece]:
        return [piece for piece in self.content if piece.kind is TermKind.VALUE]

    @property
    def types(self) -> list[str]:
        """The type of each of its values, in order. A link or a label such as "4C-17" is a `code`."""
        coded = [span for span in codes(self.within, self.pieces) if self.touches(*span)]
        found = {start: "code" for start, _ in coded}
        for piece in self.values:
            if not any(start <= piece.start < end for start, end in coded):
                found[piece.start] = piece.sort
        return [found[start] for start in sorted(found)]

    def touches(self, start: int, end: int) -> bool:
        return self.start < self.end and start < self.end and self.start < end

    def with_whole_values(self) -> "WordSpan":
        """Widen it over the rest of each date, amount or code that it cuts into."""
        values = [(piece.start, piece.end) for piece in self.pieces if piece.kind is TermKind.VALUE]
        return self._over([*values, *codes(self.within, self.pieces)])

    def _over(self, spans: list[Span]) -> "WordSpan":
        starts, ends = zip(self.span, *(span for span in spans if self.touches(*span)), strict=True)
        return WordSpan(self.within, min(starts), max(ends), self.pieces)


def swapped(old: WordSpan, new: WordSpan, fact: Span) -> Rewrite:
    """Return the text of `old` with `new` in its place. `fact` is where the fact that holds it lies."""
    new = _without_particles(new, old)
    old = _without_frame(old, new)
    was, value = old.with_whole_values(), new.with_whole_values()
    as_marked = _written(old, new.text)
    is_brief = len(was.content) - len(value.content) <= _LOST_WORDS
    if _says_the_value(as_marked.with_whole_values(), was, value):
        return Rewrite(as_marked.within, sure=is_brief)
    if was.types == value.types:
        drops_a_lead = was.start < old.start and value.start == new.start  # The "evening" of "晚上11点".
        return Rewrite(_written(was, value.text).within, sure=is_brief and not drops_a_lead)
    if value.values == value.content:
        for start, end in (was.span, fact):
            reading = Amendment.of(old.within[start:end], value.text, within=old.within)
            if edits := [((start + a, start + b), words) for (a, b), words in swap_quantities(reading)]:
                agrees = all(any(a < p.end and p.start < b for (a, b), _ in edits) for p in was.content)
                return Rewrite(spliced(old.within, edits), sure=agrees)
    return Rewrite(as_marked.within, sure=False)


def _without_particles(new: WordSpan, old: WordSpan) -> WordSpan:
    """Drop a preposition or particle from either end of the new words, where the old text keeps one of its own."""
    ours, theirs = ([p for p in each.pieces if each.touches(p.start, p.end)] for each in (new, old))
    before = [piece for piece in old.pieces if piece.end <= old.start]
    has_one = bool(before) and before[-1].marks(*_PARTICLES) and not before[-1].marks(Marker.COPULA)
    if len(ours) > 1 and theirs and has_one and ours[0].marks(*_PARTICLES) and not theirs[0].marks(*_PARTICLES):
        new = replace(new, start=ours[1].start)
    if len(ours) > 1 and theirs and ours[-1].marks(*_PARTICLES) and not theirs[-1].marks(*_PARTICLES):
        new = replace(new, end=max(ours[-2].end, new.start))
    return new


def _without_frame(old: WordSpan, new: WordSpan) -> WordSpan:
    """Leave in place what the new words do not bring again: an entry's key, an "every", a closing particle or verb."""
    if (frame := _FRAME.match(old.text)) and not _FRAME.match(new.text):
        old = replace(old, start=old.start + frame.end())
    ours, theirs = ([p for p in each.pieces if each.touches(p.start, p.end)] for each in (old, new))
    if len(ours) < 2 or not theirs:
        return old
    if (
        days_listed(old.within) and day_named(old.within[old.start : ours[0].end].lower()) and not new.types
    ):  # The "Tue" of "Tue Vik".
        old = replace(old, start=ours[1].start)
    if _closes(ours[-1]) and not _closes(theirs[-1]) and old.start < ours[-1].start == ours[-2].end:
        old = replace(old, end=ours[-1].start)
    return old


def _closes(piece: Piece) -> bool:
    return piece.kind in (TermKind.MARKER, TermKind.VERB) and not piece.marks(Marker.HONORIFIC)


def _says_the_value(written: WordSpan, was: WordSpan, value: WordSpan) -> bool:
    """Whether a swap inside a value left one of the old type that is the new one, or has it: "10月2日" has "2日"."""
    if written.types != was.types or "code" in was.types or len(was.types) != len(value.types):
        return False
    return all(
        ours.key.replace(" -", " ") == theirs.key
        or (theirs.sort == "number" != ours.sort)
        or _DAY_OF_MONTH.fullmatch(value.within, theirs.start, theirs.end)
        for ours, theirs in zip(written.values, value.values, strict=False)
    )


def _written(old: WordSpan, value: str) -> WordSpan:
    """Return the value in its place. It also replaces the words beside it that it brings too, such as an article."""
    text, folded = old.within, value.lower()
    sizes = range(len(value) - 1, 0, -1)
    before = (n for n in sizes if text[: old.start].lower().endswith(folded[:n]) and _is_edge(value, n))
    after = (n for n in sizes if text[old.end :].lower().startswith(folded[-n:]) and _is_edge(value, len(value) - n))
    start = next((old.start - n for n in before if _is_edge(text, old.start - n)), old.start)
    end = next((old.end + n for n in after if _is_edge(text, old.end + n)), old.end)
    result = text[:start] + value + text[end:]
    return WordSpan(result, start, start + len(value), pieces_of(result))


def _is_edge(text: str, position: int) -> bool:
    return not _INSIDE_A_WORD.match(text, position)
