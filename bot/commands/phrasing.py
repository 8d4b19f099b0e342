"""The parts that the commands' replies have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from bot.commands import buttons
from bot.language.labels import KINDS, PERIOD_TYPES, Labels
from bot.language.wording import N_, Wording
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.editing.parts import lost, parts
from memory.memories import details
from memory.model import Change, Memory, Scope
from memory.outcomes import Done, Unsure
from memory.text.normalize import shorten

LINE_LENGTH = 300
"""How much of a memory a list shows."""

CHANGES = {
    None: (Outcome.UNCHANGED, N_("I already have that, as #{id}: “{text}”")),
    Change.SAVED: (Outcome.SAVED, N_("Saved as #{id}: “{text}”")),
    Change.UPDATED: (Outcome.UPDATED, N_("Updated #{id}: “{text}”")),
    Change.MOVED: (Outcome.MOVED, N_("Moved #{id}: “{text}”")),
    Change.RESTORED: (Outcome.RESTORED, N_("Restored #{id}: “{text}”")),
}
_BESIDE = {
    Scope.WORKSPACE: N_("The whole workspace still has #{id}, which may disagree: “{text}”"),
    Scope.GROUP: N_("This group still has its own #{id}, which may disagree: “{text}”"),
}


class Stop(Exception):
    """Ends a command early, with the response to give."""

    def __init__(self, response: Response) -> None:
        self.response = response


async def labels_for(turn: Turn, memories: Iterable[Memory], also: Iterable[int | None] = ()) -> Labels:
    return await Labels.load(turn.core, turn.view, turn.t, turn.zone, memories, also)


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def brief(memory: Memory) -> str:
    return shorten(memory.text, LINE_LENGTH)


def numbered(
    labels: Labels, memories: Sequence[Memory], first: int = 1, marks: Callable[[Memory], Iterable[str]] = lambda _: ()
) -> str:
    return lines(
        *(f"{number}. {brief(m)}\n    {labels.details(m, *marks(m))}" for number, m in enumerate(memories, first))
    )


def counted(turn: Turn, taken: int, *, erased: bool = False) -> str:
    """Say how many messages a withdrawal took, if any."""
    if not taken:
        return ""
    if erased:
        return turn.t.plural(
            "I have wiped it from my copy of {count} message.",
            "I have wiped it from my copies of {count} messages.",
            taken,
        )
    return turn.t.plural(
        "I will no longer quote it from {count} earlier message.",
        "I will no longer quote it from {count} earlier messages.",
        taken,
    )


async def placed(turn: Turn, request: Request, result: Done | Unsure) -> Response:
    """Confirm what was put on a shelf, where it will be used and who can see it; or ask which statement holds."""
    if isinstance(result, Unsure):
        return await _unsure(turn, request, result)
    t, memory, before = turn.t, result.memory, result.before
    labels = await labels_for(turn, [memory])
    outcome, headline = CHANGES[result.change]
    former = [old for old in (before, *result.replaced) if old and old.text != memory.text]
    rivals = await turn.core.writing.rivals_nearby(turn.view, memory) if result.change else ()
    text = lines(
        t(headline, id=memory.id, text=memory.text),
        *(t("It replaces: “{text}”", text=words) for old in former if result.change and (words := _gone(old, memory))),
        t("When: {days}", days=labels.days(memory.period)) if memory.period else "",
        *(_new_options(t, before, memory) if before and before.text == memory.text else ()),
        left_out(t, result),
        stayed(t, result),
        counted(turn, result.messages_taken),
        labels.reach(memory),
        *(t(_BESIDE[rival.scope], id=rival.id, text=brief(rival)) for rival in rivals),
        *(
            t(
                "#{id} no longer fits in every reply, and is used only when relevant: “{text}”",
                id=old.id,
                text=brief(old),
            )
            for old in result.crowded_out
        ),
    )
    return Response(
        outcome,
        text,
        shown=(memory,),
        also_held=(*former, *result.crowded_out, *rivals),
        touched=memory,
        buttons=(buttons.undo(turn, memory),) if result.change else (),
    )


def _gone(old: Memory, new: Memory) -> str:
    """What a replaced memory said and the new one does not: all of it, or only some of its facts."""
    gone = lost(old.text, new.text)
    return brief(old) if len(gone) >= len(parts(old.text)) else shorten("; ".join(gone), LINE_LENGTH)


def _new_options(t: Wording, old: Memory, new: Memory) -> Iterator[str]:
    """Say what is different about a memory whose text is the same."""
    if new.kind is not old.kind:
        yield t("Kind: {kind}", kind=t(KINDS[new.kind]))
    if (was := old.period) and (period := new.period):
        if period.type is not was.type:
            yield t("Type: {type}", type=t(PERIOD_TYPES[period.type]))
        if (period.show_from, period.keep_until) != (was.show_from, was.keep_until):
            yield t("It is used from {start} to {end}.", start=t.day(period.show_from), end=t.day(period.keep_until))


def left_out(t: Wording, done: Done) -> str:
    """Say that a move left details behind. It does not name them, since it may be said to the new readers."""
    old, new = done.before, done.memory
    if old and old.key == new.key and old.shelf != new.shelf and details.of(old.period) - details.of(new.period):
        return t("I left out the title, place, address and tags, as far as the text does not say them.")
    return ""


def stayed(t: Wording, done: Done) -> str:
    """Say that a move made a copy."""
    if done.copied:
        return t("This is your copy. Others have edited #{id}, so it stays with the group.", id=done.copied.id)
    return ""


async def _unsure(turn: Turn, request: Request, unsure: Unsure) -> Response:
    text = lines(
        turn.t("That may contradict what I have:"),
        numbered(await labels_for(turn, unsure.rivals), unsure.rivals),
        turn.t("Say “replace” or “keep both”. I have changed nothing yet."),
    )
    question = Question(QuestionKind.REPLACE, request, tuple(rival.id for rival in unsure.rivals))
    return Response(Outcome.AMBIGUOUS, text, shown=unsure.rivals, question=question)
