"""Reading a room's searchable messages from SQL, as lines for the ranker."""

import asyncio
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Select, select

from memory.search.ranking.analysis import Analysis
from memory.search.ranking.line import BOT, Line, Speaker
from memory.search.ranking.transcript import Transcript
from memory.store.schema import messages, people, topics
from memory.store.search_schema import analyses, sentence_vectors

_INLINE_CHARACTERS = 10_000

_m = messages.c
LINES: Select[*tuple[Any, ...]] = (
    select(_m.key, _m.text, _m.at, _m.position, _m.topic_key, _m.number, _m.id, _m.reply_to, _m.embedder, _m.vector)
    .add_columns(topics.c.thread, sentence_vectors.c.vectors, _m.author_key, people.c.id.label("user"), people.c.name)
    .select_from(messages.join(topics).outerjoin(people, people.c.key == _m.author_key).outerjoin(sentence_vectors))
    .add_columns(analyses.c.analysis)
    .outerjoin(analyses, analyses.c.message_key == _m.key)
    .where(_m.searchable, _m.room_key.is_not(None))
    .order_by(_m.position)
)

_speaker = lru_cache(maxsize=4096)(Speaker.of)


async def transcribe(
    rows: Sequence[Any], embedder: str, *, widest_gap: float = math.inf, known: Iterable[Line] = ()
) -> Transcript:
    """A transcript of rows of `LINES`. Vectors made by another embedder count as missing.

    The texts of the `known` lines are not analysed again.
    """
    transcript, analysed = Transcript(widest_gap=widest_gap), {line.text: line.analysis for line in known}
    if is_quick(rows):
        return add_rows(transcript, rows, embedder, analysed)
    return await asyncio.to_thread(add_rows, transcript, rows, embedder, analysed)


def add_rows(
    transcript: Transcript, rows: Sequence[Any], embedder: str, analysed: Mapping[str, Analysis], *, held: int = 0
) -> Transcript:
    """Of the rows up to the position `held`, only the vector is new."""
    transcript.extend([_line(row, analysed.get(row.text)) for row in rows if row.position > held])
    if embedded := [row for row in rows if row.embedder == embedder]:
        stored = [(row.key, bytes(row.vector) + (row.vectors or b"")) for row in embedded]
        transcript.set_vectors(stored, len(embedded[0].vector))
    return transcript


def is_quick(rows: Sequence[Any]) -> bool:
    """Whether these can be analysed without holding up the event loop."""
    return sum((len(row.text) + 50) // (4 if row.analysis else 1) for row in rows) <= _INLINE_CHARACTERS


def _line(row: Any, known: Analysis | None) -> Line:
    speaker = BOT if row.author_key is None else _speaker(row.author_key, row.user, row.name)
    place = row.position, row.topic_key, row.number, bool(row.thread)
    line = Line(row.key, row.text, row.at, speaker, *place, row.id, row.reply_to)
    line.analysis = known or (Analysis.unpack(row.text, row.analysis) if row.analysis else Analysis(row.text))
    return line
