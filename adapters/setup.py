"""What an operator hands to a platform to set the bot up. No SDK is imported here."""

from typing import Any
from urllib.parse import urlencode

from adapters.text import N_

COMMANDS = {
    "memory": N_("See and manage what I remember"),
    "remember": N_("Save something to memory"),
    "forget": N_("Forget a memory"),
}

REMEMBER_THIS = N_("Remember this")
"""The entry in a message's menu."""
SLACK_SHORTCUT = "remember"

SLACK_SCOPES = (
    *(f"{kind}:{right}" for kind in ("channels", "groups", "im", "mpim") for right in ("history", "read")),
    "chat:write",
    "commands",
    "files:write",
    "im:write",
    "users:read",
)

SLACK_OPTIONAL_SCOPES = {"reactions:read": "saving a message with a reaction"}
"""What each adds. An app that was installed without one keeps working."""

# `app_mention` is left out, as it repeats a message under another id.
SLACK_EVENTS = (
    *(f"message.{kind}" for kind in ("channels", "groups", "im", "mpim")),
    *(f"{kind}_{change}" for kind in ("channel", "group") for change in ("deleted", "left", "rename")),
    "app_home_opened",
    "app_uninstalled",
    "channel_id_changed",
    "member_joined_channel",
    "member_left_channel",
    "reaction_added",
    "user_change",
)

DISCORD_PERMISSIONS = {
    "View Channel": 1 << 10,
    "Send Messages": 1 << 11,
    "Attach Files": 1 << 15,
    "Read Message History": 1 << 16,
    "Send Messages in Threads": 1 << 38,
}


def slack_manifest() -> dict[str, Any]:
    """Return the manifest to create the Slack app from."""
    return {
        "display_information": {"name": "Omoide", "description": "A long-term memory for your team"},
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": "Omoide", "always_online": True},
            "shortcuts": [
                {
                    "type": "message",
                    "name": REMEMBER_THIS,
                    "callback_id": SLACK_SHORTCUT,
                    "description": COMMANDS["remember"],
                }
            ],
            "slash_commands": [
                {"command": f"/{name}", "description": description, "should_escape": True}
                for name, description in COMMANDS.items()
            ],
        },
        "oauth_config": {"scopes": {"bot": [*SLACK_SCOPES, *SLACK_OPTIONAL_SCOPES]}},
        "settings": {
            "event_subscriptions": {"bot_events": list(SLACK_EVENTS)},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
            "token_rotation_enabled": False,
        },
    }


def discord_invite(application_id: str | int) -> str:
    """Return the link that adds the bot to a server with the permissions that it needs."""
    query = {
        "client_id": application_id,
        "scope": "bot applications.commands",
        "permissions": sum(DISCORD_PERMISSIONS.values()),
    }
    return f"https://discord.com/oauth2/authorize?{urlencode(query)}"
