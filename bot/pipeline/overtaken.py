"""A "remember" that arrives after a later "forget", as when a platform retries each event on its own clock."""

from datetime import timedelta

from bot.commands import parse_slash
from bot.language import grammar
from bot.language.intents import Intent
from bot.turn import Request, Turn

_LATE = timedelta(seconds=5)
_TAKING_BACK = (Intent.FORGET, Intent.ERASE, Intent.ARCHIVE, Intent.UNDO, Intent.CHAT)
"""A stored command that the grammar takes for talk was found by the reader, and may be any of the others."""


async def may_be_taken_back(turn: Turn, request: Request) -> bool:
    """Whether the speaker has tried to take something back here since they sent this request to remember."""
    if request.command.intent is not Intent.REMEMBER or turn.view.now - turn.message.at < _LATE:
        return False
    later = await turn.core.recording.commands_sent_after(turn.message)
    return any((parse_slash(text) or grammar.understand(text)).intent in _TAKING_BACK for text in later)
