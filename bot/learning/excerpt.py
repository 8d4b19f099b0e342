"""What a model is shown in order to learn: a stretch of one topic, and the memories of that place that bear on it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from bot.learning import vetoes
from bot.learning.context import Context
from bot.learning.extract import extract
from bot.learning.reading import Reader, Sentence
from bot.llm.prompts import inert, opening, tagged
from memory.access import View
from memory.core import Core
from memory.memories.learning import UnlearnedMessage
from memory.model import Memory
from memory.text.normalize import shorten

_MOST_SENTENCES = 80
_MOST_MEMORIES = 16
_LONGEST_MEMORY = 300


@dataclass(frozen=True, slots=True)
class ShownSentence:
    source: UnlearnedMessage
    sentence: Sentence
    is_whole: bool
    """No other sentence of its message is left out."""
    is_taken: bool
    """It has been learned without the model."""

    @property
    def in_group(self) -> bool:
        return self.source.group is not None

    @property
    def is_open(self) -> bool:
        """Whether anything more could be learned from it."""
        return not (self.is_taken or vetoes.is_barred(self.sentence, in_group=self.in_group))


@dataclass(frozen=True, slots=True)
class TalkExcerpt:
    sentences: Sequence[ShownSentence]
    memories: Sequence[Memory]

    @property
    def text(self) -> str:
        lines = [
            tagged("memory", shorten(memory.text, _LONGEST_MEMORY), id=f"m{number}")
            for number, memory in enumerate(self.memories, 1)
        ]
        for source, numbered in groupby(enumerate(self.sentences, 1), key=lambda pair: pair[1].source):
            said = (f"{number} | {inert(each.sentence.text)}" for number, each in numbered)
            lines += [opening("message", by=source.author.name), *said, "</message>"]
        return "\n".join(lines)


async def fit_to_show(
    reader: Reader, sources: Sequence[UnlearnedMessage], contexts: Mapping[int, Context]
) -> list[ShownSentence]:
    """Questions are shown, for their answers' sake. Jokes, fiction and what may not be repeated are not."""
    shown = []
    for source in sources:
        message, in_group, context = source.message, source.group is not None, contexts[source.message.key]
        taken = [lesson.text for lesson in await extract(reader, context, in_group=in_group) if not lesson.is_news]
        [sentences] = await reader.sentences([message.text])
        fit = [each for each in await context.in_earnest(sentences) if not vetoes.is_unfit(each, in_group=in_group)]
        for each in fit:
            is_taken = any(text in message.text[each.span] or each.text in text for text in taken)
            shown.append(ShownSentence(source, each, fit == sentences, is_taken))
    return shown[-_MOST_SENTENCES:]


async def related(
    core: Core, sentences: Sequence[ShownSentence], view_of: Callable[[UnlearnedMessage], Awaitable[View]]
) -> list[Memory]:
    """Each sentence's nearest first, among those that its speaker could be told there."""
    nearest: list[list[Memory]] = []
    for source, said in groupby(sentences, key=lambda each: each.source):
        view = await view_of(source)
        if not await core.members.has_left(view, source.author):
            nearest += [await core.learning.related(view, each.sentence.text) for each in said]
    found = {memory.key: memory for rank in zip_longest(*nearest) for memory in rank if memory}
    return list(found.values())[:_MOST_MEMORIES]
