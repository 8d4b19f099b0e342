"""The Telegram adapter."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import structlog
from cachetools import TTLCache
from telegram import Bot, Update
from telegram.error import ChatMigrated, Forbidden, InvalidToken, TelegramError

from adapters.backoff import keep_trying
from adapters.courier import SendsByCourier
from adapters.logs import describe
from adapters.port import (
    Address,
    Chat,
    Finding,
    Host,
    Joined,
    MemberStatus,
    Pressed,
    Renamed,
    Said,
    User,
    VisibleHistory,
)
from adapters.settings import TelegramSettings
from adapters.telegram import doctor, updates
from adapters.telegram.api import FAILURES, make_bot, wrong_token
from adapters.telegram.courier import TelegramCourier
from adapters.telegram.events import PLATFORM, TelegramReader, split_id, standing
from adapters.wordings import Wordings

_SUPERGROUP = re.compile(r"-100(\d+)")

log = structlog.get_logger()


class TelegramAdapter(SendsByCourier):
    platform = PLATFORM
    _courier: TelegramCourier
    _reader: TelegramReader

    def __init__(self, settings: TelegramSettings) -> None:
        self._settings = settings
        self._client: Bot | None = None
        self._wordings = Wordings()
        self._answered: TTLCache[tuple[str, str], Said] = TTLCache(1000, ttl=120)
        self._histories: TTLCache[str, VisibleHistory] = TTLCache(10_000, ttl=60)

    @property
    def _bot(self) -> Bot:
        assert self._client, "connect() comes first"
        return self._client

    async def connect(self) -> None:
        self._client = make_bot(self._settings)
        await keep_trying(PLATFORM, self._sign_in)
        self._courier = TelegramCourier(self._bot)
        self._reader = TelegramReader(self._bot.bot, self._settings.save_reaction)

    async def _sign_in(self) -> None:
        try:
            await self._bot.initialize()
        except InvalidToken:
            raise wrong_token(self._settings) from None

    async def listen(self, host: Host) -> None:
        await self._fill_menu(host)
        await keep_trying(PLATFORM, partial(self._receive, host))

    async def _fill_menu(self, host: Host) -> None:
        # Telegram has one menu for each two-letter code, so both Chinese scripts share the simplified one.
        labels = {name: command.description for name, command in host.menu.items()}
        locales = [locale for locale in host.translations(labels["memory"]) if locale != "zh_Hant"]
        try:
            for locale in ["", *locales]:
                menu = [(name, host.translations(label).get(locale, label)) for name, label in labels.items()]
                await self._bot.set_my_commands(menu, language_code=re.sub(r"_.*", "", locale) or None)
        except TelegramError as error:  # The commands work without a menu.
            log.warning("commands_not_registered", platform=PLATFORM, error=describe(error))

    async def _receive(self, host: Host) -> None:
        try:
            if webhook := self._settings.webhook:
                await updates.serve(self._bot, webhook, partial(self._take, host))
            elif self._settings.polls:
                await updates.poll(self._bot, partial(self._take, host))
            else:  # It still answers what it takes up from the shared inbox.
                await asyncio.Event().wait()
        except InvalidToken:
            raise wrong_token(self._settings) from None

    async def _take(self, host: Host, raw: dict[str, Any]) -> None:
        try:
            update = Update.de_json(raw, self._bot)
            events = self._reader.events(update)
            is_for_me = any(isinstance(event, Said) and event.addressed for event in events)
            if is_for_me and (parent := self._reader.answered(update)):
                self._answered[parent.chat.id, parent.id] = parent
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            log.warning("event_unreadable", platform=PLATFORM, error=describe(error))
            return
        for event in events:
            if isinstance(event, Joined):
                self._histories.pop(event.chat.id, None)  # It may have been hidden just for this newcomer.
                if event.user is None:
                    await self._follow_upgrades(host)
            if isinstance(event, Pressed):
                event = replace(event, user=await self._presser(event))
            # Behind a webhook, another process may have seen a wording in between.
            if self._settings.webhook or not self._wordings.unchanged(event):
                await host.deliver(event)
                self._wordings.note(event)
        if update.callback_query:
            with suppress(TelegramError):  # This only stops the button's spinner, and is refused once it is late.
                await update.callback_query.answer()

    async def _presser(self, press: Pressed) -> User:
        """Anonymous admins write as the group, and so are offered buttons as the group, but press as themselves."""
        chat = press.chat
        if chat.is_group and not split_id(chat.id)[1]:
            with suppress(*FAILURES):
                if getattr(await self._bot.get_chat_member(chat.id, int(press.user.id)), "is_anonymous", False):
                    return User(chat.id, chat.name, anonymous=True)
        return press.user

    async def _follow_upgrades(self, host: Host) -> None:
        """Detect upgrades to a supergroup, which are reported as a join before the notice of the new id."""
        for chat in (*self._settings.chats, *self._settings.ignore):
            try:
                if chat.startswith("-"):  # A question about the bot itself is still answered for the old group.
                    await self._bot.get_chat_administrators(chat)
            except ChatMigrated as moved:
                await host.deliver(Renamed(PLATFORM, chat, new_id=str(moved.new_chat_id)))
            except FAILURES:
                continue

    async def close(self) -> None:
        if self._client:
            await self._client.shutdown()

    async def typing(self, to: Address) -> None:
        await self._courier.typing(to)

    async def read_message(self, chat: Chat, id: str) -> Said | None:
        """A bot cannot ask for a message, but a reply to it comes with it."""
        return self._answered.pop((chat.id, id), None)

    def link(self, chat: Chat, id: str) -> str | None:
        """Only a supergroup's messages have addresses. This form opens for members, in a public one too."""
        if not (id.isdecimal() and (supergroup := _SUPERGROUP.fullmatch(chat.id))):
            return None
        return "/".join(filter(None, ["https://t.me/c", supergroup[1], chat.thread, id]))

    async def membership(self, group: str, user: str) -> MemberStatus:
        is_anonymous_admin = user == group
        if not (user.isdecimal() or is_anonymous_admin):
            return MemberStatus.NO
        if split_id(group)[1]:  # Nothing says who reads a channel's direct messages.
            return MemberStatus.UNKNOWN
        try:
            mine = standing(await self._bot.get_chat_member(group, self._bot.id))
            if is_anonymous_admin and mine is not MemberStatus.NO:
                return MemberStatus.ADMIN
            if mine is not MemberStatus.ADMIN:  # Telegram vouches for the answer only to an admin.
                return MemberStatus.NO if mine is MemberStatus.NO else MemberStatus.UNKNOWN
            return standing(await self._bot.get_chat_member(group, int(user)))
        except Forbidden:
            return MemberStatus.NO
        except FAILURES:
            return MemberStatus.UNKNOWN

    async def visible_history(self, group: str, user: str) -> VisibleHistory:
        """A basic group never says that its history is visible, and a supergroup may say so only to an admin."""
        if split_id(group)[1]:  # A subscriber has been in their own conversation from its start.
            return VisibleHistory.ALL
        if (visible := self._histories.get(group)) is None:
            try:
                chat = await self._bot.get_chat(group)
            except FAILURES:
                return VisibleHistory.UNKNOWN
            shown = chat.has_visible_history or chat.username
            visible = self._histories[group] = VisibleHistory.SINCE_MOVE if shown else VisibleHistory.SINCE_JOINING
        return visible

    async def members(self, group: str) -> None:
        """Return None: Telegram gives no bot a group's member list."""

    async def is_active(self, user: str) -> bool:
        """Always true: Telegram marks no account as deactivated."""
        return True

    async def check(self) -> list[Finding]:
        return await doctor.examine(self._settings)
