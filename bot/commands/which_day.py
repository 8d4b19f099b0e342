"""Asking which day was meant, or in which time zone, and reading an answer that is no number."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from bot.commands.phrasing import Stop, lines
from bot.language.dates import DayInDoubt, Span, ZoneUnknown, days_in_answer
from bot.language.wording import Wording
from bot.language.zones import zone_in_answer
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn

_LONGEST_ANSWER = 40


@contextmanager
def asking(turn: Turn, request: Request) -> Iterator[None]:
    """Turn a day in doubt into a question, whose answer runs this request again."""
    t = turn.t
    try:
        yield
    except ZoneUnknown:
        text = t("Which time zone are you in? Name a city, such as Paris, or say UTC+8. I have changed nothing yet.")
        raise Stop(Response(Outcome.AMBIGUOUS, text, question=Question(QuestionKind.ZONE, request))) from None
    except DayInDoubt as doubt:
        choices = (f"{number}. {in_words(t, span)}" for number, span in enumerate(doubt.choices, 1))
        text = lines(t("When do you mean?"), *choices, t("Say the number. I have changed nothing yet."))
        request = replace(request, asked_on=turn.day_of(request.said_at))
        question = Question(QuestionKind.DAY, request, tuple(span.start.isoformat() for span in doubt.choices))
        raise Stop(Response(Outcome.AMBIGUOUS, text, question=question)) from None


def in_words(t: Wording, span: Span) -> str:
    days = t.weekday_and_day(span.start)
    if span.until != span.start:
        days = t("{start} to {end}", start=days, end=t.weekday_and_day(span.until))
    return f"{days} {span.time_of_day:%H:%M}" if span.time_of_day else days


def completed_in_words(question: Question, text: str) -> Request | None:
    """Return the request to run again, if the text names a zone, or one of the days on offer."""
    request = question.request
    if len(text) > _LONGEST_ANSWER:
        return None
    if question.asking is QuestionKind.ZONE and (zone := zone_in_answer(text)):
        return replace(request, zone=zone)
    if question.asking is QuestionKind.DAY and request.asked_on:
        named = days_in_answer(text, request.asked_on)
        fitting = [index for index, day in enumerate(question.ids) if date.fromisoformat(day) in named]
        return replace(request, day=fitting[0]) if len(fitting) == 1 else None
    return None


async def in_their_zone(turn: Turn, request: Request) -> Turn:
    """Keep the time zone that the person has just given, and return the turn as seen from it."""
    asker = turn.view.asker
    if not request.zone or asker.preferences.timezone:
        return turn
    await turn.core.directory.set_preferences(asker, timezone=request.zone)
    asker = replace(asker, preferences=replace(asker.preferences, timezone=request.zone))
    return turn.seeing(replace(turn.view, asker=asker))
