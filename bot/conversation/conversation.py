"""Answers a message that is no command: in a model's words where it can, and otherwise by quoting what is known."""

from collections.abc import Sequence
from dataclasses import replace

import structlog

from bot import commands
from bot.commands.left_out import naming_left_out
from bot.commands.phrasing import lines
from bot.config import DEFAULT_PERSONA, Settings
from bot.config.personas import Persona, Picture, load_personas
from bot.conversation import outages, pictures, tool_calls
from bot.conversation.acknowledging import acknowledgement
from bot.conversation.bundle import Bundle, build
from bot.conversation.gathering import gather
from bot.conversation.model_reply import speak
from bot.conversation.naming import find_by_any_name
from bot.conversation.quota import Quota, Remaining, used_up
from bot.conversation.quoted_reply import known, quote
from bot.conversation.retelling import retell
from bot.conversation.retrieve import Findings
from bot.conversation.sources import Withdrawn, afresh
from bot.conversation.streaming import Stream
from bot.llm import prompts
from bot.llm.failures import Failure, ModelFailed
from bot.llm.model import Model
from bot.turn import IGNORED, Outcome, Request, Response, Turn
from memory.search.corpus import Query

log = structlog.get_logger()

_ATTEMPTS = 2


class Conversation:
    def __init__(self, settings: Settings, model: Model | None, flush: tool_calls.Flush) -> None:
        """Raises `ConfigError` for a mistake in a persona's file."""
        self.shows_prompt = False
        """Build the bundle even with no model to read it, for `Response.prompt`."""
        self._personas = load_personas(settings.conversation.personas)
        self._budget = settings.conversation.bundle_tokens
        self._model = model
        self._quota = model and Quota(model.settings)
        self._flush = flush

    @property
    def is_slow(self) -> bool:
        """Whether an answer may take long enough that the rest of its topic should not wait for it."""
        return self._model is not None

    async def answer(self, query: Query | None, turn: Turn, stream: Stream) -> Response:
        return naming_left_out(turn, await self._answer(query, turn, stream))

    async def catch_up(self, request: Request, turn: Turn, stream: Stream) -> Response:
        """A catch-up in the model's words, or else the quoted one."""
        failure = None
        if self._model and self._quota:
            async with self._quota.hold(turn) as left, stream.writing():
                try:
                    if left is not Remaining.NONE and (told := await retell(self._model, await afresh(turn), request)):
                        await self._quota.spend(turn)
                        return told
                except ModelFailed as failed:
                    log.warning("catching up without the model", cause=failed.failure.value)
                    failure = failed.failure
        turn = await afresh(turn)
        if not turn.view.grants:
            return IGNORED
        quoted = await commands.run(turn, request)
        return outages.explained(turn, quoted, failure) if failure else quoted

    async def _answer(self, query: Query | None, turn: Turn, stream: Stream) -> Response:
        picture = await pictures.asked_for(turn, self._persona(turn))
        if not (self._model and self._quota):
            return await self._quoted(turn, query, picture)
        async with self._quota.hold(turn) as left:
            if left is Remaining.NONE:
                return await self._quoted(turn, query, picture, notice=used_up(turn))
            notes = [*_about(picture), *([prompts.CLOSING] if left is Remaining.FEW else [])]
            async with stream.writing():
                spoken = await self._spoken(self._model, turn, query, stream, notes)
            if isinstance(spoken, Response):
                if spoken.outcome is not Outcome.ANSWERED:
                    return spoken
                await self._quota.spend(turn)
                return await _with_picture(spoken, picture)
        turn = await afresh(turn)
        return await self._quoted(turn, query, picture, failure=spoken) if turn.view.grants else IGNORED

    async def _spoken(
        self, model: Model, turn: Turn, query: Query | None, stream: Stream, notes: Sequence[str]
    ) -> Response | Failure | None:
        """Return the model's reply, or how it failed, or None if what it drew on kept being withdrawn."""
        for _ in range(_ATTEMPTS):
            turn = await afresh(turn)
            if not await turn.core.history.still_stand(turn.view, turn.topic, (), [turn.message]):
                return IGNORED  # They have taken the message back, or left.
            bundle = await self._bundle(turn, await find_by_any_name(turn, query), notes)
            try:
                return replace(await speak(model, turn, bundle, stream, self._flush), prompt=bundle.prompt)
            except Withdrawn:
                await stream.withdraw()
            except ModelFailed as failed:
                log.warning("answering without the model", cause=failed.failure.value)
                return failed.failure
        return None

    async def _quoted(
        self, turn: Turn, query: Query | None, picture: Picture | None, notice: str = "", failure: Failure | None = None
    ) -> Response:
        findings = await find_by_any_name(turn, query)
        if notice or picture:
            response = await known(turn, findings)
            text = lines(picture.caption if picture else response.text, notice)
            response = await _with_picture(replace(response, text=text), picture)
        elif failure:
            response = outages.explained(turn, await acknowledgement(turn) or await known(turn, findings), failure)
        else:
            response = await acknowledgement(turn) or await quote(turn, findings)
        if not self.shows_prompt:
            return response
        bundle = await self._bundle(turn, findings, _about(picture))
        return replace(
            response,
            prompt=bundle.prompt,
            used=bundle.used,
            also_held=(*response.also_held, *findings.memories.in_point),
        )

    async def _bundle(self, turn: Turn, findings: Findings, notes: Sequence[str]) -> Bundle:
        return build(await gather(turn, findings, self._persona(turn), notes), self._budget)

    def _persona(self, turn: Turn) -> Persona:
        """Return the persona in use: the default in a group, or if the operator has removed the chosen one."""
        return self._personas.get(turn.view.persona) or self._personas[DEFAULT_PERSONA]


def _about(picture: Picture | None) -> list[str]:
    return [prompts.PICTURE_ATTACHED.format(caption=picture.caption)] if picture else []


async def _with_picture(response: Response, picture: Picture | None) -> Response:
    return replace(response, files=(await pictures.attachment(picture),)) if picture else response
