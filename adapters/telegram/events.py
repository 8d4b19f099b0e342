"""Telegram's updates, as the port's events."""

from datetime import timedelta

import telegram
from telegram import (
    CallbackQuery,
    ChatMember,
    ChatMemberRestricted,
    ChatMemberUpdated,
    Message,
    MessageReactionUpdated,
    ReactionTypeEmoji,
    Update,
)

from adapters.port import (
    Chat,
    Edited,
    Event,
    Joined,
    Left,
    MembershipChanged,
    MemberStatus,
    PointedAt,
    Pressed,
    Renamed,
    Said,
    User,
)
from adapters.telegram import whispers, words
from adapters.text import is_same_emoji

PLATFORM = "telegram"
UPDATES = ("message", "edited_message", "message_reaction", "callback_query", "my_chat_member", "chat_member")

_MEDIA = ("audio", "document", "photo", "video", "video_note", "voice")
_ROUNDING = timedelta(seconds=1)
"""Times are in whole seconds, so a message with the time of a join may have come before it."""


def standing(member: ChatMember) -> MemberStatus:
    if isinstance(member, ChatMemberRestricted):
        return MemberStatus.MEMBER if member.is_member else MemberStatus.NO
    known: dict[str, MemberStatus] = {
        ChatMember.OWNER: MemberStatus.ADMIN,
        ChatMember.ADMINISTRATOR: MemberStatus.ADMIN,
        ChatMember.MEMBER: MemberStatus.MEMBER,
        ChatMember.LEFT: MemberStatus.NO,
        ChatMember.BANNED: MemberStatus.NO,
    }
    return known.get(member.status, MemberStatus.UNKNOWN)


def split_id(id: str) -> tuple[str, int | None]:
    """Return Telegram's id for a chat and, in a channel's direct messages, that of the subscriber's topic."""
    chat, _, topic = id.partition("/")
    return chat, int(topic) if topic else None


