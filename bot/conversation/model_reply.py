"""A reply in a model's words, and the commands that the model finds in the message."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from bot.commands.phrasing import lines
from bot.conversation import citations, tool_calls
from bot.conversation.bundle import Bundle
from bot.conversation.look_ups import Library
from bot.conversation.parroting import parrots
from bot.conversation.sources import Tracer
from bot.conversation.streaming import Stream
from bot.conversation.tool_calls import Verified
from bot.conversation.tools import COMMAND
from bot.language import grammar, phrases
from bot.language.mentions import with_names
from bot.llm.failures import Failure, ModelFailed
from bot.llm.model import Model
from bot.llm.prompts import TAGS
from bot.llm.types import Charge, Task
from bot.turn import Outcome, Response, Turn
from memory.model import Memory, Role
from memory.text.normalize import clean
from memory.text.quoting import own_words
from memory.text.sentences import sentence_breaks, sentences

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
        whole = [text[start:end] for start, end in pairwise([0, *sentence_breaks(text), len(text)])]
        kept = [sentence for sentence in whole if not phrases.has("claim", sentence.strip())]
        return cls("".join(kept).strip(), claimed=kept != whole)


def _finished(text: str) -> str:
    return text[: max(sentence_breaks(text), default=0)]


async def speak(model: Model, turn: Turn, bundle: Bundle, stream: Stream, flush: tool_calls.Flush) -> Response:
    """Have the model reply. Raises `ModelFailed`, or `Withdrawn` once it draws on what may no longer be shown."""
    library = Library(turn)
    look_ups = library if model.settings.tools else None
    tracer = await Tracer.load(turn, bundle, library.read)

    async def show(so_far: str) -> None:
        # Only whole sentences can be judged.
        if stream.wants(so_far) and stream.wants(text := _to_send(_finished(so_far), library).text):
            await tracer.trace(text)
            await stream.show(await with_names(text, turn.core.directory, turn.view.asker.platform))

    complete = partial(model.complete, listener=show, look_ups=look_ups, charge=Charge.of(Task.REPLY, turn.view.group))
    completion = await complete(bundle.lines, [COMMAND] if model.settings.tools else ())
    verified = await tool_calls.verify(model, turn, completion.calls)
    if completion.calls and not completion.text and _asks_for_more(turn, verified):
        with suppress(ModelFailed):
            completion = await complete(bundle.lines)

    spoken = _to_send(completion.text, library)
    is_a_copy = parrots(spoken.text, turn.message.text, bundle)
    act = partial(tool_calls.act, turn, verified, flush) if verified.commands else None
    if act and (is_a_copy or not spoken.text):
        return await act()
    text = lines(
        "" if is_a_copy else spoken.text,
        turn.t("(This reply was cut off before its end.)") if completion.cut and spoken.text else "",
        "" if act else _what_was_not_done(turn, spoken, verified),
    )
    if not text:
        raise ModelFailed(Failure.EMPTY)
    sources = await tracer.trace(spoken.text)
    used = tuple(dict.fromkeys((*bundle.used, *(each for each in library.read.values() if isinstance(each, Memory)))))
    return Response(
        Outcome.ANSWERED,
        lines(text, await citations.listed(turn, completion.text, library.read)),
        used=used,
        also_held=tuple(memory for memory in sources.memories if memory not in used),
        quoted=tuple(message.key for message in sources.messages),
        role=Role.REPLY,
        then=act,
    )


def _to_send(written: str, library: Library) -> ModelText:
    return ModelText.of(citations.unmarked(written) if library.read else written)


def _asks_for_more(turn: Turn, verified: Verified) -> bool:
    """Whether the commands leave something to answer: all of the message, or a question that none of them is made from."""
    if not verified.commands:
        return True
    parts = sentences(own_words(turn.message.text))
    taken = [words for command in verified.commands for words in (command.text, command.target.words) if words]
    rest = [part for part in parts if not any(words in part for words in taken)]
    return len(rest) < len(parts) and any(map(grammar.is_question, rest))


def _what_was_not_done(turn: Turn, spoken: ModelText, verified: Verified) -> str:
    if not (spoken.claimed or verified.dropped_a_change):
        return ""
    how = turn.t("To have something kept or dropped, say “remember that…” or “forget…”, and I will confirm it.")
    return lines(turn.t("I have not changed any memory.") if verified.dropped_a_change else "", how)
