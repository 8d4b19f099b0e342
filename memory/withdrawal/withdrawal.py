"""What follows when a statement is taken back: its messages are withheld, and it is not learned again."""

import asyncio
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from memory.model import RECALLED, Audience, Memory, Role, Shelf
from memory.store import jobs, provenance, rooms
from memory.store.database import Tx, among, upsert
from memory.store.provenance import Thing
from memory.store.schema import messages, set_aside, summaries, topics, withdrawals
from memory.text.lexicon import LIGHT
from memory.text.normalize import plain
from memory.text.tokens import tokenize
from memory.text.words import AnalysedText, read

SUMMARIZE = "summarize"
"""The job that brings a topic's summaries up to date."""

_ANCHOR = re.compile(r"[0-9A-Za-z]{3,}|[^\W\x00-\u2fff]{2}")
_ANCHORS_TRIED = 4


async def withhold(tx: Tx, memory: Memory, *, unless_stating: str = "") -> None:
    """Withhold every message that stated, targeted or showed a memory, and all that was made from those."""
    for echo in {*await echoes(tx, memory.shelf, memory.text, unless_stating), *await questions_naming(tx, memory)}:
        await provenance.link(tx, Thing.MESSAGE, echo, Thing.MEMORY, [memory.key])  # For when it is erased.
    await withhold_messages(tx, await linked_messages(tx, [memory.key]))


async def withhold_showings(tx: Tx, memory: Memory) -> None:
    """Withhold only the commands and replies that held a memory, and leave people's ordinary talk."""
    await withhold_messages(tx, await linked_messages(tx, [memory.key], talk=False))


async def withhold_moved(tx: Tx, memory: Memory, shelf: Shelf) -> None:
    """Withhold what showed a memory that moves to a shelf, and the talk that states it where it is no longer read."""
    await withhold_showings(tx, memory)
    if shelf.scope.traits.audience > Audience.GROUP:
        return
    shut_out = select(topics.c.key).where(topics.c.group_key.is_not(None), topics.c.group_key != (shelf.group or 0))
    there = messages.c.topic_key.in_(shut_out)
    reach = _within_reach(memory.shelf) | (messages.c.author_key == (shelf.owner or 0))
    said = {*await stating(tx, reach & there, memory.text), *await questions_naming(tx, memory)}
    said |= await linked_messages(tx, [memory.key])
    keys = await tx.column(select(messages.c.key).where(among(messages.c.key, said), there))
    for key in keys:
        await provenance.link(tx, Thing.MESSAGE, key, Thing.MEMORY, [memory.key])  # For when it is erased.
    await withhold_messages(tx, keys)


async def withhold_messages(tx: Tx, keys: Collection[int]) -> None:
    """Withhold messages for good, with all that was made from them."""
    keys = await provenance.descendants(tx, Thing.MESSAGE, keys)
    await tx.run(delete(set_aside).where(among(set_aside.c.message_key, keys)))
    await hide(tx, keys)


async def hide(tx: Tx, keys: Collection[int]) -> None:
    """Take just these messages out of windows, searches, summaries and learning."""
    await touch_topics(tx, keys)
    hidden = {"withheld": True, "searchable": False, "learned": None}
    await tx.run(update(messages).where(among(messages.c.key, keys)).values(hidden))


async def linked_messages(tx: Tx, memory_keys: Collection[int], *, talk: bool = True) -> set[int]:
    stated = await provenance.sources(tx, Thing.MEMORY, memory_keys, Thing.MESSAGE)
    keys = (await provenance.made_from(tx, Thing.MESSAGE, Thing.MEMORY, memory_keys)).union(*stated.values())
    if talk:
        return keys
    return set(await tx.column(select(messages.c.key).where(among(messages.c.key, keys), messages.c.role != Role.TALK)))


async def touch_topics(tx: Tx, keys: Collection[int]) -> None:
    """Outdate what was built on messages that are about to change: their rooms' caches, and their summaries."""
    await rooms.outdate_holding(tx, keys)
    await drop_summaries(tx, await provenance.made_from(tx, Thing.SUMMARY, Thing.MESSAGE, keys))


async def drop_summaries(tx: Tx, keys: Collection[int]) -> None:
    """Delete summaries and those made from them, and have them written again."""
    if outdated := await provenance.descendants(tx, Thing.SUMMARY, keys):
        await provenance.drop(tx, Thing.SUMMARY, outdated)
        dropping = delete(summaries).where(among(summaries.c.key, outdated)).returning(summaries.c.topic_key)
        for topic in set(await tx.column(dropping)):
            await jobs.ask(tx, SUMMARIZE, topic)


async def echoes(tx: Tx, shelf: Shelf, text: str, unless_stating: str = "") -> list[int]:
    """Messages that say the same thing with no link to the memory, such as the plain remark before "remember that"."""
    return await stating(tx, _within_reach(shelf), text, unless_stating)


async def stating(tx: Tx, which: ColumnElement[bool], text: str, unless_stating: str = "") -> list[int]:
    """Return those of these messages that say what the text says."""
    anchors = sorted(set(_ANCHOR.findall(text)), key=lambda anchor: (-len(anchor), anchor))[:_ANCHORS_TRIED] or [text]
    said = func.lower(messages.c.text + " " + messages.c.quote)
    alike = or_(*(said.contains(anchor.lower(), autoescape=True) for anchor in anchors))
    found = await tx.all(select(messages.c.key, messages.c.text, messages.c.quote).where(which, alike))
    return await asyncio.to_thread(_stating, found, text, unless_stating) if found else []


