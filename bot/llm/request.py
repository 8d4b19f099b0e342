"""Running one request through pydantic-ai. Importing this takes seconds, so only `model` does, on first use."""

from collections.abc import Sequence

from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from bot.llm.errors import classify
from bot.llm.failures import ModelFailed
from bot.llm.prompts import PromptMessage
from bot.llm.providers import Provider
from bot.llm.types import Call, Completion, Listener, Tool


async def complete(
    provider: Provider, lines: Sequence[PromptMessage], tools: Sequence[Tool], listener: Listener | None
) -> Completion:
    offered = [ToolDefinition(name=t.name, description=t.description, parameters_json_schema=t.schema) for t in tools]
    listening = False
    try:
        async with model_request_stream(
            provider.model,
            _messages(lines),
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
        raise ModelFailed(classify(error)) from None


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
