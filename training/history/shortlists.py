"""Putting examples through the product's own first pass."""

import asyncio
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

import numpy as np

from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Vectors
from memory.search.corpus import Query
from memory.search.history.backlog import packed
from memory.search.history.ranker import SHORTLIST
from memory.search.history.scan import Scan, terms_of
from memory.search.history.sentences import pieces
from memory.search.history.signals import Shortlist
from memory.search.history.transcript import Line, Transcript
from training.history.examples import Conversation, Question


class Sense(Enum):
    """What a question can be matched by."""

    BOTH = auto()
    WORDS = auto()
    """As in an outage."""
    MEANING = auto()
    """As when the question is in another language."""


class Embeddings:
    """The default model's vectors, kept in a file between runs."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._known: dict[str, Vectors] = {}
        if cache.exists():
            with np.load(cache) as saved:
                self._known = dict(zip(saved["texts"].tolist(), saved["vectors"], strict=True))

    def __getitem__(self, text: str) -> Vectors:
        return self._known[text]

    def learn(self, texts: Sequence[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, asyncio.run(self._embed(new)), strict=True))
            np.savez(self._cache, texts=list(self._known), vectors=list(self._known.values()))

    @staticmethod
    async def _embed(texts: Sequence[str]) -> Vectors:
        embedder = make_embedder(EmbedderSettings())
        try:
            await embedder.prepare()
            return await embedder.embed(texts)
        finally:
            await embedder.close()


def shortlists(
    conversation: Conversation, embeddings: Embeddings, sense: Sense = Sense.BOTH
) -> Iterator[tuple[Question, Shortlist]]:
    messages, questions = conversation
    cut = [pieces(said.text) for said in messages]
    embeddings.learn([piece for each in cut for piece in each] + [question.text for question in questions])
    speakers = list(dict.fromkeys(said.speaker for said in messages))
    transcript = Transcript()
    transcript.extend(
        [
            Line(row, row, speakers.index(name) + 1, name, name, at, text)
            for row, (name, at, text) in enumerate(messages)
        ]
    )
    transcript.set_vectors([(row, *packed(np.stack([embeddings[p] for p in each]))) for row, each in enumerate(cut)])
    for question in questions:
        query = Query(question.text, None if sense is Sense.WORDS else embeddings[question.text])
        terms = [f"{term} untranslated" if sense is Sense.MEANING else term for term in terms_of(query)]
        yield question, Shortlist(Scan(query, transcript.match(terms, query.vector, len(messages))), SHORTLIST)
