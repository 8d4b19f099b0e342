"""The language of a message, which may be a slash command."""

import re
import unicodedata

from memory.text.language import guess_language

_SLASH = re.compile(
    r"\A\s*/(?:memory(?:@\w+)?\s*(?:(?:set|persona|export|token)\b.*|erase all|index(?: +[a-z]+\b)?|[a-z]+)?|\w+(?:@\w+)?)"
    r"|\b(?:scope|kind|type|from|until|show|keep|page|group):\S+",
    re.DOTALL | re.IGNORECASE,
)


def detect(text: str) -> str | None:
    """Return `guess_language` of a message, less a command's keywords, which are English for everyone."""
    text = unicodedata.normalize("NFKC", text)
    return guess_language(_SLASH.sub(" ", text) if text.lstrip().startswith("/") else text)
