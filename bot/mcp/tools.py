"""The MCP tools. Each acts as one person in their DM, through the same gate as their messages."""

import math
from collections.abc import Iterable, Sequence
from datetime import date

from pydantic import BaseModel, validate_call

from bot.app.control import Json
from bot.app.wiring import App
from bot.commands.refusals import REASONS
from bot.commands.search import MOST_FOUND
from bot.drafts import SaveOptions, prepare, remainder, rewritten, to_forget, with_options
from bot.language.dates import BadDates, DateFault
from bot.language.grammar import catchup as asking
from bot.language.labels import Labels
from bot.language.mentions import with_names
from bot.language.statements import Doubt
from bot.language.wording import SOURCE_LOCALE, wording
from bot.mcp.groups import GroupTools, group_named
from bot.mcp.results import CaughtUp, Changed, DayRange, Declined, Matches, Page, Quoted, Recalled, Shown
from bot.turn import conventions_of, dm_view, zone_of
from memory.access import View
from memory.catchup import LONGEST_ABSENCE, Heading
from memory.editing.amend import Rewrite
from memory.editing.correcting import Correction
from memory.editing.parts import parts
from memory.model import Change, Draft, Group, Kind, Memory, Message, Person, Scope, State
from memory.outcomes import Done, NotFound, Reason, Refused, Resolution, Unsure
from memory.search.corpus import Query
from memory.secrets import mask
from memory.text.normalize import clean, shorten

_DEGRADED = "Search by meaning is down for now, so only keywords were matched."
_WHICH_FACT = "It is unclear which fact of the memory is meant. Give its words in `fact`."
_REASONS = REASONS | {
    Reason.EMPTY: "There is no statement in that.",
    Reason.FULL: "There is no room left for that (the limit is {limit}). Forget or shorten other memories.",
    Reason.GROUP_ONLY: "A local memory needs the name of one of the person's groups, in `group`.",
    Reason.NO_WORKSPACE: "The person is in no workspace, or in several. Name a group of the one meant, in `group`.",
}
_DOUBTS = {
    Doubt.OPINION: "It reads as an opinion of someone.",
    Doubt.TRANSIENT: "It reads as something that will soon be out of date.",
    Doubt.GUESS: "It reads as a guess, which would later be repeated as a fact.",
    Doubt.PERSONAL: "It reads as someone else's personal information.",
    Doubt.TASK: "It reads as a to-do, and Omoide reminds nobody.",
}


async def call(app: App, person: Person, tool: str, arguments: Json) -> Json:
    """Run a tool for a person, and return its result. Raises `Declined`."""
    tools = (GroupTools if tool in _OF_GROUPS else _Tools)(app, person)
    try:
        result: BaseModel = await getattr(tools, _METHODS[tool])(**arguments)
    except Refused as refused:
        raise Declined(f"{refused.reason}: {_REASONS[refused.reason].format(limit=refused.limit)}") from None
    except BadDates as bad:
        if bad.cause in (DateFault.IN_DOUBT, DateFault.UNANNOUNCED):
            raise Declined(f"{Reason.BAD_DATES}: Its words do not settle the days. Give `start` and `until`.") from None
        raise Declined(f"{Reason.BAD_DATES}: A day in it does not exist, or it ends before it starts.") from None
    except NotFound:
        raise Declined("not_found: There is no memory with that id. `list` and `recall` give the ids.") from None
    return result.model_dump(mode="json")


_OF_GROUPS = ("brief", "owners", "handover")
_METHODS = {name: name for name in ("recall", "search", "catchup", "remember", "correct", "forget", *_OF_GROUPS)}
_METHODS["list"] = "listing"


