"""The `remember` command: chooses a statement's scope, saves it and words the outcome."""

from dataclasses import replace

from bot.commands import to_do, which_day
from bot.commands.phrasing import lines, placed
from bot.commands.refusals import refusal
from bot.commands.shelves import shelf_for
from bot.drafts import SaveOptions, is_appointment, period_for, prepare
from bot.language import grammar
from bot.language.intents import Command
from bot.language.statements import Doubt, assess
from bot.language.wording import N_
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.model import Draft, Memory, Role, Scope
from memory.outcomes import Done, Reason, Refused

DOUBTS = {
    Doubt.OPINION: N_("That sounds like an opinion of someone, which I would rather not keep."),
    Doubt.TRANSIENT: N_("That sounds like something that will soon be out of date, so I have not saved it."),
    Doubt.GUESS: N_("That sounds like a guess, and I would later repeat it as a fact. I have not saved it."),
    Doubt.PERSONAL: N_("That is someone else's personal information, which others could look up. I have not saved it."),
}


async def remember(turn: Turn, request: Request) -> Response:
    command = request.command
    if not command.text:
        request = await _with_statement(turn, request)
        with which_day.asking(turn, request):
            return await remember(turn, request)
    text = turn.core.writing.vet(Draft(command.text)).text
    if command.task:
        return to_do.declined(turn, request)
    options = save_options(turn, request)
    view, shelf = await shelf_for(turn, request, _scope(turn, request, text, options))
    access.check_add(view, shelf)
    draft = prepare(text, shelf.scope, options)
    if isinstance(draft, Doubt):
        return doubted(turn, request, draft)
    result = await turn.core.writing.remember(view, shelf, draft, request.resolution)
    if isinstance(result, Done) and result.change is None and (chosen := _with_options(result.memory, command)):
        result = await turn.core.writing.correct(view, result.memory.id, chosen)
    response = await placed(turn, request, result)
    if (period := draft.period) and response.outcome is not Outcome.AMBIGUOUS and is_appointment(period):
        return to_do.with_appointment(turn, request, response, period)
    return response


def save_options(turn: Turn, request: Request) -> SaveOptions:
    command = request.command
    return SaveOptions(
        request.said_at,
        turn.zone,
        turn.core.limits,
        kind=command.kind,
        type=command.type,
        start=command.start,
        until=command.until,
        show_from=command.show_from,
        keep_until=command.keep_until,
        insist=request.insisted,
        conventions=turn.conventions,
        picked=request.day,
    )


def doubted(turn: Turn, request: Request, doubt: Doubt) -> Response:
    """Decline a statement, and wait for "save it anyway"."""
    declined = to_do.declined(turn, request) if doubt is Doubt.TASK else refusal(doubt.value, turn.t(DOUBTS[doubt]))
    text = lines(declined.text, turn.t("If you do want it kept, say “save it anyway”."))
    return replace(declined, text=text, question=Question(QuestionKind.INSIST, request))


def _with_options(known: Memory, command: Command) -> Draft | None:
    """Return a known dated memory with the command's new type or days of use, if they differ."""
    if (was := known.period) is None:
        return None
    show_from, keep_until = command.show_from or was.show_from, command.keep_until or was.keep_until
    period = replace(was, type=command.type or was.type, show_from=show_from, keep_until=keep_until)
    return None if period == was else replace(known.draft, period=period)


async def _with_statement(turn: Turn, request: Request) -> Request:
    """Complete a bare "remember that" with its quote, or with what the same person said just before."""
    command = request.command
    if request.quote:
        # Whoever wrote it, it is not the speaker's statement about themself.
        scope = command.scope or (Scope.GROUP if turn.view.group else None)
        return replace(request, command=replace(command, text=request.quote, scope=scope))
    said = [message for message in await turn.core.history.window(turn.view, turn.topic) if message.author]
    last = said[-1] if said else None
    theirs = last and last.author == turn.view.asker.key and last.role is Role.TALK
    if last and theirs and last.text and not (grammar.is_question(last.text) or grammar.is_filler(last.text)):
        return replace(request, command=replace(command, text=last.text), said_at=last.at)
    raise Refused(Reason.EMPTY)


def _scope(turn: Turn, request: Request, text: str, options: SaveOptions) -> Scope:
    named = request.command.scope
    if turn.view.group is None:
        return named or Scope.PRIVATE
    usual = assess(text, in_group=True, closed=not turn.view.group.is_open).scope
    about_the_team = usual is Scope.GROUP
    if named is Scope.LOCAL and about_the_team and not request.literal:
        return Scope.GROUP  # "Only here" does not make the team's business the speaker's own.
    if named:
        return named
    if about_the_team or not turn.view.grant(turn.view.shelf(Scope.PUBLIC)).change:
        return Scope.GROUP
    return Scope.LOCAL if period_for(text, options) else usual
