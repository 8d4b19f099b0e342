"""Discord's messages, interactions and changes of membership, as the port's events."""

import uuid
from collections.abc import Mapping
from typing import Any, cast

import discord

from adapters.discord import commands, words
from adapters.discord.api import PLATFORM
from adapters.discord.origin import ReplyToken
from adapters.discord.roster import reads_history, rights_to_read
from adapters.menu import Menu
from adapters.port import (
    Chat,
    Closed,
    Edited,
    Event,
    Joined,
    Left,
    MembershipChanged,
    PointedAt,
    Pressed,
    Renamed,
    Said,
    User,
)
from adapters.text import Words

HIDDEN = "___hidden___"
"""The name that Discord gives a channel which the bot may not see."""


def chat_of(channel: object) -> Chat:
    if isinstance(channel, discord.DMChannel):
        return Chat(PLATFORM, str(channel.id), is_group=False)
    if isinstance(channel, discord.Thread) and not channel.is_private():
        name = _name(channel.parent) if channel.parent else ""
        closed = _is_closed(channel.guild.get_channel(channel.parent_id))
        return Chat(PLATFORM, str(channel.parent_id), True, name, str(channel.id), str(channel.guild.id), closed=closed)
    if isinstance(channel, discord.Thread | discord.abc.GuildChannel):
        parent = str(channel.parent_id) if isinstance(channel, discord.Thread) else ""
        closed = True if parent else _is_closed(channel.guild.get_channel(channel.id))
        space = str(channel.guild.id)
        return Chat(PLATFORM, str(channel.id), True, _name(channel), space=space, parent=parent, closed=closed)
    raise TypeError(f"a {type(channel).__name__} is no place for the bot")


def _is_closed(channel: discord.abc.GuildChannel | None) -> bool | None:
    """Whether anyone is kept from reading a cached channel. One that came with an interaction lacks its overwrites."""
    if channel is None or channel.guild.default_role is None:
        return None
    denied = any((each.pair()[1] & rights_to_read(channel)).value for each in channel.overwrites.values())
    return denied or not reads_history(channel, channel.guild.default_role)


def _name(channel: discord.Thread | discord.abc.GuildChannel) -> str:
    return "" if channel.name == HIDDEN else channel.name


def user_of(account: discord.User | discord.Member, locale: str = "") -> User:
    return User(str(account.id), account.display_name, account.name, locale, is_bot=account.bot)


def said(message: discord.Message, chat: Chat, me: int) -> Said | None:
    text = _words(message, me)
    media = bool(message.attachments) or any(each.attachments for each in message.message_snapshots)
    is_empty = not (text.text or text.quote or text.mentions or (media and not chat.is_group))
    if message.author.id == me or message.is_system() or is_empty:
        return None
    parent = message.reference.resolved if message.reference else None
    answers_me = (
        message.type is discord.MessageType.reply and isinstance(parent, discord.Message) and parent.author.id == me
    )
    addressed = not chat.is_group or str(me) in text.mentions or answers_me
    mentioned = _mentioned(text, {str(account.id): user_of(account) for account in message.mentions}, me)
    id, token = str(message.id), str(ReplyToken("message", message.id))
    at, answered = message.created_at, _answered(message, chat)
    return Said(chat, _author(message), id, text.text, addressed, text.quote, mentioned, at, token, answered, media)


def _answered(message: discord.Message, chat: Chat) -> str | None:
    """Return what a message replies to, or else its thread's first message, whose id is the thread's own."""
    if message.type is discord.MessageType.reply and message.reference and message.reference.message_id:
        return str(message.reference.message_id)
    return chat.thread if chat.thread not in ("", str(message.id)) else None


def edited(message: discord.Message, chat: Chat, me: int) -> Edited | None:
    if message.author.id == me or message.edited_at is None:  # A link preview is an update, but no edit.
        return None
    text = _words(message, me)
    return Edited(chat, _author(message), str(message.id), text.text, text.quote)


def reacted(raw: discord.RawReactionActionEvent, chat: Chat) -> PointedAt:
    """Discord gives a reaction no id, and never delivers one twice."""
    user = user_of(raw.member) if raw.member else User(str(raw.user_id))
    token = str(ReplyToken("message", raw.message_id))
    return PointedAt(chat, user, uuid.uuid4().hex, str(raw.message_id), token, reaction=True)


