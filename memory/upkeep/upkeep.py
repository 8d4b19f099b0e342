"""The core's own background work. Each step is bounded, and does no harm if it is run twice."""

from sqlalchemy import bindparam, select, update

from memory.embedding.embedder import Embedder
from memory.messages.expiry import Expiry
from memory.model import Shelf
from memory.recovery.unasked_copies import UnaskedCopies
from memory.search.corpus import embed_statements
from memory.search.history import HistoryIndex
from memory.store import memories as rows
from memory.store.database import Database, Prepared
from memory.store.dialogue import Dialogues
from memory.store.marks import Marks
from memory.store.placing import place_waiting
from memory.store.schema import memories
from memory.store.usage import UsageLog
from memory.upkeep import setback
from memory.upkeep.clock_watch import ClockWatch
from memory.upkeep.residue import Residue

_BATCH = 32

# Two ranges, since the index cannot serve "not equal".
_UNEMBEDDED = Prepared(
    select(memories.c.key, memories.c.shelf, memories.c.text)
    .where((memories.c.embedder < bindparam("model")) | (memories.c.embedder > bindparam("model")))
    .limit(_BATCH)
)
_EMBED = Prepared(
    update(memories)
    .where(memories.c.key == bindparam("of"), memories.c.text == bindparam("saying"))
    .values(vector=bindparam("made"), embedder=bindparam("model"))
)


class Upkeep:
    def __init__(
        self,
        db: Database,
        embedder: Embedder,
        index: HistoryIndex,
        expiry: Expiry,
        residue: Residue,
        dialogues: Dialogues,
        marks: Marks,
        watch: ClockWatch,
        copies: UnaskedCopies,
    ) -> None:
        self._db = db
        self._embedder = embedder
        self._index = index
        self._expiry = expiry
        self._residue = residue
        self._dialogues = dialogues
        self._marks = marks
        self._watch = watch
        self._copies = copies

    async def embed(self) -> bool:
        """Give vectors, or places in rooms, to a batch of whatever lacks them. False when nothing does. Raises `VectorsDown`."""
        return await place_waiting(self._db) or await self.embed_memories() or await self._index.catch_up()

    async def sweep(self) -> None:
        """Remove whatever has run out of time. For a day after the clock has leapt ahead, it goes by the time before."""
        now = self._watch.trusted_time()
        readings = self._watch.readings
        await setback.follow(self._db, now)
        await readings.save(self._db)
        await self._dialogues.sweep(now)
        await self._marks.sweep(now)
        await UsageLog(self._db).sweep(now.date())
        await self._expiry.sweep(now)
        await self._copies.sweep()
        await self._residue.compact_if_rested(now)

    async def rebuild_vectors(self) -> None:
        await self._index.rebuild()

    async def embed_memories(self) -> bool:
        """Like `embed`, but leaves the talk waiting."""
        model = self._embedder.name
        waiting = await self._db.reader.all(_UNEMBEDDED, model=model)
        if not waiting:
            return False
        vectors = await embed_statements(self._embedder, [row.text for row in waiting], urgent=False)
        async with self._db.write(durable=False) as tx:
            await rows.lock(tx, [Shelf.parse(row.shelf) for row in waiting])
            for row, vector in zip(waiting, vectors, strict=True):
                await tx.run(_EMBED, of=row.key, saying=row.text, made=vector, model=model)
        return True
