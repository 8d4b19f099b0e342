"""To-dos and appointments. The bot reminds nobody, and attaches a calendar file that will."""

from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from adapters.port import File
from bot.commands.phrasing import lines
from bot.commands.refusals import refusal
from bot.formats.calendar import calendar_file, repeating_file
from bot.language.dates import Span, read_delay, read_repeat, sure_period
from bot.language.statements import Doubt
from bot.turn import Request, Response, Turn
from memory.model import Period, PeriodType


def declined(turn: Turn, request: Request) -> Response:
    t, todo, now = turn.t, request.command.text, request.said_at
    response = refusal(Doubt.TASK.value, t("I will not remind you: I keep what lasts, and no to-do list."))
    if repeat := read_repeat(todo, now, turn.zone, turn.conventions):
        day = t.weekday_and_day(repeat.firsts[0].start)
        text = t("The attached file repeats it in your calendar from {day}, with an alarm.", day=day)
        return _attaching(response, text, repeat.firsts[0], repeating_file(todo, repeat, turn.view.now))
    if spans := _occasions(turn, request):
        days = t.listing(t.weekday_and_day(span.start) for span in spans)
        text = t("The attached file puts it in your calendar for {day}, with an alarm.", day=days)
        content = calendar_file(todo, spans, turn.zone, turn.view.now, notice=timedelta())
        return _attaching(response, text, spans[0], content)
    return response


def _occasions(turn: Turn, request: Request) -> tuple[Span, ...]:
    todo, now = request.command.text, request.said_at
    if delay := read_delay(todo):
        then = (now + delay).astimezone(ZoneInfo(turn.zone))
        return (Span(then.date(), then.date(), then.time().replace(second=0, microsecond=0)),)
    reading = sure_period(todo, now, turn.zone, turn.conventions, type=PeriodType.COMMITMENT, picked=request.day)
    return reading.occasions if reading else ()


def with_appointment(turn: Turn, request: Request, response: Response, period: Period) -> Response:
    """Attach an appointment's calendar file, with an event for each of its separate days."""
    summary, span = request.command.text, Span(period.start, period.until, period.time_of_day)
    reading = None
    if not (request.command.start or request.command.until):
        reading = sure_period(
            summary, request.said_at, turn.zone, turn.conventions, type=period.type, picked=request.day or 0
        )
    spans = reading.occasions if reading and reading.span == span else (span,)
    content = calendar_file(summary, spans, turn.zone, turn.view.now, location=period.location)
    text = turn.t("I will not remind you, but the attached file puts it in your calendar.")
    return _attaching(response, text, span, content)


def _attaching(response: Response, text: str, span: Span, content: bytes) -> Response:
    file = File(f"{span.start.isoformat()}.ics", content, "text/calendar")
    return replace(response, text=lines(response.text, text), files=(file,))
