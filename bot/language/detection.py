"""The language of a message, which may be a slash command, and that of the reply to it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from bot.language.wording import SOURCE_LOCALE, find_locale
from memory.text.language import guess_language
from memory.text.latin import OTHER

_SLASH = re.compile(
    r"\A\s*/(?:memory(?:@\w+)?\s*(?:(?:set|persona|export|token)\b.*|erase all|index(?: +[a-z]+\b)?|[a-z]+)?|\w+(?:@\w+)?)"
    r"|\b(?:scope|kind|type|from|until|show|keep|page|group):\S+",
    re.DOTALL | re.IGNORECASE,
)


def detect(text: str) -> str | None:
    """Return `guess_language` of a message, less a command's keywords, which are English for everyone."""
    text = unicodedata.normalize("NFKC", text)
    return guess_language(_SLASH.sub(" ", text) if text.lstrip().startswith("/") else text)


class ReplyLocale(NamedTuple):
    locale: str
    detected: bool = False
    """The message is in it, so it is the person's last language from now on."""


def reply_locale(text: str, setting: str | None, usual: Sequence[str | None]) -> ReplyLocale:
    """The message's language. If it is too short to tell, the setting, or else the first of the `usual` ones."""
    detected, known = detect(text), [locale for locale in (setting, *usual) if locale]
    if detected == OTHER:
        return ReplyLocale(setting or SOURCE_LOCALE)
    if detected is None:
        return ReplyLocale(known[0])
    # Chinese that could be in either script is in the one that they usually write.
    alike = (locale for locale in known if locale.startswith(detected))
    return ReplyLocale(next(alike, find_locale(detected) or detected), detected=True)
