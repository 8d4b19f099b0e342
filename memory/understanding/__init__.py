"""Small trained models that say what a message is, what it does to a memory, and whether a text answers a question.

They do not depend on the embedder that is configured. Until they have been downloaded, every method gives None.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

import numpy as np

from memory.embedding.adapters import ModelAdapter
from memory.embedding.embedder import Progress, VectorsDown
from memory.embedding.lanes import ModelLanes
from memory.embedding.loading import Loader
from memory.embedding.settings import READING_MODEL, READING_REVISION, EmbedderSettings
from memory.understanding.chances import Floats
from memory.understanding.judgement import Judgement, Label
from memory.understanding.labels import Act, Bearing, Fit
from memory.understanding.pair_model import PairModel, load

Texts = tuple[str, str]


def base_settings(settings: EmbedderSettings) -> EmbedderSettings:
    """The base model, kept in the embedder's cache and run on as many threads."""
    return EmbedderSettings(
        model=READING_MODEL, revision=READING_REVISION, cache=settings.cache, threads=settings.threads
    )


class Understanding:
    def __init__(self, settings: EmbedderSettings = EmbedderSettings()) -> None:
        base = base_settings(settings)
        self._reader = Loader(base, partial(load, ModelAdapter.READER))
        self._judge = Loader(base, partial(load, ModelAdapter.JUDGE))
        self._lanes = ModelLanes()

    async def prepare(self, progress: Progress | None = None) -> None:
        """Get ready, however long that takes, or raise `VectorsDown`."""
        await self._reader.prepare(progress)
        await self._judge.prepare(progress)

    async def read(self, messages: Sequence[str | Texts], *, urgent: bool = True) -> list[Judgement[Act]] | None:
        """What each message is. One may come second in a pair, after the question or proposal that it follows."""
        pairs = [("", each) if isinstance(each, str) else each for each in messages]
        return await self._run(self._reader, Act, pairs, urgent)

    async def changes(self, pairs: Sequence[Texts], *, urgent: bool = True) -> list[Judgement[Bearing]] | None:
        """For each memory and message, what the message does to the memory."""
        return await self._run(self._judge, Bearing, pairs, urgent)

    async def answers(self, pairs: Sequence[Texts], *, urgent: bool = True) -> list[float] | None:
        """For each text and question, the chance that the text answers it."""
        judged = await self._run(self._judge, Fit, pairs, urgent)
        return None if judged is None else [each.chance(Fit.ANSWERS) for each in judged]

    async def features(self, texts: Sequence[str]) -> Floats | None:
        """For a head that is fitted elsewhere: the reader's and the judge's vectors, by model and then by text."""
        pairs = [("", text) for text in texts]
        try:
            models = [await self._reader.model(), await self._judge.model()]
            return np.array([await self._lanes.map(pairs, each.tokenize, each.pool, urgent=True) for each in models])
        except VectorsDown:
            return None

    async def close(self) -> None:
        await asyncio.gather(self._lanes.close(), self._reader.close(), self._judge.close())

    async def _run(
        self, loader: Loader[PairModel], labels: type[Label], pairs: Sequence[Texts], urgent: bool
    ) -> list[Judgement[Label]] | None:
        try:
            model = await loader.model()
            return await self._lanes.map(pairs, model.tokenize, partial(model.judge, labels), urgent=urgent)
        except VectorsDown:
            return None