class TelegramReader:
    def __init__(self, me: telegram.User, save_reaction: str) -> None:
        self._save_reaction = save_reaction
        self._account = me
        self._me = str(me.id)
        self._username = me.username or ""

    def events(self, update: Update) -> list[Event]:
        if update.effective_chat is None or update.effective_chat.type == telegram.Chat.CHANNEL:
            return []
        message = update.effective_message
        if update.effective_chat.is_direct_messages and not (message and message.direct_messages_topic):
            return []
        if update.message:
            return self._service(update.message) or self._spoken(update.message, edited=False)
        if update.edited_message:
            return self._spoken(update.edited_message, edited=True)
        if update.message_reaction:
            return self._reacted(update.message_reaction, update.update_id)
        if update.callback_query:
            return self._pressed(update.callback_query)
        if change := update.my_chat_member or update.chat_member:
            return self._member_changed(change)
        return []

    def answered(self, update: Update) -> Said | None:
        """Read the message that an update's message replies to, unless that is the bot's."""
        parent = update.message and _parent(update.message)
        read = self._spoken(parent, edited=False) if parent else []
        return next((said for said in read if isinstance(said, Said) and said.user.id != self._me), None)

    def _spoken(self, message: Message, *, edited: bool) -> list[Event]:
        if not (user := _sender(message)):
            return []
        chat, id, parent = _chat(message.chat, message), _id(message), _parent(message)
        said = words.read(message, self._account)
        if edited:
            return [Edited(chat, user, id, said.text, said.quote)]
        media = any(getattr(message, kind) for kind in _MEDIA)
        if not (said.text or said.quote or said.mentions):
            album = message.media_group_id and f"album{message.media_group_id}"  # Its pictures get one answer.
            return (
                [Said(chat, user, album or id, "", at=message.date, media=True)] if media and not chat.is_group else []
            )
        if words.for_another_bot(said.text, self._username):
            return []
        command = words.slash_text(said.text, in_dm=not chat.is_group)
        answers_me = bool(parent and parent.from_user and str(parent.from_user.id) == self._me)
        addressed = bool(command) or not chat.is_group or self._me in said.mentions or answers_me
        named = {str(account.id): _user(account) for account in words.people(message, self._account)}
        mentioned = tuple(named[other] for other in said.mentions if other != self._me)
        aside = whispers.id_of(message) is not None
        token = whispers.ASIDE if aside else str(message.message_id)
        text, at, answered = command or said.text, message.date, _id(parent) if parent else None
        return [
            Said(chat, user, id, text, addressed or aside, said.quote, mentioned, at, token, answered, media, aside)
        ]

    def _reacted(self, change: MessageReactionUpdated, update: int) -> list[Event]:
        """An update lists all of someone's reactions to a message. An anonymous one cannot be shown to be a member's."""
        had, has = (
            any(isinstance(each, ReactionTypeEmoji) and is_same_emoji(each.emoji, self._save_reaction) for each in some)
            for some in (change.old_reaction, change.new_reaction)
        )
        if had or not has or change.user is None:
            return []
        id, message = f"{update}@{change.date.timestamp():.0f}", _numbered(change.chat, change.message_id)
        return [PointedAt(_chat(change.chat), _user(change.user), id, message, str(change.message_id), reaction=True)]

    def _service(self, message: Message) -> list[Event]:
        if message.direct_messages_topic:
            return []
        chat = _chat(message.chat)
        if message.migrate_to_chat_id:
            return [Renamed(PLATFORM, chat.id, new_id=str(message.migrate_to_chat_id))]
        if message.migrate_from_chat_id:
            return [Renamed(PLATFORM, str(message.migrate_from_chat_id), new_id=chat.id)]
        if message.new_chat_title:
            return [Renamed(PLATFORM, chat.id, message.new_chat_title)]
        # The bot's own coming and going is reported by `my_chat_member` as well.
        if (gone := message.left_chat_member) and str(gone.id) != self._me:
            return [Left(PLATFORM, chat.id, str(gone.id))]
        at = message.date + _ROUNDING
        return [Joined(chat, _user(new), at) for new in message.new_chat_members if str(new.id) != self._me]

    def _pressed(self, query: CallbackQuery) -> list[Event]:
        if query.message is None or query.data is None:
            return []
        chat = _chat(query.message.chat, query.message if isinstance(query.message, Message) else None)
        token = whispers.ASIDE if whispers.is_one(query.message) else ""
        return [Pressed(chat, _user(query.from_user), query.id, query.data, token)]

    def _member_changed(self, change: ChatMemberUpdated) -> list[Event]:
        chat, user = _chat(change.chat), _user(change.new_chat_member.user)
        if not chat.is_group:
            return []
        is_me = user.id == self._me
        if standing(change.new_chat_member) is MemberStatus.NO:
            return [Left(PLATFORM, chat.id, None if is_me else user.id)]
        if standing(change.old_chat_member) is MemberStatus.NO:
            return [Joined(chat, None if is_me else user, change.date + _ROUNDING)]
        return [MembershipChanged(PLATFORM, chat.id, None if is_me else user.id)]


def _id(message: Message) -> str:
    if (number := whispers.id_of(message)) is not None:
        return f"e{number}@{message.date.timestamp():.0f}"
    return _numbered(message.chat, message.message_id)


def _numbered(chat: telegram.Chat, number: int) -> str:
    """A group that becomes a supergroup numbers its messages afresh, and is still one group to the bot."""
    return f"g{number}" if chat.type == telegram.Chat.GROUP else str(number)


def _parent(message: Message) -> Message | None:
    """Return what a message replies to. Every one in a forum topic "replies" to the notice that opened it."""
    parent = message.reply_to_message
    return None if parent is None or parent.forum_topic_created else parent


def _sender(message: Message) -> User | None:
    if speaker := message.sender_chat:
        return User(str(speaker.id), speaker.effective_name or "", anonymous=True)
    return _user(message.from_user, via_bot=bool(message.via_bot)) if message.from_user else None


def _user(account: telegram.User, *, via_bot: bool = False) -> User:
    username, locale = account.username or "", account.language_code or ""
    return User(str(account.id), account.full_name, username, locale, is_bot=account.is_bot or via_bot)


def _chat(chat: telegram.Chat, message: Message | None = None) -> Chat:
    if message and (topic := message.direct_messages_topic):
        # One subscriber's messages to a channel. Its admins read them and other subscribers do not, so it is no DM.
        return Chat(PLATFORM, f"{chat.id}/{topic.topic_id}", True, chat.title or "", parent=str(chat.id), closed=True)
    # Outside forums, a chain of replies has a thread id too.
    thread = str(message.message_thread_id) if message and message.is_topic_message else ""
    is_group = chat.type != telegram.Chat.PRIVATE
    closed = not chat.username if is_group else None  # Only a public group has a username.
    return Chat(PLATFORM, str(chat.id), is_group, chat.title or "", thread, closed=closed)
