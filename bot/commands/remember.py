"""`remember`: where a statement goes, whether it is dated, and whether it is worth keeping."""

from contextlib import suppress
from dataclasses import replace

from adapters.port import File
from bot.commands.phrasing import Stop, lines, placed
from bot.commands.refusals import refusal
from bot.commands.targets import shelf_for
from bot.formats.calendar import calendar_file
from bot.language import grammar
from bot.language.dates import BadDates, Span, find_span, read_period
from bot.language.intents import Command
from bot.language.periods import period_of
from bot.language.statements import Assessment, Doubt, assess
from bot.language.wording import N_
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.model import STANDING, Draft, Kind, Memory, Period, PeriodType, Role, Scope
from memory.outcomes import Done, Reason, Refused

DOUBTS = {
    Doubt.OPINION: N_("That sounds like an opinion of someone, which I would rather not keep."),
    Doubt.TRANSIENT: N_("That sounds like something that will soon be out of date, so I have not saved it."),
    Doubt.GUESS: N_("That sounds like a guess, and I would later repeat it as a fact. I have not saved it."),
    Doubt.PERSONAL: N_(
        "That is someone else's personal information, which everyone here could look up. I have not saved it."
    ),
}


async def remember(turn: Turn, request: Request) -> Response:
    command = request.command
    if not command.text:
        return await remember(turn, await _with_statement(turn, request))
    text = turn.core.writing.vet(Draft(command.text)).text
    if command.task:
        return _task(turn, request)
    group = turn.view.group
    assessed = assess(text, in_group=group is not None, closed=group is not None and not group.is_open)
    period = _period(turn, request)
    view, shelf = await shelf_for(turn, _scope(turn, request, assessed, dated=period is not None), command.group)
    access.check_add(view, shelf)
    if not request.insisted and (doubt := _doubt(command, assessed, period)):
        declined = _task(turn, request) if doubt is Doubt.TASK else refusal(doubt.value, turn.t(DOUBTS[doubt]))
        text = lines(declined.text, turn.t("If you do want it kept, say “save it anyway”."))
        return replace(declined, text=text, question=Question(QuestionKind.INSIST, request))
    kind = command.kind or (Kind.FACT if period and assessed.kind not in STANDING else assessed.kind)
    result = await turn.core.writing.remember(view, shelf, Draft(text, kind, period), request.resolution)
    if isinstance(result, Done) and result.change is None and (chosen := _with_options(result.memory, command)):
        result = await turn.core.writing.correct(view, result.memory.id, chosen)
    response = await placed(turn, request, result)
    if period and response.outcome is not Outcome.AMBIGUOUS and _is_appointment(period):
        span = Span(period.start, period.until, period.time_of_day)
        text = lines(response.text, turn.t("I will not remind you, but the attached file puts it in your calendar."))
        return replace(response, text=text, files=(_calendar(turn, command.text, span, period.location),))
    return response


def _with_options(known: Memory, command: Command) -> Draft | None:
    """Saying a dated statement again with another type, or other days of use, changes those."""
    if (was := known.period) is None:
        return None
    show_from, keep_until = command.show_from or was.show_from, command.keep_until or was.keep_until
    period = replace(was, type=command.type or was.type, show_from=show_from, keep_until=keep_until)
    return None if period == was else replace(known.draft, period=period)


async def _with_statement(turn: Turn, request: Request) -> Request:
    """A bare "remember that" means what came with it, or what the same person said just before."""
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


def _scope(turn: Turn, request: Request, assessed: Assessment, *, dated: bool) -> Scope:
    named = request.command.scope
    if turn.view.group is None:
        return named or Scope.PRIVATE
    about_the_team = assessed.scope is Scope.GROUP
    if named is Scope.LOCAL and about_the_team and not request.literal:
        return Scope.GROUP  # "Only here" does not make the team's business the speaker's own.
    if named:
        return named
    if about_the_team or not turn.view.grant(turn.view.shelf(Scope.PUBLIC)).change:
        return Scope.GROUP
    return Scope.LOCAL if dated else assessed.scope


def _period(turn: Turn, request: Request) -> Period | None:
    command, today = request.command, turn.day_of(request.said_at)
    given = command.start or command.until
    reading = None
    if given:
        with suppress(BadDates):
            reading = read_period(command.text, today, type=command.type)
        read = reading.span if reading else None
        until = command.until or (read.until if read and read.until >= given else given)
        span = Span(command.start or today, until, read.time_of_day if read else None)
    elif reading := read_period(command.text, today, type=command.type):
        span = reading.span
    elif command.type or command.show_from or command.keep_until:
        text = turn.t("Which days? Say them in the text, or add from:2026-08-12 until:2026-08-19.")
        raise Stop(refusal(Reason.BAD_DATES.value, text))
    else:
        return None
    type = command.type or (reading.type if reading else PeriodType.COMMITMENT)
    limits = turn.core.limits
    return period_of(
        span, type, turn.zone, limits, reading=reading, show_from=command.show_from, keep_until=command.keep_until
    )


def _doubt(command: Command, assessed: Assessment, period: Period | None) -> Doubt | None:
    """What has its days is meant to pass, and what was given a kind or a type is no to-do."""
    if assessed.doubt is Doubt.TRANSIENT and command.type:
        return None
    if assessed.doubt is Doubt.TRANSIENT and period and (period.until > period.start or _is_appointment(period)):
        return None
    if assessed.doubt is Doubt.TASK and (command.kind or command.type):
        return None
    return assessed.doubt


def _task(turn: Turn, request: Request) -> Response:
    t, todo = turn.t, request.command.text
    text = t("I will not remind you: I keep what lasts, and no to-do list.")
    if span := find_span(todo, turn.day_of(request.said_at)):
        text = lines(
            text,
            t(
                "The attached file puts it in your calendar for {day}, with an alarm.",
                day=t.weekday_and_day(span.start),
            ),
        )
        return replace(refusal(Doubt.TASK.value, text), files=(_calendar(turn, todo, span),))
    return refusal(Doubt.TASK.value, text)


def _is_appointment(period: Period) -> bool:
    return period.type is PeriodType.APPOINTMENT or period.time_of_day is not None


def _calendar(turn: Turn, summary: str, span: Span, location: str = "") -> File:
    content = calendar_file(summary, span, turn.zone, turn.view.now, location=location)
    return File(f"{span.start.isoformat()}.ics", content, "text/calendar")
