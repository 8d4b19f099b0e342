"""What a request to be caught up covers. The words are in each language's `catchup.toml`."""

from datetime import datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from bot.language.dates import Conventions, days_asked
from bot.language.grammar.message import read_message
from bot.language.grammar.vocabulary import vocabularies_for
from memory.text.folding import Folded

_LENGTHS = {"day": 1, "week": 7, "month": 30}
_READ = 300


def names(cue: Literal["thread", "room", "away", "decisions", "changes", "elsewhere"], words: str) -> bool:
    return _has(cue, words)


def is_bare_summary(text: str) -> bool:
    """Whether it asks for a summary and does not say of what: "summarize", "总结一下"."""
    if len(text) > _READ:
        return False
    message = read_message(text)
    return any(
        each.pattern("catchup", "bare_summary").fullmatch(message.text, message.verb, message.end)
        for each in vocabularies_for(message.text)
        if each.may_match("catchup", "bare_summary", message.text)
    )


def period(words: str, now: datetime, zone: str, conventions: Conventions) -> tuple[datetime, datetime] | None:
    """From the midnight before the first day that the words name to the one after the last. None unless it has begun."""
    today = now.astimezone(ZoneInfo(zone)).date()
    lengths = ((today - timedelta(count), today) for name, count in _LENGTHS.items() if _has(name, words))
    days = days_asked(words[:_READ], now, zone, conventions, past=True) or next(lengths, None)
    if days is None or days[0] > today:
        return None
    first, after = days[0], min(days[1], today) + timedelta(1)
    return datetime.combine(first, time(), ZoneInfo(zone)), datetime.combine(after, time(), ZoneInfo(zone))


def _has(cue: str, words: str) -> bool:
    text = Folded.of(words[:_READ]).text.strip()
    return any(vocabulary.pattern("catchup", cue).search(text) for vocabulary in vocabularies_for(text))
