"""What can be wrong with a Discord bot's set-up."""

import discord

from adapters.discord.api import FAILURES, INTENTS_FIX, http_client, intents_off, reason
from adapters.port import Finding, Misconfigured
from adapters.settings import DiscordSettings
from adapters.setup import DISCORD_PERMISSIONS, discord_invite


async def examine(settings: DiscordSettings) -> list[Finding]:
    try:
        client = await http_client(settings)
        try:
            assert client.application
            token = Finding("Discord token", True, str(client.user))
            return [
                token,
                _intents(client.application),
                _endpoint(client.application),
                *await _servers(client, settings),
            ]
        finally:
            await client.close()
    except Misconfigured as error:
        return [Finding("Discord token", False, "cannot be used", str(error))]
    except FAILURES as error:
        return [Finding("Discord", False, reason(error), f"Check that {settings.api_url} can be reached.")]


def _intents(application: discord.AppInfo) -> Finding:
    if off := intents_off(application):
        return Finding("Discord intents", False, f"{' and '.join(off)} off", INTENTS_FIX)
    return Finding("Discord intents", True)


def _endpoint(application: discord.AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        fix = "In the Developer Portal, under General Information, clear the Interactions Endpoint URL."
        return Finding("Discord commands", False, "they are sent to a URL, not to the bot", fix)
    return Finding("Discord commands", True)


async def _servers(client: discord.Client, settings: DiscordSettings) -> list[Finding]:
    assert client.application_id
    invite = f"Invite the bot with {discord_invite(client.application_id)}"
    joined = {str(guild["id"]): guild for guild in await client.http.get_guilds(200, with_counts=False)}
    if not (servers := settings.spaces or tuple(joined)):
        return [Finding("Discord servers", bool(settings.people), "the bot is in none", invite)]
    findings = []
    for id in servers:
        subject = f"Discord permissions in {id}"
        if id not in joined:
            findings.append(Finding(subject, False, "the bot is not in this server", invite))
            continue
        held = discord.Permissions(int(joined[id].get("permissions", 0)))
        missing = [name for name, bit in DISCORD_PERMISSIONS.items() if not (held.administrator or held.value & bit)]
        detail = f"missing {', '.join(missing)}"
        findings.append(
            Finding(subject, False, detail, invite) if missing else Finding(subject, True, joined[id]["name"])
        )
    return findings
