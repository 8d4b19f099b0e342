"""Makes a draft of a lesson, with its days if it is about an occasion."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from bot.config import Settings
from bot.drafts import MissingDays, SaveOptions, period_for
from bot.language.dates import BadDates
from bot.learning.lessons import Lesson
from bot.turn import conventions_of, zone_of
from memory.limits import Limits
from memory.memories.learning import UnlearnedMessage
from memory.model import Draft, Kind, PeriodType, Scope
from memory.outcomes import Refused
from memory.understanding.labels import Act


def options_for(source: UnlearnedMessage, settings: Settings, limits: Limits) -> SaveOptions:
    """Days are counted from when the message was sent, where its author is."""
    author = source.author
    return SaveOptions(
        source.message.at, zone_of(author, settings), limits, conventions=conventions_of(author, settings)
    )


def draft_of(lesson: Lesson, options: SaveOptions) -> Draft | None:
    """Return None where a day is needed and is missing or in doubt, and for what will be over by tomorrow."""
    try:
        period = period_for(lesson.text, replace(options, dated=lesson.act in (Act.PLAN, Act.DEADLINE)))
    except (BadDates, MissingDays, Refused):
        return Draft(lesson.text, lesson.kind) if lesson.is_news else None
    if period is None:
        return Draft(lesson.text, lesson.kind)
    if period.until <= options.said_at.astimezone(ZoneInfo(options.zone)).date() and not lesson.is_news:
        return None
    if period.type is PeriodType.HEALTH and lesson.scope is not Scope.PRIVATE:
        return None
    return Draft(lesson.text, Kind.FACT, period)
