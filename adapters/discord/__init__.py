"""Discord, over the gateway."""

from adapters.discord.adapter import DiscordAdapter

__all__ = ["DiscordAdapter"]
