"""The commands that change a memory which is already there."""

from dataclasses import replace

from bot.commands import buttons
from bot.commands.phrasing import Stop, brief, labels_for, lines, placed
from bot.commands.refusals import refusal
from bot.commands.remember import doubted, save_options
from bot.commands.targets import candidates, only, shelf_for, target
from bot.drafts import period_for, prepare
from bot.language.statements import Doubt, assess
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.model import Draft, Memory, Scope, State
from memory.outcomes import Done, Reason
from memory.search.compare import amend
from memory.text.tokens import tokenize

_UNDONE_SHOWN = 5


async def correct(turn: Turn, request: Request) -> Response:
    command = request.command
    text = turn.core.writing.vet(Draft(command.text)).text
    turn, old = await target(turn, request)
    access.check_change(turn.view, old)
    options = replace(save_options(turn, request), old=old.draft, fragment=text if command.fragment else "")
    if command.fragment:
        text = _amended(turn, request, old, new_days=period_for(text, options) != old.period)
    draft = prepare(text, old.scope, options)
    if isinstance(draft, Doubt):
        return doubted(turn, replace(request, chosen=old.id), draft)
    return await placed(turn, request, await turn.core.writing.correct(turn.view, old.id, draft))


def _amended(turn: Turn, request: Request, old: Memory, *, new_days: bool) -> str:
    """The old statement with its new value. A value alone would be a memory that means nothing."""
    command = request.command
    if amended := amend(old.text, command.text, command.old or command.target.words):
        return amended
    if new_days:
        return f"{old.period.title if old.period and old.period.title else old.text} ({command.text})"
    if set(tokenize(command.text)) & set(tokenize(old.text)):
        return command.text
    text = turn.t("I cannot tell which part of #{id} to change. Say it whole: /memory correct #{id} => …", id=old.id)
    raise Stop(replace(refusal(Reason.EMPTY.value, text), touched=old))


async def forget(turn: Turn, request: Request) -> Response:
    turn, memory = await target(turn, request, (State.ACTIVE, State.ARCHIVED))
    t, done = turn.t, await turn.core.lifecycle.forget(turn.view, memory.id)
    twins = await turn.core.reading.twins(turn.view, memory)
    labels = await labels_for(turn, twins)
    text = lines(
        t("Forgot #{id}: “{text}”", id=memory.id, text=brief(memory)),
        t.plural(
            "It can be restored for {count} day, and is then erased.",
            "It can be restored for {count} days, and is then erased.",
            turn.core.limits.restore_days,
        ),
        *(t("The same is still kept as #{id} ({scope}).", id=twin.id, scope=labels.scope(twin)) for twin in twins),
    )
    return _withdrawn(turn, Outcome.FORGOTTEN, text, done)


async def archive(turn: Turn, request: Request) -> Response:
    turn, memory = await target(turn, request)
    done = await turn.core.lifecycle.archive(turn.view, memory.id)
    text = lines(
        turn.t("Archived #{id}: “{text}”", id=memory.id, text=brief(memory)),
        turn.t("It is out of use, and is kept until you restore it."),
    )
    return _withdrawn(turn, Outcome.ARCHIVED, text, done)


def _withdrawn(turn: Turn, outcome: Outcome, text: str, done: Done) -> Response:
    return Response(
        outcome, text, shown=(done.memory,), touched=done.memory, buttons=(buttons.undo(turn, done.memory),)
    )


async def erase(turn: Turn, request: Request) -> Response:
    if request.command.everything:
        return await _erase_all(turn, request)
    turn, memory = await target(turn, request, tuple(State))
    await turn.core.erasure.erase(turn.view, memory.id)
    text = turn.t(
        "Erased #{id} for good, with my copies of the messages that held it. What was sent in the chat stays there.",
        id=memory.id,
    )
    return Response(Outcome.ERASED, text)


async def _erase_all(turn: Turn, request: Request) -> Response:
    t = turn.t
    if not request.confirmed:
        text = t(
            "This erases all of your own memories and my copies of your messages, everywhere, and cannot be undone. What you saved for a group stays, without your name. Shall I?"
        )
        return Response(Outcome.AMBIGUOUS, text, question=Question(QuestionKind.CONFIRM, request))
    await turn.core.erasure.erase_own(turn.view)
    return Response(Outcome.DONE, t("I have erased all of your memories and messages."))


async def move(turn: Turn, request: Request) -> Response:
    command = request.command
    turn, memory = await target(turn, request)
    access.check_change(turn.view, memory)
    scope = command.scope or (Scope.LOCAL if turn.view.group else Scope.PRIVATE)
    narrowed = memory.scope is Scope.GROUP and scope is Scope.LOCAL and not request.literal
    if narrowed and assess(memory.text, in_group=True).scope is Scope.GROUP:
        scope = Scope.GROUP  # The team's business already applies only here.
    view, shelf = await shelf_for(turn, scope, command.group, memory.shelf.group or memory.formed_in)
    request = replace(request, chosen=memory.id)
    return await placed(turn, request, await turn.core.writing.move(view, memory.id, shelf, request.resolution))


async def restore(turn: Turn, request: Request) -> Response:
    command, view, shelf = request.command, turn.view, None
    found = await candidates(turn, request, (State.FORGOTTEN, State.ARCHIVED))
    memory = await only(turn, request, found or await _still_in_use(turn, request))
    if command.scope:
        view, shelf = await shelf_for(turn, command.scope, command.group, memory.shelf.group or memory.formed_in)
    request = replace(request, chosen=memory.id)
    response = await placed(turn, request, await turn.core.writing.restore(view, memory.id, shelf, request.resolution))
    if response.outcome is Outcome.UNCHANGED and memory in await turn.core.reading.unpublished(view):
        hint = turn.t("To publish it again, say “/memory restore #{id} scope:public”.", id=memory.id)
        return replace(response, text=lines(response.text, hint))
    return replace(response, outcome=Outcome.RESTORED) if response.outcome is Outcome.MOVED else response


async def _still_in_use(turn: Turn, request: Request) -> list[Memory]:
    """Return active matches, so that an unpublished one can be republished. A group gets nothing personal."""
    found = await candidates(turn, request, (State.ACTIVE,))
    if turn.view.group is None or (request.command.scope and len(found) == 1):
        return found
    return [memory for memory in found if memory.scope is Scope.GROUP]


async def undo(turn: Turn, request: Request) -> Response:
    only_if = None if request.revision is None else (request.chosen, request.revision)
    t, undone = turn.t, [done.memory for done in await turn.core.lifecycle.undo(turn.view, only=only_if)]
    back = tuple(memory for memory in undone if memory.state is State.ACTIVE and turn.view.sees(memory))[:_UNDONE_SHOWN]
    text = lines(
        t("Undone."),
        *(t("#{id} is back as it was: “{text}”", id=memory.id, text=brief(memory)) for memory in back),
        *(
            t("#{id} is out of use.", id=memory.id)
            for memory in undone[:_UNDONE_SHOWN]
            if memory.state is not State.ACTIVE
        ),
    )
    return Response(Outcome.DONE, text, shown=back, touched=undone[0])
