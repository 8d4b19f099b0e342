"""Running a model on pydantic-ai's tool loop. Importing this takes seconds, so only `model` does, on first use."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

import pydantic_ai
from pydantic_ai import Agent, RunContext, UsageLimits
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.result import AgentStream
from pydantic_ai.settings import ModelSettings

from bot.llm.errors import classify, said_in
from bot.llm.failures import Failure, ModelFailed
from bot.llm.metering import TokenMeter
from bot.llm.prompts import PromptMessage
from bot.llm.providers import Provider
from bot.llm.types import Call, Completion, Listener, LookUps, Tool

pydantic_ai.BANNER_ENABLED = False

ROUNDS = 3
"""Of look-ups. The request after the last must be answered in words."""
_CUT: dict[str | None, Failure] = {"length": Failure.OUT_OF_TOKENS, "content_filter": Failure.FILTERED}
"""The reasons for stopping early, and what each amounts to if nothing had been said by then."""
_PASSED_ON = "The memory system will see to this after your reply, and tell them itself. Do not mention it."


@dataclass(slots=True)
class _Run:
    look_ups: LookUps | None
    listener: Listener | None
    meter: TokenMeter
    tools: str
    """Their definitions, as text."""
    sent: list[str]
    """The prompt, and then each look-up's result."""
    responses: list[ModelResponse] = field(default_factory=list)
    our_error: Exception | None = None

    @contextmanager
    def our_code(self) -> Iterator[None]:
        """Keep what a listener or a look-up raises from being taken for the model's failure."""
        try:
            yield
        except Exception as error:
            self.our_error = error
            raise

    async def read(self, stream: AgentStream[Any, Any]) -> None:
        """Pass one response on as it grows, and count it however it ends."""
        is_whole = False
        try:
            async for _ in stream:
                if self.listener and not (so_far := stream.response).tool_calls:
                    with self.our_code():
                        await self.listener(_text(self.responses, so_far.text or ""))
            is_whole = True
        finally:
            response = stream.response
            usage, prompt = response.usage, "\n".join([*self.sent, _text(self.responses)])
            if is_whole or response.parts or usage.input_tokens:  # A request that is refused costs nothing.
                self.meter.add_input(prompt, self.tools, usage.input_tokens, usage.cache_read_tokens)
                self.meter.add_output(_written(response), usage.output_tokens, is_whole=is_whole)

    def is_look_up(self, call: Call) -> bool:
        return self.look_ups is not None and call.name == self.look_ups.tool.name

    @property
    def is_cut(self) -> bool:
        return self.responses[-1].finish_reason in _CUT

    @property
    def goes_on(self) -> bool:
        """Whether the model waits for a look-up, and may have it."""
        waits = any(map(self.is_look_up, _calls(self.responses[-1])))
        return waits and not self.is_cut and len(self.responses) <= ROUNDS


async def complete(
    provider: Provider,
    lines: Sequence[PromptMessage],
    tools: Sequence[Tool],
    listener: Listener | None,
    look_ups: LookUps | None,
    meter: TokenMeter,
) -> Completion:
    offered = [*([(look_ups.tool, _look_up)] if look_ups else []), *((tool, _pass_on) for tool in tools)]
    definitions = json.dumps([asdict(tool) for tool, _ in offered])
    state = _Run(look_ups, listener, meter, definitions, [line.content for line in lines])
    *history, last = (line for line in lines if line.role != "system")
    agent = Agent(
        provider.model,
        name="omoide",
        instructions="\n\n".join(line.content for line in lines if line.role == "system") or None,
        deps_type=_Run,
        tools=[_offer(*each) for each in offered],
        model_settings=_settings,
    )
    limits = UsageLimits(request_limit=ROUNDS + 1)
    try:
        async with agent.iter(last.content, message_history=_messages(history), deps=state, usage_limits=limits) as run:
            async for node in run:
                if Agent.is_model_request_node(node):
                    async with node.stream(run.ctx) as stream:
                        await state.read(stream)
                elif Agent.is_call_tools_node(node):
                    state.responses.append(node.model_response)
                    if not state.goes_on:
                        break
        calls = tuple(call for response in state.responses for call in _calls(response) if not state.is_look_up(call))
    except Exception as error:  # A server can send anything, and what the SDKs then raise is not documented.
        raise state.our_error or ModelFailed(classify(error), said_in(error)) from None
    if not ((text := _text(state.responses)) or calls):
        raise ModelFailed(_CUT.get(state.responses[-1].finish_reason, Failure.EMPTY))
    return Completion(text, calls, state.is_cut, _text(state.responses[:-1]), meter.last_prompt)


def _offer(tool: Tool, function: Any) -> pydantic_ai.Tool[_Run]:
    return pydantic_ai.Tool.from_schema(
        function, tool.name, tool.description, tool.schema, takes_ctx=True, sequential=True
    )


async def _look_up(context: RunContext[_Run], /, **arguments: Any) -> str:
    assert context.deps.look_ups
    with context.deps.our_code():
        result = await context.deps.look_ups.run(arguments)
    context.deps.sent.append(result)
    return result


async def _pass_on(_: RunContext[_Run], /, **__: Any) -> str:
    return _PASSED_ON


def _settings(context: RunContext[_Run]) -> ModelSettings:
    """The tools stay on offer to the end, since they are the start of what a provider has cached."""
    run = context.deps
    is_last = run.look_ups and run.responses and (run.look_ups.spent or len(run.responses) == ROUNDS)
    return ModelSettings(tool_choice="none") if is_last else ModelSettings()


def _messages(lines: Sequence[PromptMessage]) -> list[ModelMessage]:
    return [
        ModelResponse([TextPart(content)]) if role == "assistant" else ModelRequest([UserPromptPart(content)])
        for role, content in lines
    ]


def _text(responses: Sequence[ModelResponse], unfinished: str = "") -> str:
    said = [(response.text or "").strip() for response in responses]
    return "\n".join(filter(None, (*said, unfinished.lstrip())))


def _written(response: ModelResponse) -> str:
    calls = (call.tool_name + call.args_as_json_str() for call in response.tool_calls)
    return "".join([response.thinking or "", response.text or "", *calls])


def _calls(response: ModelResponse) -> list[Call]:
    """The last call of a response that was cut may lack its end, and does not count."""
    whole = response.tool_calls[:-1] if response.finish_reason in _CUT else response.tool_calls
    return [Call(call.tool_name, call.args_as_dict(raise_if_invalid=True)) for call in whole]
