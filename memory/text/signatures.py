"""The name that closes a memory made of someone else's words: "I have the spare key ― Tom"."""

import re

_SIGNATURE = re.compile(r"\s― (?P<name>[^\n―]{1,80})\Z")  # The quotation dash, which no keyboard has.


def signed(text: str, name: str) -> str:
    gap = "\n" if "\n" in text else " "
    return f"{text}{gap}― {' '.join(name.replace('―', ' ').split())[:80]}"


def unsigned(text: str) -> str:
    return _SIGNATURE.sub("", text)


def signature_start(text: str) -> int | None:
    """Return where the name begins, if the text is signed."""
    return found.start("name") if (found := _SIGNATURE.search(text)) else None
