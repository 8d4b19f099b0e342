"""`omoide import`, as an operation on the store.

Everything is read twice. The first pass writes nothing: it is the dry run, it finds a damaged file before any of it is
taken, and it counts the messages that each topic must make room for.
"""

import asyncio
import codecs
import time
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from adapters.port import Misconfigured
from bot.app.control import Json, OperationError, Progress
from bot.app.wiring import App
from bot.formats.account import Account, Destination, counted
from bot.formats.items import Ignored, ImportSource, Item, ListItem, Options, Remark, Skipped, Unreadable
from bot.formats.platforms import platform_named
from bot.formats.recognition import Recogniser
from bot.formats.values import BadValue, printable
from bot.language.distress import is_distress
from memory.store.sqlite import FILE_NAME
from memory.transfer import Intake
from memory.transfer.records import GroupRecord, ImportResult, MemoryRecord, MessageRecord, PersonRecord
from memory.transfer.sifting import Terms

BATCH = 500
_PROGRESS_SECONDS = 2
_SOURCES_NAMED = 5


async def operation(app: App, arguments: Json, progress: Progress) -> Json:
    try:
        return await run(app, Path(arguments["path"]), Options.model_validate(arguments["options"]), progress)
    except Unreadable as error:
        raise OperationError(printable(str(error))) from None


async def run(app: App, path: Path, options: Options, progress: Progress = lambda _: None) -> Json:
    """Import a path. Returns how many `memories` and `messages` were taken, and the whole report as `lines`."""
    if await asyncio.to_thread(_is_store, path):
        raise Unreadable(f"{path.name} is part of a store; import an export, or restore a backup")
    platforms = {*await app.core.directory.platforms(), *app.platforms.adapters}
    options = _completed(options, app, platforms)
    recogniser = Recogniser(options, app.settings, platforms, app.core.clock())
    with ExitStack() as stack:
        sources = await asyncio.to_thread(stack.enter_context, recogniser.open(path))
        async with app.core.intakes.one_at_a_time():
            done = _Pass(app, app.core.intakes.dry_run(), options, progress, None)
            await done.over(sources)
            if done.too_old and not options.skip_old:
                raise OperationError(
                    f"nothing was imported: this store keeps messages for {app.core.limits.message_days} days, "
                    f"which would leave out {counted(done.too_old, 'messages')}. To keep them, set a longer "
                    'limits.message_days, or "forever", in the config, and restart the bot if it is running. '
                    "To import only the rest, add --skip-old"
                )
            strangers = await _strangers(app, done.account.main_destinations)
            if not options.dry_run and done.account.total:
                done = _Pass(app, app.core.intakes.begin(done.intake), options, progress, done.account.total)
                await done.over(sources)
    taken, done.account.strangers = done.account.taken, strangers
    lines = [*_described(sources), *done.account.lines(dry_run=options.dry_run), *_notes(app, done, options)]
    return {"memories": taken["memories"], "messages": taken["messages"], "lines": list(map(printable, lines))}


def _is_store(path: Path) -> bool:
    """Such a file must not even be opened: closing it would drop this process's locks on the database."""
    return path.resolve().name in (FILE_NAME, f"{FILE_NAME}-shm")


def _with_care(message: MessageRecord) -> MessageRecord:
    """Withhold words of distress, as if they had come in a chat."""
    return replace(message, withheld=True) if is_distress(message.text) else message


class _Pass:
    def __init__(self, app: App, intake: Intake, options: Options, progress: Progress, total: int | None) -> None:
        self._app = app
        self._options = options
        self._progress = progress
        self._total = total
        self._told_at = time.monotonic()
        self._embedder_ready = False
        self.intake = intake
        self.too_old = 0
        self.account = Account(app.core.limits, verbose=options.verbose)

    async def over(self, sources: Sequence[ImportSource]) -> None:
        for source in sources:
            terms = Terms(self._app.settings.chat.message_characters, self._options.learn, source.exported_at)
            async for batch in _batches(source.read()):
                for item in batch:
                    if not isinstance(item, MessageRecord):
                        await self._take(item, source)
                if said := [_with_care(item) for item in batch if isinstance(item, MessageRecord)]:
                    for message, fate in zip(said, await self.intake.messages.take(said, terms), strict=True):
                        self.account.note_message(message.platform, fate)
                        self.too_old += fate is ImportResult.TOO_OLD
                self._tell()
        await self.intake.finish()

    async def _take(self, item: Item, source: ImportSource) -> None:
        match item:
            case Skipped() | Ignored() | Remark():
                self.account.skip(item)
            case MemoryRecord():
                fate = await self.intake.memories.restore(item, source.exported_at or item.changed_at)
                self.account.note_memory(item, fate, f"{source.name}, #{item.id}")
                self._tell()
            case ListItem():
                if not self._embedder_ready:
                    await self._app.prepare(self._progress)
                    self._embedder_ready = True
                fate, ids = await self.intake.memories.add(item.listed, keep_both=self._options.keep_both)
                self.account.note_memory(item.listed, fate, item.where, ids)
                self._tell()
            case PersonRecord() | GroupRecord():
                # In Omoide's own export, someone with nothing else may be there for having turned history off.
                await self.intake.register.introduce(item, needed=source.exported_at is not None)

    def _tell(self) -> None:
        if time.monotonic() - self._told_at >= _PROGRESS_SECONDS:
            self._told_at, done = time.monotonic(), self.account.total
            self._progress(f"Imported {done:,} of {self._total:,}" if self._total else f"Checked {done:,}")


async def _batches(items: Iterator[Item]) -> AsyncIterator[list[Item]]:
    while batch := await asyncio.to_thread(lambda: list(islice(items, BATCH))):
        yield batch


async def _strangers(app: App, destinations: Iterable[Destination]) -> set[Destination]:
    directory = app.core.directory
    return {
        to
        for to in destinations
        if (to.owner and not await directory.find_person(to.platform, to.owner))
        or (to.group and not await directory.find_group(to.platform, to.group))
    }


def _completed(options: Options, app: App, platforms: Collection[str]) -> Options:
    """Telegram's export does not mark bots, and this bot's old replies hold memories that may have gone since."""
    if options.encoding:
        try:
            "".encode(codecs.lookup(options.encoding).name)
        except LookupError:
            raise Unreadable(f"--encoding: there is no text encoding called {options.encoding}") from None
    try:
        platform = platform_named(options.platform, platforms) if options.platform else None
    except BadValue as bad:
        raise Unreadable(f"--platform: {bad}") from None
    without = set(options.without)
    if app.settings.telegram:
        with suppress(Misconfigured):
            without.add(app.settings.telegram.token.reveal().partition(":")[0])
    return options.model_copy(update={"without": frozenset(without), "platform": platform})


def _described(sources: Sequence[ImportSource]) -> list[str]:
    named = [source for source in sources if source.format]
    if len(named) <= _SOURCES_NAMED:
        return [f"{source.name} is {source.format}." for source in named]
    return [f"{count:,} of the files: {kind}." for kind, count in Counter(source.format for source in named).items()]


def _notes(app: App, done: _Pass, options: Options) -> Iterator[str]:
    register = done.intake.register
    if register.new_people or register.new_groups:
        yield f"New to this store: {counted(register.new_people, 'people')} and {counted(register.new_groups, 'groups')}."
    if options.dry_run:
        yield "Nothing was written."
    elif done.account.taken["messages"]:
        yield f"The bot indexes the messages{' and learns from them' if options.learn else ''} in the background, while it runs."
    if app.core.degraded and done.account.taken["memories"]:
        yield "Search by meaning is down, so the memories were compared by their words alone."
