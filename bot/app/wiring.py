"""The only place where the parts are wired together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial

import structlog

from bot.config import Settings
from bot.conversation.conversation import Conversation
from bot.conversation.renaming import RENAME, Renamer
from bot.conversation.summarizer import Summarizer
from bot.history.backfilling import Backfiller
from bot.history.gaps import Gaps
from bot.language import grammar
from bot.language.dates import Conventions, days_named
from bot.language.naming import name_and_hint
from bot.learning import learner as learning
from bot.llm.health import HealthRecord
from bot.llm.model import Model
from bot.llm.spending import Spending, unless_spent
from bot.pipeline.background import Background, JobHandler
from bot.pipeline.dry_run import DryRun
from bot.pipeline.host import Bot
from bot.pipeline.intake import EventIntake
from bot.pipeline.metrics import Metrics
from bot.pipeline.process import Pipeline
from bot.pipeline.recopying import copy_again
from bot.pipeline.replying import Replier
from bot.pipeline.welcoming import OFFER_BRIEF, Welcomer
from bot.pipeline.worker import EventWorker
from bot.platforms import Platforms
from memory.core import Core, open_core, system_clock
from memory.embedding import make_embedder
from memory.embedding.embedder import Embedder, Progress, VectorsDown
from memory.memories.copies import RECOPY
from memory.model import Clock
from memory.store.jobs import REBUILD_VECTORS
from memory.store.opening import Purpose
from memory.store.usage import UsageLog
from memory.text.lexicon import lexicon
from memory.understanding import Understanding
from memory.withdrawal.withdrawal import SUMMARIZE

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class App:
    settings: Settings
    core: Core
    platforms: Platforms
    bot: Bot
    worker: EventWorker
    gaps: Gaps
    background: Background
    metrics: Metrics
    conversation: Conversation
    model: Model | None
    dry_run: DryRun

    async def prepare(self, progress: Progress | None = None) -> None:
        """Load the models, downloading them the first time. If they cannot be had, the bot goes by keywords and rules."""
        await asyncio.gather(self._prepare_embedder(progress), self._prepare_reading(progress), _build_word_tables())

    async def _prepare_embedder(self, progress: Progress | None) -> None:
        try:
            await self.core.embedder.prepare(progress)
        except VectorsDown as error:
            log.warning("search by meaning is down, so only keywords are searched", cause=str(error))

    async def _prepare_reading(self, progress: Progress | None) -> None:
        try:
            await self.core.understanding.prepare(progress)
        except VectorsDown as error:
            log.warning(
                "the models that read messages are down, so only plain commands are understood", cause=str(error)
            )


async def _build_word_tables() -> None:
    """The first message would wait a second for these, and the models load on other threads meanwhile."""
    grammar.understand("what is new?")
    lexicon()


@asynccontextmanager
async def open_app(
    settings: Settings,
    *,
    clock: Clock = system_clock,
    embedder: Embedder | None = None,
    purpose: Purpose = Purpose.CREATE,
) -> AsyncIterator[App]:
    """Nothing runs yet: add adapters to `platforms`, have them listen to `bot`, and run or settle `background`."""
    async with AsyncExitStack() as stack:
        if embedder is None:
            embedder = make_embedder(settings.embedder)
            stack.push_async_callback(embedder.close)
        understanding = Understanding(settings.embedder)
        stack.push_async_callback(understanding.close)
        platforms, metrics = Platforms(), Metrics()
        core = await stack.enter_async_context(
            open_core(
                settings.data,
                database_url=settings.store.reveal_database_url(),
                chroma_url=settings.store.chroma_url or "",
                embedder=embedder,
                understanding=understanding,
                roster=platforms,
                limits=settings.limits,
                clock=clock,
                namer=name_and_hint,
                dater=partial(_days_named, settings),
                purpose=purpose,
                tended=True,
            )
        )
        model = None
        if settings.model:
            spending = Spending(UsageLog(core.db), settings.model.daily_tokens, clock, settings.timezone)
            model = Model(settings.model, spending, HealthRecord(core.marks, settings.model.name, clock))
            stack.push_async_callback(model.close)
            metrics.watch(model)
        learner = learning.Learner(core, settings, platforms, model)
        replier = Replier(core, platforms)
        conversation = Conversation(settings, model, learner.flush)
        pipeline = Pipeline(core, settings, platforms, conversation, learner, replier)
        gaps = Gaps(core, settings, platforms)
        stack.push_async_callback(gaps.close)
        worker = EventWorker(core, settings, platforms, pipeline, replier, gaps, metrics)
        bot = Bot(core, settings, platforms, EventIntake(core, settings, platforms, worker, gaps, metrics), gaps)
        stack.push_async_callback(worker.lanes.close)

        jobs: dict[str, JobHandler] = {
            REBUILD_VECTORS: lambda _: core.upkeep.rebuild_vectors(),
            learning.RETRY: learner.retry,
            learning.PROPOSE: unless_spent(learner.consult_model),
            RECOPY: partial(copy_again, core, settings),
            OFFER_BRIEF: Welcomer(core, platforms, settings).offer,
            SUMMARIZE: Summarizer(core, model).catch_up,
        }
        if model and model.settings.names:
            renamer = Renamer(core, model)
            jobs[RENAME] = unless_spent(renamer.rename)
            worker.observers.append(lambda _, response: worker.lanes.spawn(renamer.notice(response)))
        backfiller = Backfiller(core, settings, platforms)
        batches = [{"learning": learner.catch_up, "embedding": core.upkeep.embed}, {"linking": core.linker.catch_up}]
        background = Background(core, [backfiller.step], jobs, exclusive=batches, give_way=gaps.give_way)
        worker.observers.append(lambda *_: background.wake())
        dry_run = DryRun(core, settings, platforms, model, learner)
        yield App(settings, core, platforms, bot, worker, gaps, background, metrics, conversation, model, dry_run)


def _days_named(settings: Settings, text: str, at: datetime, zone: str | None) -> tuple[date, date] | None:
    zone = zone or settings.timezone
    return days_named(text, at, zone, Conventions.of(zone, quarters_from=settings.quarters_from))
