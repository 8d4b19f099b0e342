"""Runs one command on several memories, as one change."""

import uuid
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from bot.commands import buttons
from bot.commands.phrasing import brief, lines
from bot.commands.refusals import not_found
from bot.commands.spec import CommandSpec
from bot.commands.targets import visible, which
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn

Run = Callable[[Turn, Request], Awaitable[Response]]

_FAILED = (Outcome.NOT_FOUND, Outcome.REFUSED)


def names_several(request: Request) -> bool:
    return bool(request.also_chosen or (request.command.target.several and not request.chosen))


async def run_on_each(turn: Turn, request: Request, spec: CommandSpec, run: Run) -> Response:
    """Run the command on each memory in turn. A question about one of them leaves the rest until it is answered."""
    ids, selection = _selected(turn, request), None if request.chosen else request.command.target.several
    unseen = selection and not set(ids) <= {*turn.dialogue.recent, *selection.ids}
    if not (ids and spec.takes_several) or unseen or (selection and spec.is_final):
        return await ask_first(turn, request, spec)

    turn = turn.seeing(replace(turn.view, cause=replace(turn.view.cause, batch=uuid.uuid4().hex)))
    responses: list[Response] = []
    for position, id in enumerate(ids):
        response = await run(turn, replace(request, chosen=id, also_chosen=()))
        if question := response.question:
            waiting = replace(question.request, also_chosen=ids[position + 1 :])
            return together(turn, [*responses, replace(response, question=replace(question, request=waiting))])
        if response.outcome in _FAILED:
            response = replace(response, text=f"#{id}: {response.text}")
        responses.append(response)
        request = replace(request, resolution=None, insisted=False, parts=())  # Those answers were about the first.
    return together(turn, responses)


async def ask_first(turn: Turn, request: Request, spec: CommandSpec) -> Response:
    """Show the memories, and ask whether all are meant; or which, for a command that takes one."""
    t, found = turn.t, await visible(turn, _selected(turn, request))
    if not found:
        return not_found(turn, request.command.intent)
    if not spec.takes_several:
        asked = await which(turn, replace(request, chosen="", also_chosen=()), found)
        return replace(asked, text=lines(t("I can do that for one memory at a time."), asked.text))
    text = lines(
        t("Do you mean all of these?"),
        *(t("#{id}: “{text}”", id=memory.id, text=brief(memory)) for memory in found),
        t("Say “yes” or “no”. I have changed nothing yet."),
    )
    request = replace(request, chosen=found[0].id, also_chosen=tuple(memory.id for memory in found[1:]))
    return Response(Outcome.AMBIGUOUS, text, shown=tuple(found), question=Question(QuestionKind.CONFIRM, request))


def with_hint(turn: Turn, response: Response, spec: CommandSpec) -> Response:
    """Add to a choice of candidates that several can be picked."""
    question = response.question
    if not (spec.takes_several and question and question.asking is QuestionKind.PICK and len(question.ids) > 1):
        return response
    return replace(
        response, text=lines(response.text, turn.t("You can pick several, as in “1 and 3” or “all of them”."))
    )


def _selected(turn: Turn, request: Request) -> tuple[str, ...]:
    """Numbers count in the last list. "All of them" are those of the last reply, if it showed any."""
    listed, recent, selection = turn.dialogue.listed, turn.dialogue.recent, request.command.target.several
    if request.chosen or selection is None:
        return request.chosen, *request.also_chosen
    return selection.among(recent if recent and not selection.numbers else listed)


def together(turn: Turn, responses: Sequence[Response]) -> Response:
    """One reply for all. A line that several have in common is said once, where it comes last."""
    last = responses[-1]
    main = last if last.question else next((each for each in responses if each.outcome not in _FAILED), last)
    said = [line for each in responses for line in each.text.split("\n")]
    texts = {line for each in responses for m in (*each.shown, *each.also_held) for line in m.text.split("\n")}
    kept = [line for at, line in enumerate(said) if line in texts or line not in said[at + 1 :]]
    changed = [each.touched for each in responses if each.touched and each.buttons]
    return replace(
        main,
        text=lines(*kept),
        shown=tuple(memory for each in responses for memory in each.shown),
        also_held=tuple(memory for each in responses for memory in each.also_held),
        buttons=(buttons.undo(turn, changed[0]),) if changed else (),
        touched=main.touched if len(responses) == 1 else None,
    )
