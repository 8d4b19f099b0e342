"""Traces a model's words to what they were made from, so that forgetting and erasing reach the reply.

A reply is made from the memories and earlier messages that were recalled or looked up for it, in whatever words. Of
the rest of the bundle it is made only from what it repeats. Words that it has from the bot's own messages are traced
past those, to the memories and people's messages behind them: were each reply tied to the one before, one erasure would
take them all.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from bot.conversation.bundle import Bundle
from bot.language.detection import detect
from bot.language.words import particulars, telling
from bot.turn import Turn
from memory.answers import Source
from memory.memories import details
from memory.messages.history import Sources
from memory.model import Memory, Message


class Withdrawn(Exception):
    """Something that the reply draws on has been forgotten, changed or hidden since it was read."""


async def afresh(turn: Turn, *, to_change: bool = False) -> Turn:
    """Return the turn with its speaker's view as it is now, which is empty if they have left."""
    return turn.seeing(await turn.core.gate.again(turn.view, mentions=turn.mentions, to_change=to_change))


@dataclass(frozen=True, slots=True)
class Tracer:
    turn: Turn
    bundle: Bundle
    behind: Mapping[int, Sources]
    """For each message in the bundle, by its key."""
    looked_up: Mapping[str, Source]
    """It grows while the model writes."""

    @classmethod
    async def load(cls, turn: Turn, bundle: Bundle, looked_up: Mapping[str, Source]) -> Self:
        behind = await turn.core.history.sources(turn.view, turn.topic, (*bundle.earlier, *bundle.window))
        return cls(turn, bundle, behind, looked_up)

    async def trace(self, reply: str) -> Sources:
        """Return the reply's sources, checked against a fresh view. Raises `Withdrawn`."""
        turn, bundle, core = self.turn, self.bundle, self.turn.core
        words = telling(reply) - _words(turn.message) - telling(" ".join(bundle.names))

        def repeats(text: str) -> bool:
            return not words.isdisjoint(telling(text))

        echoed = [message for message in bundle.window if words & _words(message)]
        summarized = await core.summaries.behind(
            turn.view, turn.topic, [summary for summary in bundle.summaries if repeats(summary.text)], repeats
        )
        if summarized is None:
            raise Withdrawn
        memories = [*bundle.used, *(entry.memory for entry in bundle.index if repeats(f"{entry.name} {entry.hint}"))]
        memories += (trip for trip in bundle.trips if repeats(details.spelled_out(trip)))
        messages = [*bundle.earlier, *summarized, *(message for message in echoed if message.author)]
        memories += (source for source in self.looked_up.values() if isinstance(source, Memory))
        messages += (source for source in self.looked_up.values() if isinstance(source, Message))
        for behind in (self.behind[message.key] for message in echoed):
            memories += (memory for memory in behind.memories if repeats(f"{memory.text} {memory.name}"))
            messages += (message for message in behind.messages if message.author and words & _words(message))
        messages += self._restated(reply, words, memories, messages)
        # A message is hidden when a memory that it holds is, and so must be a reply that is made from it.
        memories += (
            memory for each in messages if each.key in self.behind for memory in self.behind[each.key].memories
        )

        view = (await afresh(turn)).view
        if not await core.history.still_stand(view, turn.topic, memories, [turn.message, *messages, *echoed]):
            raise Withdrawn
        return Sources(tuple(dict.fromkeys(memories)), tuple(dict.fromkeys(messages)))

    def _restated(
        self, reply: str, words: frozenset[str], memories: list[Memory], said: list[Message]
    ) -> list[Message]:
        """Find the bot's own messages that the reply repeats, in words that no other source accounts for."""
        words = words.difference(*(telling(memory.text) for memory in memories), *map(_words, said))
        own = [message for message in self.bundle.window if message.author is None]
        restated = [
            message
            for message in own
            if words & particulars(message.text) or 2 * len(words & _words(message)) > len(_words(message))
        ]
        translated = [message for message in own[-1:] if _in_two_languages(message.text, reply)]
        return [*restated, *translated]


def _words(message: Message) -> frozenset[str]:
    return telling(f"{message.text}\n{message.quote}")


def _in_two_languages(*texts: str) -> bool:
    return len({locale.partition("_")[0] for locale in map(detect, texts) if locale}) > 1
