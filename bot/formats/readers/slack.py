"""A Slack workspace's export: lists of people and conversations, and a folder of day files for each conversation."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from adapters.slack import words as slack_words
from bot.config import DEFAULT_PERSONA
from bot.formats.bundles import Bundle
from bot.formats.documents import InputFile
from bot.formats.items import DIRECT, FROM_A_BOT, SERVICE, ImportSource, Item, Options, Skipped, Unreadable
from bot.formats.readers.chat import each_message
from bot.formats.values import BadValue, fields, identifier, instant, keyword, shown, words
from bot.language.zones import find_zone
from memory.transfer.records import GroupRecord, MessageRecord, PersonRecord

_GROUP_LISTS = ("channels.json", "groups.json", "mpims.json")
_SPOKEN = ("", "file_share", "me_message", "thread_broadcast")
_SLACKBOT = "USLACKBOT"


@dataclass(frozen=True, slots=True)
class _Chat:
    platform: str
    id: str
    name: str
    direct: bool
    bots: frozenset[str]


def source(name: str, files: Bundle, options: Options) -> ImportSource:
    return ImportSource(name, "a Slack export", partial(_read, name, files, options))


def _read(name: str, files: Bundle, options: Options) -> Iterator[Item]:
    users = _listed(files, "users.json") + _listed(files, "org_users.json")
    platform = _platform(name, users, options)
    bots = frozenset({_SLACKBOT, *(user["id"] for user in users if user.get("is_bot") is True)})
    yield from (_person(platform, user) for user in users if user["id"] not in bots)
    chats = {chat["id"]: _Chat(platform, chat["id"], "", True, bots) for chat in _listed(files, "dms.json")}
    for chat in (chat for file in _GROUP_LISTS for chat in _listed(files, file)):
        title = unicodedata.normalize("NFC", str(chat.get("name") or "").strip())
        chats[title] = chats[chat["id"]] = _Chat(platform, chat["id"], title, False, bots)
        yield GroupRecord(platform, chat["id"], title)
    for folder, days in _day_files(files).items():
        if folder not in chats:
            yield Skipped("files", "in a folder that no list of conversations names", f"{name}/{folder}")
            continue
        for day in days:
            yield from each_message(day.name, _items(day), partial(_message, chats[folder], options), options)


def _day_files(files: Bundle) -> dict[str, list[InputFile]]:
    days = defaultdict(list)
    for path in sorted(files):
        if len(path.parts) == 2 and path.suffix.lower() == ".json":
            days[path.parts[0]].append(files[path])
    return days


def _items(document: InputFile) -> Iterator[Any]:
    head = document.head()
    if not head.startswith("["):
        raise Unreadable(f"{document.name}, line 1: {'it should be a JSON list' if head else 'it is empty'}")
    return document.values("item")


def _listed(files: Bundle, name: str) -> list[dict[str, Any]]:
    document, found = files.get(PurePosixPath(name)), []
    for number, entry in enumerate(_items(document) if document else (), 1):
        try:
            found.append(fields(entry, "entry") | {"id": identifier(entry.get("id"), "id")})
        except BadValue as bad:
            raise Unreadable(f"{document and document.name}, entry {number}: {bad}") from None
    return found


def _platform(name: str, users: list[dict[str, Any]], options: Options) -> str:
    """Name the platform after the team that most people are in, since guests from others are listed too."""
    if options.platform:
        return options.platform
    teams = Counter(user["team_id"].strip() for user in users if isinstance(user.get("team_id"), str))
    if not teams:
        raise Unreadable(
            f"{name}: users.json does not say which workspace it is; name it, as in --platform slack:T0123"
        )
    return f"slack:{teams.most_common(1)[0][0]}"


def _person(platform: str, user: dict[str, Any]) -> PersonRecord:
    profile = user["profile"] if isinstance(user.get("profile"), dict) else {}
    name = profile.get("display_name") or profile.get("real_name") or user.get("real_name") or user.get("name")
    zone = find_zone(str(user["tz"])) if user.get("tz") else None
    return PersonRecord(platform, user["id"], str(name or ""), str(user.get("name") or ""), zone or "")


def _message(chat: _Chat, options: Options, message: dict[str, Any]) -> Iterator[Item]:
    subtype = keyword(message.get("subtype"))
    if keyword(message.get("type", "message")) != "message":
        raise BadValue(f"its type is {shown(message['type'])}")
    if message.get("bot_id") or subtype == "bot_message" or message.get("user") in chat.bots:
        yield FROM_A_BOT
    elif subtype not in _SPOKEN:
        yield SERVICE
    elif chat.direct and not options.direct:
        yield DIRECT
    else:
        words(message.get("text"))
        id, thread = _stamp(message.get("ts")), _stamp(message.get("thread_ts") or message.get("ts"))
        said = slack_words.read(message, me="")
        parent = None if thread == id else thread  # One that has been replied to names itself as its thread.
        yield MessageRecord(
            platform=chat.platform,
            chat=chat.id,
            dm=chat.direct,
            persona=DEFAULT_PERSONA if chat.direct else "",
            thread=parent if parent and not chat.direct else "",
            id=id,
            author=identifier(message.get("user"), "user"),
            at=instant(id),
            text=said.text,
            quote=said.quote,
            reply_to=parent,
        )


def _stamp(value: object) -> str:
    """Return Slack's id for a message, which is its time to six decimal places."""
    return f"{value:.6f}" if isinstance(value, int | float) else identifier(value, "ts")
