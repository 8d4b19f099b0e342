"""Takes the talk that states a withdrawn memory: withholds it, or cuts the fact out where a message says more."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, select

from memory.access import View
from memory.model import RECALLED, Audience, Memory, Role, Shelf
from memory.store import provenance
from memory.store.database import Tx, among
from memory.store.memories import moment
from memory.store.provenance import Thing
from memory.store.schema import messages, topics
from memory.text.lexicon import LIGHT
from memory.text.tokens import tokenize
from memory.text.words import read
from memory.withdrawal import learning_bar, withdrawal
from memory.withdrawal.finding import FactSearch, Found, in_dm, in_group
from memory.withdrawal.redacting import Redactor


async def withhold(tx: Tx, redactor: Redactor, view: View, memory: Memory, *, keeping: str = "") -> int:
    """Take what stated, targeted or showed a memory, but for the facts that its new text is `keeping`.

    Returns how many messages that is, as `count` does.
    """
    search = await FactSearch.of(tx, memory.shelf, [memory.text], keeping=keeping)
    found = await search.like(memory.key).run(tx, linked=await withdrawal.linked_messages(tx, [memory.key]))
    found.whole |= await questions_naming(tx, memory, keeping) - found.keys
    if keeping and (source := view.cause.source):  # The new text is a copy of it.
        found.whole.discard(source)
        found.rests.pop(source, None)
    taken = await _take(tx, redactor, view, memory, found)
    await learning_bar.mark(tx, memory.shelf, view.now, search.retracted)
    return taken


async def withhold_moved(tx: Tx, redactor: Redactor, view: View, memory: Memory, shelf: Shelf, *, asked: bool) -> int:
    """Withhold what showed a memory that moves to a shelf, and the talk that states it where it is no longer read."""
    await withdrawal.withhold_showings(tx, memory)
    search, taken = await FactSearch.of(tx, memory.shelf, [memory.text], hearsay=False), 0
    if shelf.scope.traits.audience <= Audience.GROUP:
        shut_out = select(topics.c.key).where(topics.c.group_key.is_not(None), topics.c.group_key != (shelf.group or 0))
        there = messages.c.topic_key.in_(shut_out)
        linked = await withdrawal.linked_messages(tx, [memory.key]) | await questions_naming(tx, memory)
        wider = search.like(memory.key).widened_to(messages.c.author_key == (shelf.owner or 0))
        found = await wider.run(tx, there, linked=linked)
        taken = await _take(tx, redactor, view, memory, found)
    if asked:
        await learning_bar.mark(tx, memory.shelf, view.now, search.retracted)
    return taken


async def count(tx: Tx, view: View, keys: Collection[int], *where: ColumnElement[bool]) -> int:
    """How many of these are people's messages that the asker may know of here, apart from their request."""
    own = in_dm(view.asker.key) | (messages.c.author_key == view.asker.key)
    here = in_group(view.group.key) if view.group else own
    people = among(messages.c.key, set(keys).difference(view.cause.messages)), messages.c.author_key.is_not(None)
    return sum(view.hears(moment(at)) for at in await tx.column(select(messages.c.at).where(*people, here, *where)))


async def questions_naming(tx: Tx, memory: Memory, keeping: str = "") -> set[int]:
    """The questions that were answered from a memory, and that asked for it by a name of its own."""
    replies = await provenance.made_from(tx, Thing.MESSAGE, Thing.MEMORY, [memory.key])
    sources = await provenance.sources(tx, Thing.MESSAGE, replies, Thing.MESSAGE)
    asked = among(messages.c.key, [max(keys) for keys in sources.values() if keys])
    names = _names(memory.text).difference(tokenize(keeping)) if memory.kind in RECALLED else set()
    found = await tx.all(select(messages.c.key, messages.c.text).where(asked, messages.c.role == Role.TALK))
    return {key for key, text in found if names.intersection(tokenize(text))}


async def _take(tx: Tx, redactor: Redactor, view: View, memory: Memory, found: Found) -> int:
    taken = await count(tx, view, found.keys, ~messages.c.withheld)
    whole = found.whole | await provenance.made_from(tx, Thing.MESSAGE, Thing.MESSAGE, found.rests)
    for key in whole:
        await provenance.link(tx, Thing.MESSAGE, key, Thing.MEMORY, [memory.key])  # For when it is erased.
    await withdrawal.withhold_messages(tx, whole)
    await withdrawal.unlink_messages(tx, [memory.key], found.rests)
    await redactor.redact(tx, found.rests)
    return taken


def _names(text: str) -> set[str]:
    """The tokens of its words that are not everyday ones."""
    unknown = (word for word in read(text).words if word.weight > LIGHT and not word.entry.topics + word.entry.hints)
    return {form for word in unknown for form in word.forms if len(form) > 1 and not word.is_mention}
