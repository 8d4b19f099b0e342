"""The default embedder's vectors for the training texts, kept in .cache so that fitting again is quick."""

import pickle
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from memory.embedding import EmbedderSettings, files
from memory.embedding.embedder import Vectors
from memory.embedding.encoder import Encoder
from memory.search.history.backlog import packed
from memory.search.ranking.question import phrases
from memory.search.ranking.sentences import pieces
from memory.text.tokens import MENTION
from training.answers.story import Story

EMBEDDER = files.model_name(EmbedderSettings())

_CACHE = Path(__file__).parents[2] / ".cache" / f"training-vectors-{zlib.crc32(EMBEDDER.encode()):08x}.pickle"
_BATCH = 32

vector_of: dict[str, Vectors] = pickle.loads(_CACHE.read_bytes()) if _CACHE.exists() else {}


def embed(stories: Iterable[Story]) -> None:
    """Fill `vector_of` for all that these stories need."""
    texts: set[str] = set()
    for story in stories:
        texts.update(piece for event in story.events for piece in _pieces(event.text))
        texts.update(
            text
            for asked in (*story.asked, *story.echoes)
            for text in (asked.text, *(p.text for p in phrases(asked.text)))
        )
    if not (waiting := sorted(texts - vector_of.keys(), key=len)):
        return
    encoder = Encoder(files.install(EmbedderSettings(), lambda _: None), threads=1)
    for start in range(0, len(waiting), _BATCH):
        batch = waiting[start : start + _BATCH]
        vector_of.update(zip(batch, encoder.encode([encoder.tokenize(text) for text in batch]), strict=True))
    _CACHE.parent.mkdir(exist_ok=True)
    _CACHE.write_bytes(pickle.dumps(vector_of))


@cache
def stored(text: str) -> bytes:
    """A message's vectors as the store would hold them."""
    whole, parts = packed(np.array([vector_of[piece] for piece in _pieces(text)]))
    return whole + (parts or b"")


def _pieces(text: str) -> list[str]:
    return pieces(MENTION.sub("", text))
