"""Which lines a later one makes stale. In doubt both stay: read in order they mislead less than a missing line."""

from collections.abc import Iterator, Sequence

from memory.catchup.talk import Talk, same_kind_of_value
from memory.search.ranking.cues import CHANGE, VALUES
from memory.search.ranking.line import Line
from memory.text.normalize import plain
from memory.text.tokens import tokenize

_MAY_CHANGE, _CHANGES = 0.2, 0.5
_ALIKE = 0.85


def outdated_among(talk: Talk, lines: Sequence[Line]) -> Iterator[Line]:
    """Those that a later one repeats, and for each that changes a value, the earlier one on its subject."""
    ordered = sorted(lines, key=lambda line: (line.at, line.is_memory, line.position))
    words = {line: plain(line.text) for line in ordered}
    for number, later in enumerate(ordered):
        rivals = [earlier for earlier in ordered[:number] if not (earlier.is_memory and later.is_memory)]
        yield from (earlier for earlier in rivals if words[earlier] == words[later])
        if rivals and talk.parts[later].changes > _MAY_CHANGE:
            likest = max(reversed(rivals), key=lambda earlier: _alike(talk, later, earlier))
            if _alike(talk, later, likest) > _ALIKE and _on_one_subject(talk, later, likest):
                yield likest


def _alike(talk: Talk, later: Line, earlier: Line) -> float:
    signs = _in_one_thread(later, earlier) + same_kind_of_value(later, earlier)
    return talk.cosine(later, earlier) + 2 * talk.overlap(later, earlier) + 0.1 * signs


def _on_one_subject(talk: Talk, later: Line, earlier: Line) -> bool:
    fewer, more = sorted(map(_subject, (later, earlier)), key=len)
    shared = len(fewer & more)
    if fewer and shared == len(fewer):
        return True
    # Lines that are worded alike but for one word are about two things: the staging URL and the prod URL.
    parallel = 2 * shared >= len(fewer)
    return talk.parts[later].changes > _CHANGES and not parallel and (shared > 0 or _in_one_thread(later, earlier))


def _subject(line: Line) -> set[str]:
    """Its tokens, less those of values and of changing."""
    text = line.folded
    for cue in (CHANGE, *VALUES.values()):
        text = cue.sub(" ", text)
    return {token for token in tokenize(text) if not token[0].isdigit()}


def _in_one_thread(one: Line, other: Line) -> bool:
    return one.threaded and one.topic == other.topic
