"""Forgetting one fact of a memory. The fact becomes a memory of its own, so that it is restored and erased like any."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import select, update

from memory import access
from memory.access import View
from memory.editing.parts import TextPart, edited, joined, parts, with_sentence
from memory.memories.conflicts import ConflictFinder
from memory.memories.transaction import Transactions
from memory.model import Change, Draft, Memory, Origin, Period, State
from memory.outcomes import Done, Reason, Refused
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import memories, messages, revisions
from memory.text.normalize import fingerprint, plain
from memory.withdrawal import withdrawal


async def split_off(
    transactions: Transactions,
    finder: ConflictFinder,
    view: View,
    memory: Memory,
    dropped: Sequence[TextPart],
    period: Period | None,
) -> Done:
    """Make a forgotten memory of the dropped parts, and reword the memory to the rest."""
    rest = await finder.prepare(Draft(edited(memory.text, dropped=dropped), memory.kind, period))
    said = _statement(memory.text, dropped)
    gone = await finder.prepare(Draft(said, memory.kind, None if period else memory.period))

    async def attempt(old: Memory) -> Done:
        access.check_withdraw(view, old)
        if (old.text, old.state) != (memory.text, State.ACTIVE):
            raise Refused(Reason.CONFLICT)
        async with transactions.begin(view, held=[old]) as changes:
            theirs = {"author": old.author, "persona": old.persona, "formed_in": old.formed_in}
            fact = await changes.add(old.shelf, gone.draft, gone.embedded, state=State.FORGOTTEN, **theirs)
            # It was in use until now, so the talk that states it is withdrawn.
            fact = await changes.revise(replace(fact, state=State.ACTIVE), Change.FORGOTTEN, state=State.FORGOTTEN)
            equal = memories.c.shelf == old.shelf.key, memories.c.fingerprint == fingerprint(rest.draft)
            for twin in await rows.where(changes.tx, *equal, memories.c.persona == old.persona):
                await changes.revise(twin, Change.MERGED, state=State.FORGOTTEN)
            kept = await changes.reword(old, rest.draft, rest.embedded, origin=Origin.ASKED)
            await _hand_over(changes.tx, old, fact)
        return Done(Change.FORGOTTEN, kept, old, (fact,), messages_taken=changes.messages_taken)

    return await transactions.retry_on(view, memory.id, attempt)


async def _hand_over(tx: Tx, old: Memory, fact: Memory) -> None:
    """Tie the messages that were withheld to the fact, for when it is erased. An undo restores `old` alone."""
    linked = among(messages.c.key, await withdrawal.linked_messages(tx, [old.key]))
    for key in await tx.column(select(messages.c.key).where(linked, messages.c.withheld)):
        await provenance.link(tx, Thing.MESSAGE, key, Thing.MEMORY, [fact.key])
    await tx.run(update(revisions).where(revisions.c.memory_key == fact.key).values(batch=None))


async def strike_from_histories(tx: Tx, erased: Collection[int]) -> None:
    """Cut facts that are being erased out of the earlier texts of the memories that they were split from."""
    born_forgotten = revisions.c.number == 1, revisions.c.state == State.FORGOTTEN
    for fact in await tx.all(select(revisions).where(among(revisions.c.memory_key, erased), *born_forgotten)):
        at_once = select(revisions.c.memory_key).where(revisions.c.shelf == fact.shelf, revisions.c.at == fact.at)
        sources = set(await tx.column(at_once.where(revisions.c.change == Change.UPDATED))).difference(erased)
        for memory in (await rows.by_key(tx, sources)).values():
            gone = _said(fact.text) - _said(memory.text)
            for step in await tx.all(select(revisions).where(revisions.c.memory_key == memory.key)):
                if dropped := [part for part in parts(step.text) if plain(part.whole) in gone]:
                    content = rows.write_content(memory)
                    rest = {name: content[name] for name in ("period", "name", "hint")}
                    rest["text"] = edited(step.text, dropped=dropped) or memory.text
                    await tx.run(update(revisions).where(revisions.c.key == step.key).values(rest))


def _said(text: str) -> set[str]:
    return {plain(each) for part in parts(text) for each in (part.whole, part.fact.whole)}


def _statement(text: str, dropped: Sequence[TextPart]) -> str:
    statement = ""
    for part in joined(dropped, parts(text)):
        statement = with_sentence(statement, part.whole)
    return statement
