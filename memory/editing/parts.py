"""A text as its smallest parts, which are its facts and the items that a fact lists, and cutting or adding one."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from memory.search.compare.lexicon import TermKind
from memory.search.compare.statement import read
from memory.text.exchanges import is_exchange
from memory.text.fact_grammar import LABEL, FactGrammar, between, for_matching, grammar_for
from memory.text.facts import Fact, cuts_for, facts, spliced
from memory.text.folding import Span
from memory.text.patterns import lazy_regex
from memory.text.rotas import SHIFT
from memory.text.tokens import fold

Edit = tuple[Span, str]

_UNSPACED = lazy_regex(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
ENTRY = lazy_regex(rf"(?:(?P<key>.{{1,40}}?)(?:\s[-–—=]\s|:\s|：\s?|\s?(?:→|->)\s?|\t)|{SHIFT.pattern})\S")
ROW = lazy_regex(r"(?P<key>[\p{Han}\p{Katakana}ー]{1,6})\s+(?P<value>[\p{Han}\p{Katakana}ー]{1,6}(?:さん)?)")
"""A row of a table in Chinese or Japanese, if there are others. Alone, it may be a list of two."""
_ONE_NAME = lazy_regex(r".*\b(?:is|est) (?:the |chez |at |with )?\p{Lu}\S* (?:and|et) \p{Lu}\S*")
"""One thing with two names in it: "the printer is Hale and Sons"."""
_AGREES = lazy_regex(r"\s|都")
"""Opens what is said of several subjects, where that shows their number."""
_LONGEST_ITEM = 80
_BARE_COMMA = lazy_regex(r"\s*[,，]\s*")


@dataclass(frozen=True, slots=True)
class TextPart:
    text: str
    start: int
    end: int
    fact: Fact
    stem: str = ""
    """The words before a fact's first item, which hold for each: the "I avoid " of "I avoid figs and plums"."""
    tail: str = ""
    """The same, after its last."""

    @classmethod
    def of(cls, fact: Fact) -> "TextPart":
        return cls(fact.text, fact.start, fact.end, fact)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_item(self) -> bool:
        return self.text != self.fact.text

    @property
    def is_one_subject(self) -> bool:
        """Whether it is one of several of which the same is said: the "Bo" of "Uma and Bo are off on Fridays"."""
        return self.is_item and bool(self.tail) and not self.stem

    @property
    def statement(self) -> str:
        """The part as a sentence of its own, without the title of its list."""
        stem = "" if LABEL.fullmatch(self.stem) else self.stem
        return f"{self.fact.subject}{stem}{self.text}{self.tail}"

    @property
    def heading(self) -> str:
        return f"{self.fact.heading} {self.stem if LABEL.fullmatch(self.stem) else ''}".strip()

    @property
    def whole(self) -> str:
        """The part with all that it needs to be understood alone."""
        return f"{self.heading}{'' if self.heading.endswith('：') else ' '}{self.statement}".strip()


def parts(text: str) -> list[TextPart]:
    if is_exchange(text):  # Neither a question nor its outcome says anything alone.
        whole = 0, len(text)
        return [TextPart.of(Fact(text, *whole, sentence=whole, line=whole))]
    grammar = grammar_for(text)
    every = facts(text)
    is_table = sum(bool(ROW.fullmatch(fact.text)) for fact in every) > 1
    listing = [(fact, [] if is_table and ROW.fullmatch(fact.text) else _items(fact, grammar)) for fact in every]
    return [part for fact, items in listing for part in items or [TextPart.of(fact)]]


def key_of(entry: str) -> str:
    """Return what an entry such as "Tue - Ann" is listed under, folded, or nothing if it has no such form."""
    return fold(found["key"]).strip() if (found := ENTRY.match(entry)) else ""


def joined(chosen: Sequence[TextPart], every: Sequence[TextPart]) -> list[TextPart]:
    """Return the chosen parts, with a whole fact in place of all of its items."""
    found: list[TextPart] = []
    sizes = Counter(part.fact for part in every)
    for fact, members in groupby(chosen, key=lambda part: part.fact):
        items = list(members)
        found += [TextPart.of(fact)] if len(items) == sizes[fact] else items
    return found


def edited(text: str, *, dropped: Collection[TextPart] = (), swaps: Collection[Edit] = ()) -> str:
    """Return the text with some parts cut out, and with new words in place of some spans of the others."""
    every, dropped = parts(text), set(dropped)
    gone = [part for part in every if part in dropped or TextPart.of(part.fact) in dropped]
    going = joined(gone, every)
    whole_facts = [part.fact for part in going if not part.is_item]
    edits = [(span, "") for span in cuts_for(text, whole_facts)] if whole_facts else []
    for fact in {part.fact for part in going if part.is_item}:
        edits += _item_cuts(text, [part for part in every if part.fact == fact], set(gone))
    return spliced(text, [*edits, *swaps])


def lost(before: str, after: str) -> list[str]:
    """Return what a text said and no longer says, one statement at a time."""
    every, kept = parts(before), {part.statement for part in parts(after)}
    if len(every) < 2:
        return [] if before == after or (every and every[0].statement in kept) else [before]
    return [part.statement if _says_something(part) else part.whole for part in every if part.statement not in kept]


def strands_plural(before: str, after: str) -> bool:
    """Whether a change leaves one subject with words that were meant for several: "Uma are off on Fridays"."""
    plural = {part.tail for part in parts(before) if part.is_one_subject and _AGREES.match(part.tail)}
    return any(part.text.endswith(tuple(plural)) for part in parts(after) if not part.is_item)


