"""What `omoide doctor` says of the model and the personas."""

from adapters.port import Finding, Misconfigured
from bot.config import ConfigError, Settings
from bot.config.personas import load_personas
from bot.conversation.tools import TOOLS
from bot.llm.failures import Failure, ModelFailed
from bot.llm.model import Model
from bot.llm.prompts import PromptMessage

_ADVICE = {
    Failure.TIMEOUT: ("did not answer in time", "Raise model.timeout_seconds, or choose a quicker model."),
    Failure.UNREACHABLE: ("cannot be reached", "Check model.url, and that its server is running."),
    Failure.RATE_LIMITED: ("is over its rate limit or quota", "Check the account's limits and credit."),
    Failure.SERVER_ERROR: ("answered with a server error", "Look at the server's log, or try again later."),
    Failure.BAD_KEY: ("refused the key", "Check the key that model.key points to."),
    Failure.NO_SUCH_MODEL: ("was not found", "Check model.name, and model.url, which for OpenAI's API ends in /v1."),
    Failure.OVERFLOW: ("has too small a context", "Give its server room for conversation.bundle_tokens and a reply."),
}
_UNUSABLE = ("gave no usable answer", "Check that model.provider is the API which the server at model.url speaks.")
_HELLO = [PromptMessage("user", 'Answer with the word "ready".')]


async def check_model(settings: Settings) -> list[Finding]:
    """Makes one short request, with the tools if they are on, and a second without them if that fails."""
    if settings.model is None:
        return [Finding("Model", True, "none, so answers quote what is known")]
    try:
        model = Model(settings.model)
    except Misconfigured as error:
        return [Finding("Model", False, "its key cannot be read", str(error))]
    try:
        return [await _examine(model)]
    finally:
        await model.close()


def check_personas(settings: Settings) -> list[Finding]:
    try:
        return [Finding("Personas", True, ", ".join(load_personas(settings.conversation.personas)))]
    except ConfigError as error:
        return [Finding("Personas", False, str(error), "Correct that, or take the file out of the folder.")]


async def _examine(model: Model) -> Finding:
    name, with_tools = model.settings.name, model.settings.tools
    failure = await _failure(model, with_tools=with_tools)
    if failure is None:
        return Finding("Model", True, f"{name} answers")
    if with_tools and failure is not Failure.TIMEOUT and await _failure(model, with_tools=False) is None:
        return Finding("Model", False, f"{name} answers only when it is offered no tools", "Set model.tools = false.")
    detail, fix = _ADVICE.get(failure, _UNUSABLE)
    return Finding("Model", False, f"{name} {detail}", fix)


async def _failure(model: Model, *, with_tools: bool) -> Failure | None:
    try:
        await model.complete(_HELLO, TOOLS if with_tools else ())
    except ModelFailed as failed:
        return failed.failure
    return None
