"""Splitting a text into its facts: the lines, sentences and clauses that can change by themselves.

Each fact knows where it stands, so that one can be cut out or swapped and the rest kept as it was typed.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from memory.text.fact_grammar import LABEL, FactGrammar, between, for_matching, grammar_for
from memory.text.folding import Span
from memory.text.rotas import SHIFT
from memory.text.sentences import sentence_spans

_LINE = regex.compile(r"(?:```.*?```|[^\n])+", regex.DOTALL)
_BULLET = regex.compile(r"\s*(?:[-*+–—]\s+|[•・●◦▪]\s*|\d{1,3}(?:[.)]\s+|[、）]\s*))?")
_FULL_STOP = regex.compile(r"\.\s|。")
_STOPS = ".。;； \t\r"
_LONGEST_TITLE = 60
_EDGE = 60
"""How much is read at each end of a long clause, so that time stays linear in the text."""


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    """As typed, without its bullet, its full stop or the words that join it to the next."""
    start: int
    end: int
    sentence: Span
    line: Span
    heading: str = ""
    """The title of the list that it is in."""
    subject: str = ""
    """The subject that it shares with an earlier clause: the "I " of "I live in Ghent and speak Dutch"."""

    @property
    def statement(self) -> str:
        """The fact as a sentence of its own."""
        return self.subject + self.text

    @property
    def whole(self) -> str:
        """The fact with all that it needs to be understood alone."""
        return f"{self.heading} {self.statement}".lstrip()


def facts(text: str) -> list[Fact]:
    """Return the facts of a text in order. Words that cannot stand alone stay with the clause that they belong to."""
    grammar = grammar_for(text)
    lines = [line.span() for line in _LINE.finditer(text) if line[0].strip()]
    found: list[Fact] = []
    heading, previous_end = "", 0
    for index, line in enumerate(lines):
        if text.count("\n", previous_end, line[0]) > 1 and found and found[-1].line[1] == previous_end:
            heading = ""
        previous_end = line[1]
        if _is_heading(text, lines, index, grammar):
            heading = text[slice(*line)].strip()
        else:
            found += [replace(fact, heading=fact.heading or heading) for fact in _of_line(text, line, grammar)]
    return found


def without(text: str, dropped: Collection[Fact]) -> str:
    """Return the text less some of its facts, each with what joined it to the rest. An emptied list loses its title."""
    return spliced(text, [(cut, "") for cut in cuts_for(text, dropped)])


def spliced(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """Return the text with new words in place of each span. Spans may overlap."""
    pieces: list[str] = []
    done = 0
    for (start, end), words in sorted(edits):
        pieces += text[done:start], words
        done = max(done, end)
    return "".join([*pieces, text[done:]]).strip()


def cuts_for(text: str, dropped: Collection[Fact]) -> list[Span]:
    """Return the spans that go with some facts."""
    every, gone = facts(text), {fact.start for fact in dropped}
    if all(fact.start in gone for fact in every):
        return [(0, len(text))]
    cuts: list[Span] = []
    for heading, members in groupby(every, key=lambda fact: fact.heading):
        listed = list(members)
        if heading and all(fact.start in gone for fact in listed):
            title = text.rindex(heading, 0, listed[0].start)
            if title < listed[0].line[0]:
                cuts.append((title, listed[0].line[0]))
    for line, members in groupby(every, key=lambda fact: fact.line):
        cuts += _cuts(text, line, list(members), gone)
    return cuts


def _cuts(text: str, line: Span, members: list[Fact], gone: set[int]) -> Iterator[Span]:
    if all(fact.start in gone for fact in members):
        yield line[0], line[1] + 1
        return
    for index, fact in enumerate(members):
        if fact.start not in gone:
            continue
        before, after = ([f for f in side if f.start not in gone] for side in (members[:index], members[index + 1 :]))
        if after and after[0].sentence == fact.sentence:
            lent = after[0].subject if fact.text.startswith(after[0].subject) else ""
            yield fact.start + len(lent), members[index + 1].start
        elif before and before[-1].sentence == fact.sentence:
            yield before[-1].end, fact.end
        elif after:
            yield fact.start, members[index + 1].start
        else:
            last = before[-1].sentence[1]
            yield last - (text[last - 1] in ";；"), line[1]


def _is_heading(text: str, lines: list[Span], index: int, grammar: FactGrammar) -> bool:
    line, following = text[slice(*lines[index])].strip(), [text[slice(*each)] for each in lines[index + 1 : index + 3]]
    if not following or _bullet(line).strip():
        return False
    if line.endswith((":", "：")):
        return True
    # With no colon, it takes a short line that says nothing, above lines that are plainly entries.
    entries = all(
        _bullet(each).strip() or SHIFT.match(each) or regex.search(r"\s[-–—|]\s|[:：=→\t]", each) for each in following
    )
    is_entry = regex.search(r"\s[-–—|]\s|[.。!！?？]$", line) or grammar.clause.search(for_matching(line))
    return index == 0 and entries and len(line) <= _LONGEST_TITLE and not (is_entry or SHIFT.match(line))


def _bullet(line: str) -> str:
    return found[0] if (found := _BULLET.match(line)) else ""


def _of_line(text: str, line: Span, grammar: FactGrammar) -> list[Fact]:
    start = line[0] + len(_bullet(text[slice(*line)]))
    body = text[start : line[1]]
    is_whole = "```" in body or SHIFT.match(body)
    sentences = [slice(0, len(body))] if is_whole else sentence_spans(body, semicolons=True)
    found = [
        fact
        for span in sentences
        for fact in _of_sentence(text, (start + span.start, start + span.stop), line, grammar)
        if fact.text
    ]
    label = LABEL.match(found[0].text) if len(found) > 1 else None
    if label and label.end() < len(found[0].text):
        first = replace(found[0], text=found[0].text[label.end() :], start=found[0].start + label.end())
        listed = [fact for fact in found[1:] if not _FULL_STOP.search(text, first.end, fact.start)]
        if listed and (LABEL.match(first.text) or not any(LABEL.match(fact.text) for fact in listed)):
            return [
                replace(fact, heading=label[0].strip()) if fact is first or fact in listed else fact
                for fact in (first, *found[1:])
            ]
    return found


def _of_sentence(text: str, sentence: Span, line: Span, grammar: FactGrammar) -> Iterator[Fact]:
    offset, typed = sentence[0], text[slice(*sentence)].rstrip(_STOPS)
    folded = for_matching(typed)
    subject = ""
    for index, (start, end) in enumerate(_clauses(folded, grammar)):
        shares = index > 0 and grammar.subjectless.search(folded[start:end])
        if not shares:
            own = grammar.subject.search(folded[start:end])
            subject = typed[start : start + own.end()] if own else ""
        yield Fact(typed[start:end], offset + start, offset + end, sentence, line, subject=subject if shares else "")


def _clauses(sentence: str, grammar: FactGrammar) -> list[Span]:
    parts = between(grammar.joiner, sentence)
    clauses = parts[:1]
    for start, end in parts[1:]:
        before, part = sentence[slice(*clauses[-1])], sentence[start:end]
        if len(before) > 2 * _EDGE:
            before = f"{before[:_EDGE]} {before[-_EDGE:]}"
        if grammar.condition.search(before):  # It governs all that follows.
            return [*clauses[:-1], (clauses[-1][0], len(sentence))]
        if grammar.clause.search(before) and grammar.clause.search(part) and not grammar.dependent.search(part):
            clauses.append((start, end))
        else:
            clauses[-1] = clauses[-1][0], end
    return clauses
