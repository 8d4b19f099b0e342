"""Fills a store in bulk, past the pipeline. What is asked about has real vectors, and the rest synthetic ones."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import func, insert, select, update

from benchmarks import workload
from benchmarks.phrases import ENGLISH, Phrases
from benchmarks.stage import ASKER, GROUP, PLATFORM, Stage
from memory.core import Core
from memory.embedding.vectors import pack
from memory.model import Draft, Place, Scope, Shelf
from memory.search.corpus import embed_statements
from memory.store import rooms, schema
from memory.store.spelling import folded_at_once
from memory.text.normalize import fingerprint

GROUP_SIZE = 1_000
OTHER_GROUP_SIZE = 100
_BATCH = 20_000


async def fill_group(stage: Stage, count: int = GROUP_SIZE) -> list[str]:
    """The group that is asked. Returns a question for each of its memories."""
    core = stage.app.core
    statements, questions = zip(*itertools.islice(workload.facts(0), count), strict=True)
    shelf = Shelf(Scope.GROUP, None, (await core.directory.group(PLATFORM, GROUP)).key)
    await _store(core, [shelf] * count, statements, await embed_statements(core.embedder, statements))
    return list(questions)


async def fill_others(stage: Stage, total: int) -> None:
    """Add other groups until the store holds `total` memories."""
    core = stage.app.core
    [template] = await embed_statements(core.embedder, ["A statement"])
    while (held := await _count(core, schema.memories)) < total:
        count = min(_BATCH, total - held)
        names = [f"other{held + start}" for start in range(0, count, OTHER_GROUP_SIZE)]
        keys = await _add(core, schema.groups, [{"id": name, "name": name, "roster_version": 0} for name in names])
        shelves = [Shelf(Scope.GROUP, None, keys[row // OTHER_GROUP_SIZE]) for row in range(count)]
        statements = [statement for statement, _ in itertools.islice(workload.facts(held), count)]
        await _store(core, shelves, statements, list(_like(template, count, held)))


async def add_members(stage: Stage, names: Sequence[str]) -> range:
    """Returns their keys."""
    core = stage.app.core
    ids = [f"member{number}" for number in range(len(names))]
    rows = [{"id": id, "name": name, "preferences": "{}"} for id, name in zip(ids, names, strict=True)]
    keys = await _add(core, schema.people, rows)
    stage.groups[GROUP].members.update(ids)
    group = await core.directory.group(PLATFORM, GROUP)
    async with core.db.write() as tx:
        await tx.many(
            insert(schema.memberships), [{"group_key": group.key, "person_key": key, "present": True} for key in keys]
        )
    await core.membership.doubt(PLATFORM)
    return keys


async def fill_members(stage: Stage, count: int) -> list[str]:
    """Members with a public and a local memory each. Returns questions about their duties."""
    core, keys = stage.app.core, await add_members(stage, [f"member{number}" for number in range(count)])
    group = await core.directory.group(PLATFORM, GROUP)
    duties = [f"I look after the {subject}" for subject in workload.SUBJECTS]
    tastes = [f"I like {subject.split()[1]} jokes" for subject in workload.SUBJECTS[:20]]
    for statements, scope in ((duties, Scope.LOCAL), (tastes, Scope.PUBLIC)):
        vectors = await embed_statements(core.embedder, statements)
        shelves = [Shelf(scope, key, group.key if scope is Scope.LOCAL else None) for key in keys]
        await _store(core, shelves, _repeated(statements, count), _repeated(vectors, count))
    return [f"Who should I ask about the {subject}?" for subject in workload.SUBJECTS[:count]]


async def fill_topic(stage: Stage, thread: str, count: int, threads: int = 1, phrases: Phrases = ENGLISH) -> None:
    """A thread of the group, or several, with this many messages in all, indexed as the background work would."""
    core, texts = stage.app.core, workload.talk(count, phrases)
    await stage.say(ASKER, next(texts), GROUP, thread, addressed=False)
    await stage.app.worker.lanes.idle()
    first = await core.db.reader.first(select(schema.topics).order_by(schema.topics.c.key.desc()))
    place = Place(await core.directory.person(PLATFORM, ASKER), await core.directory.group(PLATFORM, GROUP))
    length = count // threads
    others = [replace(place, thread=f"{thread}-{number}") for number in range(1, threads)]
    async with core.db.write(durable=False) as tx:
        same = {name: value for name, value in first._asdict().items() if name != "key"}
        await tx.many(insert(schema.topics), [same | {"address": p.address, "thread": p.thread} for p in others])
        await tx.run(update(schema.topics).where(schema.topics.c.key >= first.key).values(length=length))
        start = (await rooms.lengthen(tx, place.room, count - 1)).length - count + 1
    alike = {"room_key": first.room_key, "role": "talk", "author_key": place.person.key, "quote": "", "last_day": 0}
    alike |= {"withheld": False, "searchable": True, "fleeting": False, "embedder": core.embedder.name}
    began = core.clock().timestamp() - 60 * count
    for done in range(1, count, _BATCH):
        rows = [
            alike
            | {"topic_key": first.key + n // length, "number": n % length + 1, "position": start + n}
            | {"text": (text := next(texts)), "folded": folded_at_once(text)}
            | {"at": began + 60 * n, "vector": pack(vector)}
            for n, vector in enumerate(workload.synthetic_vectors(min(_BATCH, count - done), done + 1), done)
        ]
        async with core.db.write(durable=False) as tx:
            await tx.many(insert(schema.messages), rows)
    await stage.app.background.settle(timed=False)


async def _store(core: Core, shelves: Sequence[Shelf], statements: Sequence[str], vectors: Sequence[bytes]) -> None:
    first, now = await _count(core, schema.memories), core.clock().timestamp()
    author = (await core.directory.person(PLATFORM, ASKER)).key
    alike = {"kind": "fact", "state": "active", "origin": "asked", "revision": 1, "author_key": author, "persona": ""}
    alike |= {"created_at": now, "changed_at": now, "hint": "", "embedder": core.embedder.name}
    rows = [
        alike
        | {"id": f"b{number}", "shelf": shelf.key, "text": text, "name": text[:30], "position": number}
        | {"fingerprint": fingerprint(Draft(text)), "vector": vector}
        for number, (shelf, text, vector) in enumerate(zip(shelves, statements, vectors, strict=True), first)
    ]
    held = [
        {"shelf": s.key, "scope": s.scope, "owner_key": s.owner, "group_key": s.group, "version": 1}
        for s in set(shelves)
    ]
    async with core.db.write(durable=False) as tx:
        await tx.many(insert(schema.shelves), held)
        await tx.many(insert(schema.memories), rows)


async def _add(core: Core, table: Any, rows: list[dict[str, Any]]) -> range:
    first = await _count(core, table) + 1
    async with core.db.write(durable=False) as tx:
        await tx.many(insert(table), [row | {"key": key, "platform": PLATFORM} for key, row in enumerate(rows, first)])
    return range(first, first + len(rows))


async def _count(core: Core, table: Any) -> int:
    return await core.db.reader.value(select(func.max(table.c.key))) or 0


def _like(template: bytes, count: int, seed: int) -> Iterator[bytes]:
    """Random vectors in the stored form of a real one."""
    header = template[: -workload.DIMENSIONS]
    for vector in (workload.synthetic_vectors(count, seed) * 500).clip(-127, 127).astype("int8"):
        yield header + vector.tobytes()


def _repeated(items: Sequence[Any], count: int) -> list[Any]:
    return list(itertools.islice(itertools.cycle(items), count))
