"""Listed messages on their way into the store. They go in as an import does, so nothing in them is ever run."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from adapters.archive import Archive, Unlistable
from adapters.port import Chat, Said
from bot.auth.admission import Admission
from bot.commands import parse_slash
from bot.config import Settings
from bot.language import grammar
from bot.language.distress import is_distress
from bot.language.zones import find_zone
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Group
from memory.text.normalize import clean
from memory.transfer.records import MessageRecord, PersonRecord
from memory.transfer.sifting import Terms

BATCH = 500


class NotAllowed(Unlistable):
    """The operator's lists keep the bot out of the group, so it must not speak there either."""


@dataclass(slots=True)
class TalkBatch:
    listed_at: datetime
    """Before the first of its pages was asked for."""
    said: list[Said] = field(default_factory=list)


class ArchiveIntake:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms
        self._admission = Admission(core, platforms, settings.language)

    async def admitted(self, archive: Archive, group: Group) -> Chat:
        """Describe a group, or raise `NotAllowed` or the archive's errors."""
        chat = await archive.group(group.id)
        if await self._admission.ignores(chat) or not await self._admission.admits(chat, None):
            raise NotAllowed("not allowed by the config")
        return chat

    async def take(self, group: Group, batch: TalkBatch, *, missed: bool) -> int:
        """Store the talk among people, and count what was new. What was `missed` counts as if it had been heard.

        Words to the bot are left out altogether, so one that the platform still delivers is answered as usual.
        """
        audience, limit = self._platforms.audience(group.platform), self._settings.chat.message_characters
        talk = [said for said in batch.said if not audience.ignores(said.chat) and _is_talk(said, limit)]
        if not talk:
            return 0
        records = sorted(map(_record, talk), key=lambda record: (record.at, record.id))
        learn = missed and self._settings.learning.applies(group)
        terms = Terms(limit, learn, listed_at=batch.listed_at, is_recent=missed)
        return await self._core.listed.take(group, _people(talk), records, terms)

    async def edit(self, group: Group, said: Said, listed_at: datetime) -> None:
        terms = Terms(self._settings.chat.message_characters, listed_at=listed_at)
        await self._core.listed.edit(group, _record(said), terms)


def _is_talk(said: Said, limit: int) -> bool:
    text = clean(said.text[:limit])
    is_command = parse_slash(text) or grammar.is_unmistakable(text)
    return bool(text or said.quote) and not (said.addressed or said.user.is_bot or is_command)


def _record(said: Said) -> MessageRecord:
    assert said.at
    return MessageRecord(
        platform=said.chat.platform,
        chat=said.chat.id,
        thread=said.chat.thread,
        id=said.id,
        author=said.user.id,
        at=said.at,
        text=said.text,
        quote="" if is_distress(said.quote) else said.quote,
        reply_to=said.reply_to,
        withheld=is_distress(said.text),
    )


def _people(talk: Iterable[Said]) -> list[PersonRecord]:
    return [
        PersonRecord(said.chat.platform, user.id, clean(user.name), clean(user.username), zone)
        for said in talk
        for user in (said.user, *said.mentioned)
        if user.name and not user.is_bot
        for zone in [(user.timezone and find_zone(user.timezone)) or ""]
    ]
