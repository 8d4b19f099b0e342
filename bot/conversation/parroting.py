"""Small models copy out their prompt in place of an answer. Once sent, the copy is in the window, and they repeat it."""

from bot.conversation.bundle import Bundle
from bot.llm.prompts import GROUND_RULES
from memory.text.normalize import plain

_SHORTEST_COPY = 20
"""A greeting may be returned word for word."""
_RECITAL = 64
"""So many characters in a row from the instructions are no coincidence."""
_RULES = plain(GROUND_RULES)


def parrots(reply: str, message: str, bundle: Bundle) -> bool:
    """Whether the reply recites the instructions, begins by copying out the index, or is the message itself."""
    said = _bare(reply)
    entries = [_bare(f"{entry.name}: {entry.hint}") for entry in bundle.index if entry.hint]
    if len(said) >= _SHORTEST_COPY and (said == _bare(message) or _bare(reply.partition("\n")[0]) in entries):
        return True
    return any(said[start : start + _RECITAL] in _RULES for start in range(len(said) - _RECITAL + 1))


def _bare(text: str) -> str:
    return plain(text).rstrip(".。")
