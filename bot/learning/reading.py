"""Cuts a message into its sender's own sentences, and has the reader say what each one is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cachetools import LRUCache

from bot.language.cues import CuedText
from bot.language.sentences import own_sentences
from bot.learning.plain import plain_act
from memory.understanding import Texts, Understanding
from memory.understanding.labels import Act

Chances = Mapping[Act, float]

_NEGLIGIBLE = 0.002
_ADDRESSEES = re.compile(r"(?:<?@\S{1,40}\s+)*")
_MENTION = re.compile(r"<@[^> ]{1,40}>")
_LETTER = re.compile(r"[^\W\d_]")

_recent: LRUCache[int, Chances] = LRUCache(8192)
"""By the hash of a text, which is not kept. A message is read again as the context of those that follow it."""


class NoReader(Exception):
    """The reader cannot be had just now."""


@dataclass(frozen=True)
class Sentence:
    message: str
    span: slice
    chances: Chances

    @cached_property
    def text(self) -> str:
        """As typed, less any members that it is addressed to."""
        return _less_addressees(self.message[self.span])

    @cached_property
    def cued(self) -> CuedText:
        return CuedText.of(self.text)

    def chance(self, *acts: Act) -> float:
        return sum(self.chances.get(act, 0) for act in acts)


class Reader:
    """Serves one batch, in which each message is cut once. It holds their words, so it is not kept for longer."""

    def __init__(self, understanding: Understanding, *, urgent: bool) -> None:
        self._understanding = understanding
        self._urgent = urgent
        self._cut: dict[str, list[Sentence]] = {}

    async def sentences(self, messages: Sequence[str]) -> list[list[Sentence]]:
        """Return each message's sentences. Code, quotations and pasted text have none. Raises `NoReader`."""
        new = {text: _worded_spans(text) for text in messages if text not in self._cut}
        chances = iter(await self._read([("", text[span]) for text, spans in new.items() for span in spans]))
        self._cut |= {text: [Sentence(text, span, next(chances)) for span in spans] for text, spans in new.items()}
        return [self._cut[text] for text in messages]

    async def reply(self, earlier: str, message: str) -> Sentence:
        """Read a short message as one sentence, in the light of what it answers."""
        [chances] = await self._read([(earlier, message)])
        return Sentence(message, slice(0, len(message)), chances)

    async def _read(self, pairs: Sequence[Texts]) -> list[Chances]:
        known = {pair: _recent[hash(pair)] for pair in pairs if hash(pair) in _recent}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            shown = [(_as_trained(earlier), _as_trained(text)) for earlier, text in new]
            judgements = await self._understanding.read(shown, urgent=self._urgent)
            if judgements is None:
                raise NoReader
            for pair, judgement in zip(new, judgements, strict=True):
                likely = {act: chance for act, chance in judgement.chances.items() if chance > _NEGLIGIBLE}
                known[pair] = _recent[hash(pair)] = likely
        return [known[pair] for pair in pairs]


class PlainReader(Reader):
    """Stands in for the reader while it cannot be had. It knows the plain forms, and takes any hint of fiction."""

    async def _read(self, pairs: Sequence[Texts]) -> list[Chances]:
        cued = (CuedText.of(_less_addressees(text)) for _, text in pairs)
        acts = (Act.FRAME if each.has("fiction") else plain_act(each) for each in cued)
        return [{act: 1.0} if act else {} for act in acts]


def _worded_spans(message: str) -> list[slice]:
    return [span for span in own_sentences(message) if _LETTER.search(message[span])]


def _less_addressees(sentence: str) -> str:
    return _ADDRESSEES.sub("", sentence, count=1)


def _as_trained(text: str) -> str:
    """The reader has seen mentions as names, and never as ids."""
    return _MENTION.sub("@sam", text)
