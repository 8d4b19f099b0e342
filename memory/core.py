"""The core's parts, put together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import or_, select

from memory.answers import Answers
from memory.catchup import CatchingUp
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder, Progress
from memory.embedding.watched import MonitoredEmbedder
from memory.limits import Limits
from memory.membership import NoRoster, Roster
from memory.memories.cache import ShelfCache
from memory.memories.closing import Closing
from memory.memories.conflicts import ConflictFinder
from memory.memories.departures import Departures
from memory.memories.erasure import Erasure
from memory.memories.index import Index
from memory.memories.kept_apart import KeptApart
from memory.memories.learning import Learning
from memory.memories.lifecycle import Lifecycle
from memory.memories.naming import Namer, by_first_words
from memory.memories.reading import Reading
from memory.memories.retiring import Retiring
from memory.memories.tidying import Tidying
from memory.memories.transaction import Transactions
from memory.memories.writing import Writing
from memory.messages import retention
from memory.messages.expiry import Expiry
from memory.messages.history import History
from memory.messages.recording import Recording
from memory.messages.review import Review
from memory.messages.summaries import Summaries
from memory.messages.withdrawing import Withdrawing
from memory.model import Clock, Memory
from memory.people.directory import Directory
from memory.people.gate import Gate
from memory.people.membership import Membership
from memory.people.workspaces import Workspaces
from memory.recovery.reapplying import catch_up
from memory.recovery.unasked_copies import UnaskedCopies
from memory.search.corpus import Query
from memory.search.history import Dater, HistoryIndex
from memory.store import folder as data_folder
from memory.store import memories as rows
from memory.store.backfills import Backfills
from memory.store.database import Database, among
from memory.store.dialogue import Dialogues
from memory.store.erasure_list import ErasureList
from memory.store.inbox import Inbox
from memory.store.jobs import Outbox
from memory.store.listening import Listening
from memory.store.marks import Marks
from memory.store.opening import Purpose, open_store
from memory.store.schema import groups, memories, people, shelves
from memory.team.absences import Absences
from memory.team.briefing import Briefing
from memory.team.duties import Duties
from memory.team.finder import NameFinder
from memory.team.handover import Handover
from memory.team.linking import Linker
from memory.team.members import Members
from memory.team.verdicts import Verdicts
from memory.transfer import Exporting, Intakes
from memory.transfer.listed import ListedTalk
from memory.transfer.memories import Parts
from memory.understanding import Understanding
from memory.upkeep.clock_watch import ClockReadings, ClockWatch
from memory.upkeep.residue import Residue
from memory.upkeep.upkeep import Upkeep
from memory.withdrawal.redacting import Redactor


def system_clock() -> datetime:
    return datetime.now(UTC)


class Core:
    """Get a view from `gate`, and pass it to the other parts."""

    def __init__(
        self,
        db: Database,
        embedder: MonitoredEmbedder,
        understanding: Understanding,
        search: HistoryIndex,
        roster: Roster,
        limits: Limits,
        clock: Clock,
        namer: Namer,
        last_run: ClockReadings | None,
        listing: ErasureList,
        copies: UnaskedCopies,
    ) -> None:
        self.db = db
        self.embedder = embedder
        self.understanding = understanding
        self.limits = limits
        self.clock = clock
        self.clock_watch = ClockWatch(clock, last_run)
        self.inbox = Inbox(db)
        self.outbox = Outbox(db)
        self.marks = Marks(db, clock)
        self.listening = Listening(db)
        self.backfills = Backfills(db)
        self.dialogues = Dialogues(db, limits, clock)
        self.directory = Directory(db, listing, clock)
        self.membership = Membership(db, self.directory, roster, limits, clock)
        self.workspaces = Workspaces(db, self.membership, roster, limits, clock)
        self.gate = Gate(db, self.membership, self.workspaces, limits, clock)

        cache = ShelfCache(db, embedder.name, limits.cache_megabytes << 20)
        finder = ConflictFinder(embedder, understanding)
        self.reading = Reading(db, cache, understanding, limits)
        transactions = Transactions(db, self.reading, namer, listing, Redactor(search, limits, clock))
        self.writing = Writing(transactions, cache, finder, limits)
        self.lifecycle = Lifecycle(db, transactions, cache, limits)
        self.index = Index(db, transactions, cache, limits)
        self.kept_apart = KeptApart(self.marks)
        self.tidying = Tidying(transactions, cache, finder, self.kept_apart)
        self.departures = Departures(cache, finder, self.kept_apart)
        self.learning = Learning(db, self.directory, transactions, cache, finder, self.writing)
        self.closing = Closing(db, self.directory, transactions, cache, clock)
        self.erasure = Erasure(db, transactions, cache, search, limits, clock, listing, copies.follow)
        self.retiring = Retiring(db, transactions, cache, finder, self.erasure)
        expiry = Expiry(db, self.erasure, search, limits)
        self.recording = Recording(db, self.erasure, expiry, limits, clock)
        self.history = History(db, self.gate, search, limits)
        self.review = Review(db, cache, self.reading, self.history)
        self.answers = Answers(self.reading, self.history, search, self.directory, understanding)
        name_finder = NameFinder(db, self.directory)
        self.verdicts = Verdicts(understanding)
        self.linker = Linker(db, self.directory, name_finder)
        self.members = Members(db, name_finder, self.membership, self.gate, self.reading, self.history)
        self.duties = Duties(self.directory, self.gate, self.reading, self.members, self.verdicts, search.dater)
        self.absences = Absences(self.directory, self.gate, self.reading, self.members, self.verdicts, search.dater)
        self.withdrawing = Withdrawing(db, self.erasure, self.history)
        self.catching_up = CatchingUp(db, self.history, embedder)
        self.briefing = Briefing(db, cache, self.reading, self.duties, self.catching_up)
        self.handover = Handover(self.membership, self.members, self.duties, self.writing)
        self.exporting = Exporting(db)
        self.intakes = Intakes(
            Parts(db, transactions, self.erasure, self.writing, cache, finder, limits, clock), self.directory
        )
        self.listed = ListedTalk(db, self.directory, self.intakes, self.recording, self.erasure, limits, clock)
        self.summaries = Summaries(db, self.gate, limits)
        self.residue = Residue(db, search, limits)
        self.upkeep = Upkeep(
            db, embedder, search, expiry, self.residue, self.dialogues, self.marks, self.clock_watch, copies
        )

    @property
    def degraded(self) -> bool:
        """Whether search by meaning is down."""
        return self.embedder.down

    async def prepare(self, progress: Progress | None = None) -> None:
        """Load the models, downloading them the first time, or raise `VectorsDown`."""
        await self.embedder.prepare(progress)
        await self.understanding.prepare(progress)

    async def query(self, text: str) -> Query:
        """Words to search by. While the embedder is down they are keywords only."""
        return await Query.of(text, self.embedder)

    async def dump(self, platform: str) -> list[Memory]:
        """The operator's view: a platform's memories in every state. Never for an answer to a person."""
        theirs = or_(
            shelves.c.owner_key.in_(select(people.c.key).where(people.c.platform == platform)),
            shelves.c.group_key.in_(select(groups.c.key).where(groups.c.platform == platform)),
            among(shelves.c.shelf, [s.key for s in await rows.workspace_shelves(self.db.reader, platform)]),
        )
        return await rows.where(self.db.reader, memories.c.shelf.in_(select(shelves.c.shelf).where(theirs)))


@asynccontextmanager
async def open_core(
    folder: Path | str,
    *,
    database_url: str = "",
    chroma_url: str = "",
    embedder: Embedder | None = None,
    understanding: Understanding | None = None,
    roster: Roster | None = None,
    limits: Limits = Limits(),
    clock: Clock = system_clock,
    namer: Namer = by_first_words,
    dater: Dater | None = None,
    purpose: Purpose = Purpose.CREATE,
    tended: bool = False,
) -> AsyncIterator[Core]:
    """Open the store in a folder, creating or upgrading it. Raises `StoreError` with a line for the operator.

    The core removes erased vectors from the disk itself, unless it is `tended` by a caller that runs its jobs.
    """
    folder = Path(folder)
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_store(folder, database_url, purpose))
        listing, copies = ErasureList(db), UnaskedCopies(folder)
        stack.push_async_callback(copies.close)
        if purpose is not Purpose.READ:
            listing = await catch_up(db, folder)
        limits = await retention.adopt(db, limits, keep=purpose is not Purpose.READ)
        if embedder is None:
            embedder = make_embedder(EmbedderSettings())
            stack.push_async_callback(embedder.close)
        if understanding is None:
            understanding = Understanding()
            stack.push_async_callback(understanding.close)
        watched = MonitoredEmbedder(embedder)
        search = HistoryIndex(db, watched, folder / data_folder.VECTORS_NAME, chroma_url=chroma_url, dater=dater)
        stack.push_async_callback(search.close)
        core = Core(
            db,
            watched,
            understanding,
            search,
            roster or NoRoster(),
            limits,
            clock,
            namer,
            await ClockReadings.load(db),
            listing,
            copies,
        )
        if not tended and purpose is not Purpose.READ:
            data_folder.note_live(folder)
            await stack.enter_async_context(core.residue.cleared_regularly())
        yield core