class _Tools:
    """Arguments arrive as JSON, since they may have crossed the control socket."""

    def __init__(self, app: App, person: Person) -> None:
        self._core = app.core
        self._chat = app.settings.chat
        self._whole_room = app.settings.conversation.whole_room
        self._person = person
        self._zone = zone_of(person, app.settings)
        self._conventions = conventions_of(person, app.settings)

    async def recall(self, query: str, limit: int | None = None) -> Recalled:
        view, words = await self._view(), await self._query(query)
        found = await self._core.reading.recall(view, words, limit=limit or self._chat.relevant_memories)
        return Recalled(
            standing=await self._shown(view, found.standing),
            relevant=await self._shown(view, found.relevant),
            note=_DEGRADED if self._core.degraded else None,
        )

    async def search(self, query: str) -> Matches:
        view, words = await self._view(), await self._query(query)
        if words is None:
            raise Declined("bad_arguments: `query` has no words.")
        found: Sequence[Memory | Message]
        if topic := await self._core.history.latest_in_dm(view):
            hits = await self._core.answers.search(view, topic, words, MOST_FOUND, whole_room=self._whole_room)
            found = [hit.source for hit in hits]
        else:
            found = (await self._core.reading.listing(view, about=words))[:MOST_FOUND]
        return Matches(
            memories=await self._shown(view, [each for each in found if isinstance(each, Memory)]),
            messages=[await self._quoted(each) for each in found if isinstance(each, Message)],
            note=_DEGRADED if self._core.degraded else None,
        )

    async def catchup(self, period: str = "") -> CaughtUp:
        view, size = await self._view(), self._chat.page_size
        named = asking.period(period, view.now, self._zone, self._conventions)
        if period.strip() and named is None:
            raise Declined(f"{Reason.BAD_DATES}: `period` names no days that have begun.")
        start, end = named or (view.now - LONGEST_ABSENCE, None)
        topic = await self._core.history.latest_in_dm(view)
        found = await self._core.catching_up.read(view, topic, start, end, whole_room=self._whole_room)
        changed = [news.memory for news in found.changes if news.memory.state is State.ACTIVE]
        return CaughtUp(
            since=start,
            until=end or view.now,
            memories=await self._shown(view, changed[:size]),
            messages=[await self._quoted(each.message, each.heading) for each in found.highlights[:size]],
        )

    @validate_call
    async def listing(self, about: str = "", scope: Scope | None = None, page: int = 1) -> Page:
        view, size = await self._view(), self._chat.page_size
        found = await self._core.reading.listing(view, about=await self._query(about))
        found = [memory for memory in found if scope in (None, memory.scope)]
        shown = await self._shown(view, found[(page - 1) * size : page * size])
        return Page(memories=shown, total=len(found), page=page, pages=math.ceil(len(found) / size))

    @validate_call
    async def remember(
        self,
        text: str,
        scope: Scope | None = None,
        group: str = "",
        kind: Kind | None = None,
        start: date | None = None,
        until: date | None = None,
        replace: list[str] | None = None,
        keep_both: bool = False,
        insist: bool = False,
    ) -> Changed:
        text, scope = self._core.writing.vet(Draft(text)).text, scope or (Scope.LOCAL if group else Scope.PRIVATE)
        if group and scope not in (Scope.LOCAL, Scope.WORKSPACE):
            raise Declined("bad_arguments: `group` goes only with the scopes `local` and `workspace`.")
        place = await group_named(self._core, self._person, group) if group else None
        view = await self._view(place)
        options = SaveOptions(
            view.now,
            self._zone,
            self._core.limits,
            kind,
            start=start,
            until=until,
            insist=insist,
            conventions=self._conventions,
        )
        draft = _accepted(prepare(text, scope, options))
        # Each must be theirs to see, or a mistyped id would quietly keep both.
        rivals = tuple([(await self._core.reading.get(view, _id(id))).id for id in replace or ()])
        resolution = Resolution(rivals) if rivals or keep_both else None
        result = await self._core.writing.remember(view, view.shelf(scope, place), draft, resolution)
        return await self._changed(view, result)

    @validate_call
    async def correct(
        self,
        id: str,
        text: str | None = None,
        fact: str = "",
        kind: Kind | None = None,
        start: date | None = None,
        until: date | None = None,
        insist: bool = False,
        whole: bool = False,
    ) -> Changed:
        view = await self._view()
        if text is not None or not (kind or start or until):
            text = self._core.writing.vet(Draft(text or "")).text
        old = await self._core.reading.get(view, _id(id))
        if old not in await self._core.reading.visible(view, [old.key]):
            raise NotFound
        if text and not whole:
            result = rewritten(old.draft, Correction(text, clean(fact), maybe_whole=not fact))
            if not (isinstance(result, Rewrite) and result.sure):
                raise Declined(f"ambiguous: {_WHICH_FACT} To replace all of it, set `whole`.")
            text = result.text
        limits = self._core.limits
        options = SaveOptions(
            view.now,
            self._zone,
            limits,
            kind,
            start=start,
            until=until,
            old=old.draft,
            insist=insist,
            conventions=self._conventions,
        )
        draft = _accepted(prepare(text, old.scope, options)) if text else with_options(old.draft, options)
        return await self._changed(view, await self._core.writing.correct(view, old.id, draft, revision=old.revision))

    @validate_call
    async def forget(self, id: str, fact: str = "") -> Changed:
        view = await self._view()
        old = await self._core.reading.get(view, _id(id))
        pointed = to_forget(old.draft, clean(fact))
        if not pointed.sure:
            raise Declined(f"ambiguous: {_WHICH_FACT}")
        if len(pointed.parts) < len(parts(old.text)):
            rest = remainder(
                old.draft,
                pointed.parts,
                SaveOptions(view.now, self._zone, self._core.limits, conventions=self._conventions),
            )
            done = await self._core.writing.forget_facts(view, old, pointed.parts, rest.period)
            kept, gone = await self._shown(view, [done.memory, *done.replaced])
            return Changed(outcome="forgotten", memory=gone, note=f"The rest stays as {kept.id}: {kept.text}")
        done = await self._core.lifecycle.forget(view, old.id)
        [shown] = await self._shown(view, [done.memory])
        note = f"For {self._core.limits.restore_days} days, “/memory restore #{shown.id}” in the chat brings it back."
        twins = [f"The same is still kept as {twin.id}." for twin in await self._core.reading.twins(view, done.memory)]
        return Changed(outcome="forgotten" if done.change else "unchanged", memory=shown, note=" ".join([note, *twins]))

    async def _view(self, also: Group | None = None) -> View:
        return await dm_view(self._core, self._person, also)

    async def _query(self, text: str) -> Query | None:
        text = mask(clean(text))[: self._chat.message_characters]
        return await self._core.query(text) if text.strip() else None

    async def _changed(self, view: View, result: Done | Unsure) -> Changed:
        if isinstance(result, Unsure):
            note = "Nothing was changed. Ask the person, then call again with `replace` (the ids) or `keep_both`."
            return Changed(outcome="unsure", rivals=await self._shown(view, result.rivals), note=note)
        memory = result.memory
        former = [old for old in (result.before, *result.replaced) if old and result.change and old.text != memory.text]
        shown, *replaced = await self._shown(view, [memory, *former])
        notes = [
            (await self._labels(view, [memory])).reach(memory),
            *(f"{old.id} no longer fits in every reply, and is used only when relevant." for old in result.crowded_out),
            *([_DEGRADED] if self._core.degraded else []),
        ]
        return Changed(
            outcome="saved" if result.change is Change.SAVED else "updated" if result.change else "unchanged",
            memory=shown,
            replaced=replaced,
            note=" ".join(notes),
        )

    async def _labels(self, view: View, memories: Iterable[Memory]) -> Labels:
        return await Labels.load(self._core, view, wording(SOURCE_LOCALE), self._zone, memories)

    async def _quoted(self, message: Message, heading: Heading | None = None) -> Quoted:
        text = shorten(message.text, self._core.limits.memory_characters)
        text = await with_names(text, self._core.directory, self._person.platform)
        return Quoted(text=text, at=message.at, heading=heading)

    async def _shown(self, view: View, memories: Sequence[Memory]) -> list[Shown]:
        groups = (await self._labels(view, memories)).groups
        return [
            Shown(
                id=memory.id,
                text=await with_names(memory.text, self._core.directory, self._person.platform),
                scope=memory.scope,
                group=groups[memory.shelf.group].name if memory.shelf.group else None,
                kind=memory.kind,
                origin=memory.origin,
                created_at=memory.created_at,
                days=(days := memory.period)
                and DayRange(start=days.start, until=days.until, phase=days.phase(view.now)),
            )
            for memory in memories
        ]


def _accepted(draft: Draft | Doubt) -> Draft:
    if isinstance(draft, Doubt):
        raise Declined(f"{draft}: {_DOUBTS[draft]} If the person wants it kept, set `insist`.")
    return draft


def _id(given: str) -> str:
    return clean(given).strip().lstrip("#").lower()
