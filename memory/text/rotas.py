"""The weekdays that open the entries of a roster, which are mostly cut short: "Tue Marco", "mar. Zoé", "火 佐藤"."""

from memory.languages import packs
from memory.text.patterns import lazy_regex

_IN_FULL: dict[str, str] = {
    form: day.split()[0] for pack in packs.each("facts").values() for day in pack["days"] for form in day.split()
}
_DAY = "|".join(sorted(_IN_FULL, key=len, reverse=True))
_NAME = r"<@\S+>|\p{Lu}[\w'’-]*(?: \p{Lu}[\w'’-]*)?|[\p{Han}\p{Katakana}ー]{1,5}(?:さん)?"
SHIFT = lazy_regex(rf"(?P<key>(?i:{_DAY})\.?)\s(?=(?:{_NAME})\s*$)")
"""A day and a name, with only a space between them."""

_OPENING = lazy_regex(rf"(?<!\w)(?i:{_DAY})(?:\.(?=\s)|(?=[\s:：]))(?=\s*(?:[:：=→|–—-]|\d|{_NAME}|\w+\s*(?:[,\n]|$)))")


def spelled_out(text: str) -> str:
    """Return a roster, or one entry of it, with its days in full."""
    return _OPENING.sub(lambda found: _in_full(found[0]), text)


def days_listed(text: str) -> set[str]:
    """Return the days that a roster has entries for, in full. One alone makes no roster: it may be Sam, or the sun."""
    days = {_in_full(found) for found in _OPENING.findall(text)}
    return days if len(days) > 1 else set()


def day_named(words: str) -> str:
    """Return the weekday that the words are, in full, or nothing."""
    return _in_full(words) if words.casefold().rstrip(".") in _IN_FULL else ""


def _in_full(day: str) -> str:
    return _IN_FULL.get(day.casefold().rstrip("."), day)
