"""Forgetting and erasing talk that no memory holds."""

import asyncio
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select

from memory.access import View
from memory.memories import sources
from memory.memories.erasure import Erasure
from memory.messages.history import History
from memory.model import Memory, Message, Origin, Role, Scope, Shelf, State
from memory.outcomes import NotFound, Reason, Refused
from memory.store import erasures, inbox, provenance
from memory.store import memories as memory_rows
from memory.store import messages as rows
from memory.store.database import Database, Tx, among
from memory.store.erasures import ErasureAct
from memory.store.provenance import Thing
from memory.store.schema import messages, topics
from memory.text.facts import facts
from memory.withdrawal import learning_bar, taking, withdrawal
from memory.withdrawal.finding import FactSearch, Found, in_dm, in_group, may_state
from memory.withdrawal.retracted import Retracted
from memory.withdrawal.terms import read


class MatchedTalk(NamedTuple):
    message: Message
    passage: str = ""
    """The part of it that has the words."""
    withheld: bool = False
    """It is out of use already, so its text is not to be shown."""


class Withdrawing:
    def __init__(self, db: Database, erasure: Erasure, history: History) -> None:
        self._history = history
        self._db = db
        self._erasure = erasure

    async def matching(self, view: View, words: str, limit: int, *, withheld_too: bool = False) -> list[MatchedTalk]:
        """The latest talk here that states these words or has them all, with any withheld that the asker may erase."""
        usable = (messages.c.role == Role.TALK) & ~messages.c.withheld
        target = await asyncio.to_thread(Retracted, [words])
        chosen = _readable(view, may_state(target), usable | messages.c.withheld if withheld_too else usable)
        found = await self._db.reader.all(chosen.order_by(messages.c.key.desc()))
        found = [row for row in found if not row.withheld or may_erase(view, row.author_key)]
        named = await asyncio.to_thread(_naming, target, found, limit)
        shown = await self._history.readable(view, {match.message.key: match.message.text for match in named})
        return [match for match in named if match.withheld or match.message in shown]

    async def previous(self, view: View, message: Message) -> Message | None:
        """The asker's message before this one in its topic, if that is talk and is still in use."""
        earlier = messages.c.topic_key == message.topic, messages.c.number < message.number
        theirs = _readable(view, *earlier, messages.c.author_key == view.asker.key)
        row = await self._db.reader.first(theirs.order_by(messages.c.number.desc()).limit(1))
        return rows.from_row(row) if row and row.role == Role.TALK and not row.withheld else None

    async def learned_from(self, view: View, keys: Collection[int], words: str = "") -> list[Memory]:
        """The learned memories that rest on these messages. With `words`, only those that have them."""
        reader = self._db.reader
        made = await provenance.made_from(reader, Thing.MEMORY, Thing.MESSAGE, keys)
        stated = (await memory_rows.by_key(reader, made)).values()
        held = [m for m in stated if not await sources.still_stated(reader, m, without=frozenset(keys))]
        learned = [m for m in held if m.origin is Origin.LEARNED and m.state is State.ACTIVE and view.sees(m)]
        return [m for m in learned if view.grant(m.shelf).withdraw and (not words or has_words(m.text, words))]

    async def withhold(self, view: View, keys: Collection[int], words: str = "") -> int:
        """Stop using what these messages say, and return how many messages said it.

        With `words`, only their facts that have those are taken, and so is whatever else here states them.
        """
        async with self._db.write() as tx:
            found = await self._find(tx, view, await _fetch(tx, view, keys), words)
            taken = await taking.count(tx, view, found.keys, ~messages.c.withheld)
            for request in view.cause.messages:  # It names what they say, and so goes with them if they are erased.
                await provenance.link(tx, Thing.MESSAGE, request, Thing.MESSAGE, keys)
            await self._withhold(tx, view, found)
            await inbox.done(tx, view.cause.event)
        await self._erasure.scrub()
        return taken

    async def erase(self, view: View, keys: Collection[int], words: str = "") -> int:
        """Like `withhold`, but it wipes from the disk. The talk of others, which is not the asker's to erase, is withheld."""
        async with self._db.write() as tx:
            chosen = await _fetch(tx, view, keys)
            if not all(may_erase(view, row.author_key) for row in chosen):
                raise Refused(Reason.NOT_OWNER)
            found = await self._find(tx, view, chosen, words)
            taken = await taking.count(tx, view, found.keys)
            talk = select(messages.c.key, messages.c.author_key).where(messages.c.role == Role.TALK)
            said = await tx.all(talk.where(among(messages.c.key, found.whole)))
            others = {key for key, author in said if not may_erase(view, author)}
            await self._withhold(tx, view, Found(others))
            await self._erasure.wipe_parts(tx, found)
            wiped = (found.whole - others).union(view.cause.messages)
            await erasures.note_messages(tx, ErasureAct.ERASED, wiped, view.now)
            for key in wiped:
                await self._erasure.wipe_earlier_texts(tx, key)
                await self._erasure.wipe_copies(tx, key)
            await self._erasure.wipe_messages(tx, wiped)
            await inbox.done(tx, view.cause.event)
        await self._erasure.scrub_everywhere()
        return taken

    async def _withhold(self, tx: Tx, view: View, found: Found) -> None:
        replies = await provenance.made_from(tx, Thing.MESSAGE, Thing.MESSAGE, found.rests)
        await withdrawal.withhold_messages(tx, found.whole | replies)
        await erasures.note_messages(tx, ErasureAct.WITHHELD, found.whole, view.now)
        await self._erasure.redactor.redact(tx, found.rests)

    async def _find(self, tx: Tx, view: View, chosen: Sequence[Any], words: str) -> Found:
        if not words:
            return Found({row.key for row in chosen})
        target, stated = Retracted([words]), dict[Shelf, list[str]]()
        for row in chosen:
            for fact in target.named_in(row.text) or facts(row.text):
                stated.setdefault(_shelf(view, row.author_key, fact.whole), []).append(fact.whole)
        found = Found()
        for shelf, texts in stated.items():
            search = await FactSearch.of(tx, shelf, texts)
            more = await search.run(tx, _here(view))
            found.whole |= more.whole | (more.rests.keys() & found.rests.keys())
            found.rests |= more.rests
            await learning_bar.mark(tx, shelf, view.now, search.retracted)
            await learning_bar.note_time(tx, shelf, view.now, learning_bar.wordless)
        found.whole |= {row.key for row in chosen} - found.keys
        found.rests = {key: rest for key, rest in found.rests.items() if key not in found.whole}
        return found


