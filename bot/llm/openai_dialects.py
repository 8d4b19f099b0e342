"""The many servers that speak OpenAI's API, and how each one differs."""

from typing import cast

from openai import AsyncAzureOpenAI, AsyncOpenAI
from openai.types.chat import ChatCompletionMessageParam
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import Provider
from pydantic_ai.providers.azure import AzureProvider
from pydantic_ai.providers.deepseek import DeepSeekProvider
from pydantic_ai.providers.ollama import OllamaProvider
from pydantic_ai.providers.openai import OpenAIProvider

from bot.config.conversation import ModelSettings
from bot.llm import reasoning

_OPENAI_HOSTS = ("openai", "azure")


def model_for(settings: ModelSettings, client: AsyncOpenAI) -> Model:
    provider = _provider(settings, client)
    known = cast(OpenAIModelProfile, provider.model_profile(settings.name) or {})
    limits = reasoning.limits(settings, known)
    profile = OpenAIModelProfile()
    if settings.reasoning and settings.service != "openai":  # The operator knows what an unfamiliar name stands for.
        profile["supports_thinking"] = True

    if _uses_responses(settings, known):
        limits.update(OpenAIResponsesModelSettings(openai_store=False))
        return OpenAIResponsesModel(settings.name, provider=provider, profile=profile, settings=limits)

    if settings.service not in _OPENAI_HOSTS:
        # OpenAI's reasoning models refuse `max_tokens`, which is the one name that every other server reads.
        profile["openai_chat_supports_max_completion_tokens"] = known.get("openai_supports_reasoning", False)
    chat = _DeepSeekChat if settings.service == "deepseek" else OpenAIChatModel
    return chat(settings.name, provider=provider, profile=profile, settings=limits)


def _uses_responses(settings: ModelSettings, known: OpenAIModelProfile) -> bool:
    """OpenAI's newer models take tools while they reason only on the Responses API, also through a gateway."""
    if settings.api:
        return settings.api == "responses"
    reasons = settings.reasoning or known.get("thinking_enabled_by_default")
    needs_it = reasons and known.get("openai_chat_function_tools_require_reasoning_off")
    return settings.service in _OPENAI_HOSTS or bool(needs_it)


def _provider(settings: ModelSettings, client: AsyncOpenAI) -> Provider[AsyncOpenAI]:
    match settings.service:
        case "azure":  # Its v1 API takes the plain client.
            return AzureProvider(openai_client=cast(AsyncAzureOpenAI, client))
        case "deepseek":
            return DeepSeekProvider(openai_client=client)
        case "ollama":
            return OllamaProvider(openai_client=client)
    return OpenAIProvider(openai_client=client)


class _DeepSeekChat(OpenAIChatModel):
    """With tools, DeepSeek wants the reasoning of each earlier reply back. None is stored, so it is sent empty."""

    def _map_model_response(self, message: ModelResponse) -> ChatCompletionMessageParam | None:
        mapped = super()._map_model_response(message)
        return mapped and cast(ChatCompletionMessageParam, {"reasoning_content": "", **mapped})
