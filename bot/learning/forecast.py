"""Tells, while a message is being answered, whether the background will learn from it."""

from bot.learning.extract import extract
from bot.turn import Turn


async def will_be_learned(turn: Turn) -> bool:
    """Whether the turn's message holds something that will be kept unasked, so that the reply may say so."""
    view = turn.view
    if not (view.asker.preferences.learning and turn.settings.learning.applies(view.group)):
        return False
    return bool(extract(turn.message.text, in_group=view.group is not None))
