"""What `omoide doctor` says of the model and the personas."""

from dataclasses import replace

from adapters.port import Finding, Misconfigured
from bot.config import ConfigError, Settings
from bot.config.conversation import ModelSettings
from bot.config.personas import load_personas
from bot.conversation import trial
from bot.conversation.look_ups import LOOK_UP
from bot.conversation.tools import COMMAND
from bot.llm.budget import tokens
from bot.llm.failures import ADVICE, Failure, ModelFailed
from bot.llm.health import truncation_advice
from bot.llm.model import Model
from bot.llm.types import Charge, Task
from memory.secrets import MASK, mask
from memory.text.normalize import shorten

_UNEXPLAINED = (Failure.REJECTED, Failure.SERVER_ERROR, Failure.MALFORMED, Failure.EMPTY)
_CHARGE = Charge(Task.DOCTOR)
_LONGEST_SAID = 300


async def check_model(settings: Settings) -> list[Finding]:
    """Hold a made-up conversation: a short turn that calls for a look-up, and then one with a full bundle."""
    if settings.model is None:
        return [Finding("Model", True, "none, so answers quote what is known")]
    try:
        model = Model(settings.model)
    except Misconfigured as error:
        return [Finding("Model", False, "its key cannot be read", str(error))]
    try:
        first, reply = await _first_turn(settings, model)
        first = await _with_retirement(first, model.settings, is_gone=model.failure is Failure.NO_SUCH_MODEL)
        return [first, await _second_turn(settings, model, reply)] if first.ok else [first]
    finally:
        await model.close()


def check_personas(settings: Settings) -> list[Finding]:
    try:
        return [Finding("Personas", True, ", ".join(load_personas(settings.conversation.personas)))]
    except ConfigError as error:
        return [Finding("Personas", False, str(error), "Correct that, or take the file out of the folder.")]


async def _first_turn(settings: Settings, model: Model) -> tuple[Finding, str]:
    lines, look_ups = trial.first_turn(settings).lines, trial.TrialLookUps() if model.settings.tools else None
    try:
        completion = await model.complete(lines, [COMMAND] if look_ups else (), look_ups=look_ups, charge=_CHARGE)
    except ModelFailed as failed:
        tools_are_why = look_ups and failed.failure in _UNEXPLAINED and await _answers_without_tools(settings, model)
        return _fault("Model", model, ModelFailed(Failure.NO_TOOLS) if tools_are_why else failed), ""
    detail = f"{model.settings.name} answers"
    if look_ups:
        detail += ", and looks things up" if look_ups.spent else ", but did not look something up when asked to"
    return Finding("Model", True, detail), completion.text or "I do not know."


async def _answers_without_tools(settings: Settings, model: Model) -> bool:
    try:
        await model.complete(trial.first_turn(settings).lines, charge=_CHARGE)
    except ModelFailed:
        return False
    return True


async def _second_turn(settings: Settings, model: Model, reply: str) -> Finding:
    subject, lines = "Model's context", trial.second_turn(settings, reply).lines
    tools = [LOOK_UP, COMMAND] if model.settings.tools else []
    sent = sum(tokens(line.content) for line in lines)
    try:
        prompt = (await model.complete(lines, tools, charge=_CHARGE)).prompt
    except ModelFailed as failed:
        return _fault(subject, model, failed, f"in a second turn of about {sent:,} tokens, ")
    if prompt is None:
        return Finding(subject, True, "it took a full bundle, but gives no count that would show a cut or the cost")
    if prompt.is_truncated:
        return Finding(subject, False, *truncation_advice(prompt, settings))
    return Finding(subject, True, f"it read a full bundle, of {prompt.read:,} tokens")


def _fault(subject: str, model: Model, failed: ModelFailed, when: str = "") -> Finding:
    what, fix = ADVICE[failed.failure]
    if failed.said and failed.failure in _UNEXPLAINED:
        said = failed.said.replace(model.settings.key.reveal(), MASK) if model.settings.key else failed.said
        what += f": {shorten(mask(''.join(filter(str.isprintable, said))), _LONGEST_SAID)}"
    return Finding(subject, False, f"{when}{model.settings.name} {what}", fix)


async def _with_retirement(finding: Finding, settings: ModelSettings, *, is_gone: bool) -> Finding:
    from bot.llm.providers import connect

    provider = connect(settings, None)
    await provider.close()
    if not (notice := provider.model.profile.get("deprecation")) or not notice.retirement_date:
        return finding
    fix = f'Set model.name = "{notice.replacement}".' if is_gone and notice.replacement else finding.fix
    return replace(finding, detail=f"{finding.detail}; its retirement date is {notice.retirement_date}", fix=fix)
