"""Answers a message that is no command."""

from bot.conversation.findings import find
from bot.conversation.quoting import quote
from bot.turn import Response, Turn
from memory.search.corpus import Query


class Conversation:
    @property
    def is_slow(self) -> bool:
        """Whether an answer may take long enough that the rest of its topic should not wait for it."""
        return False

    async def answer(self, turn: Turn, query: Query | None) -> Response:
        return await quote(turn, await find(turn, query, before=turn.message.number))
