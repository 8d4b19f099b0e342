"""Parts a fact from the request in the same clause: "tell every team that | the lift is shut"."""

import re
from collections.abc import Iterator

from bot.language.keeping.clauses import ReadClause, Roles, read_clauses, roles_by_words, trimmed
from memory.text.folding import Span
from memory.understanding import Understanding

_ASKS, _STATES = 0.4, 0.5
_CLEAN = 0.25
_MOST_CUTS = 6
_LONGEST_REQUEST = 60
_TRUST = 0.15
"""In a span that the grammar or the reader found, over a cut that only this head likes."""
_UNBROKEN = re.compile(r"[ァ-ヺー]+|[^\s\u2e80-\uffff]+|\S")
_QUOTATIVE = re.compile("(?:(?<![こあ])と|って)$")
"""Japanese for "that", which the reader may leave on a statement."""


async def split(
    understanding: Understanding, text: str, clause: ReadClause, statement: Span | None
) -> list[ReadClause]:
    """Return the clause in parts, or whole if it does only one thing. `statement` is where the grammar found one."""
    marked = await _marked(understanding, text, clause, statement)
    read = dict(await read_clauses(understanding, text, _pieces(text, clause.span, marked)))
    is_wide = clause.roles.wide >= _ASKS
    is_unparted = is_wide and clause.roles.fact >= _STATES and all(read[span].wide >= _ASKS for span in marked if read)
    cuts = _likeliest_cuts(text, clause.span, marked) if is_unparted else []
    unread = [span for span in _pieces(text, clause.span, cuts) if span not in read]
    read |= await read_clauses(understanding, text, unread)

    merits = {}
    for inner in (*marked, *cuts) if read else ():
        around = [read[span] for span in _parts(text, clause.span, inner) if span != inner]
        # Out of its sentence, the "for all channels" of a fact would read as a request.
        if around and (is_wide or all(each.wide < _ASKS for each in around)):
            merits[inner] = _cleanness(read[inner], around) + _TRUST * (inner in marked)
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None or merits[best] < _CLEAN:
        return [clause]
    return [ReadClause(span, read[span]) for span in _parts(text, clause.span, best)]


async def _marked(understanding: Understanding, text: str, clause: ReadClause, statement: Span | None) -> list[Span]:
    """Where the grammar and the reader would put the clause's statement."""
    (start, end), roles = clause
    found = [trimmed(text, (max(start, statement[0]), min(end, statement[1])))] if statement else []
    if roles.asks >= _ASKS and roles.fact >= _STATES:
        for reading in await understanding.read([text[start:end]]) or ():
            found.append(_whole_words(text, clause.span, (start + reading.words.start, start + reading.words.end)))
    return [span for span in dict.fromkeys(found) if span and span != clause.span]


def _cleanness(inner: Roles, around: list[Roles]) -> float:
    """Near 1 if only the inner part states something, and only those around it ask."""
    outer = min(min(max(each.asks, each.remark), 1) - max(each.fact, 0) for each in around)
    return (min(inner.fact, 1) - max(inner.asks, 0) + outer) / 2 if inner.fact > inner.remark else -1


def _likeliest_cuts(text: str, clause: Span, marked: list[Span]) -> list[Span]:
    def cleanness(inner: Span) -> float:
        around = [span for span in _parts(text, clause, inner) if span != inner]
        first, *others = roles_by_words(text, [inner, *around])
        return _cleanness(first, others) if others else -1

    cuts = {cut for span in (clause, *marked) for cut in _shortened(text, span)}
    return sorted(sorted(cuts), key=cleanness, reverse=True)[:_MOST_CUTS]


def _shortened(text: str, span: Span) -> Iterator[Span]:
    """The span less some words at one end."""
    start, end = span
    for word in _UNBROKEN.finditer(text, start, end):
        if start < word.start() <= start + _LONGEST_REQUEST and (rest := trimmed(text, (word.start(), end))):
            yield rest
        if end - _LONGEST_REQUEST <= word.end() < end and (rest := trimmed(text, (start, word.end()))):
            yield rest


def _whole_words(text: str, clause: Span, span: Span) -> Span | None:
    words = [word for word in _UNBROKEN.finditer(text, *clause) if word.start() < span[1] and span[0] < word.end()]
    if not words or span[0] == span[1]:
        return None
    quotative = _QUOTATIVE.search(text, words[0].start(), words[-1].end())
    return trimmed(text, (words[0].start(), quotative.start() if quotative else words[-1].end()))


def _pieces(text: str, clause: Span, inners: list[Span]) -> list[Span]:
    return sorted({span for inner in inners for span in _parts(text, clause, inner)})


def _parts(text: str, clause: Span, inner: Span) -> list[Span]:
    return list(filter(None, [trimmed(text, (clause[0], inner[0])), inner, trimmed(text, (inner[1], clause[1]))]))
