"""The table of platforms, from which `omoide init`, `run` and `doctor` work. No SDK is imported until it is used."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass

from adapters.setup import discord_invite, slack_manifest


@dataclass(frozen=True, slots=True)
class PlatformSpec:
    adapter: str
    """The adapter's class, as `module:name`. It takes the platform's settings, and its `check` is the doctor."""
    steps: str
    """What `init` tells the operator to do on the platform."""
    tokens: tuple[tuple[str, str, str], ...]
    """For each token: its config key, its usual environment variable, and what `init` calls it."""
    audience: tuple[str, str] | None = None
    """The allow list that `init` fills in, and what it calls the ids. None where everyone is served by default."""
    invite: Callable[[str], str] | None = None
    """Makes the link that adds the bot, from its token."""
    several: bool = False
    """Its config section may be repeated."""


def _application_id(token: str) -> str | None:
    """Return the bot's id, with which a Discord token begins, in base64."""
    try:
        id = base64.urlsafe_b64decode(token.partition(".")[0] + "==").decode()
    except ValueError:
        return None
    return id if id.isdecimal() else None


PLATFORMS = {  # By the name of the platform's config section.
    "slack": PlatformSpec(
        "adapters.slack:SlackAdapter",
        "Create an app at https://api.slack.com/apps from this manifest, install it, and make an app-level token\n"
        f"with the scope connections:write.\n{json.dumps(slack_manifest(), indent=2)}",
        (
            ("bot_token", "SLACK_BOT_TOKEN", "Slack bot token (xoxb-…)"),
            ("app_token", "SLACK_APP_TOKEN", "Slack app-level token (xapp-…)"),
        ),
        several=True,
    ),
    "discord": PlatformSpec(
        "adapters.discord:DiscordAdapter",
        "Create an application at https://discord.com/developers/applications. Under Bot, reset its token and turn\n"
        "on the Server Members and Message Content intents.",
        (("token", "DISCORD_TOKEN", "Discord bot token"),),
        audience=("spaces", "Discord server ids"),
        invite=lambda token: discord_invite(_application_id(token) or "YOUR_APPLICATION_ID"),
    ),
    "telegram": PlatformSpec(
        "adapters.telegram:TelegramAdapter",
        "Send /newbot to @BotFather, and disable /setprivacy. Make the bot an admin of each of its groups.",
        (("token", "TELEGRAM_TOKEN", "Telegram token from BotFather"),),
        audience=("chats", "Telegram chat ids"),
    ),
}
