"""Makes a turn of a message: finds who said it and where, stores it, and gets their view and their language."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from adapters.port import Address, Chat, Said, User
from bot.config import Settings
from bot.language.detection import reply_locale
from bot.language.intents import Intent
from bot.language.mentions import mentioned_ids
from bot.language.wording import Wording, find_locale, wording
from bot.language.zones import find_zone
from bot.pipeline.classify import Meaning
from bot.platforms import Platforms
from bot.turn import Turn, persona_of
from memory.access import Cause, View
from memory.core import Core
from memory.model import Message, Person, Place, Role, Topic
from memory.store.dialogue import Dialogue
from memory.store.inbox import InboxEntry

_DRIFT = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Overlong(Said):
    """A message whose text or quote was cut to the limit."""


class TurnMaker:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms

    async def begin(
        self, said: Said, entry: InboxEntry, place: Place, meaning: Meaning, dialogue: Dialogue, t: Wording
    ) -> Turn | None:
        recorded = await self.record(said, entry, place, meaning)
        if recorded is None:
            return None
        topic, message = recorded
        cause = Cause(
            topic.key, message.key, entry.key, dialogue.raised_by if meaning.intent is Intent.CHOOSE else None
        )
        mentions = await self._mentions(said, meaning)
        view = await self._view(place, said.user, mentions, cause, to_change=meaning.intent is not Intent.CHAT)
        address = Address(said.chat, said.user.id, said.token)
        return Turn(
            self._core,
            self._settings,
            self._platforms,
            address,
            t,
            view,
            topic,
            message,
            dialogue,
            mentions,
            isinstance(said, Overlong),
            locale=said.user.locale,
            reading=meaning.reading,
        )

    async def record(
        self, said: Said, entry: InboxEntry, place: Place, meaning: Meaning, *, ends_event: bool = False
    ) -> tuple[Topic, Message] | None:
        if entry.message is not None:
            recorded = await self._core.recording.recorded(entry.message)
            if recorded is None or ends_event:
                await self._core.inbox.finish(entry.key)
            return recorded
        await self._introduce(said)
        return await self._core.recording.record(
            place,
            Role.TALK if meaning.intent is Intent.CHAT else Role.COMMAND,
            said.text,
            sent_at(said, entry),
            id=said.id,
            quote=said.quote,
            reply_to=said.reply_to,
            learnable=not said.user.anonymous and self._settings.learning.applies(place.group),
            withheld=meaning.distress or meaning.aside,
            present_at=None if said.user.anonymous else min(sent_at(said, entry), entry.at),
            event=entry.key,
            ends_event=ends_event,
            early_edit=entry.early_edit,
        )

    async def place(self, chat: Chat, user: User) -> Place:
        directory, zone = self._core.directory, user.timezone and find_zone(user.timezone)
        person = await directory.person(chat.platform, user.id, user.name, username=user.username, timezone=zone or "")
        if chat.is_group:
            return Place(person, await directory.group(chat.platform, chat.id, chat.name), chat.thread)
        return Place(person, None, chat.thread, persona_of(person), chat.id)

    async def _view(
        self, place: Place, user: User, mentions: tuple[Person, ...], cause: Cause, *, to_change: bool
    ) -> View:
        gate, asker = self._core.gate, place.person
        if place.group is None:
            return await gate.dm(asker, mentions=mentions, to_change=to_change, persona=place.persona, cause=cause)
        return await gate.group(
            asker,
            place.group,
            mentions=mentions,
            spoke=True,
            anonymous=user.anonymous,
            to_change=to_change,
            cause=cause,
        )

    async def _introduce(self, said: Said) -> None:
        """Learn the names of those mentioned, since a reply shows names and never ids."""
        for user in said.mentioned:
            await self._core.directory.person(said.chat.platform, user.id, user.name, username=user.username)

    async def _mentions(self, said: Said, meaning: Meaning) -> tuple[Person, ...]:
        """An answer to a question carries on with whomever the question's command mentioned."""
        command = meaning.request.command if meaning.intent is Intent.CHOOSE and meaning.request else None
        ids = mentioned_ids(f"{command.target.words} {command.text}" if command else said.text)
        found = await self._core.directory.find_people(said.chat.platform, ids)
        return tuple(found[id] for id in ids if id in found)

    async def wording(self, person: Person, user: User, text: str) -> Wording:
        usual = person.last_language, find_locale(user.locale), self._settings.language
        locale, detected = reply_locale(text, person.preferences.language, usual)
        if detected:
            await self._note_language(person, locale)
        return wording(locale)

    async def _note_language(self, person: Person, locale: str) -> None:
        await self._core.directory.note_language(person, locale)


def sent_at(said: Said, entry: InboxEntry) -> datetime:
    """When a message was sent. One that seems to have come just before that is put down to the clocks' drift."""
    if said.at is None or entry.at < said.at <= entry.at + _DRIFT:
        return entry.at
    return said.at
