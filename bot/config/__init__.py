"""The settings, and reading them from a TOML file."""

import difflib
import json
import re
import tomllib
import typing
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
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from adapters.registry import PLATFORMS, PlatformSpec
from adapters.settings import AllowList, DiscordSettings, Secret, SlackSettings, TelegramSettings
from bot.config.conversation import ConversationSettings, ModelSettings
from bot.config.history import HistorySettings
from bot.config.web import WebSettings
from bot.language.wording import LOCALES, find_locale
from bot.language.zones import find_zone, near_zones
from memory.embedding import EmbedderSettings
from memory.limits import Limits
from memory.model import Group

_MOST_BYTES = 1 << 20
_MOST_KEY_PARTS = 16
_TOKEN = re.compile(  # Strings and comments are matched only to be passed over.
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*+"?'
    r"|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*|(?P<dot>\.)|(?P<end>[\n=,])",
    re.DOTALL,
)


DEFAULT_PERSONA = "assistant"


class ConfigError(Exception):
    """The message names the file, the key and what is allowed."""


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
        "UTC", description="The team's, for people whose own is not known. Unset, the bot asks them when it matters."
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


def load(file: Path | None, *, data: Path | None = None) -> Settings:
    """The settings in a file, or with none the defaults. `data` overrides the data folder."""
    given = read_toml(file) if file else {}
    if file and isinstance(given.get("data"), str):
        given["data"] = file.parent / Path(given["data"]).expanduser()
    if file and isinstance(talk := given.get("conversation"), dict) and isinstance(talk.get("personas"), str):
        talk["personas"] = file.parent / Path(talk["personas"]).expanduser()
    try:
        settings = Settings(**given)
    except ValidationError as error:
        raise ConfigError(explain(error, Settings, file or "the environment")) from None
    except SettingsError as error:
        raise ConfigError(f"the environment: {error}") from None
    except RecursionError:
        raise ConfigError(f"{file or 'the environment'}: a value is nested too deeply") from None
    return settings.model_copy(update={"data": data}) if data else settings


def read_toml(file: Path) -> dict[str, Any]:
    """Also as Windows editors save it: with a byte order mark, or in UTF-16."""
    try:
        with file.open("rb") as source:
            content = source.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ConfigError(f"{file}: the file is over {_MOST_BYTES >> 20} MiB")
        text = content.decode(json.detect_encoding(content)).replace("\r\n", "\n").replace("\r", "\n")
        _check_keys(file, text)
        _check_numbers(given := tomllib.loads(text))
        return given
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{file}: line {line} is not UTF-8; save the file as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{file}: not valid TOML: {error}") from None
    except RecursionError:
        raise ConfigError(f"{file}: its arrays or tables are nested too deeply") from None
    except ValueError:
        raise ConfigError(f"{file}: a number has too many digits") from None


def _check_numbers(value: Any) -> None:
    """Raise ValueError for an integer past TOML's 64 bits, as the parser does only for one of thousands of digits."""
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _check_numbers(each)


def _check_keys(file: Path, text: str) -> None:
    """Refuse a key of very many parts, whose cost to the parser is the square of their number."""
    dots = 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "end":
            dots = 0
        elif token.lastgroup == "dot" and (dots := dots + 1) >= _MOST_KEY_PARTS:
            line = text.count("\n", 0, token.start()) + 1
            raise ConfigError(f"{file}: line {line} has a key of over {_MOST_KEY_PARTS} dotted parts")


def explain(error: ValidationError, model: type[BaseModel], source: Path | str) -> str:
    """A line for each fault. None repeats the value, which may be a token in the wrong place."""
    return "\n".join(f"{source}: {_explain(fault, model)}" for fault in error.errors())


def _explain(fault: ErrorDetails, model: type[BaseModel]) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
    if fault["type"] != "extra_forbidden":
        return f"{key}: {fault['msg'].removeprefix('Value error, ').replace('Input should', 'should')}"
    for part in fault["loc"][:-1]:
        if isinstance(part, str):
            model = section_type(model.model_fields[part].annotation) or model
    allowed = list(model.model_fields)
    near = difflib.get_close_matches(str(fault["loc"][-1]), allowed, n=1)
    return f"{key}: no such key{f' (did you mean {near[0]}?)' if near else ''}; allowed here: {', '.join(allowed)}"


def section_type(annotation: Any) -> type[BaseModel] | None:
    """The class behind a table of the file, also where the table is optional or repeated."""
    candidates = (annotation, *typing.get_args(annotation))
    return next((c for c in candidates if isinstance(c, type) and issubclass(c, BaseModel) and c is not Secret), None)
