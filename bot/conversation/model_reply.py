"""A reply in a model's words, and the commands that the model finds in the message."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from bot.commands.phrasing import lines
from bot.conversation import citations, tool_calls
from bot.conversation.bundle import Bundle
from bot.conversation.honesty.owning_up import AtHand, what_was_not_done
from bot.conversation.honesty.vetting import Vetted, Vetter
from bot.conversation.look_ups import Library
from bot.conversation.parroting import parrots
from bot.conversation.sources import Tracer
from bot.conversation.streaming import Stream
from bot.conversation.tool_calls import Verified
from bot.conversation.tools import COMMAND
from bot.language import grammar
from bot.language.mentions import with_names
from bot.llm.failures import Failure, ModelFailed
from bot.llm.model import Model
from bot.llm.prompts import TAGS
from bot.llm.types import Charge, Task
from bot.turn import Outcome, Response, Turn
from memory.answers import Source
from memory.model import Memory, Role
from memory.text.normalize import clean
from memory.text.quoting import own_words, remove_outside_code
from memory.text.sentences import sentence_breaks, sentences

_WRAPPER = "(?:response|answer|reply)"
_ECHOED_TAG = re.compile(rf"</?(?:{TAGS})\b[^<>\n]{{0,200}}>|^\s*<{_WRAPPER}>|</{_WRAPPER}>\s*$")


def _finished(text: str) -> str:
    return text[: max(sentence_breaks(text), default=0)]


async def speak(model: Model, turn: Turn, bundle: Bundle, stream: Stream, flush: tool_calls.Flush) -> Response:
    """Have the model reply. Raises `ModelFailed`, or `Withdrawn` once it draws on what may no longer be shown."""
    library = Library(turn)
    look_ups = library if model.settings.tools else None
    tracer = await Tracer.load(turn, bundle, library.read)
    vetter = Vetter(turn.core.understanding, turn.message.text)

    def tidied(written: str) -> str:
        return remove_outside_code(_ECHOED_TAG, clean(citations.unmarked(written) if library.read else written))

    async def vetted(written: str) -> Vetted:
        spoken = await vetter.vet(tidied(written), _facts(turn, bundle, library.read.values()))
        return replace(spoken, text="", opening="") if parrots(spoken.text, turn.message.text, bundle) else spoken

    async def show(so_far: str) -> None:
        # Only whole sentences can be judged.
        if stream.wants(so_far) and stream.wants(text := (await vetted(_finished(so_far))).opening):
            await tracer.trace(text)
            await stream.show(await with_names(text, turn.core.directory, turn.view.asker.platform))

    complete = partial(model.complete, listener=show, look_ups=look_ups, charge=Charge.of(Task.REPLY, turn.view.group))
    completion = await complete(bundle.lines, [COMMAND] if model.settings.tools else ())
    verified = await tool_calls.verify(model, turn, completion.calls)
    if completion.calls and not completion.text and _asks_for_more(turn, verified):
        try:
            completion = await complete(bundle.lines)
        except ModelFailed:
            if not (verified.commands or verified.dropped_a_change):
                raise

    spoken = await vetted(completion.text)
    act = partial(tool_calls.act, turn, verified, flush) if verified.commands else None
    just_named = [tracer.behind[last.key].memories for last in bundle.window[-1:] if last.role is Role.NOTICE]
    at_hand = AtHand(bundle.used, just_named[0] if just_named else ())
    truth = what_was_not_done(turn, spoken, tidied(completion.preamble), verified, at_hand)
    if act and not (truth or spoken.text):
        return await act()
    text = lines(
        spoken.text,
        turn.t("(This reply was cut off before its end.)") if completion.cut and spoken.text else "",
        truth,
    )
    if not text:
        raise ModelFailed(Failure.EMPTY)
    sources = await tracer.trace(lines(spoken.text, truth))
    cited = citations.cited(turn, completion.text, library.read)
    used = tuple(dict.fromkeys((*bundle.used, *(each for each in cited if isinstance(each, Memory)))))
    return Response(
        Outcome.ANSWERED,
        lines(text, await citations.listed(turn, completion.text, cited)),
        used=used,
        also_held=tuple(memory for memory in sources.memories if memory not in used),
        quoted=tuple(message.key for message in sources.messages),
        role=Role.REPLY,
        then=act,
    )


def _asks_for_more(turn: Turn, verified: Verified) -> bool:
    """Whether the commands leave something to answer: all of the message, or a question that none of them is made from."""
    if not verified.commands:
        return True
    parts = sentences(own_words(turn.message.text))
    taken = [words for command in verified.commands for words in (command.text, command.target.words) if words]
    rest = [part for part in parts if not any(words in part for words in taken)]
    return len(rest) < len(parts) and any(map(grammar.is_question, rest))


def _facts(turn: Turn, bundle: Bundle, looked_up: Iterable[Source]) -> list[str]:
    """The asker's own talk is left out, since it may have asked for the very change that is then claimed."""
    shown: list[Source] = [*bundle.used, *bundle.earlier, *bundle.window, *looked_up]
    return [each.text for each in shown if isinstance(each, Memory) or each.author not in (None, turn.view.asker.key)]
