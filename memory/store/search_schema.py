"""The tables behind the search over earlier messages. Everything in them can be made again from the messages."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    literal_column,
)

from memory.store.schema import Key, metadata, rooms

LONG = 2560
"""A room is indexed but for this many of its latest messages. The partial index below repeats the number."""

# Written into the statement, since a planner will not match a bound value to a partial index.
is_long: ColumnElement[bool] = rooms.c.length > literal_column(str(LONG))
Index("ix_rooms_long", rooms.c.length, sqlite_where=is_long, postgresql_where=is_long)


def _owned_by(table: str, name: str, *, primary_key: bool = True) -> Column[int]:
    return Column(name, Key, ForeignKey(f"{table}.key", ondelete="CASCADE"), nullable=False, primary_key=primary_key)


# For a message of several sentences, their vectors end to end. They are of the same model as the message's own.
sentence_vectors = Table(
    "sentence_vectors",
    metadata,
    _owned_by("messages", "message_key"),
    Column("vectors", LargeBinary, nullable=False),
)

# The keyword index of long rooms. A term is the checksum of a token.
postings = Table(
    "postings",
    metadata,
    Column("room_key", Key, primary_key=True),
    Column("term", Integer, primary_key=True),
    _owned_by("messages", "message_key"),
    Index(None, "message_key"),
    sqlite_with_rowid=False,
)

# What the ranker reads from each message that is in the keyword index. One that has no row is read afresh.
analyses = Table(
    "analyses",
    metadata,
    _owned_by("messages", "message_key"),
    Column("analysis", LargeBinary, nullable=False),
)

# Up to which number a long room is in each index, and where in Chroma its vectors are.
indexed_rooms = Table(
    "indexed_rooms",
    metadata,
    _owned_by("rooms", "room_key"),
    Column("words_through", BigInteger, nullable=False),
    Column("vectors_through", BigInteger, nullable=False),
    Column("generation", Text, nullable=False),
    Column("embedder", Text, nullable=False),
    # The store has outgrown Chroma, so they are not there.
    Column("by_signs", Boolean, nullable=False),
)

# Messages of long rooms that were edited, and that the index named by `part` has yet to take in again.
reindex_queue = Table(
    "reindex_queue",
    metadata,
    Column("key", Key, primary_key=True),
    _owned_by("messages", "message_key", primary_key=False),
    Column("part", Text, nullable=False),
    Index(None, "message_key"),
    sqlite_autoincrement=True,
)
