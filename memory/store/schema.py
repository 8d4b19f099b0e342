"""The tables. They are the same on SQLite and PostgreSQL, and a test holds the migrations to them.

Times are seconds since the epoch, and structured values are JSON text, so that both drivers return the same types.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

Key = BigInteger().with_variant(Integer, "sqlite")


def _keyed(name: str, *parts: Any) -> Table:
    """Define a table whose keys are never reused, since a reused key would inherit the links of what was erased."""
    return Table(name, metadata, Column("key", Key, primary_key=True), *parts, sqlite_autoincrement=True)


def _to(table: str, name: str, *, nullable: bool = True, primary_key: bool = False) -> Column[int]:
    return Column(name, Key, ForeignKey(f"{table}.key"), nullable=nullable, primary_key=primary_key)


def _required(name: str, type: Any) -> Column[Any]:
    return Column(name, type, nullable=False)


def _partial(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


people = _keyed(
    "people",
    _required("platform", Text),
    _required("id", Text),
    _required("name", Text),
    Column("username", Text),
    _required("preferences", Text),
    Column("last_language", Text),
    Column("profile_timezone", Text),
    UniqueConstraint("platform", "id"),
)

groups = _keyed(
    "groups",
    _required("platform", Text),
    _required("id", Text),
    _required("name", Text),
    # Moves whenever its members, or their names, may have changed.
    _required("roster_version", BigInteger),
    Column("former_id", Text),
    Column("space", Text),
    Column("closed", Boolean),
    Column("moved_at", Double),
    UniqueConstraint("platform", "id"),
)

# Who is, or was, in a group. `present` counts only while `confirmed_at`, when it was last known, is recent.
memberships = Table(
    "memberships",
    metadata,
    _to("groups", "group_key", nullable=False, primary_key=True),
    _to("people", "person_key", nullable=False, primary_key=True),
    _required("present", Boolean),
    Column("confirmed_at", Double),
    # When they last joined or came back, if the bot saw that, and whether the platform then hid the history from them.
    Column("joined_at", Double),
    Column("history_hidden", Boolean),
    Index(None, "person_key"),
)

# The names that someone had in a group before their present one. They are understood, and never shown.
former_names = Table(
    "former_names",
    metadata,
    _to("groups", "group_key", nullable=False, primary_key=True),
    _to("people", "person_key", nullable=False, primary_key=True),
    Column("name", Text, primary_key=True),
    Index(None, "person_key"),
)

# Every change to a shelf starts by moving its version, which locks it and outdates every cache of it.
shelves = Table(
    "shelves",
    metadata,
    Column("shelf", Text, primary_key=True),
    _required("scope", Text),
    _to("people", "owner_key"),
    _to("groups", "group_key"),
    _required("version", BigInteger),
    Index(None, "owner_key"),
    Index(None, "group_key"),
)

memories = _keyed(
    "memories",
    Column("id", Text, nullable=False, unique=True),
    Column("shelf", Text, ForeignKey("shelves.shelf"), nullable=False),
    _required("text", Text),
    _required("kind", Text),
    Column("period", Text),
    _required("state", Text),
    _required("origin", Text),
    _required("revision", Integer),
    _to("people", "author_key"),
    _to("groups", "formed_in"),
    _required("persona", Text),
    _required("created_at", Double),
    _required("changed_at", Double),
    _required("name", Text),
    _required("hint", Text),
    Column("position", Double),
    Column("contradicts", Key),
    # Equal statements have equal fingerprints. Only an active memory has one.
    Column("fingerprint", Text),
    Column("vector", LargeBinary),
    # The model that made the vector, or "" while there is none.
    _required("embedder", Text),
    UniqueConstraint("shelf", "persona", "fingerprint"),
    Index(None, "state", "changed_at"),
    Index(None, "embedder"),
    Index(None, "author_key"),
)

# A memory as each change left it. Revisions that one command made share a `batch`, and are undone together.
revisions = _keyed(
    "revisions",
    _to("memories", "memory_key", nullable=False),
    _required("number", Integer),
    _required("change", Text),
    _required("shelf", Text),
    _required("text", Text),
    _required("kind", Text),
    Column("period", Text),
    _required("state", Text),
    _required("origin", Text),
    _required("name", Text),
    _required("hint", Text),
    Column("position", Double),
    _to("people", "actor_key"),
    _required("at", Double),
    _to("topics", "topic_key"),
    Column("batch", Text),
    UniqueConstraint("memory_key", "number"),
    Index(None, "actor_key", "topic_key"),
)

# All the topics of a group, or of a DM with one persona. Adding a message locks its room, and then its topic.
rooms = _keyed(
    "rooms",
    Column("address", Text, nullable=False, unique=True),
    # The position of its latest message.
    _required("length", BigInteger),
    # Moves whenever a message already in it is edited, withheld or removed.
    _required("version", BigInteger),
)

topics = _keyed(
    "topics",
    # The place, thread and persona. A topic gives up its address when someone asks for a new one.
    Column("address", Text, unique=True),
    _to("groups", "group_key"),
    _to("people", "person_key"),
    # The platform's id for a DM, which is all that a deletion there names.
    _required("dm", Text),
    _required("thread", Text),
    _required("persona", Text),
    _required("length", BigInteger),
    _required("active_at", Double),
    # The index entries that its replies are shown, as [memory id, fingerprint, name, hint].
    Column("snapshot", Text),
    Column("room_key", Key, nullable=False, server_default="0"),
    Index(None, "group_key"),
    Index(None, "person_key"),
)

messages = _keyed(
    "messages",
    _to("topics", "topic_key", nullable=False),
    _required("number", BigInteger),
    _required("role", Text),
    _to("people", "author_key"),
    Column("id", Text),
    _required("text", Text),
    _required("quote", Text),
    _required("at", Double),
    # It stated, targeted or showed something that has since been withdrawn.
    _required("withheld", Boolean),
    # It may be searched and summarized: it is talk or a reply, is not withheld, and its author keeps history.
    _required("searchable", Boolean),
    # Its author keeps no history, so it goes when it leaves the recent window, or after a day.
    _required("fleeting", Boolean),
    # None where it may never be learned from, then False until it has been.
    Column("learned", Boolean),
    Column("vector", LargeBinary),
    # The model that made the vector, "" while it waits for one, and None where it needs none.
    Column("embedder", Text),
    # None until a message from before an upgrade has been placed. See `placing`.
    Column("room_key", Key),
    # Its place in the room, in order of arrival.
    Column("position", BigInteger, nullable=False, server_default="0"),
    # The platform's id for the message that it answers.
    Column("reply_to", Text),
    # The ordinals of the days that its text names: 0 if it names none, and None until it has been read for them.
    Column("first_day", Integer),
    Column("last_day", Integer),
    # None until it has been linked to the people that it names.
    Column("linked", Boolean),
    # Its text once folded: "" for one in ASCII, which needs no copy, and None until it has been worked out.
    Column("folded", Text),
    UniqueConstraint("topic_key", "number"),
    Index(None, "room_key", "position", unique=True),
    Index(None, "room_key", "at"),
    _partial("ix_messages_naming_days", "room_key", "last_day", where="last_day > 0"),
    _partial("ix_messages_undated", "key", where="last_day IS NULL"),
    _partial("ix_messages_unfolded", "key", where="folded IS NULL"),
    _partial("ix_messages_unlinked", "key", where="linked IS NULL"),
    Index(None, "id"),
    Index(None, "author_key"),
    Index(None, "at"),
    Index(None, "embedder"),
    Index(None, "learned"),
    Index("ix_messages_fleeting", "at", sqlite_where=text("fleeting = 1"), postgresql_where=text("fleeting")),
)

summaries = _keyed(
    "summaries",
    _to("topics", "topic_key", nullable=False),
    _required("layer", Text),
    _required("text", Text),
    _required("first", BigInteger),
    _required("last", BigInteger),
    Index(None, "topic_key", "first", "last"),
)

# What each memory, message and summary was made from. Forgetting and erasing walk it.
provenance = Table(
    "provenance",
    metadata,
    Column("made_type", Text, primary_key=True),
    Column("made_key", Key, primary_key=True),
    Column("source_type", Text, primary_key=True),
    Column("source_key", Key, primary_key=True),
    Index(None, "source_type", "source_key"),
    sqlite_with_rowid=False,
)

# Whom a memory or a message names, and what it says of them. See `links`.
person_links = _keyed(
    "person_links",
    Column("memory_key", Key, ForeignKey("memories.key", ondelete="CASCADE")),
    # The memory's revision that it was read from.
    Column("revision", Integer),
    Column("message_key", Key, ForeignKey("messages.key", ondelete="CASCADE")),
    # None for a public memory.
    _to("groups", "group_key"),
    _to("people", "person_key", nullable=False),
    _required("says", Text),
    _required("start", Integer),
    _required("end", Integer),
    Index(None, "memory_key"),
    Index(None, "message_key"),
    Index(None, "group_key", "says", "person_key"),
    Index(None, "person_key"),
)

# How far background work has got through a table, by its keys.
cursors = Table("cursors", metadata, Column("name", Text, primary_key=True), _required("position", BigInteger))

# The groups that the bot is in, on platforms that keep their talk. See `listening`.
listening = Table(
    "listening",
    metadata,
    _to("groups", "group_key", nullable=False, primary_key=True),
    # When the bot came, or last caught up.
    _required("heard_at", Double),
    # The start of a gap that has not been read to its end.
    Column("missed_since", Double),
)

# The groups whose earlier history is being read. See `backfills`.
backfills = Table(
    "backfills",
    metadata,
    _to("groups", "group_key", nullable=False, primary_key=True),
    _required("since", Double),
    _required("locale", Text),
    _required("position", Text),
    _required("taken", Integer),
    _required("failures", Integer),
    Column("notice", Text),
    _required("due_at", Double),
)

# Messages that are withheld only while a person is out of a group.
set_aside = Table(
    "set_aside",
    metadata,
    Column("message_key", Key, ForeignKey("messages.key", ondelete="CASCADE"), primary_key=True),
    _to("people", "person_key", nullable=False, primary_key=True),
    _to("groups", "group_key", nullable=False),
    Index(None, "person_key"),
)

# When a person or a group last withdrew something: nothing is learned for them from messages up to then.
withdrawals = Table(
    "withdrawals",
    metadata,
    Column("holder", Text, primary_key=True),
    _required("at", Double),
    _required("message_key", Key),
)

# Where one person stands in one topic: the question put to them, the list they saw, the memory they touched.
dialogues = Table(
    "dialogues",
    metadata,
    _to("topics", "topic_key", nullable=False, primary_key=True),
    _to("people", "person_key", nullable=False, primary_key=True),
    Column("question", Text),
    Column("asked_at", Double),
    # The message that raised the question, whose words the question may hold.
    Column("message_key", Key),
    _required("listed", Text),
    Column("touched", Text),
    Column("recent", Text),
    Index(None, "asked_at"),
)

# Digests of the events already taken in. They hold no content, so they outlive an erasure.
deliveries = Table(
    "deliveries",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    _required("at", Double),
    sqlite_with_rowid=False,
)

# What was erased or taken back, by ids alone, so that no restore or import undoes it. See `erasures`.
erasures = _keyed(
    "erasures",
    Column("id", Text, nullable=False, unique=True),
    _required("act", Text),
    _required("subject", Text),
    _required("detail", Text),
    _required("at", Double),
    Index(None, "subject"),
)

# Events that were acknowledged and have not yet taken effect. Each lane is taken in the order of its keys.
inbox = _keyed(
    "inbox",
    _required("lane", Text),
    _required("payload", Text),
    _required("at", Double),
    Column("message_key", Key),
    # The platform's id for whoever sent it. A deletion has none.
    Column("sender", Text),
    Index(None, "lane"),
)

# Background work, named by its kind and subject and holding no text. Asking again while it runs moves `asked`.
jobs = _keyed(
    "jobs",
    _required("kind", Text),
    _required("subject", Text),
    _required("due_at", Double),
    _required("asked", Integer),
    _required("failures", Integer),
    Column("error", Text),
    UniqueConstraint("kind", "subject"),
    Index(None, "due_at"),
)

# Small facts that lapse or happen once: a notice given, a day's allowance, the hash of a link or a token.
marks = Table(
    "marks",
    metadata,
    Column("name", Text, primary_key=True),
    _to("people", "person_key"),
    _required("count", Integer),
    Column("expires_at", Double),
    Index(None, "person_key"),
    Index(None, "expires_at"),
)

# A language model's requests and tokens. `day` is an ordinal, and `group_key` is 0 for DMs.
model_usage = Table(
    "model_usage",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("group_key", BigInteger, primary_key=True),
    *(
        _required(name, BigInteger)
        for name in ("requests", "failures", "input_tokens", "cached_tokens", "output_tokens")
    ),
)

# The limits on keeping things that the store has been given, by their names in `Limits`. No `days` means for ever.
retention = Table(
    "retention",
    metadata,
    Column("name", Text, primary_key=True),
    Column("days", Integer),
    # Until then nothing expires by it.
    _required("applies_from", Double),
)

# Times that the clock has shown: the last that was `trusted`, and the first of those now `doubted`.
clock_readings = Table(
    "clock_readings",
    metadata,
    Column("name", Text, primary_key=True),
    _required("at", Double),
)
