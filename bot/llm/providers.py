"""Building the pydantic-ai model for a provider. Importing this takes seconds, so only `model` does, on first use."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings as RequestSettings

from bot.config.conversation import ModelSettings

_RETRIES = 1
"""Someone is waiting, and an answer can be had without the model."""

_NO_KEY = "none"
"""Given nothing, an SDK would send a key from the environment to whatever server the URL names."""


@dataclass(frozen=True, slots=True)
class Provider:
    model: Model
    """Carries the settings that every request needs, such as the cap on tokens."""
    close: Callable[[], Awaitable[None]]


def connect(settings: ModelSettings, key: str | None) -> Provider:
    build = _anthropic if settings.provider == "anthropic" else _openai
    return build(settings, key or _NO_KEY)


def _openai(settings: ModelSettings, key: str) -> Provider:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=key, base_url=settings.url, max_retries=_RETRIES)
    # `max_tokens` is the one name that every other server reads.
    profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=settings.url is None)
    provider, asked = OpenAIProvider(openai_client=client), RequestSettings(max_tokens=settings.reply_tokens)
    return Provider(OpenAIChatModel(settings.name, provider=provider, profile=profile, settings=asked), client.close)


def _anthropic(settings: ModelSettings, key: str) -> Provider:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=key, base_url=settings.url, max_retries=_RETRIES)
    asked = AnthropicModelSettings(max_tokens=settings.reply_tokens, anthropic_cache_instructions=True)
    model = AnthropicModel(settings.name, provider=AnthropicProvider(anthropic_client=client), settings=asked)
    return Provider(model, client.close)
