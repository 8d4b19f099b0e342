"""Building the pydantic-ai model for a provider. Importing this takes seconds, so only `model` does, on first use."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pydantic_ai.models import Model

from bot.config.conversation import ModelSettings
from bot.llm import reasoning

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
    """Import only the SDK that is needed, and build the model. Nothing is sent yet."""
    build = _anthropic if settings.service == "anthropic" else _openai
    return build(settings, key or _NO_KEY)


def _openai(settings: ModelSettings, key: str) -> Provider:
    from openai import AsyncOpenAI

    from bot.llm.openai_dialects import model_for

    client = AsyncOpenAI(api_key=key, base_url=settings.base_url, max_retries=_RETRIES)
    return Provider(model_for(settings, client), client.close)


def _anthropic(settings: ModelSettings, key: str) -> Provider:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=key, base_url=settings.base_url, max_retries=_RETRIES)
    provider = AnthropicProvider(anthropic_client=client)
    limits = reasoning.limits(settings, provider.model_profile(settings.name) or {})
    limits.update(AnthropicModelSettings(anthropic_cache_instructions=True))
    return Provider(AnthropicModel(settings.name, provider=provider, settings=limits), client.close)
