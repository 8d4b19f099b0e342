"""What an operator configures for the conversation. Importing this loads no model SDK."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from adapters.settings import Secret
from bot.providers import PROVIDERS, ProviderName, provider_at


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class ModelSettings(_Section):
    """The language model that writes replies and summaries. With none, the bot answers by quoting what it knows."""

    provider: ProviderName = Field(
        default="openai", description='Who serves it. For any other server, leave it at "openai" and give the `url`.'
    )
    name: str = Field(min_length=1, description="The provider's name for the model.")
    key: Secret | None = Field(default=None, description='Where the API key is kept: "env:NAME" or "file:PATH".')
    url: str | None = Field(
        default=None,
        pattern=r"^https?://\S+$",
        description="The API's base URL, such as http://localhost:11434/v1. Unset, the provider's own.",
    )
    api: Literal["responses", "chat"] | None = Field(
        default=None, description="Which of OpenAI's two APIs to use. Unset, the one that suits the provider and model."
    )
    reasoning: Literal["off", "low", "medium", "high"] | None = Field(
        default=None, description='How hard it thinks. Unset, "low" for a hosted model that is known to think unasked.'
    )
    tools: bool = Field(
        default=True, description="Offer look-ups and commands as tools. Turn it off for a model with no tool calls."
    )
    learns: bool = Field(default=True, description="Have it propose what to learn, beyond what the rules find.")
    names: bool = Field(default=True, description="Have it write the index's names and hints.")
    timeout_seconds: PositiveFloat = Field(default=60, description="After this long the bot answers without it.")
    reply_tokens: PositiveInt = Field(default=1_024, description="The longest reply. A model that thinks gets more.")
    concurrent_requests: PositiveInt = Field(default=8, description="Requests that one process makes at once.")
    daily_tokens: NonNegativeInt = Field(
        default=0, description="Tokens in and out in a day, after which the bot answers by quoting. 0 is no limit."
    )
    daily_replies: NonNegativeInt = Field(default=0, description="Its replies to one person in a day. 0 is no limit.")
    closing_replies: NonNegativeInt = Field(
        default=3, description="In this many of a person's last replies of the day, it brings the talk to a close."
    )

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if self.provider == "azure" and self.url is None:
            raise ValueError("should have the `url` of the Azure resource")
        if self.key is None and self.url is None and self.provider != "ollama":
            raise ValueError("should have a `key` for the provider's own API, or the `url` of another")
        return self

    @property
    def service(self) -> ProviderName | None:
        """The provider that is named, or that the URL belongs to. None for another server with OpenAI's API."""
        return provider_at(self.url) if self.provider == "openai" and self.url else self.provider

    @property
    def base_url(self) -> str | None:
        """The URL for the SDK, or None for its own. Azure's portal shows several forms of one address."""
        if self.url is None:
            return PROVIDERS[self.provider].url
        url = self.url.rstrip("/")
        match self.service:
            case "azure" if not url.endswith("/v1"):
                return f"{re.sub(r'(?<!/)/openai(/.*)?$', '', url)}/openai/v1"
            case "anthropic":
                return url.removesuffix("/v1")
            case "ollama":
                return f"{url.removesuffix('/v1')}/v1"
        return url


class ConversationSettings(_Section):
    """What a reply is made from."""

    bundle_tokens: int = Field(default=8_000, ge=1_500, description="The most that a model is shown for one reply.")
    reach: Literal["group", "topic"] = Field(
        default="group",
        description='What talk answers a question: all of the group or DM ("group"), or its own thread alone ("topic").',
    )
    personas: Path | None = Field(
        default=None, description="A folder of your own personas, one TOML file each, relative to this file."
    )
    product_facts: str = Field(
        default="", max_length=4_000, description="Facts about your product, which the bot uses only when asked."
    )

    @property
    def whole_room(self) -> bool:
        return self.reach == "group"