def has_words(text: str, words: str) -> bool:
    """Whether one of a text's facts states what these words do, or has them all."""
    return bool(Retracted([words]).named_in(text))


def may_erase(view: View, author: int | None) -> bool:
    return author == view.asker.key or view.admin


def _here(view: View) -> ColumnElement[bool]:
    if view.group:
        return in_group(view.group.key)
    with_persona = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.persona == view.persona))
    return in_dm(view.asker.key) & with_persona if view.persona else in_dm(view.asker.key)


def _readable(view: View, *where: ColumnElement[bool]) -> Any:
    """Select people's messages that the asker could scroll to here, apart from the request itself."""
    heard = [messages.c.at >= view.since.timestamp()] if view.since else []
    if not view.grants:
        raise NotFound
    theirs = messages.c.author_key.is_not(None), messages.c.role != Role.WIPED
    apart = ~among(messages.c.key, view.cause.messages)
    return select(*rows.COLUMNS, messages.c.withheld).where(_here(view), *heard, *theirs, apart, *where)


async def _fetch(tx: Tx, view: View, keys: Collection[int]) -> Sequence[Any]:
    if not (found := await tx.all(_readable(view, among(messages.c.key, keys)))):
        raise NotFound
    return found


def _naming(target: Retracted, found: Sequence[Any], limit: int) -> list[MatchedTalk]:
    named = ((row, target.named_in(row.text)) for row in found if target.may_be_in(row.text))
    matches = (
        MatchedTalk(rows.from_row(row), " … ".join(f.text for f in said), row.withheld) for row, said in named if said
    )
    return list(islice(matches, limit))


def _shelf(view: View, author: int, fact: str) -> Shelf:
    """Where a fact would be, had it been saved."""
    if view.group is None:
        return view.shelf(Scope.PRIVATE)
    return Shelf(Scope.LOCAL, author, view.group.key) if read(fact).speaker == "me" else view.shelf(Scope.GROUP)
