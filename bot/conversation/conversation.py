"""Answers a message that is no command."""

from dataclasses import replace

from bot.config import Settings
from bot.conversation.bundle import build
from bot.conversation.findings import find
from bot.conversation.gathering import gather
from bot.conversation.personas import DEFAULT, load_personas
from bot.conversation.quoting import quote
from bot.turn import Response, Turn
from memory.search.corpus import Query


class Conversation:
    def __init__(self, settings: Settings) -> None:
        self.shows_prompt = False
        """Build the bundle even with no model to read it, for `Response.prompt`."""
        self._personas = load_personas(settings.conversation.personas)
        self._budget = settings.conversation.bundle_tokens

    @property
    def is_slow(self) -> bool:
        """Whether an answer may take long enough that the rest of its topic should not wait for it."""
        return False

    async def answer(self, turn: Turn, query: Query | None) -> Response:
        findings = await find(turn, query)
        response = await quote(turn, findings)
        if not self.shows_prompt:
            return response
        persona = self._personas.get(turn.view.persona) or self._personas[DEFAULT]
        bundle = build(await gather(turn, findings, persona), self._budget)
        return replace(response, prompt=bundle.prompt, used=bundle.used, also_held=findings.memories.in_point)
