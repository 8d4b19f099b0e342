"""Compares the copy of the store from the end of each round with what the ledger says that it should hold."""

import re
from collections import Counter, defaultdict
from datetime import timedelta

import chromadb

from memory.search.history.chroma import CollectionId
from memory.search.history.filing import BLOCK
from memory.store.folder import VECTORS_NAME
from memory.store.search_schema import LONG
from tests.soak import traffic
from tests.support import peeking

KEPT_FOR = timedelta(days=1)

SAID = """
    SELECT messages.id, people.id, groups.id, thread, text, withheld FROM messages
    JOIN people ON people.key = author_key JOIN topics ON topics.key = topic_key
    LEFT JOIN groups ON groups.key = group_key WHERE role IN ('talk', 'command')"""
IN_CHROMA = """
    SELECT generation, room_key, embedder, vectors_through FROM indexed_rooms WHERE vectors_through AND NOT by_signs"""
UNDONE = {
    "events left in the inbox": "SELECT key FROM inbox",
    "messages never embedded": "SELECT id FROM messages WHERE searchable AND (embedder = '' OR vector IS NULL)",
    "messages never learned from": "SELECT id FROM messages WHERE learned = 0",
    "jobs that failed": "SELECT kind FROM jobs WHERE failures > 0",
    "events answered twice": """
        SELECT source_key FROM provenance JOIN messages asked ON asked.key = source_key
        JOIN messages reply ON reply.key = made_key AND reply.role = 'notice'
        WHERE made_type = 'message' AND source_type = 'message' AND asked.role = 'command'
        GROUP BY source_key HAVING count(*) > 1""",
    "messages missing from the keyword index": """
        SELECT id FROM messages JOIN indexed_rooms USING (room_key) WHERE searchable AND position <= words_through
        AND length(text) > 10  -- A word or two may all be too common to index.
        AND NOT EXISTS (SELECT 1 FROM postings WHERE message_key = messages.key)""",
    "rooms whose index is behind": f"""
        SELECT key FROM rooms LEFT JOIN indexed_rooms ON room_key = key
        WHERE EXISTS (SELECT 1 FROM messages WHERE messages.room_key = rooms.key AND searchable AND position
        BETWEEN coalesce(min(words_through, vectors_through), 0) + 1 AND length - {LONG + BLOCK})""",
}


class Expected:
    """What the events so far add up to. It knows nothing of the bot."""

    def __init__(self, count):
        self._count = count
        self._done = Counter()
        self.now = None
        self.said, self.texts, self.facts, self.forgotten = {}, {}, {}, {}

    def __str__(self):
        return ", ".join(f"{count:,} {kind}" for kind, count in self._done.most_common())

    def follow(self, event):
        self._done[event.do] += 1
        self.now = traffic.moment(event.number, self._count)
        match event.do:
            case "edit":
                self.texts[event.target] = event.text
            case "delete":
                self.texts[event.target] = None
            case "talk" | "decide" | "remember" | "forget" | "ask":
                self.said[event.number], self.texts[event.number] = event, event.text
        if event.do in ("remember", "decide"):
            self.facts[event.number] = traffic.statement(event)
        elif event.do == "forget":
            self.forgotten[event.target] = event.number

    def is_due(self, number):
        """Whether what an event left may have expired."""
        return traffic.moment(number, self._count) < self.now - KEPT_FOR

    def drop_expired(self):
        for number in [number for number in self.said if self.is_due(number + 10 * traffic.BATCH)]:
            del self.said[number], self.texts[number]


def rounds(folder):
    """Yield each copy of the store, with what it should hold."""
    with (folder / "ledger").open() as ledger:
        expected = Expected(sum(1 for _ in ledger))
    for event in traffic.read_ledger(folder / "ledger"):
        expected.follow(event)
        if (copy := folder / f"after-{event.number + 1}").exists():
            expected.drop_expired()
            yield copy, expected


def faults(copy, expected):
    """Each kind of fault in a copy, with the events or rows that have it."""
    found = defaultdict(list)
    for kind, which in (*_of_messages(copy, expected), *_of_memories(copy, expected), *_of_chroma(copy)):
        found[kind].append(which)
    return dict(found) | {kind: rows for kind, sql in UNDONE.items() if (rows := list(peeking.rows(copy, sql)))}


def _of_messages(copy, expected):
    stored = Counter()
    for id, user, group, thread, text, withheld in peeking.rows(copy, SAID):
        stored[number := int(id)] += 1
        if (event := expected.said.get(number)) is None:
            yield "messages that should have expired", number
        elif expected.texts[number] is None:
            yield "deleted messages that are there", number
        elif (user, group, thread, text) != (event.user, event.group, event.thread, expected.texts[number]):
            yield "messages with the wrong words or place", number
        elif event.do in ("talk", "decide") and withheld != (number in expected.forgotten):
            yield "talk that is wrongly withheld or shown", number
    yield from (("messages doubled", number) for number, times in stored.items() if times > 1)
    for number, text in expected.texts.items():
        if text and number not in stored and not expected.is_due(number):
            yield "messages lost", number


def _of_memories(copy, expected):
    stored = defaultdict(list)
    for text, state, revision in peeking.rows(copy, "SELECT text, state, revision FROM memories"):
        stored[text].append((state, revision))
    for number, text in expected.facts.items():
        found, forgetting = stored.pop(text, []), expected.forgotten.get(number)
        if forgetting is None and found != [("active", 1)]:
            yield "memories lost, doubled or changed", number
        elif forgetting and found != [("forgotten", 2)] and (found or not expected.is_due(forgetting)):
            yield "memories not forgotten just once", number
    yield from (("memories that nobody stated", text) for text in stored)

    values = {traffic.names(number)[1]: number for number in expected.forgotten}
    shown = "SELECT text FROM messages WHERE role != 'notice' AND NOT withheld UNION ALL SELECT text FROM summaries"
    for (text,) in peeking.rows(copy, shown):
        yield from (
            ("forgotten facts that are back", values[word]) for word in re.findall(r"\w+", text) if word in values
        )


def _of_chroma(copy):
    for generation, room, embedder, through in peeking.rows(copy, IN_CHROMA):
        path, settings = copy / VECTORS_NAME / generation, chromadb.Settings(anonymized_telemetry=False)
        with chromadb.PersistentClient(path, settings) as client:
            ids = client.get_collection(CollectionId(generation, room, embedder).name).get(include=[])["ids"]
        there = set(map(int, ids))
        due = f"SELECT id, position FROM messages WHERE room_key = {room} AND searchable AND position <= {through}"
        yield from (
            ("messages missing from Chroma", id) for id, position in peeking.rows(copy, due) if position not in there
        )
