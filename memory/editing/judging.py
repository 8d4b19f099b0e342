"""Asking the judge what a message does to some memories, however long they are."""

from collections.abc import Sequence
from dataclasses import replace

from memory.text.facts import facts
from memory.text.folding import Span
from memory.text.tokens import tokenize
from memory.understanding import Understanding
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Bearing

_READ = 280
"""Bytes of UTF-8, which in any of the languages is about as much as the judge reads."""


async def judged(understanding: Understanding, texts: Sequence[str], message: str) -> list[Judgement[Bearing]]:
    """Return a judgement of each text, with its part placed in the whole text. There are none without the model."""
    spans = [excerpt(text, message) for text in texts]
    found = await understanding.changes(
        [(text[slice(*span)], message) for text, span in zip(texts, spans, strict=True)]
    )
    return [
        replace(judgement, part=judgement.part._replace(start=judgement.part.start + start))
        for judgement, (start, _) in zip(found or (), spans, strict=found is not None)
    ]


def excerpt(text: str, message: str) -> Span:
    """Return all of a short text, and of a long one the run of facts that has the most of the message's words."""
    if len(text.encode()) <= _READ or not (every := facts(text)):
        return 0, len(text)
    words = set(tokenize(message))
    held = [words.intersection(tokenize(fact.whole)) for fact in every]
    first = last = max(range(len(every)), key=lambda index: len(held[index]))

    def fits(first: int, last: int) -> bool:
        return first >= 0 and last < len(every) and len(text[every[first].start : every[last].end].encode()) <= _READ

    while fits(first - 1, last) or fits(first, last + 1):
        first -= fits(first - 1, last)
        last += fits(first, last + 1)
    return every[first].start if first else 0, every[last].end
