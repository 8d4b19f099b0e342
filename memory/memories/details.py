"""A dated memory's title, place, address and tags: what they add to its text, and which stay when that changes."""

from collections.abc import Callable
from dataclasses import replace

from memory.model import Draft, Memory, Period, PeriodType
from memory.text.language import guess_language
from memory.text.normalize import plain
from memory.text.tokens import WORDS, tokenize

_TELLING = (PeriodType.HEALTH, PeriodType.FAMILY)


def of(period: Period | None) -> set[str]:
    """Return the details that are filled in."""
    return {period.title, period.location, period.address, *period.tags} - {""} if period else set()


def unsaid(text: str, period: Period | None) -> list[str]:
    """Return the details that are only in their fields."""
    held = (period.title, period.location, period.address, *period.tags) if period else ()
    return [detail for detail in dict.fromkeys(held) if detail and not _says(text, detail)]


def spelled_out(memory: Memory) -> str:
    """Return the text to search a memory by: its own, and any such details in its language."""
    text, period = memory.text, memory.period
    if period is None or not (more := unsaid(text, period)):
        return text
    language = (guess_language(" ".join([text, *more])) or "").partition("_")[0]
    forms = WORDS.get(language, {}).get("fields") or WORDS["en"]["fields"]
    form_of = {period.location: forms["location"], period.address: forms["address"]}
    worded = [form_of.get(detail, "{}").format(detail) for detail in more]
    return f"{text} ({', '.join([*worded, forms['day'].format(period.start)])})"


def merged(known: Period | None, again: Draft) -> Period | None:
    """Return an event's period with what a second telling of it gave in its fields."""
    if known is None or (new := again.period) is None:
        return known
    given = _keeping(new, unsaid(again.text, new).__contains__)
    return replace(
        known,
        title=given.title or known.title,
        location=given.location or known.location,
        address=new.address or known.address,
        tags=tuple(dict.fromkeys((*known.tags, *new.tags))),
        time_of_day=new.time_of_day or known.time_of_day,
    )


def published(draft: Draft) -> Draft:
    """Return the draft with only the details that its text says."""
    if draft.period is None:
        return draft
    period = _keeping(draft.period, lambda detail: _says(draft.text, detail))
    if period.type in _TELLING and not period.title:  # The type was read from the same words as the title.
        period = replace(period, type=PeriodType.COMMITMENT)
    return replace(draft, period=period)


def reworded(old: Draft, new: Draft) -> Draft:
    """Return the new draft without the details that it took over from the old text and no longer fits.

    A detail goes with the words that said it. When the text has become about something else, so do those that were
    only ever in their fields.
    """
    if old.period is None or new.period is None or old.text == new.text:
        return new
    was, now = _words(old.text), _words(new.text)
    subject = _words(old.period.title) & was or was
    same_event = (not subject or bool(subject & now)) and _words(old.period.location) & was <= now
    inherited = of(old.period)

    def fits(detail: str) -> bool:
        return detail not in inherited or _says(new.text, detail) or (same_event and not _words(detail) & was - now)

    return replace(new, period=_keeping(new.period, fits))


def _keeping(period: Period, stays: Callable[[str], bool]) -> Period:
    title, location, address = (each if stays(each) else "" for each in (period.title, period.location, period.address))
    return replace(period, title=title, location=location, address=address, tags=tuple(filter(stays, period.tags)))


def _says(text: str, detail: str) -> bool:
    words = _words(detail)
    return words <= _words(text) if words else plain(detail) in plain(text)


def _words(text: str) -> set[str]:
    return set(tokenize(text))
