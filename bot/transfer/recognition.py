"""Telling from its content what a file, a folder or an archive holds."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from bot.config import Settings
from bot.transfer import format
from bot.transfer.bundles import Bundle, is_bundle, open_bundle
from bot.transfer.documents import Document
from bot.transfer.items import Item, Options, Skipped, Source, Unreadable
from bot.transfer.readers import mem0, notes, own, rows, table, telegram
from bot.transfer.readers.rows import Row
from bot.transfer.values import keyword

_FORMATS = "an export of Omoide, Slack, Telegram Desktop, DiscordChatExporter or mem0, or a list of memories"
_JSON = re.compile(r'\{\s*["}]|\[\s*[{"\]]')
_TABLES, _MARKDOWN = (".csv", ".tsv"), (".md", ".markdown")
_OTHER_PROGRAMS = {
    (".xlsx", ".xls", ".ods", ".numbers"): "save the spreadsheet as CSV",
    (".docx", ".doc", ".odt", ".pdf", ".rtf"): "save the document as plain text or Markdown",
    (".html", ".htm"): "export the chat again, as JSON",
    (".gz", ".tgz", ".tar", ".7z", ".rar", ".bz2", ".xz"): "unpack it, and import the folder",
    (".jsonl", ".ndjson"): "put its lines in one JSON list",
}
_SLACK_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")


class _Unrecognised(Unreadable):
    """In a folder, such a file is passed over."""


class Recogniser:
    def __init__(self, options: Options, settings: Settings, usual_platform: str | None) -> None:
        """`usual_platform` is for lists, which seldom name theirs."""
        self._options = options
        self._settings = settings
        self._usual_platform = usual_platform

    @contextmanager
    def open(self, path: Path) -> Iterator[list[Source]]:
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
            yield [self._file(Document.on_disk(path.name, path, self._options.encoding), alone=True)]
            return
        with open_bundle(path, self._options.encoding) as files:
            yield self._bundle(path.name, files)

    def _bundle(self, name: str, files: Bundle) -> list[Source]:
        """Beside an export lie the files that people attached to their messages. Those are never read."""
        sources, passed_over = [], []
        for root in sorted({p.parent for p in files if p.name in (*_SLACK_LISTS, "result.json")}):
            inside = {path.relative_to(root): files.pop(path) for path in list(files) if path.is_relative_to(root)}
            if result := inside.get(PurePosixPath("result.json")):
                sources.append(self._file(result, alone=True))
            elif inside:
                from bot.transfer.readers import slack

                sources.append(slack.source(str(name / root), inside, self._options))
        found = [files[path] for path in sorted(files) if path.suffix.lower() == ".json" and not _attached(path)]
        if not sources and not found and len(files) == 1 and next(iter(files)).suffix.lower() != ".zip":
            found = list(files.values())
        for document in found:
            try:
                sources.append(self._file(document, alone=len(found) == 1))
            except _Unrecognised:
                passed_over.append(Skipped("files", "not a known export", document.name))
        if not sources:
            nested = any(path.suffix.lower() == ".zip" for path in files)
            hint = ". An archive inside it is not opened: import that one itself" if nested else ""
            raise Unreadable(f"{name}: nothing in it is {_FORMATS}{hint}")
        return [*sources, Source(name, "", lambda: iter(passed_over))]

    def _file(self, document: Document, *, alone: bool) -> Source:
        name, head = document.name, document.head()
        suffix = PurePosixPath(name).suffix.lower()
        if not head:
            raise _Unrecognised(f"{name}: it is empty")
        if suffix == ".json" or _JSON.match(head):
            return self._json(document, alone=alone)
        if suffix in _MARKDOWN:
            return self._list(document, "a Markdown list", lambda: notes.markdown(name, document.text()))
        if suffix in _TABLES or table.has_header(head):
            return self._list(document, "a table", lambda: (table.read(name, document.text()), []))
        return self._list(document, "a list of lines", lambda: (notes.lines(document.text()), []))

    def _json(self, document: Document, *, alone: bool) -> Source:
        """By its top-level keys, in any order. It reads no further than the first that tells."""
        options, zone, lists = self._options, ZoneInfo(self._settings.timezone), set()
        for path, event, value in document.events():
            if path == "format" and keyword(value) == format.NAME:
                return own.source(document, options)
            if path in ("guild", "channel") and event == "start_map":
                from bot.transfer.readers import discord

                return discord.source(document, options, alone=alone)
            if path in ("chats.list", "left_chats.list"):
                return telegram.account(document, options, zone)
            if event == "start_array" and path in ("", "results", "memories", "messages", "data"):
                lists.add(path)
            if path == "type" and event == "string":
                lists.add(path)
            if lists >= {"type", "messages"}:
                return telegram.one_chat(document, options, zone)
            if path == "item" and event == "map_key" and value in ("ts", "team_id", "members"):
                raise _Unrecognised(
                    f"{document.name}: it is one file of a Slack export; import the whole zip or folder"
                )
        if "messages" in lists or not (lists := lists - {"type"}):
            raise _Unrecognised(f"{document.name}: it is JSON, but not {_FORMATS}")
        items = f"{min(lists)}.item".lstrip(".")
        return self._list(document, "a mem0 export or a JSON list", lambda: (mem0.read(document, items), []))

    def _list(self, document: Document, kind: str, parse: Callable[[], tuple[list[Row], list[Skipped]]]) -> Source:
        def read() -> Iterator[Item]:
            found, skipped = parse()
            yield from skipped
            yield from rows.entries(document.name, found, self._options, self._settings, self._usual_platform)

        guessed = "" if document.encoding.startswith("utf") else f", in {document.encoding}"
        return Source(document.name, kind + guessed, read)


def _attached(path: PurePosixPath) -> bool:
    return any(part.endswith("_Files") for part in path.parts[:-1])
