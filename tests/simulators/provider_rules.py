"""What each provider refuses, and what it does without saying so.

The rules follow the providers' SDKs, pydantic-ai's model profiles, Ollama's source and users' reports. None was tried
against a live service. Where the sources disagree, the stricter reading is taken.
"""

from dataclasses import dataclass, replace

from tests.simulators.provider_script import Fails
from tests.simulators.provider_wires import SIGNATURE, ChatCompletions, Messages, Responses

KEY = "the-right-key"
_THINKING_TOKENS = {"none": 0, "minimal": 200, "low": 1_500, "medium": 3_000, "high": 12_000}


def _invalid(message, code="invalid_request_error"):
    return Fails(400, message, code)


def _assistants(seen):
    return [message for message in seen.messages if message.get("role") == "assistant"]


class Lenient:
    """Takes any request, and counts 100 tokens in for each."""

    provider, name, base = "openai", "scripted", "/v1"
    """What to put in the config. `base` is the path of the URL."""
    paths = ("/v1/chat/completions", "/v1/responses", "/v1/messages")

    def refusals(self, seen):
        return iter(())

    def error_body(self, fails):
        return {"type": "error", "error": {"type": fails.code, "code": fails.code, "message": fails.message}}

    def reads(self, seen):
        """The part of the request that reaches the model."""
        return seen

    def input_tokens(self, seen):
        return 100

    def effort(self, seen):
        return "none"

    def thinking_tokens(self, seen):
        return _THINKING_TOKENS[self.effort(seen)]

    def cap(self, seen):
        """The most tokens that it writes, thinking included."""
        names = ("max_output_tokens", "max_completion_tokens", "max_tokens")
        return next((seen.body[name] for name in names if name in seen.body), float("inf"))

    def wire(self, seen):
        if seen.path.endswith("/responses"):
            return Responses(seals_thinking="reasoning.encrypted_content" in seen.body.get("include", ()))
        return Messages() if seen.path.endswith("/messages") else ChatCompletions()


class _Strict(Lenient):
    bad_key = Fails(401, "Incorrect API key provided.", "invalid_api_key")
    no_model = Fails(404, "The model does not exist or you do not have access to it.", "model_not_found")
    no_credit = Fails(429, "You exceeded your current quota.", "insufficient_quota")
    """For a test to script."""

    def refusals(self, seen):
        sent = {seen.headers.get("authorization", "").removeprefix("Bearer "), seen.headers.get("x-api-key")}
        if self.bad_key and KEY not in sent:
            yield self.bad_key
        if seen.body["model"] != self.name:
            yield self.no_model
        yield from self._rules(seen)

    def input_tokens(self, seen):
        return seen.tokens


@dataclass
class OpenAI(_Strict):
    name: str = "gpt-6.1-sol"
    paths = ("/v1/chat/completions", "/v1/responses")

    @property
    def _model(self):
        return self.name

    def effort(self, seen):
        default = "medium" if self._model.startswith(("gpt-5.5", "gpt-5.6", "gpt-6")) else "none"
        return self._asked_effort(seen) or default

    def _asked_effort(self, seen):
        return seen.body.get("reasoning_effort") or seen.body.get("reasoning", {}).get("effort")

    def _rules(self, seen):
        reasons, effort = not self._model.startswith("gpt-4"), self._asked_effort(seen)
        if effort and not reasons:
            yield _invalid("Unsupported parameter: 'reasoning.effort'.", "unsupported_parameter")
        if effort == "minimal" or (effort == "none" and self._model == "gpt-6.1-sol"):
            yield _invalid(f"Unsupported value for 'reasoning.effort': '{effort}'.", "unsupported_value")
        if seen.path.endswith("/responses"):
            seals = {item.get("encrypted_content") for item in seen.messages if item.get("type") == "reasoning"}
            if seals - {SIGNATURE} and seen.body.get("store") is False:
                yield Fails(404, "Item not found. Items are not persisted when `store` is set to false.")
            return
        if reasons and "max_tokens" in seen.body:
            yield _invalid("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", "unsupported_parameter")
        if seen.tools and self.effort(seen) != "none" and self._model.startswith(("gpt-5.4", "gpt-5.6", "gpt-6")):
            yield _invalid("Function tools with reasoning_effort are not supported here. Please use /v1/responses.")


@dataclass
class Azure(OpenAI):
    """A deployment's name need not say which model it runs."""

    name: str = "prod-chat"
    runs: str = "gpt-6.1-sol"
    provider, base = "azure", ""
    paths = ("/openai/v1/chat/completions", "/openai/v1/responses")
    bad_key = Fails(401, "Access denied due to invalid subscription key or wrong API endpoint.", "401")
    no_model = Fails(404, "The API deployment for this resource does not exist.", "DeploymentNotFound")

    @property
    def _model(self):
        return self.runs