def _stating(found: Sequence[Any], text: str, unless_stating: str) -> list[int]:
    words, newer = set(tokenize(text)), set(tokenize(unless_stating))
    if unless_stating and words <= newer:
        return []  # The new text only adds to the old, so nothing that was said has become wrong.
    exact, reading, keys = plain(text), read(text), []
    for key, *parts in found:
        said = "\n".join(parts)
        # One word alone is in too many messages that have nothing to do with it.
        in_full = words <= set(tokenize(said)) if len(words) > 1 else exact == plain(said)
        if in_full or _says_in_short(said, reading):
            keys.append(key)
    return keys


def _says_in_short(said: str, statement: AnalysedText) -> bool:
    """Whether it has every word that matters, as written or translated, and a name that ties it to the statement."""
    weighty = [word for word in statement.words if word.weight > LIGHT]
    tokens = set(tokenize(said))
    lacking = [word for word in weighty if not word.forms.keys() <= tokens]
    if len(weighty) < 2 or not tokens & _names(statement) or not all(word.entry.senses for word in lacking):
        return False
    other = read(said)
    senses = {sense for word in other.words for sense in word.entry.senses if other.language != statement.language}
    return all(senses.intersection(word.entry.senses) for word in lacking)


def _names(statement: AnalysedText) -> set[str]:
    """The tokens of its words that are not everyday ones."""
    unknown = (word for word in statement.words if word.weight > LIGHT and not word.entry.topics + word.entry.hints)
    return {form for word in unknown for form in word.forms if len(form) > 1 and not word.is_mention}


async def questions_naming(tx: Tx, memory: Memory) -> list[int]:
    """The questions that were answered from a memory, and that asked for it by a name of its own."""
    replies = await provenance.made_from(tx, Thing.MESSAGE, Thing.MEMORY, [memory.key])
    sources = await provenance.sources(tx, Thing.MESSAGE, replies, Thing.MESSAGE)
    asked = among(messages.c.key, [max(keys) for keys in sources.values() if keys])
    names = _names(read(memory.text)) if memory.kind in RECALLED else set()
    found = await tx.all(select(messages.c.key, messages.c.text).where(asked, messages.c.role == Role.TALK))
    return [key for key, text in found if names.intersection(tokenize(text))]


def _within_reach(shelf: Shelf) -> ColumnElement[bool]:
    """The messages in which a memory of this shelf could have been stated."""
    in_group = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.group_key == shelf.group))
    in_dm = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.person_key == shelf.owner))
    traits = shelf.scope.traits
    if not traits.has_owner:
        return in_group
    by_owner = messages.c.author_key == shelf.owner
    return (by_owner & in_group if traits.has_group else by_owner) | in_dm if traits.shared else in_dm


def holder(shelf: Shelf) -> str:
    """A person's shelves count as one, so that what they took back from one is not learned onto another."""
    return f"person:{shelf.owner}" if shelf.owner else f"group:{shelf.group}"


async def note_time(tx: Tx, name: str, at: datetime) -> None:
    """Move a holder's time forward, and never back."""
    noting = upsert(withdrawals).values(holder=name, at=at.timestamp(), message_key=0)
    later = withdrawals.c.at < at.timestamp()
    await tx.run(noting.on_conflict_do_update(index_elements=["holder"], set_={"at": at.timestamp()}, where=later))


async def bar_learning(tx: Tx, shelf: Shelf, now: datetime) -> None:
    """Nothing more is learned for this holder from the messages so far.

    It is the only rule that holds in other words and other languages, and it needs no trace of what was taken back.
    """
    last = await tx.value(select(func.max(messages.c.key))) or 0
    earlier = await tx.value(select(withdrawals.c.message_key).where(withdrawals.c.holder == holder(shelf))) or 0
    mark = {"at": now.timestamp(), "message_key": max(last, earlier)}
    marking = upsert(withdrawals).values(holder=holder(shelf), **mark)
    await tx.run(marking.on_conflict_do_update(index_elements=["holder"], set_=mark))


async def count_as_new(tx: Tx, message_key: int, now: datetime) -> None:
    """For learning, a message that was rewritten from end to end is as good as one sent now."""
    mark = {"at": now.timestamp(), "message_key": await tx.value(select(func.max(messages.c.key))) + 1}
    marking = upsert(withdrawals).values(holder=rewritten(message_key), **mark)
    await tx.run(marking.on_conflict_do_update(index_elements=["holder"], set_=mark))


def rewritten(message_key: int) -> str:
    return f"rewritten {message_key}"


async def learning_barred(tx: Tx, shelf: Shelf, message_key: int, sent: datetime) -> bool:
    mark = await tx.first(select(withdrawals).where(withdrawals.c.holder == holder(shelf)))
    if mark is None:
        return False
    anew = await tx.first(select(withdrawals).where(withdrawals.c.holder == rewritten(message_key)))
    key, at = (anew.message_key, anew.at) if anew else (message_key, sent.timestamp())
    return bool(key <= mark.message_key or at < mark.at)
