"""Sentence vectors, and the indexes of long topics."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _cascade(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{owner}.key"], name=f"fk_{table}_{column}", ondelete="CASCADE")


def upgrade() -> None:
    is_long = sa.text("length > 2560")
    op.create_index("ix_topics_long", "topics", ["length"], sqlite_where=is_long, postgresql_where=is_long)
    op.create_table(
        "sentence_vectors",
        sa.Column("message_key", KEY, nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("message_key", name="pk_sentence_vectors"),
        _cascade("sentence_vectors", "message_key", "messages"),
    )
    op.create_table(
        "postings",
        sa.Column("topic_key", KEY, nullable=False),
        sa.Column("term", sa.Integer(), nullable=False),
        sa.Column("message_key", KEY, nullable=False),
        sa.PrimaryKeyConstraint("topic_key", "term", "message_key", name="pk_postings"),
        _cascade("postings", "message_key", "messages"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_postings_message_key", "postings", ["message_key"])
    op.create_table(
        "indexed_topics",
        sa.Column("topic_key", KEY, nullable=False),
        sa.Column("words_through", sa.BigInteger(), nullable=False),
        sa.Column("vectors_through", sa.BigInteger(), nullable=False),
        sa.Column("generation", sa.Text(), nullable=False),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("topic_key", name="pk_indexed_topics"),
        _cascade("indexed_topics", "topic_key", "topics"),
    )
    op.create_table(
        "reindex_queue",
        sa.Column("key", KEY, nullable=False),
        sa.Column("message_key", KEY, nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_reindex_queue"),
        _cascade("reindex_queue", "message_key", "messages"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_reindex_queue_message_key", "reindex_queue", ["message_key"])
