"""Finds which facts of a memory a command means, and asks where its words do not single them out."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.phrasing import LINE_LENGTH, Stop, brief, lines
from bot.drafts import to_forget
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.editing.correcting import lists
from memory.editing.parts import TextPart, edited, parts, strands_plural
from memory.editing.pointing import shares_words
from memory.model import Memory, State
from memory.outcomes import NotFound, Reason, Refused
from memory.text.normalize import shorten

_MOST_LISTED = 20


def facts_to_drop(turn: Turn, request: Request, memory: Memory) -> Sequence[TextPart]:
    """Return the parts of a memory that are to go, or none if all of it is. In doubt, stop and ask."""
    command, every = request.command, parts(memory.text)
    if memory.state is not State.ACTIVE:
        return ()
    if command.old and not lists(memory.text, command.old):
        raise NotFound
    if not (dropped := picked(request, memory)):
        spoken_of = request.lead if any(shares_words(part, request.lead) for part in every[:_MOST_LISTED]) else ""
        pointed = to_forget(memory.draft, command.old or command.target.words or spoken_of)
        if not pointed.sure:
            raise Stop(which_fact(turn, request, memory, every))
        dropped = pointed.parts
    if len(dropped) >= len(every):
        return ()
    rest = edited(memory.text, dropped=dropped)
    if rest != request.approved and strands_plural(memory.text, rest):
        raise Stop(_shown_first(turn, request, memory, rest))
    return dropped


def _shown_first(turn: Turn, request: Request, memory: Memory, rest: str) -> Response:
    text = lines(
        turn.t("#{id}: “{text}”", id=memory.id, text=brief(memory)),
        turn.t("Shall I change it to this? “{text}”", text=rest),
        turn.t("Or say it whole: /memory correct #{id} => …", id=memory.id),
    )
    question = Question(QuestionKind.CONFIRM, replace(request, chosen=memory.id, approved=rest))
    return Response(Outcome.AMBIGUOUS, text, shown=(memory,), question=question, touched=memory)


def picked(request: Request, memory: Memory) -> Sequence[TextPart]:
    """Return the parts that the person picked, which count in the text as it was shown to them."""
    if request.parts and request.revision != memory.revision:
        raise Refused(Reason.CONFLICT)
    return [part for part in parts(memory.text) if str(part.start) in request.parts]


def which_fact(turn: Turn, request: Request, memory: Memory, candidates: Sequence[TextPart]) -> Response:
    t, listed = turn.t, list(enumerate(candidates, 1))
    request = replace(request, chosen=memory.id, revision=memory.revision)
    if len(parts(memory.text)) == 1:
        text = lines(
            t("#{id}: “{text}”", id=memory.id, text=brief(memory)),
            t("That may say more than you meant. Shall all of it go?"),
        )
        question = Question(QuestionKind.CONFIRM, replace(request, parts=(str(candidates[0].start),)))
        return Response(Outcome.AMBIGUOUS, text, shown=(memory,), question=question, touched=memory)
    text = lines(
        t("#{id} says several things. Which do you mean?", id=memory.id),
        *(f"{number}. {shorten(part.whole, LINE_LENGTH // 3)}" for number, part in listed[:_MOST_LISTED]),
        "…" if listed[_MOST_LISTED:] else "",
        t("Answer with its number, or “all of them”. I have changed nothing yet."),
    )
    question = Question(QuestionKind.PART, request, tuple(str(part.start) for part in candidates))
    return Response(Outcome.AMBIGUOUS, text, shown=(memory,), question=question, touched=memory)
