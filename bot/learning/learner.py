"""Learning in the background: reads the messages that wait, and offers the core what is worth keeping."""

from dataclasses import replace
from datetime import timedelta

import structlog

from adapters.port import Reply, Undelivered
from bot.config import Settings
from bot.drafts import SaveOptions
from bot.language.wording import wording
from bot.learning.context import Context
from bot.learning.dating import draft_of, options_for
from bot.learning.endings import endings, seconded
from bot.learning.excerpt import TalkExcerpt, fit_to_show, related
from bot.learning.extract import contexts, extract
from bot.learning.lessons import Lesson
from bot.learning.picks import PickRefused, lesson_of
from bot.learning.proposer import ModelPick, propose
from bot.learning.reading import NoReader, PlainReader, Reader
from bot.llm.model import Model
from bot.logs import failure
from bot.platforms import Platforms
from memory.access import Cause, View
from memory.core import Core
from memory.memories.learning import UnlearnedMessage
from memory.model import Draft, Person, Scope
from memory.store.database import StoreError

log = structlog.get_logger()

RETRY = "learn"
"""The job that takes over a message whose learning failed, so that it holds up no other."""
PROPOSE = "propose"
"""The job that has a model read a stretch of one topic. Being a job, it is never waited for."""

_BATCH = 64
_STRETCH, _LEAD_UP = 24, 8
_GATHERING = timedelta(minutes=5)
"""How long a stretch is left to fill, so that one request serves many messages."""


