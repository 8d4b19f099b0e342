"""Listing what was said in a Slack conversation.

A retention policy or a free plan takes the oldest messages out of a listing without a word. So a listing counts as
complete only after a message that is still in it.
"""

import re
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus

from pydantic import BaseModel
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from adapters.archive import EVER, ArchivePage, NotNow, Throttled, Unlistable
from adapters.port import Chat, Said
from adapters.slack.api import FAILURES, Identity, Json, reason
from adapters.slack.directory import SlackDirectory
from adapters.slack.events import SlackReader

PAGE = 200
CALLS_A_MINUTE = 35
"""Of the 50 that each method allows. The rest is for groups where someone is waiting."""
OLDER_PAGES, OLDER_PAGE = 3, 999
"""How far a listing goes on past its start, since a new reply shows only on its thread's first message."""

_TIMESTAMP = re.compile(r"\d+\.\d+")
_SHUT_OUT = {"access_denied", "channel_not_found", "missing_scope", "no_permission", "not_in_channel"}


class _Position(BaseModel):
    cursor: str | None = None
    """Slack's own, which lapses."""
    before: str | None = None
    complete_from: str | None = None
    older_pages: int = 0
    ids: tuple[str, ...] = ()
    """In a thread, those of the earlier pages."""

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class SlackArchive:
    def __init__(self, client: AsyncWebClient, me: Identity, directory: SlackDirectory) -> None:
        self._client = client
        self._me = me
        self._directory = directory
        self._reader = SlackReader(me, directory)
        self._calls: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=CALLS_A_MINUTE))
        self._barred_until: dict[str, float] = defaultdict(float)

    def sent_at(self, id: str) -> datetime | None:
        return _time(id) if _TIMESTAMP.fullmatch(id) else None

    async def group(self, id: str) -> Chat:
        with self._asking("conversations.info"):
            info = await self._directory.conversation(id)
        return Chat(self._me.platform, id, True, info.get("name", ""), space=self._me.team)

    async def page(self, chat: Chat, since: datetime, cursor: str = "", *, urgent: bool = False) -> ArchivePage:
        position = _Position.model_validate_json(cursor or "{}")
        with self._asking("conversations.info"):
            info = await self._directory.conversation(chat.id)
        page = await (self._replies if chat.thread else self._history)(chat, since, position, urgent)
        # In a shared channel each organization's policy takes its own people's messages, from anywhere in the listing.
        return replace(page, complete=None) if info.get("is_ext_shared") else page

    async def _history(self, chat: Chat, since: datetime, at: _Position, urgent: bool) -> ArchivePage:
        limit = OLDER_PAGE if at.older_pages else PAGE
        answer = await self._list("conversations.history", chat, urgent, at.cursor, latest=at.before, limit=limit)
        if answer is None:
            return ArchivePage(next=str(at.model_copy(update={"cursor": None})))
        messages: list[Json] = answer["messages"]
        standing = _standing(messages)
        oldest, floor = (min(ids, key=_time, default=None) for ids in ([m["ts"] for m in messages], standing))
        following = _Position(
            cursor=None if oldest else _cursor(answer),
            before=oldest or at.before,
            complete_from=floor or at.complete_from,
            older_pages=at.older_pages + bool(oldest and _time(oldest) < since),
        )
        goes_on = answer.get("has_more") and (oldest or following.cursor) and following.older_pages <= OLDER_PAGES
        return replace(
            await self._read(chat, messages, since),
            complete=(_time(floor), _time(at.complete_from) if at.complete_from else EVER[1]) if floor else None,
            ids=frozenset(standing),
            threads={m["ts"]: _time(m["latest_reply"]) for m in messages if m.get("latest_reply")},
            next=str(following) if goes_on else None,
        )

    async def _replies(self, chat: Chat, since: datetime, at: _Position, urgent: bool) -> ArchivePage:
        """Slack does not say in which order a thread's pages come, so only the last one completes the listing."""
        answer = await self._list("conversations.replies", chat, urgent, at.cursor, ts=chat.thread, limit=PAGE)
        if answer is None:
            return ArchivePage(next=str(_Position()))
        page, ids = await self._read(chat, answer["messages"], since), {*at.ids, *_standing(answer["messages"])}
        if cursor := _cursor(answer):
            return replace(page, next=str(_Position(cursor=cursor, ids=tuple(sorted(ids)))))
        if answer.get("has_more"):
            return page
        if chat.thread in ids or await self._outlived(chat, urgent):
            return replace(page, complete=EVER, ids=frozenset(ids))
        return replace(page, complete=(min(map(_time, ids)), EVER[1]) if ids else None, ids=frozenset(ids))

    async def _outlived(self, chat: Chat, urgent: bool) -> bool:
        """Whether a thread's first message is gone from the channel while an older one is still there."""
        answer = await self._list("conversations.history", chat, urgent, latest=chat.thread, inclusive=1, limit=15)
        standing = _standing(answer["messages"]) if answer else []
        return bool(standing) and chat.thread not in standing

    async def _read(self, chat: Chat, messages: Sequence[Json], since: datetime) -> ArchivePage:
        said, edited = [], {}
        for message in messages:
            thread = message.get("thread_ts", "") if message.get("thread_ts") != message["ts"] else ""
            if (
                thread != chat.thread
                or _time(message["ts"]) < since
                or not (message.get("user") or "bot_id" in message)
            ):
                continue
            await self._know(message.get("user"))
            with self._asking("users.info"):
                event = await self._reader.event(message | {"type": "message", "channel": chat.id})
            if isinstance(event, Said):
                said.append(event)
                if stamp := message.get("edited", {}).get("ts"):
                    edited[event.id] = _time(stamp)
        return ArchivePage(tuple(said), edited)

    async def _know(self, user: str | None) -> None:
        """Look an author up. An event does without the name if that fails, but a listing can wait for it."""
        with self._asking("users.info"):
            try:
                if user and user != self._me.user:
                    await self._directory.account(user)
            except SlackApiError as error:
                if reason(error) not in ("user_not_found", "user_not_visible"):
                    raise

    async def _list(
        self, method: str, chat: Chat, urgent: bool, cursor: str | None = None, **arguments: str | int | None
    ) -> Json | None:
        """Call a method that lists messages. None if the cursor has lapsed."""
        calls, now = self._calls[method], time.monotonic()
        if not urgent and len(calls) == CALLS_A_MINUTE and now < calls[0] + 60:
            raise Throttled(calls[0] + 60 - now)
        given = {name: value for name, value in (arguments | {"cursor": cursor}).items() if value}
        with self._asking(method):
            calls.append(now)
            try:
                answer = await self._client.api_call(method, http_verb="GET", params={"channel": chat.id, **given})
            except SlackApiError as error:
                if reason(error) == "thread_not_found":
                    return {"messages": []}
                if cursor and reason(error) == "invalid_cursor":
                    return None
                raise
        return {key: answer.get(key) for key in ("messages", "has_more", "response_metadata")}

    @contextmanager
    def _asking(self, method: str) -> Iterator[None]:
        """Raise the port's errors for Slack's. A rate limit holds for the method in every conversation."""
        if (wait := self._barred_until[method] - time.monotonic()) > 0:
            raise Throttled(wait)
        try:
            yield
        except FAILURES as error:
            if isinstance(error, SlackApiError) and error.response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                wait = float(error.response.headers.get("Retry-After", 60))
                self._barred_until[method] = time.monotonic() + wait
                raise Throttled(wait) from None
            raise (Unlistable if reason(error) in _SHUT_OUT else NotNow)(reason(error)) from None


def _time(stamp: str) -> datetime:
    return datetime.fromtimestamp(float(stamp), UTC)


def _cursor(answer: Json) -> str | None:
    return (answer.get("response_metadata") or {}).get("next_cursor") or None


def _standing(messages: Sequence[Json]) -> list[str]:
    """The ids of the messages, without the tombstones that hold a deleted one's replies."""
    return [message["ts"] for message in messages if message.get("subtype") != "tombstone"]
