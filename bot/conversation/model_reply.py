"""A reply in a model's words, or the command that the model finds the message to be."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.commands.phrasing import lines
from bot.conversation import tool_calls
from bot.conversation.bundle import Bundle
from bot.conversation.parroting import parrots
from bot.conversation.sources import Tracer
from bot.conversation.streaming import Stream
from bot.conversation.tools import TOOLS
from bot.language import phrases
from bot.language.intents import Command
from bot.language.mentions import with_names
from bot.llm.failures import Failure, ModelFailed
from bot.llm.model import Model
from bot.llm.prompts import TAGS
from bot.turn import Outcome, Response, Turn
from memory.model import Role
from memory.text.normalize import clean
from memory.text.sentences import sentence_breaks

_WRAPPER = "(?:response|answer|reply)"
_ECHOED_TAG = re.compile(rf"</?(?:{TAGS})\b[^<>\n]{{0,200}}>|^\s*<{_WRAPPER}>|</{_WRAPPER}>\s*$")


@dataclass(frozen=True, slots=True)
class ModelText:
    text: str
    claimed: bool
    """It said that it had saved or forgotten something. Those sentences are left out of `text`."""

    @classmethod
    def of(cls, written: str) -> "ModelText":
        text = _ECHOED_TAG.sub("", clean(written))
        sentences = [text[start:end] for start, end in pairwise([0, *sentence_breaks(text), len(text)])]
        kept = [sentence for sentence in sentences if not phrases.has("claim", sentence.strip())]
        return cls("".join(kept).strip(), claimed=kept != sentences)


def _finished(text: str) -> str:
    return text[: max(sentence_breaks(text), default=0)]


async def speak(model: Model, turn: Turn, bundle: Bundle, stream: Stream) -> Response | Command:
    """Have the model reply. Raises `ModelFailed`, or `Withdrawn` once it draws on what may no longer be shown."""
    tracer = await Tracer.load(turn, bundle)

    async def show(so_far: str) -> None:
        # Only whole sentences can be judged.
        if stream.wants(so_far) and stream.wants(text := ModelText.of(_finished(so_far)).text):
            await tracer.trace(text)
            await stream.show(await with_names(text, turn.core.directory, turn.view.asker.platform))

    completion = await model.complete(bundle.lines, TOOLS if model.settings.tools else (), show)
    if completion.call:
        if command := await tool_calls.verify_tool_call(model, turn, completion.call):
            return command
        completion = await model.complete(bundle.lines, (), show)

    spoken = ModelText.of(completion.text)
    if not (spoken.text or spoken.claimed) or parrots(spoken.text, turn.message.text, bundle):
        raise ModelFailed(Failure.EMPTY)
    sources = await tracer.trace(spoken.text)
    response = Response(
        Outcome.ANSWERED,
        spoken.text,
        used=bundle.used,
        also_held=tuple(memory for memory in sources.memories if memory not in bundle.used),
        quoted=tuple(message.key for message in sources.messages),
        role=Role.REPLY,
    )
    if spoken.claimed:
        truth = turn.t("To have something kept or dropped, say “remember that…” or “forget…”, and I will confirm it.")
        return replace(response, text=lines(spoken.text, truth))
    return response