def _author(message: discord.Message) -> User:
    if message.webhook_id:
        return User(str(message.author.id), message.author.name, is_bot=True)
    return user_of(message.author)


def _words(message: discord.Message, me: int) -> Words:
    # Picking the bot from the list that "@" brings up often gives its role instead.
    role = message.guild.self_role if message.guild else None
    own = words.read(message.content, str(me), [str(role.id)] if role else [])
    quotes = [own.quote, *(snapshot.content for snapshot in message.message_snapshots)]
    return Words(own.text, "\n".join(filter(None, quotes)), own.mentions)


def _mentioned(text: Words, known: Mapping[str, User], me: int) -> tuple[User, ...]:
    return tuple(known.get(id, User(id)) for id in text.mentions if id != str(me))


def invoked(interaction: discord.Interaction, me: int, menu: Menu) -> Said | PointedAt | Pressed | None:
    chat, user = chat_of(interaction.channel), user_of(interaction.user, interaction.locale.value)
    data, id = cast(dict[str, Any], interaction.data), interaction.id
    if interaction.type is discord.InteractionType.component:
        _, _, value = data["custom_id"].partition(":")
        return Pressed(chat, user, str(id), value, str(ReplyToken("press", id, interaction.token)))
    if interaction.type is not discord.InteractionType.application_command:
        return None
    token = str(ReplyToken("command", id, interaction.token))
    if data["type"] == discord.AppCommandType.message.value:
        return PointedAt(chat, user, str(id), data["target_id"], token)
    text = words.read(commands.slash_text(data, menu), str(me))
    known = {
        id: User(
            id, account.get("global_name") or account["username"], account["username"], is_bot=account.get("bot", False)
        )
        for id, account in data.get("resolved", {}).get("users", {}).items()
    }
    return Said(
        chat, user, str(id), text.text, True, text.quote, _mentioned(text, known, me), interaction.created_at, token
    )


def groups_of(guild: discord.Guild) -> list[discord.abc.GuildChannel | discord.Thread]:
    """List the groups of a server that the bot is in."""
    channels = [channel for channel in guild.channels if not isinstance(channel, discord.CategoryChannel)]
    return [*filter(_bot_sees, channels), *(thread for thread in guild.threads if thread.is_private())]


def _bot_sees(channel: discord.abc.GuildChannel) -> bool:
    return channel.guild.me is not None and channel.permissions_for(channel.guild.me).view_channel


def bot_joined(guild: discord.Guild) -> list[Event]:
    """Report joining a server in one channel only, so that the bot introduces itself once."""
    channels = filter(None, [guild.system_channel, *guild.text_channels])
    first = next((channel for channel in channels if channel.permissions_for(guild.me).send_messages), None)
    return [Joined(chat_of(first), None)] if first else []


def member_joined(member: discord.Member) -> list[Event]:
    channels = (group for group in groups_of(member.guild) if not isinstance(group, discord.Thread))
    return [
        Joined(chat_of(channel), user_of(member))
        for channel in channels
        if channel.permissions_for(member).view_channel
    ]


def left(guild: discord.Guild, user: str | None) -> list[Event]:
    """Leaving one server is not leaving the others. Archived threads are not listed, hence the doubt at the end."""
    return [
        *(Left(PLATFORM, str(group.id), user) for group in groups_of(guild)),
        MembershipChanged(PLATFORM, user=user),
    ]


def role_changed(role: discord.Role) -> list[Event]:
    """Return the events for a changed role. The rights of @everyone decide which channels are open."""
    closed = filter(_is_closed, role.guild.channels) if role.is_default() else ()
    return [*(Closed(PLATFORM, str(channel.id)) for channel in closed), MembershipChanged(PLATFORM)]


def channel_changed(before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> list[Event]:
    if isinstance(after, discord.CategoryChannel):
        return []
    id, saw, sees = str(after.id), _bot_sees(before), _bot_sees(after)
    events: list[Event] = []
    if saw != sees:
        events.append(Joined(chat_of(after), None) if sees else Left(PLATFORM, id, None))
    if sees and before.name != after.name != HIDDEN:
        events.append(Renamed(PLATFORM, id, after.name))
    if _is_closed(after) and not _is_closed(before):
        events.append(Closed(PLATFORM, id))
    if (saw or sees) and before.overwrites != after.overwrites:
        events.append(MembershipChanged(PLATFORM))  # Not this group alone: its private threads follow it.
    return events
