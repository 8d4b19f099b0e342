"""What an operator configures for each platform. No SDK is imported here, so reading a config stays quick."""

import os
import re
import stat
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, RootModel, field_validator, model_validator

from adapters.port import Chat, Misconfigured

Url = Annotated[str, Field(pattern=r"^https?://\S+$")]


class Secret(RootModel[str]):
    """Where a token is kept, as `env:NAME` or `file:PATH`, so that a config can be shared and committed."""

    # What fails validation here is most likely the token itself.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @field_validator("root")
    @classmethod
    def _is_reference(cls, reference: str) -> str:
        kind, _, place = reference.partition(":")
        if kind not in ("env", "file") or not place:
            raise ValueError('tokens do not go in the config: write "env:NAME" or "file:PATH"')
        return reference

    def __str__(self) -> str:
        return self.root

    def reveal(self) -> str:
        """Read the token. Raises `Misconfigured`, with the fix, where it cannot be had or others can read it."""
        kind, _, place = self.root.partition(":")
        token = (os.environ.get(place, "") if kind == "env" else _read_private(Path(place).expanduser())).strip()
        if not token:
            fix = f"Set the environment variable {place} to it." if kind == "env" else f"Write it to {place}."
            raise Misconfigured(f"There is no token in {self}. {fix}")
        if not (token.isascii() and token.isprintable()):
            raise Misconfigured(f"{self} holds more than a token. Copy the token again, alone on one line.")
        return token


def _read_private(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if os.name == "posix" and os.fstat(file.fileno()).st_mode & (stat.S_IRWXG | stat.S_IRWXO):
                raise Misconfigured(f"Others can read the token in {path}. Run: chmod 600 {path}")
            return file.read()
    except OSError as error:
        raise Misconfigured(
            f"Cannot read {path} ({error.strerror}). Put the token there, readable by the bot's user alone."
        ) from None


class _Section(BaseModel):
    # Discord's and Telegram's ids are numbers, and operators write them without quotes.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)


class AllowList(_Section):
    """Who may use the bot on one platform."""

    everyone: bool = Field(False, description="Serve anyone who can reach the bot, whatever the lists say.")
    spaces: tuple[str, ...] = Field((), description="Ids of the workspaces or servers that may use the bot.")
    chats: tuple[str, ...] = Field((), description="Ids of the channels or group chats that may use the bot.")
    people: tuple[str, ...] = Field((), description="Ids of the people who may use the bot in a DM.")
    ignore: tuple[str, ...] = Field((), description="Ids of the channels where the bot neither listens nor speaks.")

    def admits(self, chat: Chat, user: str | None) -> bool:
        """Listing a person opens their DM, and not every group that they might bring the bot into."""
        listed = chat.space in self.spaces or any(id in self.chats for id in (chat.id, chat.parent) if id)
        return self.everyone or listed or (not chat.is_group and user in self.people)

    def space_of(self, *ids: str | None) -> str | None:
        """The workspace of the group that has had these ids, or "" for none. None where the platform says that itself."""
        return None

    def ignores(self, chat: Chat) -> bool:
        return any(id in self.ignore for id in (chat.id, chat.thread, chat.parent) if id)

    def share(self, number: int, count: int) -> Self:
        """Return the settings for one of several processes, where the platform does not share out events by itself."""
        return self


class SlackSettings(AllowList):
    """One Slack workspace."""

    everyone: bool = Field(True, description="Serve the whole workspace. Giving a list below turns this off.")
    bot_token: Secret = Field(Secret("env:SLACK_BOT_TOKEN"), description="Where the bot token (xoxb-) is kept.")
    app_token: Secret = Field(Secret("env:SLACK_APP_TOKEN"), description="Where the app-level token (xapp-) is kept.")
    api_url: Url = Field("https://slack.com/api/", description="The base URL of the Web API.")
    connections: int = Field(1, ge=1, le=10, description="Socket Mode connections. Slack allows an app 10 in all.")
    save_reaction: str = Field(
        "pushpin", description="The name of the emoji that saves a message, without colons. Empty turns that off."
    )

    @field_validator("save_reaction")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        if not re.fullmatch(r"[\w+'-]*", name):
            raise ValueError('Slack knows an emoji by its name: write "pushpin" for :pushpin:')
        return name

    @model_validator(mode="before")
    @classmethod
    def _lists_close_the_door(cls, given: Any) -> Any:
        if isinstance(given, dict) and any(given.get(key) for key in ("spaces", "chats", "people")):
            return {"everyone": False, **given}
        return given


class DiscordSettings(AllowList):
    """The Discord bot."""

    token: Secret = Field(Secret("env:DISCORD_TOKEN"), description="Where the bot token is kept.")
    api_url: Url = Field("https://discord.com/api/v10", description="The base URL of the HTTP API.")
    gateway_url: str = Field("wss://gateway.discord.gg/", pattern=r"^wss?://\S+$", description="The gateway's URL.")
    shard_count: int = Field(1, ge=1, description="How many shards all processes run between them.")
    shard_ids: tuple[int, ...] = Field((), description="The shards that this process runs. Empty means all.")
    save_reaction: str = Field(
        "📌", description="The emoji that saves a message, or a custom one's name. Empty turns that off."
    )

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if not all(0 <= shard < self.shard_count for shard in self.shard_ids):
            raise ValueError(
                f"shard_ids must be from 0 to {self.shard_count - 1}, as shard_count is {self.shard_count}"
            )
        return self

    def share(self, number: int, count: int) -> Self:
        shards = max(self.shard_count, count)
        return self.model_copy(update={"shard_count": shards, "shard_ids": tuple(range(number - 1, shards, count))})


class TelegramWebhook(_Section):
    """Telegram posts updates to the bot, which lets several processes share them."""

    url: Url = Field(description="The public HTTPS address that leads to the listener.")
    host: str = Field("127.0.0.1", description="The interface to listen on, behind the proxy that ends TLS.")
    port: int = Field(8443, ge=1, le=65535, description="The port to listen on.")
    secret: Secret = Field(
        Secret("env:TELEGRAM_WEBHOOK_SECRET"),
        description="Where the secret that proves a request is Telegram's is kept: up to 256 of A-Z a-z 0-9 _ -.",
    )


class TelegramSettings(AllowList):
    """The Telegram bot."""

    token: Secret = Field(Secret("env:TELEGRAM_TOKEN"), description="Where the token from BotFather is kept.")
    api_url: Url = Field("https://api.telegram.org", description="The Bot API server, which may be self-hosted.")
    save_reaction: str = Field(
        "✍", description="The emoji that saves a message, of Telegram's own reactions. Empty turns that off."
    )
    webhook: TelegramWebhook | None = Field(None, description="Receive updates by webhook instead of long polling.")
    workspace: tuple[str, ...] = Field(
        (), description="Ids of the groups that are one organization's, and so share its workspace memories."
    )

    def space_of(self, *ids: str | None) -> str:
        return "telegram" if any(id in self.workspace for id in ids) else ""

    polls: bool = Field(True, description="Without a webhook, fetch the updates. Only one process may.")

    def share(self, number: int, count: int) -> Self:
        return self if number == 1 else self.model_copy(update={"polls": False})
