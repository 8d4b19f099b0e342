"""Detects from its content what a file, a folder or an archive holds."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import tee
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from bot.config import Settings
from bot.formats import format, vaults
from bot.formats.bundles import Bundle, is_bundle, open_bundle
from bot.formats.documents import InputFile
from bot.formats.items import Ignored, ImportSource, Item, Options, Skipped, Unreadable
from bot.formats.readers import json_list, markdown, notes, own, rows, table, telegram, transcripts
from bot.formats.readers.listing import Listing
from bot.formats.readers.outline import Outline
from bot.formats.values import keyword

LARGEST_LIST = 16 << 20
"""In bytes. A list of memories is read whole."""

_FORMATS = "an export of Omoide, Slack, Telegram Desktop, DiscordChatExporter or mem0, or a list of memories"
_FAULTY = "not readable as notes"
_JSON = re.compile(r'\{\s*["}]|\[\s*(?:[{"]|\]\s*\Z)')
_JSON_LISTS = ("", "results", "memories", "data")
_TABLES, _MARKDOWN = (".csv", ".tsv"), (".md", ".markdown")
_OTHER_PROGRAMS = {
    (".xlsx", ".xls", ".ods", ".numbers"): "save the spreadsheet as CSV",
    (".docx", ".doc", ".odt", ".pdf", ".rtf"): "save the document as plain text or Markdown",
    (".html", ".htm"): "export the chat again, as JSON",
    (".gz", ".tgz", ".tar", ".7z", ".rar", ".bz2", ".xz"): "unpack it, and import the folder",
    (".jsonl", ".ndjson"): "put its lines in one JSON list",
}
_SLACK_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_GRID_WORKSPACES = "teams"
"""The folder in which an Enterprise Grid export has an export of each workspace."""


class _Unrecognised(Unreadable):
    """The file is in no known format. In a folder, it is skipped."""


class Recogniser:
    def __init__(self, options: Options, settings: Settings, platforms: Collection[str], now: datetime) -> None:
        """`platforms` are those that the store or the bot knows. A list seldom names its own."""
        self._options = options
        self._settings = settings
        self._platforms = platforms
        self._now = now

    @contextmanager
    def open(self, path: Path) -> Iterator[list[ImportSource]]:
        for suffixes, fix in _OTHER_PROGRAMS.items():
            if path.suffix.lower() in suffixes and not path.is_dir():
                raise Unreadable(f"{path.name}: a {path.suffix.lower()} file cannot be imported; {fix}")
        try:
            if path.exists() and not (path.is_file() or path.is_dir()):
                raise Unreadable(f"{path}: it is read twice, so it must be a file or a folder")
            bundled = is_bundle(path)
        except OSError as error:
            raise Unreadable(f"{path}: {error.strerror}") from None
        if not bundled:
            yield [self._file(InputFile.on_disk(path.name, path, self._options.encoding), alone=True)]
            return
        with open_bundle(path, self._options.encoding) as files:
            yield self._bundle(path.name, files)

    def _bundle(self, name: str, files: Bundle) -> list[ImportSource]:
        """Recognise the exports in a folder or an archive. The attachments beside them are never read."""
        sources: list[ImportSource] = []
        passed_over: list[Item] = []
        exports, loose = _by_export(files)
        for root, inside in exports.items():
            if result := inside.pop(PurePosixPath("result.json"), None):
                sources.append(self._file(result, alone=True))
            else:
                from bot.formats.readers import slack

                read = {path: inside.pop(path) for path in list(inside) if _is_json(path) and len(path.parts) <= 2}
                sources.append(slack.source(str(name / root), read, self._options))
            passed_over += (Ignored("files beside an export", document.name) for document in inside.values())
        found = [loose.pop(path) for path in sorted(loose) if _is_json(path) and not _attached(path)]
        if not sources and not found and len(loose) == 1 and not vaults.notes_among(loose) and not _has_archive(loose):
            found = [loose.popitem()[1]]
        for document in found:
            try:
                sources.append(self._file(document, alone=len(found) == 1))
            except _Unrecognised:
                passed_over.append(Skipped("files", "not a known export", document.name))
        if any(not source.is_list for source in sources):
            passed_over += (Ignored("files beside an export", document.name) for document in loose.values())
        else:
            titles = vaults.notes_among(loose)
            for path, title in titles.items():
                try:
                    sources.append(self._file(loose[path], alone=False, title=title))
                except Unreadable as fault:
                    passed_over.append(Skipped("files", _FAULTY, str(fault)))
            passed_over += (
                Ignored("files that are no notes", loose[path].name) for path in loose if path not in titles
            )
        if not sources:
            hint = ". An archive inside it is not opened: import that one itself" if _has_archive(files) else ""
            faults = [item.where for item in passed_over if isinstance(item, Skipped) and item.reason == _FAULTY]
            raise Unreadable(faults[0] if faults else f"{name}: nothing in it is {_FORMATS}{hint}")
        return [*sources, ImportSource(name, "", lambda: iter(passed_over))]

    def _file(self, document: InputFile, *, alone: bool, title: str | None = None) -> ImportSource:
        """Recognise one file. Only a note in a folder has a `title`."""
        source = self._by_content(document, alone=alone, title=title)
        if not document.guessed:
            return source
        guess = f", in {document.encoding} by a guess; if that is wrong, name the encoding with --encoding"
        return replace(source, format=source.format + guess)

    def _by_content(self, document: InputFile, *, alone: bool, title: str | None) -> ImportSource:
        name, head = document.name, document.head()
        suffix = PurePosixPath(name).suffix.lower()
        if not head:
            raise _Unrecognised(f"{name}: it is empty")
        if suffix == ".json" or (suffix not in _MARKDOWN and _JSON.match(head)):
            return self._json(document, alone=alone)
        is_table = suffix in _TABLES or (suffix not in _MARKDOWN and table.has_header(head))
        if table.is_transcript(head) or (not is_table and transcripts.is_transcript(head)):
            raise Unreadable(f"{name}: {transcripts.REFUSAL}")
        in_folder = title is not None
        outline = partial(Outline, name, title=title or "", in_folder=in_folder)
        listed = partial(self._list, document, in_folder=in_folder)
        if suffix in _MARKDOWN:
            return listed("a Markdown list", lambda: markdown.read(outline(), document.text()), markdown.LARGEST)
        if is_table:
            return listed("a table", lambda: table.read(name, document.text()))
        return listed("a list of lines", lambda: notes.read(outline(), document.text()))

    def _json(self, document: InputFile, *, alone: bool) -> ImportSource:
        """Recognise a JSON file by its top-level keys, in any order, reading only up to the first that decides."""
        options, zone, lists = self._options, ZoneInfo(self._settings.timezone), set()
        may_be_own = False
        for path, event, value in document.events():
            if path == "format" and keyword(value) == format.NAME:
                return own.source(document, options)
            if path in ("guild", "channel") and event == "start_map":
                from bot.formats.readers import discord

                return discord.source(document, options, alone=alone)
            if path in ("chats.list", "left_chats.list"):
                return telegram.account(document, options, zone)
            if event == "start_array" and path in (*_JSON_LISTS, "messages"):
                lists.add(path)
            if path == "type" and event == "string":
                lists.add(path)
            if lists >= {"type", "messages"}:
                return telegram.one_chat(document, options, zone)
            if path == "item" and event == "map_key" and value in ("ts", "team_id", "members"):
                raise _Unrecognised(
                    f"{document.name}: it is one file of a Slack export; import the whole zip or folder"
                )
            may_be_own = may_be_own or path in ("memories.item.origin", "memories.item.changed_at")
            within, _, last = path.rpartition(".")
            if last == "item" and within in lists - {"messages"} and event in ("string", "end_map") and not may_be_own:
                lists = {within}
                break
        if "messages" in lists or not (lists := lists - {"type"}):
            raise _Unrecognised(f"{document.name}: it is JSON, but not {_FORMATS}")
        return self._list(document, "a mem0 export or a JSON list", lambda: json_list.read(document, min(lists)))

    def _list(
        self,
        document: InputFile,
        kind: str,
        parse: Callable[[], Listing],
        largest: int = LARGEST_LIST,
        *,
        in_folder: bool = False,
    ) -> ImportSource:
        if document.size > largest:
            raise Unreadable(f"{document.name}: {kind} may have at most {largest >> 20} MiB; split it")

        def read() -> Iterator[Item]:
            try:
                listing = parse()
            except Unreadable as fault:
                if not in_folder:
                    raise
                yield Skipped("files", _FAULTY, str(fault))
            else:
                yield from rows.entries(listing, self._options, self._settings, self._platforms, self._now)

        return ImportSource(document.name, kind, _replaying(read()), is_list=True)


def _replaying(items: Iterator[Item]) -> Callable[[], Iterator[Item]]:
    """Lets a list be gone through again. Its size is bounded, and finding its days and kinds is slow."""

    def read() -> Iterator[Item]:
        nonlocal items
        items, again = tee(items)
        return again

    return read


def _by_export(files: Bundle) -> tuple[dict[PurePosixPath, Bundle], Bundle]:
    """Returns the files in each Slack or Telegram export's folder, and those in none."""
    roots = {path.parts[:-1] for path in files if path.name in (*_SLACK_LISTS, "org_users.json", "result.json")}
    exports: dict[tuple[str, ...], Bundle] = {}
    loose: Bundle = {}
    for path, document in files.items():
        parts = path.parts
        depth = next((depth for depth in range(len(parts)) if parts[:depth] in roots), None)
        if depth is None:
            loose[path] = document
        else:
            if parts[depth] == _GRID_WORKSPACES and parts[: depth + 2] in roots:
                depth += 2
            exports.setdefault(parts[:depth], {})[PurePosixPath(*parts[depth:]) if depth else path] = document
    return {PurePosixPath(*root): exports[root] for root in sorted(exports)}, loose


def _is_json(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".json"


def _has_archive(files: Bundle) -> bool:
    return any(path.suffix.lower() == ".zip" for path in files)


def _attached(path: PurePosixPath) -> bool:
    return any(part.endswith("_Files") for part in path.parts[:-1])
