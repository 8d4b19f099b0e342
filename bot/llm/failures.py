"""The ways in which a call to a model fails, and what an operator can do about each."""

from enum import StrEnum
from typing import NamedTuple


class Failure(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    NO_CREDIT = "no_credit"
    SERVER_ERROR = "server_error"
    BAD_KEY = "bad_key"
    NO_SUCH_MODEL = "no_such_model"
    WRONG_URL = "wrong_url"
    WRONG_API = "wrong_api"
    NO_TOOLS = "no_tools"
    BAD_REASONING = "bad_reasoning"
    OVERFLOW = "overflow"
    OUT_OF_TOKENS = "out_of_tokens"
    FILTERED = "filtered"
    REJECTED = "rejected"
    EMPTY = "empty"
    MALFORMED = "malformed"
    BUDGET_SPENT = "budget_spent"
    RESTING = "resting"
    """It failed several times in a row just now, so nobody is made to wait for it."""


class ModelFailed(Exception):
    def __init__(self, failure: Failure, said: str = "") -> None:
        super().__init__(failure.value)
        self.failure = failure
        self.said = said
        """The provider's own message. It can quote the prompt or the key, so it is never logged or sent to a chat."""


class Advice(NamedTuple):
    what: str
    """Follows the model's name."""
    fix: str


_CHECK_PROVIDER = "Check that model.provider and model.api are what the server at model.url speaks."

ADVICE = {
    Failure.TIMEOUT: Advice(
        "did not answer in time", "Raise model.timeout_seconds, lower model.reasoning, or choose a quicker model."
    ),
    Failure.UNREACHABLE: Advice("cannot be reached", "Check model.url, and that its server is running."),
    Failure.RATE_LIMITED: Advice(
        "is over its rate limit", "Check the account's limits, or lower model.concurrent_requests."
    ),
    Failure.NO_CREDIT: Advice("is out of quota or credit", "Check the account's billing and its spending limit."),
    Failure.SERVER_ERROR: Advice("answered with a server error", "Look at the server's log, or try again later."),
    Failure.BAD_KEY: Advice("refused the key", "Check the key that model.key points to."),
    Failure.NO_SUCH_MODEL: Advice(
        "was not found", "Check model.name. On Azure it is the deployment's name; with Ollama, pull the model first."
    ),
    Failure.WRONG_URL: Advice(
        "has no API at that address", "Check model.url, which for most servers ends in /v1, and model.provider."
    ),
    Failure.WRONG_API: Advice("needs the Responses API", 'Set model.api = "responses".'),
    Failure.NO_TOOLS: Advice("answers only when it is offered no tools", "Set model.tools = false."),
    Failure.BAD_REASONING: Advice("does not take that reasoning effort", "Change or remove model.reasoning."),
    Failure.OVERFLOW: Advice(
        "has too small a context", "Give its server a larger one, or lower conversation.bundle_tokens."
    ),
    Failure.OUT_OF_TOKENS: Advice(
        "spent all its tokens on thinking", "Set or lower model.reasoning, or raise model.reply_tokens."
    ),
    Failure.FILTERED: Advice("was stopped by its provider's content filter", "Look at the filter's settings."),
    Failure.REJECTED: Advice("refused the request", _CHECK_PROVIDER),
    Failure.EMPTY: Advice("gave an empty answer", _CHECK_PROVIDER),
    Failure.MALFORMED: Advice("gave no usable answer", _CHECK_PROVIDER),
    Failure.BUDGET_SPENT: Advice("has used today's budget", "It resumes at midnight. Or raise model.daily_tokens."),
    Failure.RESTING: Advice("failed several times in a row", "It is tried again within a minute."),
}
