"""Text as the port wants it coming in, and in pieces that a platform takes going out."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from adapters.port import Host

_LONGEST_MESSAGE = 4096


def N_(label: str) -> str:  # noqa: N802 - the name that Babel looks for
    """Mark a label for translation, which `Host.translations` does later."""
    return label


NOT_HERE = N_("I am not in this conversation. Invite me to it, or send me a direct message.")


def translate(host: Host, label: str, locale: str) -> str:
    """Translate a label into the language closest to a platform's locale, such as `fr-FR` or `zh-TW`."""
    known = host.translations(label)
    tag = {"zh-CN": "zh_Hans", "zh-TW": "zh_Hant"}.get(locale, locale.partition("-")[0])
    return known.get(tag, label)


@dataclass(frozen=True, slots=True)
class Words:
    """A message taken apart: what the sender says, what they only quote, and whom they themselves mention."""

    text: str
    quote: str = ""
    mentions: tuple[str, ...] = ()


def is_same_emoji(one: str, other: str) -> bool:
    """Keyboards add a variation selector to some, and platforms may not."""
    return one.replace("\N{VARIATION SELECTOR-16}", "") == other.replace("\N{VARIATION SELECTOR-16}", "")


def as_code(text: str, *, block: bool = False) -> str:
    """Put code in backticks. One inside it would end it early and lend the rest the sender's authority."""
    text = text.replace("`", "\N{MODIFIER LETTER GRAVE ACCENT}")
    return f"```\n{text}\n```" if block or "\n" in text else f"`{text}`"


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Cut text into pieces that fit: at a line's end, failing that at a space, and only then inside a word.

    `fits` judges a piece as it will be sent, escapes included, so a cut never falls inside an escape.
    """
    pieces = []
    while text:
        room = _room(text, fits)
        breaks = (text.rfind(gap, 0, room + 1) for gap in "\n ")
        cut = room if room == len(text) else next((at for at in breaks if at > 0), room)
        pieces.append(text[:cut])
        text = text[cut + 1 :] if text[cut : cut + 1] in "\n " else text[cut:]
    return [piece for piece in pieces if piece.strip()]


def _room(text: str, fits: Callable[[str], bool]) -> int:
    if len(text) <= _LONGEST_MESSAGE and fits(text):
        return len(text)
    lengths = range(1, min(len(text), _LONGEST_MESSAGE) + 1)
    return max(1, bisect_left(lengths, True, key=lambda length: not fits(text[:length])))
