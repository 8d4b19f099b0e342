"""What can be wrong with a Telegram bot's set-up."""

from telegram import Bot
from telegram.constants import ReactionEmoji
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, TelegramError

from adapters.port import Finding, MemberStatus, Misconfigured
from adapters.settings import TelegramSettings, TelegramWebhook
from adapters.telegram import whispers
from adapters.telegram.api import make_bot, wrong_token
from adapters.telegram.events import standing
from adapters.telegram.updates import webhook_secret
from adapters.text import is_same_emoji


async def examine(settings: TelegramSettings) -> list[Finding]:
    try:
        async with make_bot(settings) as bot:
            rights = [await _rights(bot, chat) for chat in settings.chats if chat.startswith("-")]
            findings = [
                Finding("Telegram token", True, f"@{bot.username}"),
                _groups(bot),
                _privacy(bot, rights),
                *rights,
                _reaction(settings.save_reaction),
                await _whispers(bot),
            ]
            return [*findings, await _webhook(bot, settings.webhook)] if settings.webhook else findings
    except InvalidToken:
        return [Finding("Telegram token", False, "rejected", str(wrong_token(settings)))]
    except Misconfigured as error:
        return [Finding("Telegram token", False, "cannot be read", str(error))]
    except TelegramError as error:
        return [Finding("Telegram", False, type(error).__name__, f"Check that {settings.api_url} can be reached.")]


def _groups(bot: Bot) -> Finding:
    if not bot.can_join_groups:
        return Finding("Telegram groups", False, "not allowed", "Send /setjoingroups to @BotFather and choose Enable.")
    return Finding("Telegram groups", True, "the bot can be added to groups")


def _privacy(bot: Bot, rights: list[Finding]) -> Finding:
    """An admin receives every message, whatever this mode says."""
    subject = "Telegram privacy mode"
    if bot.can_read_all_group_messages:
        return Finding(subject, True, "off")
    if all(finding.ok for finding in rights):
        return Finding(subject, True, "on, so the bot hears ordinary talk only where it is an admin")
    fix = "Make it an admin. Or send /setprivacy to @BotFather, choose Disable, and add the bot to its groups again."
    return Finding(subject, False, "on, so the bot misses mentions and ordinary talk where it is no admin", fix)


async def _rights(bot: Bot, chat: str) -> Finding:
    subject = f"Telegram admin rights in {chat}"
    try:
        await bot.get_chat_administrators(chat)  # Unlike the next call, this one tells of an upgrade.
        mine = standing(await bot.get_chat_member(chat, bot.id))
    except ChatMigrated as moved:
        return Finding(subject, False, "it became a supergroup", f"List {moved.new_chat_id} in `chats` instead.")
    except (BadRequest, Forbidden):
        mine = MemberStatus.NO
    if mine is MemberStatus.NO:
        return Finding(subject, False, "the bot is not in this group", "Add it as an admin, or correct the id.")
    if mine is not MemberStatus.ADMIN:
        return Finding(subject, False, "the bot cannot tell who is a member", "Make the bot an admin of the group.")
    return Finding(subject, True)


def _reaction(emoji: str) -> Finding:
    subject = "Telegram save reaction"
    if emoji and not any(is_same_emoji(emoji, known) for known in ReactionEmoji):
        return Finding(
            subject, False, f"{emoji} is not one of Telegram's", "Set `save_reaction` to one that is, such as ✍."
        )
    return Finding(subject, True, emoji or "off")


async def _whispers(bot: Bot) -> Finding:
    detail = "" if await whispers.are_known(bot) else "they go to the DM, and Bot API 10.2 would show them in the group"
    return Finding("Telegram replies for one person", True, detail)


async def _webhook(bot: Bot, webhook: TelegramWebhook) -> Finding:
    subject = "Telegram webhook"
    try:
        webhook_secret(webhook)
    except Misconfigured as error:
        return Finding(subject, False, "its secret cannot be used", str(error))
    info = await bot.get_webhook_info()
    if info.last_error_message and info.pending_update_count:
        fix = f"Start the bot, and check that the webhook's URL leads to {webhook.host}:{webhook.port}."
        return Finding(subject, False, info.last_error_message, fix)
    return Finding(subject, True, "set" if info.url == webhook.url else "will be set when the bot starts")
