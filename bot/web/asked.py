"""What is typed in a page's own search box."""

from bot.web.visit import Visit
from memory.secrets import mask
from memory.text.normalize import clean

_LENGTH = 200


def safe(typed: str, length: int = _LENGTH) -> str:
    return mask(clean(typed)[:length]).strip()


def asked(visit: Visit, q: str = "") -> str:
    """Return the words of the address, or else those of a form that was just sent or left unsent."""
    return safe(q or visit.typed.get("question") or visit.typed.get("q", ""))
