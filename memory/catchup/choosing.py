"""Choosing the lines that someone who was away should read. No I/O."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from memory.catchup.outdating import outdated_among
from memory.catchup.talk import Talk, following, preceding, same_kind_of_value
from memory.search.ranking.cues import ASKS_FOR, CHANGE
from memory.search.ranking.line import Line
from memory.text.tokens import MENTION

_LIKELY = 0.5
_WORTH_TELLING = 0.45
_DEBATE = 12
"""The most lines from a choice being offered to its outcome."""
_REPLY = 6
"""The most lines from a question to its answer."""
_BARE = 3
"""Tokens. A line with no more says nothing by itself."""
_MOST_COMPARED = 120
_MOST_OPEN = 3


class Heading(StrEnum):
    DECIDED = "decided"
    DISCUSSED = "discussed"
    """A debate that nobody has plainly closed."""
    CHANGED = "changed"
    DATED = "dated"
    NEWS = "news"
    OPEN = "open"


class Point(NamedTuple):
    heading: Heading
    weight: float
    line: Line
    lead_up: tuple[Line, ...] = ()


def choose(talk: Talk) -> tuple[list[Point], set[Line]]:
    """Return what matters, the weightiest first, and the lines and memories whose value a later one replaces."""
    points: list[Point] = []
    covered: set[Line] = set()
    for line in talk.lines:
        if line not in covered and (debate := _debate(talk, line)):
            points.append(_decision(talk, line, debate))
            covered.update([line, *debate])
    points += filter(None, (_statement(talk, line) for line in talk.lines if line not in covered))
    points = sorted(points, key=_precedence)[:_MOST_COMPARED]
    outdated = set(outdated_among(talk, [*(point.line for point in points), *talk.memories[-_MOST_COMPARED:]]))
    covered.update(line for point in points for line in point.lead_up)
    unanswered = [
        Point(Heading.OPEN, talk.parts[line].awaits, line)
        for line in talk.lines
        if line not in covered and _is_open(talk, line)
    ]
    points = [point for point in points if point.line not in outdated and not _leads_up(point, points)]
    return sorted(points + sorted(unanswered, key=_precedence)[:_MOST_OPEN], key=_precedence), outdated


def _leads_up(point: Point, points: Sequence[Point]) -> bool:
    return not point.lead_up and any(point.line in other.lead_up for other in points)


def _precedence(point: Point) -> tuple[float, float]:
    return -point.weight, -point.line.at


def _debate(talk: Talk, opener: Line) -> list[Line]:
    """The lines that take sides on the choice which a line offers, up to the last word. Empty if it is no debate."""
    part = talk.parts[opener]
    opens = opener.asking or part.awaits > _LIKELY or (opener.threaded and opener.opener is None)
    if not (part.offers_choice and opens) or opener.key in talk.put_to_bot:
        return []
    said: list[Line] = []
    for line in following(opener, _DEBATE):
        if line.asking == 1 and (len(said) > 2 or any(_closes(talk, each, opener) for each in said[1:])):
            break  # The talk has moved on.
        if line.asking < 1 and (line.threaded or _bears_on(talk, line, opener)):
            said += [line] if _informs(talk, line) or talk.parts[line].decides or len(said) < 2 else []
    if len(said) < 2 and not (said and talk.parts[said[0]].decides):
        return []

    def finality(number: int) -> float:
        line = said[number]
        return talk.parts[line].informs / 2 + 0.4 * _closes(talk, line, opener) + 0.15 * number

    return said[: max(range(len(said)), key=finality) + 1]


def _closes(talk: Talk, line: Line, opener: Line) -> bool:
    """Whoever asked tends to have the last word, in whatever words."""
    return talk.parts[line].decides or line.speaker == opener.speaker


def _bears_on(talk: Talk, line: Line, opener: Line) -> bool:
    part = talk.parts[line]
    return part.replies > _LIKELY / 2 or part.decides or talk.overlap(line, opener) > 0.1


def _decision(talk: Talk, opener: Line, debate: Sequence[Line]) -> Point:
    *before, outcome = debate
    # An outcome that names no option ("fine, settled") takes its sense from the proposal before it.
    proposals = [line for line in before if _informs(talk, line) or not line.tokens.isdisjoint(opener.tokens)]
    lead_up = (opener, *proposals[-1:]) if outcome.tokens.isdisjoint(opener.tokens) else (opener,)
    heading = Heading.DECIDED if _closes(talk, outcome, opener) else Heading.DISCUSSED
    worth = max(talk.parts[line].informs for line in (opener, *debate))
    return Point(heading, 0.7 + worth, outcome, lead_up)


def _informs(talk: Talk, line: Line) -> bool:
    return talk.parts[line].informs > _WORTH_TELLING


def _statement(talk: Talk, line: Line) -> Point | None:
    if line.asking == 1:
        return None
    part, dated, asked = talk.parts[line], line.key in talk.dated, _question_of(talk, line)
    changes = part.changes > (_LIKELY / 3 if CHANGE.search(line.folded) else _LIKELY)
    signs = 0.25 * (part.decides + part.announces + changes) + 0.2 * (line.key in talk.learned) + 0.1 * dated
    chats = (part.of_speaker or part.of_listener) and not (
        signs or asked or part.of_team or line.key in talk.put_to_bot
    )
    if part.informs + signs * min(1, line.size / 5) - 0.4 * chats < _WORTH_TELLING:
        return None
    signed = {Heading.DECIDED: part.decides and part.changes < _LIKELY, Heading.CHANGED: changes, Heading.DATED: dated}
    heading = next((heading for heading, sign in signed.items() if sign), Heading.NEWS)
    # An answer to one person's question matters less to the others than what was announced to all.
    weight = part.informs + 2 * signs - 0.3 * (chats or bool(asked))
    return Point(heading, weight, line, tuple(filter(None, [asked or _amended_by(talk, line)])))


def _question_of(talk: Talk, line: Line) -> Line | None:
    """The question that a line answers, if it seems to answer one."""
    if line.parent:
        return line.parent if line.parent.asking else None
    questions = [
        earlier
        for earlier in preceding(line, _REPLY)
        if earlier.speaker != line.speaker and talk.parts[earlier].awaits > 0.2 and earlier.key not in talk.put_to_bot
    ]
    if talk.parts[line].replies < 0.35 or not questions:
        return None
    return max(questions, key=lambda each: talk.parts[each].awaits + 2 * talk.cosine(line, each))


def _amended_by(talk: Talk, line: Line) -> Line | None:
    """The line whose value this one changes without naming the subject: "actually, make that 10:15"."""
    if talk.parts[line].changes < _LIKELY / 2 or line.size > 2 * _BARE:
        return None
    found = next((earlier for earlier in preceding(line, _REPLY) if same_kind_of_value(line, earlier)), None)
    return found if found and talk.overlap(line, found) < 0.1 else None


def _is_open(talk: Talk, line: Line) -> bool:
    """Whether it is a question for the team that nobody seems to have taken up."""
    part = talk.parts[line]
    if not line.asking or line.size < _BARE or part.awaits < 0.3 or line.key in talk.put_to_bot:
        return False
    asks_for_a_fact = any(cue.search(line.folded) for cue in ASKS_FOR.values())
    if not MENTION.search(line.text) and (part.of_listener or not (part.of_team or asks_for_a_fact)):
        return False
    others = [later for later in following(line, _DEBATE) if later.speaker != line.speaker and later.asking < 1]
    return not any(
        line.threaded or later.parent is line or _bears_on(talk, later, line) or _is_loose_end(talk, later)
        for later in others
    )


def _is_loose_end(talk: Talk, line: Line) -> bool:
    """Whether it tells something in too few words to stand by itself, as the answer to a question does."""
    return _informs(talk, line) and (line.size <= 2 * _BARE or talk.parts[line].replies > 0.1)
