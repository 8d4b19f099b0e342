"""What the long runs use in place of the models, which would take hours."""

import re
import zlib

import numpy as np

from memory.embedding.vectors import normalized
from memory.understanding.judgement import Judgement, Marked
from memory.understanding.labels import Act, Bearing
from tests.soak.traffic import DECIDED

_WORDS = np.random.default_rng(0).integers(-9, 10, (4096, 96), np.int8)
_NOTHING = Marked("", 0, 1.0)


def vector(text):
    """The sum of a random one for each word."""
    return _WORDS[[zlib.crc32(word.encode()) % len(_WORDS) for word in re.findall(r"\w+|$", text.lower())]].sum(axis=0)


class WordEmbedder:
    name = "words"

    async def prepare(self, progress=None):
        """There is nothing to load."""

    async def embed(self, texts, *, urgent=True):
        return normalized(np.array([vector(text) for text in texts], np.float32))


class WordUnderstanding:
    """It knows the soak's own wordings. Nothing changes a memory, and a text answers if it has the question's last word."""

    def __init__(self, *_):
        self._judgements = {
            label: Judgement({each: float(each is label) for each in type(label)}, _NOTHING, _NOTHING)
            for label in (Act.DECISION, Act.QUESTION, Act.CHATTER, Bearing.OTHER)
        }

    async def prepare(self, progress=None):
        """There is nothing to load."""

    async def read(self, messages, *, urgent=True):
        texts = (each if isinstance(each, str) else each[1] for each in messages)
        return [self._judgements[_act(text)] for text in texts]

    async def changes(self, pairs, *, urgent=True):
        return [self._judgements[Bearing.OTHER]] * len(pairs)

    async def answers(self, pairs, *, urgent=True):
        return [0.99 if question.split()[-1].rstrip("?") in text else 0.01 for text, question in pairs]

    async def features(self, texts):
        return None

    async def close(self):
        """There is nothing to let go of."""


def _act(text):
    return Act.DECISION if text.startswith(DECIDED) else Act.QUESTION if text.endswith("?") else Act.CHATTER