def with_entry(text: str, entry: str, after: TextPart) -> str:
    """Return the text with one more entry, joined to `after` as the entries of its list are joined."""
    every, fact = parts(text), after.fact
    siblings = [part for part in every if part.fact == fact]
    comma = "、" if _UNSPACED.search(text) else ", "
    if after.is_item:
        joints = [text[a.end : b.start] for a, b in pairwise(siblings)]
        last, (*_, previous, _) = siblings[-1], siblings
        inner = joints[0] if not regex.search(r"\w", joints[0]) else comma
        return spliced(text, [((previous.end, last.start), inner), ((last.end, last.end), joints[-1] + entry)])
    on_line = [part.fact for part in every if part.fact.line == fact.line]
    if "\n" in text and len(set(on_line)) == 1:
        bullet = regex.sub(r"\d+", lambda number: str(int(number[0]) + 1), text[fact.line[0] : fact.start])
        return spliced(text, [((fact.line[1], fact.line[1]), f"\n{bullet}{entry}")])
    earlier = [other for other in on_line if other.end < fact.start]
    joint = text[earlier[-1].end : fact.start] if earlier else comma
    return spliced(text, [((fact.end, fact.end), joint + entry)])


def with_sentence(text: str, sentence: str) -> str:
    """Return the text with another sentence at its end."""
    if "\n" in text or not text:
        return f"{text}\n{sentence}".strip()
    unspaced = _UNSPACED.search(text)
    return text + ("" if text[-1] in ".!?。！？" else "。" if unspaced else ".") + ("" if unspaced else " ") + sentence


def _says_something(part: TextPart) -> bool:
    return bool(grammar_for(part.whole).clause.search(for_matching(part.statement)))


def _item_cuts(text: str, items: list[TextPart], gone: Collection[TextPart]) -> Iterator[Edit]:
    """Cut items out, and keep the list's last "and" before whichever item is now the last."""
    kept = [item for item in items if item not in gone]
    joints = [text[a.end : b.start] for a, b in pairwise(items)]
    yield (items[0].start, kept[0].start), ""
    yield (kept[-1].end, items[-1].end), ""
    after = dict(zip(items, joints, strict=False))
    for a, b in pairwise(kept):
        yield (a.end, b.start), joints[-1] if b is kept[-1] else after[a]


def _items(fact: Fact, grammar: FactGrammar) -> list[TextPart]:
    text = for_matching(fact.text)
    label = LABEL.match(text)
    start = label.end() if label else 0
    spans = [(start + a, start + b) for a, b in between(grammar.item_joiner, text[start:])]
    entries = [text[a:b] for a, b in spans]
    if len(spans) < 2 or any(map(grammar.dependent.search, entries)) or any(map(grammar.condition.search, entries)):
        return []
    if _ONE_NAME.fullmatch(text) or (not label and grammar.mutual.search(entries[-1])):
        return []
    end = len(text)
    if not label and not _are_parallel(entries):
        stem, tail = grammar.stem.search(entries[0]), grammar.tail.search(entries[-1])
        commas_only = all(_BARE_COMMA.fullmatch(text[a:b]) for (_, a), (b, _) in pairwise(spans))
        if commas_only and (len(spans) == 2 or (stem and regex.search(r"\d", entries[0][stem.end() :]))):
            return []  # "Leeds, England" and "4 Mill Lane, Leeds, LS1" are one thing.
        start, end = stem.end() if stem else 0, spans[-1][0] + tail.start() if tail else end
        has_and = regex.search(r"\w", text[spans[-2][1] : spans[-1][0]])
        if not tail and has_and and (values := _among_values(entries[0], entries[-1])):
            start, end = start or values[0], spans[-1][0] + values[1]
        elif not (stem or tail or fact.heading) and (
            any(map(grammar.clause.search, entries)) or (has_and and _runs_on(entries))
        ):
            return []
    spans = [(max(a, start), min(b, end)) for a, b in spans]
    if any(a >= b for a, b in spans):
        return []
    around = fact.text[:start], fact.text[end:]
    return [TextPart(fact.text[a:b], fact.start + a, fact.start + b, fact, *around) for a, b in spans]


def _among_values(first: str, last: str) -> Span | None:
    """Where a list of values starts in its first entry and ends in its last, if words follow: "Monday and Friday nights"."""
    if max(len(first), len(last)) > _LONGEST_ITEM:
        return None
    before, after = read(first).terms, read(last).terms
    if not (before and after) or not before[-1].kind is after[0].kind is TermKind.VALUE:
        return None
    a, b = before[-1], after[0]
    return (a.start, b.end) if a.sort == b.sort and a.end == len(first) and not b.start and b.end < len(last) else None


def _runs_on(entries: list[str]) -> bool:
    """Whether the last entry may end in what is said of all of them: "Uma and Bo juggle payroll"."""
    *earlier, previous, last = entries
    if _UNSPACED.search(last):
        return len(last) > len(previous)
    return len(last.split()) > len(previous.split()) and (not earlier or last[0].isupper())


def _are_parallel(entries: list[str]) -> bool:
    """Whether each entry has its own subject and value: "doors 6pm, dinner 7pm", "tea is from Ito, milk from Lee"."""
    if all(regex.match(r"\D{2,}\d", entry) or SHIFT.match(entry) for entry in entries):
        return True
    inner = [set(regex.findall(r"(?<=\S )\p{Ll}{1,4}(?= \S)", entry)) for entry in entries]
    return bool(set.intersection(*inner))
