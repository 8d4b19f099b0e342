"""The settings, and reading them from a TOML file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from adapters.registry import PLATFORMS, PlatformSpec
from adapters.settings import AllowList, DiscordSettings, Secret, SlackSettings, TelegramSettings
from bot.config.conversation import ConversationSettings, ModelSettings
from bot.config.history import HistorySettings
from bot.config.reading import ConfigError, read
from bot.config.web import WebSettings
from bot.language.wording import LOCALES, find_locale
from bot.language.zones import find_zone, near_zones
from memory.embedding import EmbedderSettings
from memory.limits import Limits
from memory.model import Group

__all__ = ["DEFAULT_PERSONA", "ConfigError", "Settings", "StoreSettings", "load"]

DEFAULT_PERSONA = "assistant"


def _locale(name: str) -> str:
    if found := find_locale(name):
        return found
    raise ValueError(f"should be one of {', '.join(LOCALES)}")


def _zone(name: str) -> str:
    if found := find_zone(name):
        return found
    raise ValueError(f"should be a time zone such as {' or '.join(near_zones(name) or ['Europe/Paris'])}")


class ConfigTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class StoreSettings(ConfigTable):
    """Where memories are kept. Unset, both are embedded in the data folder, for one process."""

    database_url: str | None = Field(
        None,
        pattern=r"^(postgres(ql)?://|env:|file:)",
        description='A PostgreSQL URL or, if it holds a password, where it is kept: "env:NAME" or "file:PATH".',
    )
    chroma_url: str | None = Field(None, pattern=r"^https?://\S+$", description="The URL of a Chroma server.")

    def reveal_database_url(self) -> str:
        url = self.database_url or ""
        return Secret(url).reveal() if url.startswith(("env:", "file:")) else url


class ProcessSettings(ConfigTable):
    """For several processes that read one config. The first polls Telegram, and they divide Discord's shards."""

    count: PositiveInt = Field(1, description="How many there are.")
    number: PositiveInt = Field(1, description="Which one this is. Give each its own in OMOIDE_PROCESS__NUMBER.")

    @model_validator(mode="after")
    def _is_one_of_them(self) -> Self:
        if self.number > self.count:
            raise ValueError(f"number should be at most count, which is {self.count}")
        return self


class ChatSettings(ConfigTable):
    """Messages and lists."""

    message_characters: PositiveInt = Field(
        40_000, description="How much of a message is read. The reply says if any was cut."
    )
    messages_per_minute: NonNegativeInt = Field(
        30, description="How often one person may address the bot, by when they sent it. 0 is no limit."
    )
    page_size: PositiveInt = Field(20, description="Memories on one page of a list.")
    relevant_memories: PositiveInt = Field(6, description="Recalled memories that a reply may draw on.")
    earlier_messages: NonNegativeInt = Field(10, description="Earlier messages that a reply may draw on.")


class LearningSettings(ConfigTable):
    """Picking up lasting statements without being asked."""

    enabled: bool = Field(True, description="Learn at all. Each person can also turn it off for themself.")
    except_groups: tuple[str, ...] = Field((), description="Ids of the groups where nothing is learned.")

    def applies(self, group: Group | None) -> bool:
        """A group stays excepted when its platform gives it a new id."""
        return self.enabled and not (group and {group.id, group.former_id} & set(self.except_groups))


class Settings(BaseSettings):
    """Any key can also be set in the environment, as OMOIDE_DATA or OMOIDE_LIMITS__RESTORE_DAYS."""

    model_config = SettingsConfigDict(frozen=True, extra="forbid", env_prefix="OMOIDE_", env_nested_delimiter="__")

    data: Path = Field(
        default_factory=lambda: user_data_path("omoide", appauthor=False),
        description="The data folder, relative to this file. Unset, `omoide` in the user's data directory.",
    )
    language: Annotated[str, AfterValidator(_locale)] = Field(
        "en", description="For when nothing else tells the language."
    )
    timezone: Annotated[str, AfterValidator(_zone)] = Field(
        "UTC",
        validate_default=False,  # That would list every zone of the system.
        description="The team's, for people whose own is not known. Unset, the bot asks them when it matters.",
    )
    quarters_from: int = Field(1, ge=1, le=12, description="The month in which your first quarter starts.")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="No level logs what people say."
    )
    store: StoreSettings = StoreSettings()
    process: ProcessSettings = ProcessSettings()
    embedder: EmbedderSettings = EmbedderSettings()
    limits: Limits = Limits()
    chat: ChatSettings = ChatSettings()
    learning: LearningSettings = LearningSettings()
    history: HistorySettings = HistorySettings()
    conversation: ConversationSettings = ConversationSettings()
    model: ModelSettings | None = None
    web: WebSettings = WebSettings()
    slack: tuple[SlackSettings, ...] = ()
    discord: DiscordSettings | None = None
    telegram: TelegramSettings | None = None

    @field_validator("discord")
    @classmethod
    def _shards_are_divided_once(cls, discord: DiscordSettings | None, info: ValidationInfo) -> DiscordSettings | None:
        if discord and discord.shard_ids and (process := info.data.get("process")) and process.count > 1:
            raise ValueError(
                "shard_ids would be the same in every process: remove it, since process.count divides them"
            )
        return discord

    @property
    def variables(self) -> list[str]:
        """The environment variables that are to hold its secrets."""
        named = re.findall(r'"env:(\w+)"', self.model_dump_json(exclude={"data", "conversation"}))
        return [*named, *filter(None, [self.embedder.api_key_env])]

    @property
    def platform_names(self) -> list[str]:
        return [name for name in PLATFORMS if getattr(self, name)]

    def platforms(self) -> list[tuple[PlatformSpec, AllowList]]:
        """Return each platform section that is configured, with this process's share of it."""
        given = [(spec, sections) for name, spec in PLATFORMS.items() if (sections := getattr(self, name))]
        number, count = self.process.number, self.process.count
        return [
            (spec, section.share(number, count) if count > 1 else section)
            for spec, sections in given
            for section in (sections if spec.several else [sections])
        ]

    def without_rate_limit(self) -> Self:
        return self.model_copy(update={"chat": self.chat.model_copy(update={"messages_per_minute": 0})})

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def _beside(file: Path, key: str, path: str) -> Path:
    if re.search(r"[\x00-\x1f]", path):  # In double quotes, C:\temp has a tab.
        raise ConfigError(f"{file}: {key}: holds a control character; put a Windows path in single quotes")
    try:
        return file.parent / Path(path).expanduser()
    except RuntimeError:
        raise ConfigError(f"{file}: {key}: begins with a ~ that names no user; write ~/ for your own home") from None


def load(file: Path | None, *, data: Path | None = None) -> Settings:
    """The settings in a file, or with none the defaults. `data` overrides the data folder."""

    def make(given: dict[str, Any]) -> Settings:
        for table, key in ((given, "data"), (given.get("conversation", {}), "personas")):
            if file and isinstance(table.get(key), str):
                table[key] = _beside(file, key, table[key])
        return Settings(**given)

    try:
        settings = read(file, Settings, make)
    except SettingsError as error:
        raise ConfigError(f"the environment: {error}") from None
    except RecursionError:
        raise ConfigError(f"{file or 'the environment'}: a value is nested too deeply") from None
    return settings.model_copy(update={"data": data}) if data else settings
