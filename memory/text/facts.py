"""Splitting a text into its facts: the lines, sentences and clauses that can change by themselves.

Each fact knows where it stands, so that one can be cut out or swapped and the rest kept as it was typed.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise

import regex

from memory.languages import packs
from memory.text.folding import Span, fold_characters
from memory.text.language import likeliest_language
from memory.text.quoting import QUOTATION
from memory.text.sentences import sentence_spans

_LINE = regex.compile(r"(?:```.*?```|[^\n])+", regex.DOTALL)
_BULLET = regex.compile(r"\s*(?:[-*+–—]\s+|[•・●◦▪]\s*|\d{1,3}(?:[.)]\s+|[、）]\s*))?")
_ENCLOSED = regex.compile(rf"(?s:```.*?```)|{QUOTATION.pattern}|[(（][^()（）]{{1,300}}[)）]|(?<=\d),(?=\d)")
_LABEL = regex.compile(r"[^:：,，、]{1,60}(?::\s+|：\s*|(?<=[^\x00-\u2e7f]):(?!\d))")
_FULL_STOP = regex.compile(r"\.\s|。")
_STOPS = ".。;； \t\r"
_LONGEST_TITLE = 60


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


@dataclass(frozen=True, slots=True)
class _Grammar:
    """The patterns of a language's `facts.toml`."""

    joiner: regex.Pattern[str]
    clause: regex.Pattern[str]
    condition: regex.Pattern[str]
    dependent: regex.Pattern[str]
    subject: regex.Pattern[str]
    subjectless: regex.Pattern[str]


def facts(text: str) -> list[Fact]:
    """Return the facts of a text in order. Words that cannot stand alone stay with the clause that they belong to."""
    grammar = _grammar(likeliest_language(text))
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
    every, gone = facts(text), {fact.start for fact in dropped}
    if all(fact.start in gone for fact in every):
        return ""
    cuts: list[Span] = []
    for heading, members in groupby(every, key=lambda fact: fact.heading):
        listed = list(members)
        if heading and all(fact.start in gone for fact in listed):
            title = text.rindex(heading, 0, listed[0].start)
            if title < listed[0].line[0]:
                cuts.append((title, listed[0].line[0]))
    for line, members in groupby(every, key=lambda fact: fact.line):
        cuts += _cuts(text, line, list(members), gone)
    removed = {position for start, end in cuts for position in range(start, end)}
    return "".join(character for position, character in enumerate(text) if position not in removed).strip()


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


def _is_heading(text: str, lines: list[Span], index: int, grammar: _Grammar) -> bool:
    line, following = text[slice(*lines[index])].strip(), [text[slice(*each)] for each in lines[index + 1 : index + 3]]
    if not following or _bullet(line).strip():
        return False
    if line.endswith((":", "：")):
        return True
    # With no colon, it takes a short line that says nothing, above lines that are plainly entries.
    entries = all(_bullet(each).strip() or regex.search(r"\s[-–—|]\s|[:：=→\t]", each) for each in following)
    is_entry = regex.search(r"\s[-–—|]\s|[.。!！?？]$", line) or grammar.clause.search(_folded(line))
    return index == 0 and entries and len(line) <= _LONGEST_TITLE and not is_entry


def _bullet(line: str) -> str:
    return found[0] if (found := _BULLET.match(line)) else ""


def _of_line(text: str, line: Span, grammar: _Grammar) -> list[Fact]:
    start = line[0] + len(_bullet(text[slice(*line)]))
    body = text[start : line[1]]
    sentences = [slice(0, len(body))] if "```" in body else sentence_spans(body, semicolons=True)
    found = [
        fact
        for span in sentences
        for fact in _of_sentence(text, (start + span.start, start + span.stop), line, grammar)
        if fact.text
    ]
    label = _LABEL.match(found[0].text) if len(found) > 1 else None
    if label and label.end() < len(found[0].text):
        first = replace(found[0], text=found[0].text[label.end() :], start=found[0].start + label.end())
        listed = [fact for fact in found[1:] if not _FULL_STOP.search(text, first.end, fact.start)]
        if listed and (_LABEL.match(first.text) or not any(_LABEL.match(fact.text) for fact in listed)):
            return [
                replace(fact, heading=label[0].strip()) if fact is first or fact in listed else fact
                for fact in (first, *found[1:])
            ]
    return found


def _of_sentence(text: str, sentence: Span, line: Span, grammar: _Grammar) -> Iterator[Fact]:
    offset, typed = sentence[0], text[slice(*sentence)].rstrip(_STOPS)
    folded = _folded(typed)
    subject = ""
    for index, (start, end) in enumerate(_clauses(folded, grammar)):
        shares = index > 0 and grammar.subjectless.search(folded[start:end])
        if not shares:
            own = grammar.subject.search(folded[start:end])
            subject = typed[start : start + own.end()] if own else ""
        yield Fact(typed[start:end], offset + start, offset + end, sentence, line, subject=subject if shares else "")


def _clauses(sentence: str, grammar: _Grammar) -> list[Span]:
    parts = _parts(sentence, grammar)
    clauses = parts[:1]
    for start, end in parts[1:]:
        before, part = sentence[slice(*clauses[-1])], sentence[start:end]
        if grammar.condition.search(before):  # It governs all that follows.
            return [*clauses[:-1], (clauses[-1][0], len(sentence))]
        if grammar.clause.search(before) and grammar.clause.search(part) and not grammar.dependent.search(part):
            clauses.append((start, end))
        else:
            clauses[-1] = clauses[-1][0], end
    return clauses


def _parts(sentence: str, grammar: _Grammar) -> list[Span]:
    """Return what lies between the joiners."""
    joints = [joint.span() for joint in grammar.joiner.finditer(sentence)]
    edges = pairwise([(0, 0), *joints, (len(sentence), len(sentence))])
    return [(start, end) for (_, start), (end, _) in edges if start < end]


def _folded(typed: str) -> str:
    """Fold width and script but not letter case, and hide what is quoted or bracketed. Positions hold."""
    hidden = _ENCLOSED.sub(lambda found: "_" * len(found[0]), typed)
    return regex.sub(r"[^\x00-\u2e7f]+", lambda found: fold_characters(found[0]), hidden)


@cache
def _grammar(language: str) -> _Grammar:
    patterns = packs.load(language, "facts")
    verb = patterns.pop("verb", "")
    flags = regex.VERBOSE | regex.IGNORECASE
    return _Grammar(**{name: regex.compile(each.replace("{verb}", verb), flags) for name, each in patterns.items()})
