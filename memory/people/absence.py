"""While someone is out of a group, what they said of themself there is withheld. It returns when they do."""

from sqlalchemy import delete, exists, select, update

from memory.model import Role, Scope, Shelf, State
from memory.search.history import filing
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Tx, among, upsert
from memory.store.provenance import Thing
from memory.store.schema import memories, messages, set_aside, shelves, summaries
from memory.withdrawal import withdrawal
from memory.withdrawal.finding import FactSearch, in_group


async def begin(tx: Tx, group: int, person: int) -> None:
    """Withhold the talk in the group that states or quotes a memory of the person's, and all that was made from it."""
    talk = in_group(group) & (messages.c.role == Role.TALK)
    theirs = memories.c.shelf.in_(select(shelves.c.shelf).where(shelves.c.owner_key == person))
    held = await rows.where(tx, theirs, memories.c.state == State.ACTIVE)
    if not held:
        return
    sources = await provenance.sources(tx, Thing.MEMORY, [memory.key for memory in held], Thing.MESSAGE)
    search = await FactSearch.of(tx, Shelf(Scope.LOCAL, person, group), [memory.text for memory in held], hearsay=False)
    stating = (await search.run(tx, talk, linked=set().union(*sources.values()))).keys
    # What is withheld for good is not set aside, or it would come back.
    returnable = ~messages.c.withheld | messages.c.key.in_(select(set_aside.c.message_key))
    made = among(messages.c.key, await provenance.descendants(tx, Thing.MESSAGE, stating))
    keys = await tx.column(select(messages.c.key).where(made, returnable))
    await withdrawal.hide(tx, keys)
    for key in keys:
        await tx.run(
            upsert(set_aside).values(message_key=key, group_key=group, person_key=person).on_conflict_do_nothing()
        )


async def end(tx: Tx, group: int, person: int) -> None:
    """Bring back what was withheld only because the person was out of the group."""
    ending = delete(set_aside).where(set_aside.c.group_key == group, set_aside.c.person_key == person)
    if not (keys := await tx.column(ending.returning(set_aside.c.message_key))):
        return
    searchable = messages.c.role.in_([Role.TALK, Role.REPLY]) & ~messages.c.fleeting
    freed = update(messages).where(among(messages.c.key, keys), messages.c.key.not_in(select(set_aside.c.message_key)))
    keys = await tx.column(freed.values(withheld=False, searchable=searchable).returning(messages.c.key))
    await withdrawal.touch_topics(tx, keys)
    await filing.queue(tx, keys)
    passed_over = exists().where(
        among(messages.c.key, keys),
        messages.c.topic_key == summaries.c.topic_key,
        messages.c.number.between(summaries.c.first, summaries.c.last),
    )
    await withdrawal.drop_summaries(tx, await tx.column(select(summaries.c.key).where(passed_over)))
