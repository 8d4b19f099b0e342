"""The last step of a turn: record the reply with what it was made from, note what the bot now waits for, and send."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

import structlog

from adapters.port import Address, Link, NotAlone, Reply, Undelivered
from bot.commands import buttons
from bot.commands.phrasing import lines
from bot.conversation.streaming import Stream
from bot.language.intents import Intent
from bot.language.mentions import with_names
from bot.language.wording import Wording
from bot.logs import failure
from bot.pipeline.classify import Meaning
from bot.platforms import Platforms
from bot.turn import IGNORED, Outcome, Response, Turn
from memory.core import Core
from memory.model import RECALLED, Memory, Role
from memory.store.dialogue import Dialogue

log = structlog.get_logger()

_SEARCHED_FOR = frozenset({Outcome.SAVED, Outcome.UPDATED, Outcome.NOT_FOUND, Outcome.ANSWERED})
"""The outcomes that might have been different with search by meaning."""
_FROM_TALK = frozenset({Outcome.ANSWERED, Outcome.LISTED, Outcome.NOT_FOUND})


class Replier:
    def __init__(self, core: Core, platforms: Platforms) -> None:
        self._core = core
        self._platforms = platforms

    async def reply(self, turn: Turn, meaning: Meaning, response: Response) -> Response:
        response = await self._finish(turn, meaning, response)
        await self._record(turn, response)
        return await self._deliver(turn, response)

    async def answer(
        self, turn: Turn, meaning: Meaning, make: Callable[[Turn, Stream], Awaitable[Response]]
    ) -> Response:
        """Like `reply`, but an answer is made again if what it drew on was withdrawn while it was being made."""
        stream = self._stream(turn.address)
        for _ in range(2):
            response = await make(turn, stream)
            if response.outcome is Outcome.IGNORED:
                break
            response = await self._finish(turn, meaning, response)
            if await self._record(turn, response) or response.role is Role.NOTICE:
                await self._deliver(turn, response, stream)
                done = await response.then() if response.then else IGNORED
                return response if done is IGNORED else await self.reply(turn, meaning, done)
        await stream.withdraw()
        return Response(Outcome.IGNORED, language=turn.t.language)

    async def detach(self, turn: Turn) -> Turn:
        """End the turn's event now, so that the events behind it need not wait for its answer."""
        if turn.view.cause.event is not None:
            await self._core.inbox.finish(turn.view.cause.event)
        await self._note(turn, turn.dialogue.moved_on())
        view = replace(turn.view, cause=replace(turn.view.cause, event=None))
        return replace(turn, view=view, dialogue=turn.dialogue.without_question())

    async def send(self, to: Address, reply: Reply, stream: Stream | None = None, t: Wording | None = None) -> None:
        try:
            await (stream or self._stream(to)).finish(reply)
        except NotAlone:
            await self._send_apart(to, reply, t)
        except Undelivered as error:
            log.warning("reply not delivered", platform=to.chat.platform, **failure(error))

    async def _send_apart(self, to: Address, reply: Reply, t: Wording | None) -> None:
        """Send a quiet reply to the DM, without the buttons that work only where it was asked for."""
        if not await self._platforms.adapters[to.chat.platform].send_private(to.user, replace(reply, buttons=())) and t:
            text = t(
                "That answer is for you alone, and I cannot write to you yet. Send me a direct message, then ask again."
            )
            await self.send(replace(to, token=""), Reply(text))

    def _stream(self, to: Address) -> Stream:
        return Stream(self._platforms.adapters[to.chat.platform], to)

    async def _finish(self, turn: Turn, meaning: Meaning, response: Response) -> Response:
        text = await with_names(response.text, self._core.directory, turn.view.asker.platform)
        if self._core.degraded and response.outcome in _SEARCHED_FOR and not meaning.distress:
            text = lines(
                text,
                turn.t("Search by meaning is down for now, so I am going by keywords. It will catch up by itself."),
            )
        chat = turn.address.chat
        if (
            (chat.platform, chat.id) in self._platforms.behind
            and response.outcome in _FROM_TALK
            and not meaning.distress
        ):
            text = lines(text, turn.t("I am still reading what I missed here, so this may be out of date."))
        if turn.cut:
            count = turn.settings.chat.message_characters
            text = lines(text, turn.t("That was too long, so I read only its first {count} characters.", count=count))
        offered = buttons.answers(turn, response.question, turn.message.key) if response.question else response.buttons
        intent = response.intent if meaning.intent is Intent.CHAT else meaning.intent
        urls = await turn.links(response.quoted if "https://" in text else ())
        links = tuple(Link(url, turn.t("see the message")) for url in urls.values())
        language = response.language or turn.t.language
        return replace(response, text=text, buttons=offered, intent=intent, language=language, links=links)

    async def _record(self, turn: Turn, response: Response) -> bool:
        held = (*response.shown, *response.used, *response.also_held)
        return await self._core.recording.record_reply(
            turn.view, response.role, response.text, memories=held, quoted=response.quoted
        )

    async def _deliver(self, turn: Turn, response: Response, stream: Stream | None = None) -> Response:
        was, question = turn.dialogue, response.question
        listed = was.listed if response.listed is None else response.listed
        recent = tuple(memory.id for memory in _brought_up(response))
        touched = recent[0] if len(recent) == 1 else was.touched
        asked, raised_by = (question.dump(), turn.message.key) if question else (None, None)
        dialogue = Dialogue(asked, raised_by, listed, touched, recent)
        await asyncio.gather(self.send(turn.address, response.reply, stream, turn.t), self._note(turn, dialogue))
        return response

    async def _note(self, turn: Turn, dialogue: Dialogue) -> None:
        if dialogue != turn.dialogue or dialogue.question or dialogue.recent:
            await self._core.dialogues.write(turn.topic.key, turn.view.asker.key, dialogue)


def _brought_up(response: Response) -> tuple[Memory, ...]:
    """The memories that "that" may mean after this reply: those that it changed or showed, or else recalled."""
    if response.touched:
        return (response.touched,)
    named = tuple(memory for memory in response.used if f"#{memory.id}" in response.text)
    return response.shown or named or tuple(memory for memory in response.used if memory.kind in RECALLED)
