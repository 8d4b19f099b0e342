"""Speaking to a provider through pydantic-ai. Importing this takes seconds, so only `model` does, on first use."""

from collections.abc import Sequence
from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings as RequestSettings
from pydantic_ai.tools import ToolDefinition

from bot.config.conversation import ModelSettings
from bot.llm.prompts import PromptMessage
from bot.llm.types import Call, Completion, Failure, Listener, ModelFailed, Tool

_RETRIES = 1
"""Someone is waiting, and an answer can be had without the model."""

_NO_KEY = "none"
"""Given nothing, an SDK would send a key from the environment to whatever server the URL names."""

_FAILURES: dict[type[Exception], Failure] = {  # The first that fits.
    exceptions.ModelTimeoutError: Failure.TIMEOUT,
    exceptions.ModelConnectionError: Failure.UNREACHABLE,
    exceptions.ModelRateLimitError: Failure.RATE_LIMITED,
    exceptions.ModelQuotaExceededError: Failure.RATE_LIMITED,
    exceptions.ModelUnavailableError: Failure.SERVER_ERROR,
    exceptions.ModelServerError: Failure.SERVER_ERROR,
    exceptions.ModelContextWindowExceededError: Failure.OVERFLOW,
    exceptions.ModelAuthenticationError: Failure.BAD_KEY,
    exceptions.ModelNotFoundError: Failure.NO_SUCH_MODEL,
    exceptions.ModelEmptyResponseError: Failure.EMPTY,
    exceptions.ModelHTTPError: Failure.REJECTED,
}


class Provider:
    def __init__(self, settings: ModelSettings, key: str | None) -> None:
        connect = _anthropic if settings.provider == "anthropic" else _openai
        self._model, self._client = connect(settings, key or _NO_KEY)
        self._settings = RequestSettings(max_tokens=settings.reply_tokens)

    async def complete(
        self, lines: Sequence[PromptMessage], tools: Sequence[Tool], listener: Listener | None
    ) -> Completion:
        offered = [
            ToolDefinition(name=t.name, description=t.description, parameters_json_schema=t.schema) for t in tools
        ]
        listening = False
        try:
            async with model_request_stream(
                self._model,
                _messages(lines),
                model_settings=self._settings,
                model_request_parameters=ModelRequestParameters(function_tools=offered),
            ) as stream:
                async for _ in stream:
                    if listener and not (so_far := stream.get()).tool_calls:
                        listening = True
                        await listener(so_far.text or "")
                        listening = False
                return _completion(stream.get())
        except Exception as error:  # A server can send anything, and what the SDKs then raise is not documented.
            if listening:
                raise
            failure = next((kind for raised, kind in _FAILURES.items() if isinstance(error, raised)), Failure.MALFORMED)
            raise ModelFailed(failure) from None

    async def close(self) -> None:
        await self._client.close()


def _openai(settings: ModelSettings, key: str) -> tuple[Model, Any]:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=key, base_url=settings.url, max_retries=_RETRIES)
    # `max_tokens` is the one name that every other server reads.
    profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=settings.url is None)
    return OpenAIChatModel(settings.name, provider=OpenAIProvider(openai_client=client), profile=profile), client


def _anthropic(settings: ModelSettings, key: str) -> tuple[Model, Any]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=key, base_url=settings.url, max_retries=_RETRIES)
    caching = AnthropicModelSettings(anthropic_cache_instructions=True)
    return AnthropicModel(settings.name, provider=AnthropicProvider(anthropic_client=client), settings=caching), client


def _messages(lines: Sequence[PromptMessage]) -> list[ModelMessage]:
    system = "\n\n".join(line.content for line in lines if line.role == "system") or None
    return [
        ModelResponse([TextPart(content)])
        if role == "assistant"
        else ModelRequest([UserPromptPart(content)], instructions=system)
        for role, content in lines
        if role != "system"
    ]


def _completion(response: ModelResponse) -> Completion:
    """Convert a model's response. Only its first call counts, since one message asks for one thing."""
    calls = [Call(call.tool_name, call.args_as_dict(raise_if_invalid=True)) for call in response.tool_calls[:1]]
    usage = response.usage
    return Completion((response.text or "").strip(), next(iter(calls), None), usage.input_tokens, usage.output_tokens)
