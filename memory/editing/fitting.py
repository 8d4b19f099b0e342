"""Putting a statement in the place of one part of a text, less the words that the text already has around it."""

from collections.abc import Mapping

from memory.editing.amend import amend, occurrences
from memory.editing.parts import TextPart, edited, parts, with_sentence
from memory.search.compare.difference import Difference
from memory.search.compare.statement import read

_EDGES = " \n:：,，、-–—"
_STOPS = ".。 "


def fitted(text: str, swaps: Mapping[TextPart, str]) -> str:
    """Return the text with a statement in place of each part. One that fits no list item goes at the end instead."""
    every = parts(text)
    words = {part: _fit(part, statement, every) for part, statement in swaps.items()}
    misfits = [part for part, fit in words.items() if not fit]
    text = edited(text, dropped=misfits, swaps=[(part.span, fit) for part, fit in words.items() if fit])
    for part in misfits:
        text = with_sentence(text, swaps[part])
    return text


def less_heading(statement: str, heading: str) -> str:
    """Return a statement without the title of a list, if it opens with that."""
    found = occurrences(statement, heading.strip(_EDGES))
    opens = found and len(statement[: found[0][0]].split()) <= 1  # After an article, at most.
    return (statement[found[0][1] :].lstrip(_EDGES + "的の") or statement) if opens else statement


def _fit(part: TextPart, statement: str, every: list[TextPart]) -> str:
    statement = less_heading(statement.rstrip(_STOPS), part.heading)
    subject, before = part.fact.subject, part.statement.removesuffix(part.text + part.tail)
    if not part.is_item:
        lent = next((other.fact.subject for other in every if other.start > part.start), "")
        if lent and part.text.startswith(lent) and not statement.casefold().startswith(lent.casefold()):
            return ""  # The next fact would get another subject.
        return statement[len(subject) :] if statement.casefold().startswith(subject.casefold()) else statement
    if statement.casefold().startswith(before.casefold()) and statement.endswith(part.tail):
        return statement[len(before) : len(statement) - len(part.tail)]
    added = Difference.between(read(statement), read(part.statement)).added
    rewrite = amend(part.text, statement[added[0].start : added[-1].end]) if added else None
    return rewrite.text if rewrite and rewrite.sure and not read(statement).denied else ""
