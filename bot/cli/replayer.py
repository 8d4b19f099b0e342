"""Plays a chat through the real pipeline on simulated platforms: one JSON line in, one JSON line out."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from adapters.simulated import Sent, SimulatedAdapter
from bot.app.wiring import App
from bot.pipeline.process import Queued
from bot.turn import IGNORED, Response, dm_view, persona_of
from memory.core import system_clock
from memory.model import Memory, Period, Place
from memory.text.normalize import clean

Json = dict[str, Any]

LONGEST_LINE = 1 << 20
"""In bytes."""

Id = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]


def _in_range(moment: datetime) -> datetime:
    if not 1971 <= moment.year <= 9000:
        raise ValueError("the year should be from 1971 to 9000")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    platform: Id = "replay"


class _Spoken(_Line):
    user: Id
    group: Id | None = None
    thread: Id | Literal[""] = ""


class Join(_Line):
    do: Literal["join"]
    group: Id
    user: Id
    name: str = ""
    closed: bool | None = None
    history: bool = True
    outsider: bool = False


class Leave(_Line):
    do: Literal["leave"]
    group: Id
    user: Id


class SetClock(_Line):
    do: Literal["clock"]
    at: Annotated[datetime, AfterValidator(_in_range)]


class Outage(_Line):
    do: Literal["outage"]
    what: Literal["membership", "vectors"]
    on: bool


class Say(_Spoken):
    do: Literal["say"]
    text: str
    addressed: bool = True
    id: Id | None = None
    name: str = ""
    quote: str = ""
    reply_to: Id | None = None
    bot: bool = False


class Edit(_Spoken):
    do: Literal["edit"]
    id: Id
    text: str


class Delete(_Spoken):
    do: Literal["delete"]
    id: Id


class Search(_Spoken):
    do: Literal["search"]
    text: str
    k: int = Field(ge=1, le=1000)


class Bare(_Line):
    do: Literal["settle", "relearn", "dump"]


Line = Join | Leave | SetClock | Outage | Say | Edit | Delete | Search | Bare
_LINE: TypeAdapter[Line] = TypeAdapter(Annotated[Line, Field(discriminator="do")])


class ReplayClock:
    """The real time until it is set, and then it stands still."""

    def __init__(self) -> None:
        self.at: datetime | None = None

    def __call__(self) -> datetime:
        return self.at or system_clock()

    def tick(self) -> None:
        """Move on by a moment, so that what comes next is later than what came before."""
        self.at = self.at and self.at + timedelta(milliseconds=1)


class Replay:
    """Background work runs only at `settle`, so that the same lines always give the same answers."""

    def __init__(self, app: App, clock: ReplayClock) -> None:
        self._app = app
        self._clock = clock
        self._adapters: dict[str, SimulatedAdapter] = {}
        self._membership_down = False
        self._started = False
        self._last = IGNORED
        app.worker.observers.append(self._observe)
        app.conversation.shows_prompt = True

    async def play(self, raw: bytes) -> Json:
        try:
            line = _read(raw)
        except ValueError as error:
            return {"error": str(error)}
        adapter = await self._adapter(line.platform)
        adapter.sent.clear()
        self._last = IGNORED
        self._started |= isinstance(line, SetClock | Say)
        answer = await self._play(line, adapter)
        await self._finish()
        return answer or (await self._said(line, adapter.sent) if isinstance(line, Say) else {"ok": True})

    async def _play(self, line: Line, adapter: SimulatedAdapter) -> Json | None:
        app = self._app
        match line:
            case Join():
                if not line.history:
                    self._clock.tick()
                await adapter.join(
                    line.group, line.user, line.name, closed=line.closed, history=line.history, outsider=line.outsider
                )
            case Leave():
                await adapter.leave(line.group, line.user)
            case SetClock():
                self._clock.at = line.at
                app.core.clock_watch.believe()
            case Outage(what="vectors"):
                app.core.embedder.switch_off(line.on)
            case Outage():
                self._membership_down = line.on
                for each in self._adapters.values():
                    await each.set_membership_down(line.on)
            case Say():
                details = line.model_dump(include={"addressed", "id", "name", "quote", "reply_to"})
                await adapter.say(line.user, line.text, line.group, line.thread, is_bot=line.bot, **details)
            case Edit():
                await adapter.edit(line.user, line.id, line.text, line.group, line.thread)
            case Delete():
                await adapter.delete(line.user, line.id, line.group, line.thread)
            case Search():
                return {"ids": await self._search(line)}
            case Bare(do="dump"):
                return {"memories": await self._describe(await app.core.dump(line.platform))}
            case Bare():
                if line.do == "relearn":
                    await app.core.learning.start_over(line.platform)
                await app.background.settle(timed=self._started)
        return None

    async def _adapter(self, platform: str) -> SimulatedAdapter:
        if platform not in self._adapters:
            adapter = self._adapters[platform] = SimulatedAdapter(platform, self._app.bot)
            self._app.platforms.add(adapter)
            await self._app.core.membership.doubt(platform)  # Who was in its groups in an earlier run is not known.
            await adapter.set_membership_down(self._membership_down)
            await self._app.worker.recover()
            await self._finish()
        return self._adapters[platform]

    async def _finish(self) -> None:
        await self._app.worker.lanes.idle()
        if trouble := self._app.worker.lanes.trouble:
            raise trouble

    def _observe(self, event: Queued, response: Response) -> None:
        self._last = response

    async def _said(self, line: Say, sent: Sequence[Sent]) -> Json:
        response = self._last
        answering = [each for each in sent if each.to.user == line.user]
        here = [each.reply for each in answering if each.to.chat.is_group == bool(line.group)]
        aside = [each.reply for each in answering if each.to.chat.is_group != bool(line.group)]
        return {
            "reply": "\n".join(reply.text for reply in here) or None,
            "private": "\n".join(reply.text for reply in aside) or None,
            "files": [
                {"name": f.name, "text": f.content.decode(errors="replace")} for r in (*here, *aside) for f in r.files
            ],
            "language": response.language or self._app.settings.language.partition("_")[0],
            "intent": response.intent,
            "outcome": response.outcome,
            "reason": response.reason,
            "degraded": self._app.core.degraded,
            "shown": await self._describe(response.shown),
            "used": await self._describe(
                [memory for memory in response.used if memory.in_season(self._app.core.clock())]
            ),
            "prompt": response.prompt,
        }

    async def _search(self, line: Search) -> list[str | None]:
        core = self._app.core
        person = await core.directory.person(line.platform, line.user)
        if line.group:
            group = await core.directory.group(line.platform, line.group)
            place, view = (
                Place(person, group, line.thread),
                await core.gate.group(person, group, spoke=True, to_change=False),
            )
        else:
            place = Place(person, None, line.thread, persona_of(person))
            view = await dm_view(core, person)
        topic = await core.history.topic_at(place)
        if topic is None:
            return []
        query = await core.query(clean(line.text[: self._app.settings.chat.message_characters]))
        return [message.id for message in await core.history.search(view, topic, query, limit=line.k, cutoff=False)]

    async def _describe(self, memories: Sequence[Memory]) -> list[Json]:
        directory = self._app.core.directory
        owners = await directory.people({m.shelf.owner for m in memories if m.shelf.owner})
        groups = await directory.groups({m.shelf.group for m in memories if m.shelf.group})
        return [
            {
                "id": memory.id,
                "text": memory.text,
                "scope": memory.scope,
                "kind": memory.kind,
                "owner": owners[memory.shelf.owner].id if memory.shelf.owner else None,
                "group": groups[memory.shelf.group].id if memory.shelf.group else None,
                "state": memory.state,
                "origin": memory.origin,
                "period": memory.period and _describe_period(memory.period),
            }
            for memory in memories
        ]


def _describe_period(period: Period) -> Json:
    days = {"from": period.start, "until": period.until, "show_from": period.show_from, "keep_until": period.keep_until}
    return {"type": period.type} | {name: day.isoformat() for name, day in days.items()}


def _read(raw: bytes) -> Line:
    """Raises `ValueError` with the cause, and never with the line's own text."""
    if len(raw) > LONGEST_LINE:
        raise ValueError(f"the line is longer than {LONGEST_LINE} bytes")
    try:
        fields = json.loads(raw)
    except (UnicodeDecodeError, RecursionError):
        raise ValueError("the line is not JSON in UTF-8") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"the line is not JSON: {error.msg} at column {error.colno}") from None
    if not isinstance(fields, dict):
        raise ValueError("the line is not a JSON object")
    given = {
        clean(name): clean(value) if isinstance(value, str) else value
        for name, value in fields.items()
        if value is not None
    }
    try:
        return _LINE.validate_python(given)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'][1:])) or 'do'}: {fault['msg']}" for fault in error.errors())
        raise ValueError("; ".join(faults)) from None
