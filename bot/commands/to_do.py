"""To-dos and appointments. The bot reminds nobody, and attaches a calendar file that will."""

from dataclasses import replace

from adapters.port import File
from bot.commands.phrasing import lines
from bot.commands.refusals import refusal
from bot.formats.calendar import calendar_file, repeating_file
from bot.language.dates import Span, read_repeat, sure_period
from bot.language.statements import Doubt
from bot.turn import Request, Response, Turn
from memory.model import Period, PeriodType


def declined(turn: Turn, request: Request) -> Response:
    t, todo, now = turn.t, request.command.text, request.said_at
    response = refusal(Doubt.TASK.value, t("I will not remind you: I keep what lasts, and no to-do list."))
    if repeat := read_repeat(todo, now, turn.zone, turn.conventions):
        day = t.weekday_and_day(repeat.first.start)
        text = t("The attached file repeats it in your calendar from {day}, with an alarm.", day=day)
        return _attaching(response, text, repeat.first, repeating_file(todo, repeat, turn.view.now))
    if reading := sure_period(todo, now, turn.zone, turn.conventions, type=PeriodType.COMMITMENT, picked=request.day):
        days = t.listing(t.weekday_and_day(span.start) for span in reading.occasions)
        text = t("The attached file puts it in your calendar for {day}, with an alarm.", day=days)
        return _attaching(
            response, text, reading.span, calendar_file(todo, reading.occasions, turn.zone, turn.view.now)
        )
    return response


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
