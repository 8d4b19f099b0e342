"""A reply in a model's words, and the commands that the model finds in the message."""

import re
from contextlib import suppress
from functools import partial

from bot.commands.phrasing import lines
from bot.conversation import citations, tool_calls
from bot.conversation.bundle import Bundle
from bot.conversation.honesty import Stance, Vetted, Vetter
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
from memory.model import Memory, Role
from memory.text.normalize import clean
from memory.text.quoting import own_words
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

    async def vetted(written: str) -> Vetted:
        return await vetter.vet(_ECHOED_TAG.sub("", clean(citations.unmarked(written) if library.read else written)))

    async def show(so_far: str) -> None:
        # Only whole sentences can be judged.
        if stream.wants(so_far) and stream.wants(text := (await vetted(_finished(so_far))).opening):
            await tracer.trace(text)
            await stream.show(await with_names(text, turn.core.directory, turn.view.asker.platform))

    complete = partial(model.complete, listener=show, look_ups=look_ups, charge=Charge.of(Task.REPLY, turn.view.group))
    completion = await complete(bundle.lines, [COMMAND] if model.settings.tools else ())
    verified = await tool_calls.verify(model, turn, completion.calls)
    if completion.calls and not completion.text and _asks_for_more(turn, verified):
        with suppress(ModelFailed):
            completion = await complete(bundle.lines)

    spoken = await vetted(completion.text)
    is_a_copy = parrots(spoken.text, turn.message.text, bundle)
    act = partial(tool_calls.act, turn, verified, flush) if verified.commands else None
    truth = _what_was_not_done(turn, spoken, verified)
    if act and not truth and (is_a_copy or not spoken.text):
        return await act()
    text = lines(
        "" if is_a_copy else spoken.text,
        turn.t("(This reply was cut off before its end.)") if completion.cut and spoken.text else "",
        truth,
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


def _asks_for_more(turn: Turn, verified: Verified) -> bool:
    """Whether the commands leave something to answer: all of the message, or a question that none of them is made from."""
    if not verified.commands:
        return True
    parts = sentences(own_words(turn.message.text))
    taken = [words for command in verified.commands for words in (command.text, command.target.words) if words]
    rest = [part for part in parts if not any(words in part for words in taken)]
    return len(rest) < len(parts) and any(map(grammar.is_question, rest))


def _what_was_not_done(turn: Turn, spoken: Vetted, verified: Verified) -> str:
    """Where commands follow, they say themselves what was changed."""
    t, promised = turn.t, Stance.PROMISE in spoken.dropped
    cannot = t("I cannot send reminders or messages, use other apps, or do anything later.") if promised else ""
    if verified.commands or not (spoken.dropped or verified.dropped_a_change):
        return cannot
    how = t("To have something kept or dropped, say “remember that…” or “forget…”, and I will confirm it.")
    is_wanted = Stance.CHANGE in spoken.dropped or verified.dropped_a_change
    return lines(cannot, t("I have not changed any memory."), how if is_wanted else "")
