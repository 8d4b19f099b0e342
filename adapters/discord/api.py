"""Reaching Discord, and signing in to it."""

from urllib.request import getproxies, proxy_bypass

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.logs import silence
from adapters.port import Misconfigured
from adapters.settings import DiscordSettings

PLATFORM = "discord"
FAILURES = (discord.DiscordException, aiohttp.ClientError, OSError)
INTENTS = discord.Intents(
    guilds=True, members=True, guild_messages=True, dm_messages=True, reactions=True, message_content=True
)
INTENTS_FIX = (
    "In the Developer Portal, under Bot, switch on Server Members Intent and Message Content Intent. "
    "An app that reaches 10,000 users must apply for them there, every year."
)


def proxy(settings: DiscordSettings) -> str | None:
    """Return the proxy that the environment names for Discord. The SDK does not look there."""
    url = yarl.URL(settings.api_url)
    address = None if proxy_bypass(url.host or "") else getproxies().get(url.scheme)
    return f"http://{address}" if address and "://" not in address else address


async def sign_in(client: discord.Client, settings: DiscordSettings) -> None:
    """Closes the client if it fails."""
    silence("discord")
    # The SDK keeps both addresses for the whole process, which is why a config has one Discord bot.
    Route.BASE = settings.api_url.rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.gateway_url)
    try:
        token = settings.token.reveal()
    except Misconfigured as error:
        raise Misconfigured(f"Discord: {error}") from None
    try:
        await client.login(token)
    except BaseException as error:
        await client.close()
        if isinstance(error, discord.LoginFailure):
            raise wrong_token(settings) from None
        raise


async def http_client(settings: DiscordSettings) -> discord.Client:
    """Make an HTTP-only client, which keeps working when the gateway is down."""
    silence("discord")
    client = discord.Client(
        intents=INTENTS, allowed_mentions=discord.AllowedMentions.none(), max_messages=None, proxy=proxy(settings)
    )
    await sign_in(client, settings)
    return client


def intents_off(application: discord.AppInfo) -> list[str]:
    flags = application.flags
    granted = {
        "Server Members": flags.gateway_guild_members or flags.gateway_guild_members_limited,
        "Message Content": flags.gateway_message_content or flags.gateway_message_content_limited,
    }
    return [name for name, is_on in granted.items() if not is_on]


def wrong_token(settings: DiscordSettings) -> Misconfigured:
    return Misconfigured(
        f"Discord rejects the token in {settings.token}. In the Developer Portal, under Bot, choose Reset Token."
    )


def reason(error: Exception) -> str:
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__