@dataclass
class Anthropic(_Strict):
    name: str = "claude-sonnet-5-5"
    provider, base = "anthropic", ""
    paths = ("/v1/messages",)
    bad_key = Fails(401, "invalid x-api-key", "authentication_error")
    no_model = Fails(404, "model: unknown", "not_found_error")
    no_credit = _invalid("Your credit balance is too low to access the Anthropic API.")

    def effort(self, seen):
        kind = seen.body.get("thinking", {}).get("type", "adaptive" if self._adapts else "disabled")
        if kind == "adaptive":
            return seen.body.get("output_config", {}).get("effort", "high")
        return "low" if kind == "enabled" else "none"

    @property
    def _adapts(self):
        return self.name.startswith("claude-sonnet-5")

    def _rules(self, seen):
        thinking = seen.body.get("thinking", {})
        if self._adapts and thinking.get("type") in {"disabled", "enabled"}:
            yield _invalid(f"thinking.type.{thinking['type']} is not supported for this model.")
        if thinking.get("budget_tokens", 0) >= seen.body["max_tokens"]:
            yield _invalid("`max_tokens` must be greater than `thinking.budget_tokens`.")
        if seen.messages[-1]["role"] == "assistant":
            yield _invalid("This model does not support assistant message prefill.")
        for message in seen.messages:
            for block in message["content"] if isinstance(message["content"], list) else ():
                if block["type"] == "text" and not block["text"].strip():
                    yield _invalid("messages: text content blocks must contain non-whitespace text")
                if block["type"] == "thinking" and block["signature"] != SIGNATURE:
                    yield _invalid("Invalid `signature` in `thinking` block")


@dataclass
class Gemini(_Strict):
    name: str = "gemini-3.8-flash"
    provider, base = "gemini", "/v1beta/openai"
    paths = ("/v1beta/openai/chat/completions",)
    bad_key = _invalid("API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT")
    no_model = Fails(404, "models/unknown is not found for API version v1main.", "NOT_FOUND")
    no_credit = Fails(429, "You exceeded your current quota, please check your plan.", "RESOURCE_EXHAUSTED")

    def error_body(self, fails):
        return [{"error": {"code": fails.status, "message": fails.message, "status": fails.code}}]

    def effort(self, seen):
        return seen.body.get("reasoning_effort", "medium")

    def wire(self, seen):
        return ChatCompletions(signs_calls=True)

    def _rules(self, seen):
        if "store" in seen.body:
            yield _invalid('Invalid JSON payload received. Unknown name "store".', "INVALID_ARGUMENT")
        for message in _assistants(seen):
            if any(SIGNATURE not in str(call.get("extra_content")) for call in message.get("tool_calls", ())[:1]):
                yield _invalid("Function call is missing a thought_signature.", "INVALID_ARGUMENT")


@dataclass
class DeepSeek(_Strict):
    name: str = "deepseek-v4-pro"
    provider, base = "deepseek", ""
    paths = ("/chat/completions", "/v1/chat/completions")
    bad_key = Fails(401, "Authentication Fails, Your api key is invalid", "authentication_error")
    no_model = _invalid("Model Not Exist")
    no_credit = Fails(402, "Insufficient Balance", "unknown_error")

    def effort(self, seen):
        off = seen.body.get("thinking", {}).get("type") == "disabled"
        return "none" if off else seen.body.get("reasoning_effort", "high")

    def cap(self, seen):
        return seen.body.get("max_tokens", float("inf"))

    def wire(self, seen):
        return ChatCompletions("reasoning_content")

    def _rules(self, seen):
        bare = any("reasoning_content" not in message for message in _assistants(seen))
        if bare and seen.tools and self.effort(seen) != "none":
            yield _invalid("The `reasoning_content` in the thinking mode must be passed back to the API.")


@dataclass
class Ollama(_Strict):
    name: str = "qwen3"
    context: int = 4_096
    has_tools: bool = True
    thinks: bool = True
    provider = "ollama"
    paths = ("/v1/chat/completions",)
    bad_key = no_credit = None
    no_model = Fails(404, "model not found, try pulling it first", "not_found_error")

    def reads(self, seen):
        """Drop the oldest messages until the rest fits. The system's and the last one always stay."""
        while seen.tokens > self.context:
            oldest = next((each for each in seen.messages[:-1] if each["role"] != "system"), None)
            if oldest is None:
                break
            seen = replace(seen, body=seen.body | {"messages": [each for each in seen.messages if each is not oldest]})
        return seen

    def input_tokens(self, seen):
        return min(seen.tokens, self.context)

    def effort(self, seen):
        return seen.body.get("reasoning_effort", "medium") if self.thinks else "none"

    def cap(self, seen):
        return seen.body.get("max_tokens", float("inf"))

    def wire(self, seen):
        return ChatCompletions("reasoning")

    def _rules(self, seen):
        if seen.tools and not self.has_tools:
            yield _invalid(f"{self.name} does not support tools", "api_error")
        if seen.body.get("reasoning_effort", "none") != "none" and not self.thinks:
            yield _invalid(f'"{self.name}" does not support thinking', "api_error")
