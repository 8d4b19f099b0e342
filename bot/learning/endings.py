"""Has the judge say which learned fact, if any, a statement ends: by a handover, a move or a cancellation."""

from dataclasses import dataclass, replace

from bot.drafts import SaveOptions, remainder
from bot.language.cues import CuedText
from bot.learning.context import shares_a_word
from bot.learning.lessons import PERSONAL, Lesson
from bot.learning.reading import NoReader
from bot.learning.vetoes import tells_of_a_mishap
from memory.access import View
from memory.core import Core
from memory.editing.parts import TextPart, parts
from memory.editing.proposals import announces_a_change, only_involves_another
from memory.model import Draft, Memory, Message, Scope
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act, Bearing

_SURE, _SURE_OF_HANDOVER = 0.8, 0.5
_SURE_UNANNOUNCED = 0.95
_CONCEIVABLE = 0.05
_SURE_OF_ANOTHER = 0.97
"""A second memory goes only if it as plainly holds the same fact."""


@dataclass(frozen=True, slots=True)
class Ending:
    memory: Memory
    rest: Draft | None
    """Its other facts, which stay."""
    is_succeeded: bool
    """The statement gives the fact a new value, and is fit to stand in its place."""


async def endings(
    core: Core, view: View, message: Message, lesson: Lesson, draft: Draft, options: SaveOptions
) -> list[Ending]:
    """Return what a lesson ends, the surest first. Raises `NoReader`."""
    near = await core.retiring.near(view, message, lesson.text, _reach(view, lesson))
    near = [memory for memory in near if _may_end(lesson, draft, memory)]
    judged = await core.understanding.changes([(m.text, lesson.text) for m in near], urgent=False) if near else []
    if judged is None:
        raise NoReader
    changes = _changes_it_may_bring(lesson)
    ranked = sorted(zip(near, judged, strict=True), key=lambda pair: -pair[1].chance(*changes))
    found = []
    for place, (memory, judgement) in enumerate(ranked):
        if _passes_no_duty(lesson, memory, judgement):
            continue
        dropped = _parts_meant(memory, judgement)
        if (
            judgement.chance(*changes) >= (_SURE_OF_ANOTHER if place else _bar(lesson, memory, judgement))
            and dropped is not None
        ):
            rest = remainder(memory.draft, dropped, replace(options, old=None)) if dropped else None
            found.append(Ending(memory, rest, judgement.label is Bearing.NEW and _may_succeed(lesson, memory)))
    return found


async def seconded(
    core: Core, view: View, message: Message, lesson: Lesson, draft: Draft, options: SaveOptions, memory: Memory
) -> Ending | None:
    """Return the end of a memory that a model says a lesson ends, unless the judge or a rule is against it."""
    is_in_reach = memory in await core.retiring.near(view, message, memory.text, _reach(view, lesson))
    if not (is_in_reach and _may_end(lesson, draft, memory)):
        return None
    judged = await core.understanding.changes([(memory.text, lesson.text)], urgent=False)
    if judged is None:
        raise NoReader
    [judgement], dropped = judged, _parts_meant(memory, judged[0])
    bar = _CONCEIVABLE if shares_a_word(memory.text, lesson.text) else _SURE_OF_HANDOVER
    if judgement.chance(*_changes_it_may_bring(lesson)) < bar or _passes_no_duty(lesson, memory, judgement):
        return None
    if dropped is None:
        return None
    return Ending(memory, remainder(memory.draft, dropped, replace(options, old=None)) if dropped else None, False)


def _bar(lesson: Lesson, memory: Memory, judgement: Judgement[Bearing]) -> float:
    """The judge often takes one more thing about a person for a new value: "I live alone", after "I live in Leeds"."""
    if lesson.act is Act.OWNER:
        return _SURE_OF_HANDOVER
    may_add = lesson.act in PERSONAL and judgement.label is Bearing.NEW and not CuedText.of(lesson.text).has("moved")
    return _SURE_UNANNOUNCED if may_add and not announces_a_change(memory.text, lesson.text) else _SURE


def _may_end(lesson: Lesson, draft: Draft, memory: Memory) -> bool:
    """A trip does not end where someone lives or another trip, nor a week's cover who owns something.

    Nor does news of today or this week end what has no days, such as a weekly meeting.
    """
    is_of_these_days = lesson.is_news and lesson.act is not Act.OWNER and CuedText.of(lesson.text).has("soon")
    if is_of_these_days and memory.period is None:
        return False
    if draft.period is None or lesson.act is Act.DEADLINE:
        return True
    return memory.period is not None and lesson.act is not Act.PLAN


def _passes_no_duty(lesson: Lesson, memory: Memory, judgement: Judgement[Bearing]) -> bool:
    """Whether it only says that someone else had a hand in what a memory gives an owner."""
    is_handed = CuedText.of(lesson.text).has("handing")
    return not is_handed and only_involves_another(memory.text, lesson.text, judgement)


def _changes_it_may_bring(lesson: Lesson) -> list[Bearing]:
    ends = [] if tells_of_a_mishap(CuedText.of(lesson.text)) else [Bearing.ENDS]
    return ends if _is_of_the_past(lesson) else [*ends, Bearing.NEW]


def _is_of_the_past(lesson: Lesson) -> bool:
    """The judge takes where someone once lived for a new value."""
    cued = CuedText.of(lesson.text)
    return lesson.act is Act.PAST or (lesson.act in PERSONAL and cued.has("bygone") and not cued.has("moved"))


def _may_succeed(lesson: Lesson, memory: Memory) -> bool:
    """A fact about a person does not pass to the group, but a duty does."""
    return lesson.act not in (Act.PAST, Act.REVERSAL) and (lesson.scope is memory.scope or lesson.act is Act.OWNER)


def _reach(view: View, lesson: Lesson) -> list[Scope]:
    """The speaker's own shelves here, and the group's for what concerns the work."""
    if view.group is None:
        return [Scope.PRIVATE]
    own = [Scope.LOCAL, Scope.PUBLIC] if view.group.is_open else [Scope.LOCAL]
    return own if lesson.act in PERSONAL and lesson.act is not Act.DUTY else [*own, Scope.GROUP]


def _parts_meant(memory: Memory, judgement: Judgement[Bearing]) -> list[TextPart] | None:
    """The parts of a memory that end: none for all of it, and None where they cannot be singled out."""
    every, marked = parts(memory.text), judgement.part
    if len(every) < 2:
        return []
    meant = [part for part in every if part.start < marked.end and marked.start < part.end]
    if not meant or marked.chance < 0.5:
        return None
    return [] if len(meant) == len(every) else meant
