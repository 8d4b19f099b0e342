"""What happens to an event once it is in the inbox: record, understand, then run a command or converse, and reply."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from adapters.port import Address, Deleted, Edited, Pressed, Reply, Said, ThreadDeleted
from bot import commands
from bot.commands import buttons, namesakes, remember_this
from bot.commands.help import misused
from bot.commands.persona import is_persona
from bot.commands.refusals import REASONS, refusal
from bot.commands.table import COMMANDS
from bot.config import Settings
from bot.conversation.conversation import Conversation
from bot.conversation.passages import what_it_asks
from bot.conversation.support import supportive_reply
from bot.language import grammar
from bot.language.distress import is_distress
from bot.language.guessing import for_reader
from bot.language.intents import Command, Intent
from bot.language.mentions import with_ids
from bot.language.wording import find_locale, wording
from bot.learning.learner import Learner
from bot.pipeline import classify, earnest, free_handover, free_remember, news, tentative, turns
from bot.pipeline.classify import Meaning
from bot.pipeline.gestures import Gestured, located
from bot.pipeline.overtaken import may_be_taken_back
from bot.pipeline.rate_limit import Pace, RateLimiter
from bot.pipeline.replying import Replier
from bot.pipeline.typing_indicator import typing_if_slow
from bot.platforms import Platforms
from bot.turn import IGNORED, Outcome, Request, Response, Turn
from memory.core import Core
from memory.model import Place
from memory.outcomes import Reason
from memory.search.corpus import Query
from memory.store.inbox import InboxEntry
from memory.text.offloading import offload_if_long

Queued = Said | Pressed | Edited | Deleted
Later = Callable[[], Awaitable[Response]]
"""The rest of an event, to be run without holding up its topic."""


class Pipeline:
    def __init__(
        self,
        core: Core,
        settings: Settings,
        platforms: Platforms,
        conversation: Conversation,
        learner: Learner,
        replier: Replier,
    ) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms
        self._conversation = conversation
        self._learner = learner
        self._replier = replier
        self._turns = turns.TurnMaker(core, settings, platforms)
        self._throttle = RateLimiter(settings.chat.messages_per_minute)

    async def process(self, event: Queued, entry: InboxEntry) -> Response | Later:
        """Give an event its effect, which also takes it out of the inbox."""
        recording, chat = self._core.recording, event.chat
        if isinstance(event, Said | Edited):
            event = replace(event, text=await with_ids(event.text, self._core.directory, chat.platform))
            if is_distress(event.quote):
                event = replace(event, quote="")
        match event:
            case Gestured():
                return await self._gestured(event, entry)
            case Said():
                return await self._said(event, entry)
            case Pressed():
                return await self._pressed(event, entry)
            case Edited():
                place = await self._turns.place(chat, event.user)
                await recording.edit(
                    place,
                    event.id,
                    event.text,
                    entry.at,
                    event.quote,
                    withheld=is_distress(event.text),
                    event=entry.key,
                )
            case ThreadDeleted():
                await recording.delete_thread(chat.platform, chat.id, event.id, event=entry.key)
            case Deleted():
                await recording.delete(chat.platform, chat.id, event.id, in_group=chat.is_group, event=entry.key)
        return IGNORED

    async def _gestured(self, said: Gestured, entry: InboxEntry) -> Response | Later:
        if by_a_member := await located(self._core, said):
            return await self._said(by_a_member, entry)
        await self._core.inbox.finish(entry.key)
        if not said.addressed:
            return IGNORED
        text = wording(find_locale(said.user.locale) or self._settings.language)(REASONS[Reason.NOT_MEMBER])
        await self._replier.send(Address(said.chat, said.user.id, said.token), Reply(text, quiet=True))
        return refusal(Reason.NOT_MEMBER.value, text)

    async def _said(self, said: Said, entry: InboxEntry) -> Response | Later:
        """Take a message as it now is: an edit or a deletion may have overtaken it."""
        place = await self._turns.place(said.chat, said.user)
        if entry.message:
            return await self._take(said, entry, place)
        latest = await self._core.recording.latest_words(place, said.id, said.text, said.quote)
        if latest and not latest.early_edit:
            return await self._take(said, entry, place)
        response: Response | Later = IGNORED
        if latest is None:
            await self._core.inbox.finish(entry.key)
        else:
            edited, entry = (
                replace(said, text=latest.text, quote=latest.quote),
                replace(entry, early_edit=latest.early_edit),
            )
            response = await self._take(edited, entry, place, unedited=None if edited == said else said)
        await self._core.erasure.scrub()  # Its first words have been in the inbox.
        return response

    async def _take(
        self, said: Said, entry: InboxEntry, place: Place, unedited: Said | None = None
    ) -> Response | Later:
        dialogue = await self._core.dialogues.read(place)
        meaning = await offload_if_long([said.text], classify.of_message, said, dialogue, said.at or entry.at)
        if unedited and classify.of_message(unedited, dialogue, entry.at).intent is not meaning.intent:
            meaning = replace(classify.OVERHEARD, distress=meaning.distress)  # An edit never brings a command about.
        if meaning.intent is Intent.CHAT and meaning.addressed and not meaning.distress:
            meaning = await self._read(said, said.at or entry.at, is_edited=unedited is not None)
        if unedited is None or meaning.intent is Intent.REMEMBER:
            meaning = await free_remember.reread(self._core.understanding, said, meaning, said.at or entry.at)
        t = await self._turns.wording(place.person, said.user, said.text)
        pace = (
            self._throttle.pace(place.person.key, sent=turns.sent_at(said, entry), came=entry.at)
            if meaning.addressed and not (meaning.withdraws or meaning.distress)
            else Pace.FINE
        )
        if not meaning.addressed or pace is Pace.OVER:
            recorded = await self._turns.record(said, entry, place, meaning, ends_event=True)
            if recorded and (dialogue.question or dialogue.recent):
                await self._core.dialogues.write(recorded[0].key, place.person.key, dialogue.moved_on())
            return replace(IGNORED, intent=meaning.intent, language=t.language)

        chats = meaning.intent is Intent.CHAT and pace is Pace.FINE and not meaning.distress
        query = asyncio.create_task(self._query(said.text if chats else ""))  # The embedder has a thread of its own.
        try:
            turn = await self._turns.begin(said, entry, place, meaning, dialogue, t)
        except BaseException:
            query.cancel()
            raise
        if turn is None:
            return IGNORED
        if meaning.distress:
            return await self._replier.reply(turn, meaning, supportive_reply(turn.t))
        if pace is Pace.JUST_OVER:
            text = t(
                "That is more than I can take in a minute, so I will skip your messages for a moment. Forgetting always works."
            )
            return await self._replier.reply(turn, meaning, replace(refusal("rate_limited", text), quiet=True))
        if meaning.forward:
            return await self._replier.reply(turn, meaning, await remember_this.offer_forward(turn))
        return await (self._converse(turn, meaning, await query) if chats else self._command(turn, meaning))

    async def _read(self, said: Said, sent_at: datetime, *, is_edited: bool) -> Meaning:
        if not (is_edited or said.chat.is_group) and is_persona(self._settings, name := grammar.switches_to(said.text)):
            return Meaning(Intent.PERSONA, Request(Command(Intent.PERSONA, name), sent_at))
        reading = next(iter(await self._core.understanding.read([for_reader(said.text)]) or ()), None)
        if is_edited:
            return Meaning(Intent.CHAT, reading=reading)
        has_model = self._conversation.is_slow
        return await offload_if_long([said.text], classify.of_reading, said, reading, sent_at, has_model=has_model)

    async def _query(self, text: str) -> Query | None:
        """Embed what a message asks. None for a greeting or a filler, which recalls nothing."""
        return await self._core.query(what_it_asks(text)) if text.strip() and not grammar.is_filler(text) else None

    async def _pressed(self, pressed: Pressed, entry: InboxEntry) -> Response | Later:
        place = await self._turns.place(pressed.chat, pressed.user)
        dialogue = await self._core.dialogues.read(place)
        meaning = classify.of_press(buttons.read(pressed.data), place.person, dialogue, entry.at)
        t = await self._turns.wording(place.person, pressed.user, "")
        if meaning is None:
            await self._core.inbox.finish(entry.key)
            text = t("That button was for someone else, or its time has passed.")
            await self._replier.send(Address(pressed.chat, pressed.user.id, pressed.token), Reply(text, quiet=True))
            return Response(Outcome.NOT_FOUND, text, intent=Intent.CHOOSE, language=t.language)
        said = Said(pressed.chat, pressed.user, pressed.id, "", token=pressed.token)
        turn = await self._turns.begin(said, entry, place, meaning, dialogue, t)
        return await self._command(turn, meaning) if turn else IGNORED

    async def _command(self, turn: Turn, meaning: Meaning) -> Response | Later:
        if meaning.request and meaning.request.command.intent is Intent.CHAT:  # They have said whom they asked about.
            return await self._converse(turn, meaning, await self._query(meaning.request.command.text))
        if meaning.misuse:
            response = misused(turn, meaning.misuse, COMMANDS[meaning.misuse.intent])
        elif meaning.request is None:
            response = Response(Outcome.UNCHANGED, turn.t("All right, I have changed nothing."))
        elif meaning.request.command.intent is Intent.CATCHUP and self._conversation.is_slow and not meaning.aside:
            await self._learner.flush(turn.view)
            write = partial(self._conversation.catch_up, meaning.request)
            return partial(self._replier.answer, await self._replier.detach(turn), meaning, write)
        else:
            with typing_if_slow(self._platforms.adapters[turn.address.chat.platform], turn.address):
                if COMMANDS[meaning.request.command.intent].learns_first:
                    await self._learner.flush(turn.view)
                asks_first = meaning.asks_first or await may_be_taken_back(turn, meaning.request)
                response = await (tentative.confirm if asks_first else commands.run)(turn, meaning.request)
                response = await news.reconsider(turn, meaning.request, response)
        return await self._replier.reply(turn, meaning, response)

    async def _converse(self, turn: Turn, meaning: Meaning, query: Query | None) -> Response | Later:
        async def answer() -> Response:
            return await self._replier.answer(turn, meaning, partial(self._conversation.answer, query))

        if request := await news.taken_back(turn) or await free_handover.asked_for(turn):
            return await self._offer(turn, request)
        command = None if earnest.is_joking(turn.message.text) else await tentative.borne_out(turn)
        if command and await tentative.is_seconded(turn, command):
            if not (response := await tentative.run(turn, command, self._learner.flush)):
                return IGNORED
            response = await news.reconsider(turn, Request(command, turn.message.at), response)
            return await self._replier.reply(turn, Meaning(command.intent), response)
        if query and meaning.may_be_news and (response := await news.follow(turn, query, self._learner.flush)):
            return IGNORED if response is IGNORED else await self._replier.reply(turn, meaning, response)
        if command:
            return await self._offer(turn, Request(replace(command, tentative=False), turn.message.at))
        if (request := meaning.doubtful) and await tentative.is_plausible(turn, request, query):
            return await self._offer(turn, request)
        if query and (asking := await namesakes.in_question(turn, query.text)):
            return await self._replier.reply(turn, meaning, asking)
        if not self._conversation.is_slow:
            return await answer()
        turn = await self._replier.detach(turn)
        return answer

    async def _offer(self, turn: Turn, request: Request) -> Response:
        response = await tentative.offer(turn, request, self._learner.flush)
        return await self._replier.reply(turn, Meaning(request.command.intent), response) if response else IGNORED