class Learner:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms, model: Model | None = None) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms
        self._model = model if model and model.settings.learns else None
        self._skimmed = 0
        """The key of the last message that was read for plain forms alone."""

    async def catch_up(self) -> bool:
        """Learn from a batch of messages. False when none waits.

        While the models cannot be had, only plain forms are learned, and every message waits to be read again.
        """
        try:
            return await self._learn_and_finish(await self._core.learning.waiting(_BATCH), self._reader())
        except NoReader:
            sources = await self._core.learning.waiting(_BATCH, after=self._skimmed)
            await self._learn_all(sources, self._plain_reader())
            self._skimmed = sources[-1].message.key if sources else self._skimmed
            return bool(sources)

    async def flush(self, view: View) -> None:
        """Learn what was said here first, so that a command finds it, and a withdrawal does not bar it by accident."""
        waiting = await self._core.learning.waiting(_BATCH, near=view)
        try:
            await self._learn_and_finish(waiting, self._reader(urgent=True))
        except NoReader:
            waiting = await self._core.learning.waiting(_BATCH, near=view, after=self._skimmed)
            await self._learn_all(waiting, self._plain_reader())

    async def retry(self, message_key: str) -> None:
        sources, reader = await self._core.learning.again(int(message_key)), self._reader()
        around = await contexts(self._core.learning, reader, sources)
        for source in filter(self._applies, sources):
            await self._learn(source, around[source.message.key], reader)

    async def consult_model(self, stretch: str) -> None:
        """Have the model read a stretch of one topic, after the messages that led up to it."""
        if self._model is None:
            return
        topic, first = map(int, stretch.split(":"))
        sources = await self._core.learning.between(topic, first - _LEAD_UP, first + _STRETCH - 1)
        sources, reader = list(filter(self._applies, sources)), self._reader()
        shown = await fit_to_show(reader, sources, await contexts(self._core.learning, reader, sources))
        if not (new := [each for each in shown if each.source.message.number >= first and each.is_open]):
            return
        for pick in await propose(self._model, TalkExcerpt(shown, await related(self._core, new, self._view))):
            try:
                await self._follow(pick)
            except PickRefused as why:
                key = pick.said.source.message.key
                log.info("a model's pick was refused", kind=pick.kind.value, reason=str(why), message=key)

    async def _follow(self, pick: ModelPick) -> None:
        source, lesson = pick.said.source, await lesson_of(self._reader(), pick)
        view, options = await self._view(source), self._options(source)
        if (draft := draft_of(lesson, options)) is None:
            raise PickRefused("its days are missing, in doubt or over")
        if pick.memory:
            ending = await seconded(self._core, view, source.message, lesson, draft, options, pick.memory)
            if not (ending and await self._core.retiring.retire(view, source.message, ending.memory, ending.rest)):
                raise PickRefused("it does not end that memory")
        elif not await self._apply(view, source, lesson, draft):
            raise PickRefused("known already, withdrawn, or at odds with a memory")

    async def _learn_and_finish(self, sources: list[UnlearnedMessage], reader: Reader) -> bool:
        await self._learn_all(sources, reader)
        if self._model:
            for stretch in {f"{s.message.topic}:{s.message.number // _STRETCH * _STRETCH}" for s in sources}:
                await self._core.outbox.ask(PROPOSE, stretch, self._core.clock() + _GATHERING)
        if sources:
            await self._core.learning.finish(sources)
        return bool(sources)

    async def _learn_all(self, sources: list[UnlearnedMessage], reader: Reader) -> None:
        sources = list(filter(self._applies, sources))
        around = await contexts(self._core.learning, reader, sources)
        for source in sources:
            await self._learn_or_defer(source, around[source.message.key], reader)

    async def _learn_or_defer(self, source: UnlearnedMessage, context: Context, reader: Reader) -> None:
        try:
            await self._learn(source, context, reader)
        except (StoreError, NoReader):
            raise
        except Exception as error:
            log.warning("learning failed", message=source.message.key, **failure(error))
            await self._core.outbox.ask(RETRY, source.message.key)

    async def _learn(self, source: UnlearnedMessage, context: Context, reader: Reader) -> None:
        if unmeant := await context.taken_back():
            await self._core.retiring.take_back(await self._view(replace(source, message=unmeant)), unmeant)
        for lesson in await extract(reader, context, in_group=source.group is not None):
            if draft := draft_of(lesson, self._options(source)):
                keep = self._keep if isinstance(reader, PlainReader) else self._apply
                await keep(await self._view(source), source, lesson, draft)

    async def _apply(self, view: View, source: UnlearnedMessage, lesson: Lesson, draft: Draft) -> bool:
        """Keep a lesson, and retire what it ends. Mere news is kept only as the successor of what it ends."""
        kept = not lesson.is_news and await self._keep(view, source, lesson, draft)
        for ending in await endings(self._core, view, source.message, lesson, draft, self._options(source)):
            retired = await self._core.retiring.retire(view, source.message, ending.memory, ending.rest)
            # Until now the old fact may have stood in its way, as one that it might or might not replace.
            if retired and not kept and (not lesson.is_news or ending.is_succeeded):
                kept = await self._keep(view, source, lesson, draft)
        return kept

    async def _keep(self, view: View, source: UnlearnedMessage, lesson: Lesson, draft: Draft) -> bool:
        scope = Scope.LOCAL if draft.period and lesson.scope is Scope.PUBLIC else lesson.scope
        memory = await self._core.learning.learn(view, source.message, scope, draft, lesson.question)
        if memory and memory.shelf.owner:
            await self._tell_once(source.author)
        return memory is not None

    def _reader(self, *, urgent: bool = False) -> Reader:
        return Reader(self._core.understanding, urgent=urgent)

    def _plain_reader(self) -> Reader:
        return PlainReader(self._core.understanding, urgent=False)

    def _applies(self, source: UnlearnedMessage) -> bool:
        return source.author.preferences.learning and self._settings.learning.applies(source.group)

    def _options(self, source: UnlearnedMessage) -> SaveOptions:
        return options_for(source, self._settings, self._core.limits)

    async def _view(self, source: UnlearnedMessage) -> View:
        gate, cause = self._core.gate, Cause(source.message.topic, source.message.key)
        if source.group:
            return await gate.to_learn(source.author, source.group, cause)
        return await gate.dm(source.author, persona=source.persona, cause=cause)

    async def _tell_once(self, person: Person) -> None:
        adapter, mark = self._platforms.adapters.get(person.platform), f"told-of-learning:{person.key}"
        if (
            adapter is None
            or await self._core.marks.count(mark)
            or await self._core.marks.add(mark, person=person.key) > 1
        ):
            return
        t = wording(person.last_language or person.preferences.language or self._settings.language)
        text = t(
            "I have picked up something that you said about yourself, to use later. “/memory list” shows all that I know, “forget…” removes any of it, and “/memory set learning off” stops this."
        )
        try:
            await adapter.send_private(person.id, Reply(text))
        except Undelivered as error:
            log.warning("notice not delivered", platform=person.platform, **failure(error))
