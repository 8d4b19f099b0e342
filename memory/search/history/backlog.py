"""Giving vectors to the messages that wait for them. The queue is the `embedder` column, so a restart loses nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import bindparam, delete, insert, select, union_all, update

from memory.embedding.embedder import Embedder, Vectors
from memory.embedding.vectors import normalized, pack
from memory.search.ranking.sentences import pieces
from memory.store.database import Database, Prepared, Tx, among
from memory.store.schema import messages
from memory.store.search_schema import sentence_vectors
from memory.text.tokens import MENTION

_BATCH = 128
_BATCH_CHARACTERS = 40_000

_m = messages.c
# Two ranges, since `!=` cannot use the index. Messages with no vector at all sort first.
_WAITING = Prepared(
    union_all(
        *(
            select(select(_m.key, _m.text).where(side).order_by(_m.embedder).limit(_BATCH).subquery())
            for side in (_m.embedder < bindparam("name"), _m.embedder > bindparam("name"))
        )
    )
)
_STORE = update(messages).where(_m.key == bindparam("message"))


async def embed_messages(embedder: Embedder, texts: Sequence[str]) -> list[Vectors]:
    """For each text, the vectors of its pieces. A mention is left out, since an id means nothing to a model."""
    cut = [pieces(MENTION.sub("", text)) for text in texts]
    vectors = await embedder.embed([piece for each in cut for piece in each], urgent=False)
    return np.split(vectors, np.cumsum([len(each) for each in cut])[:-1])


def packed(vectors: Vectors) -> tuple[bytes, bytes | None]:
    """A message's own vector, which is the mean of its pieces', and theirs if there are several."""
    return pack(normalized(vectors.sum(axis=0))), pack(vectors) if len(vectors) > 1 else None


async def embed_waiting(db: Database, embedder: Embedder) -> bool:
    """Embed one batch, and say whether there was one."""
    name = embedder.name
    if not (batch := _within_budget(await db.reader.all(_WAITING, name=name))):
        return False
    embedded = await embed_messages(embedder, [row.text for row in batch])
    made = {row.key: packed(vectors) for row, vectors in zip(batch, embedded, strict=True)}
    async with db.write(durable=False) as tx:
        keys = await unchanged(tx, batch)
        await tx.many(_STORE, [{"message": key, "vector": made[key][0], "embedder": name} for key in keys])
        await tx.run(delete(sentence_vectors).where(among(sentence_vectors.c.message_key, keys)))
        await tx.many(
            insert(sentence_vectors), [{"message_key": key, "vectors": made[key][1]} for key in keys if made[key][1]]
        )
    return True


async def unchanged(tx: Tx, rows: Sequence[Any]) -> list[int]:
    """The keys of those messages that still have the text that was read. They are locked until the commit."""
    texts = {row.key: row.text for row in rows}
    current = select(_m.key, _m.text).where(among(_m.key, list(texts)), _m.embedder.is_not(None))
    found = await tx.all(current.order_by(_m.key).with_for_update())
    return [row.key for row in found if row.text == texts[row.key]]


def _within_budget(rows: Sequence[Any]) -> Sequence[Any]:
    characters = np.cumsum([len(row.text) for row in rows[:_BATCH]])
    return rows[: min(_BATCH, 1 + int(np.searchsorted(characters, _BATCH_CHARACTERS)))]
