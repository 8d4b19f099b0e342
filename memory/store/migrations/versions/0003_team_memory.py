"""What a team's memory needs beyond the first release."""

import hashlib
import json
import time

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_DAY = 24 * 3_600
_PLACED_AT_ONCE = 2_000

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _record_erasures() -> None:
    """The record begins with the people and groups that were erased so far."""
    erasures = op.create_table(
        "erasures",
        sa.Column("key", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("act", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_erasures"),
        sa.UniqueConstraint("id", name="uq_erasures_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_erasures_subject", "erasures", ["subject"])
    for kind, table in (("person", "people"), ("group", "groups")):
        erased = f"SELECT platform, id, at FROM {table} JOIN withdrawals ON holder = :prefix || CAST(key AS TEXT)"
        for platform, id, at in op.get_bind().execute(sa.text(erased), {"prefix": f"erased {kind}:"}).all():
            subject = json.dumps([kind, platform, id])
            # The same in every copy of the store that is upgraded.
            entry = hashlib.blake2b(f"{subject} {at}".encode(), digest_size=8).hexdigest()
            op.execute(erasures.insert().values(id=entry, act="erased", subject=subject, detail="[]", at=at))
    op.execute("DELETE FROM withdrawals WHERE holder LIKE 'erased %'")


def upgrade() -> None:
    _add_workspaces()
    op.add_column("groups", sa.Column("closed", sa.Boolean()))
    op.add_column("dialogues", sa.Column("recent", sa.Text()))
    lapsing = sa.text("UPDATE marks SET expires_at = :at WHERE name LIKE :tokens AND expires_at IS NULL")
    op.execute(lapsing.bindparams(at=time.time() + 90 * 86_400, tokens="mcp-token:%"))
    _record_erasures()
    _add_retention()
    _add_inbox_sender()
    _add_joins()
    _add_rooms()
    _index_by_room()
    _link_people()
    _count_tokens()
    _track_reading()
    _prepare_reading()
    op.create_table(
        "set_aside",
        sa.Column("message_key", KEY, nullable=False),
        sa.Column("person_key", KEY, nullable=False),
        sa.Column("group_key", KEY, nullable=False),
        sa.PrimaryKeyConstraint("message_key", "person_key", name="pk_set_aside"),
        sa.ForeignKeyConstraint(["message_key"], ["messages.key"], name="fk_set_aside_message_key", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_set_aside_person_key"),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_set_aside_group_key"),
    )
    op.create_index("ix_set_aside_person_key", "set_aside", ["person_key"])


def _add_workspaces() -> None:
    """Slack's platform names its workspace. Discord tells its servers on connecting, and the config lists Telegram's."""
    op.add_column("groups", sa.Column("space", sa.Text()))
    op.execute("UPDATE groups SET space = platform WHERE platform NOT IN ('discord', 'telegram')")
    op.execute("UPDATE groups SET space = substr(platform, 7) WHERE substr(platform, 1, 6) = 'slack:'")


def _track_reading() -> None:
    op.create_table(
        "listening",
        sa.Column("group_key", KEY, nullable=False),
        sa.Column("heard_at", sa.Double(), nullable=False),
        sa.Column("missed_since", sa.Double()),
        sa.PrimaryKeyConstraint("group_key", name="pk_listening"),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_listening_group_key"),
    )
    op.create_table(
        "backfills",
        sa.Column("group_key", KEY, nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("taken", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("notice", sa.Text()),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("group_key", name="pk_backfills"),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_backfills_group_key"),
    )


def _prepare_reading() -> None:
    """Each group's first gap begins at the store's last message, when the bot was last known to run.

    An earlier withdrawal may have been an erasure, which left no words to recognize a repetition by.
    """
    heard = "SELECT DISTINCT group_key, :at FROM topics WHERE group_key IS NOT NULL"
    if last := op.get_bind().scalar(sa.text("SELECT max(at) FROM messages")):
        listening = sa.text(f"INSERT INTO listening (group_key, heard_at) {heard}")
        op.execute(listening.bindparams(sa.bindparam("at", min(last, time.time()), sa.Double())))
    op.execute(
        "INSERT INTO withdrawals (holder, at, message_key) SELECT 'wordless ' || holder, at, 0 FROM withdrawals"
        " WHERE substr(holder, 1, 6) IN ('person', 'group:') ON CONFLICT DO NOTHING"
    )


def _count_tokens() -> None:
    counts = ("requests", "failures", "input_tokens", "cached_tokens", "output_tokens")
    op.create_table(
        "model_usage",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("group_key", *counts)),
        sa.PrimaryKeyConstraint("day", "purpose", "group_key", name="pk_model_usage"),
    )


def _link_people() -> None:
    """The links start empty, and are made in the background."""
    op.add_column("messages", sa.Column("linked", sa.Boolean()))
    op.create_table(
        "cursors",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_cursors"),
    )
    _partial_index("ix_messages_unlinked", "messages", ["key"], "linked IS NULL")
    op.create_table(
        "former_names",
        sa.Column("group_key", KEY, nullable=False),
        sa.Column("person_key", KEY, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("group_key", "person_key", "name", name="pk_former_names"),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_former_names_group_key"),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_former_names_person_key"),
    )
    op.create_index("ix_former_names_person_key", "former_names", ["person_key"])
    op.create_table(
        "person_links",
        sa.Column("key", KEY, nullable=False),
        sa.Column("memory_key", KEY),
        sa.Column("revision", sa.Integer()),
        sa.Column("message_key", KEY),
        sa.Column("group_key", KEY),
        sa.Column("person_key", KEY, nullable=False),
        sa.Column("says", sa.Text(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_person_links"),
        sa.ForeignKeyConstraint(
            ["memory_key"], ["memories.key"], name="fk_person_links_memory_key", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["message_key"], ["messages.key"], name="fk_person_links_message_key", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_person_links_group_key"),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_person_links_person_key"),
        sqlite_autoincrement=True,
    )
    for columns in (["memory_key"], ["message_key"], ["group_key", "says", "person_key"], ["person_key"]):
        op.create_index(f"ix_person_links_{'_'.join(columns)}", "person_links", columns)


def _add_joins() -> None:
    """A Telegram group became a supergroup after the last message whose id says that it had not."""
    op.add_column("memberships", sa.Column("joined_at", sa.Double()))
    op.add_column("memberships", sa.Column("history_hidden", sa.Boolean()))
    op.add_column("groups", sa.Column("moved_at", sa.Double()))
    op.execute(
        "UPDATE groups SET moved_at = (SELECT max(at) + 1 FROM messages JOIN topics ON topics.key = topic_key"
        " WHERE group_key = groups.key AND substr(messages.id, 1, 1) = 'g') WHERE former_id IS NOT NULL"
    )


def _add_retention() -> None:
    """A store that is in use keeps the limits that were the defaults when its members were greeted.

    Its config may have given longer ones, and may not be at hand. So these apply only after a week, in which the config
    can replace them; and messages get no limit where they span so long that theirs must have been longer.
    """
    op.create_index(
        "ix_messages_fleeting",
        "messages",
        ["at"],
        sqlite_where=sa.text("fleeting = 1"),
        postgresql_where=sa.text("fleeting"),
    )
    op.create_table(
        "clock_readings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_clock_readings"),
    )
    retention = op.create_table(
        "retention",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("days", sa.Integer()),
        sa.Column("applies_from", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_retention"),
    )
    store = op.get_bind()
    if store.scalar(sa.text("SELECT EXISTS (SELECT 1 FROM people) OR EXISTS (SELECT 1 FROM groups)")):
        span = store.scalar(sa.text("SELECT max(at) - min(at) FROM messages")) or 0
        limits = {"message_days": 365 if span <= 366 * _DAY else None, "restore_days": 30}
        start = time.time() + 7 * _DAY
        op.bulk_insert(retention, [{"name": n, "days": days, "applies_from": start} for n, days in limits.items()])


def _add_rooms() -> None:
    """Each room reserves a position for each of its messages. Only the latest take theirs now."""
    op.create_table(
        "rooms",
        sa.Column("key", KEY, nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("length", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_rooms"),
        sa.UniqueConstraint("address", name="uq_rooms_address"),
        sqlite_autoincrement=True,
    )
    op.drop_column("topics", "version")
    op.add_column("topics", sa.Column("room_key", KEY, nullable=False, server_default="0"))
    for column in (
        sa.Column("room_key", KEY),
        sa.Column("position", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("reply_to", sa.Text()),
        sa.Column("first_day", sa.Integer()),
        sa.Column("last_day", sa.Integer()),
        sa.Column("folded", sa.Text()),
    ):
        op.add_column("messages", column)

    address = "COALESCE('group ' || CAST(group_key AS TEXT), 'dm ' || CAST(person_key AS TEXT) || ' ' || persona)"
    op.execute(f"INSERT INTO rooms (address, length, version) SELECT DISTINCT {address}, 0, 0 FROM topics ORDER BY 1")
    op.execute(f"UPDATE topics SET room_key = (SELECT key FROM rooms WHERE rooms.address = {address})")
    op.execute(
        """UPDATE rooms SET length = counted.length FROM (
            SELECT t.room_key, count(*) AS length FROM topics t JOIN messages m ON m.topic_key = t.key GROUP BY 1
        ) counted WHERE counted.room_key = rooms.key"""
    )
    op.execute(
        f"""UPDATE messages SET room_key = placed.room_key, position = placed.place FROM (
            SELECT m.key, t.room_key,
                r.length + 1 - row_number() OVER (PARTITION BY t.room_key ORDER BY m.at DESC, m.key DESC) AS place
            FROM (SELECT key, topic_key, at FROM messages ORDER BY at DESC, key DESC LIMIT {_PLACED_AT_ONCE}) m
            JOIN topics t ON t.key = m.topic_key JOIN rooms r ON r.key = t.room_key
        ) placed WHERE placed.key = messages.key"""
    )
    op.create_index("ix_messages_room_key_position", "messages", ["room_key", "position"], unique=True)
    op.create_index("ix_messages_room_key_at", "messages", ["room_key", "at"])
    _partial_index("ix_messages_naming_days", "messages", ["room_key", "last_day"], "last_day > 0")
    _partial_index("ix_messages_undated", "messages", ["key"], "last_day IS NULL")
    _partial_index("ix_messages_unfolded", "messages", ["key"], "folded IS NULL")


def _index_by_room() -> None:
    """The indexes of long topics become those of long rooms. They start empty, and are filled in the background."""
    op.execute(
        """INSERT INTO jobs (kind, subject, due_at, asked, failures)
        SELECT 'rebuild_vectors', '', 0, 1, 0 WHERE EXISTS (SELECT 1 FROM indexed_topics) ON CONFLICT DO NOTHING"""
    )
    op.execute("DELETE FROM reindex_queue")
    op.drop_table("postings")  # Far quicker than deleting its rows.
    op.create_table(
        "postings",
        sa.Column("room_key", KEY, nullable=False),
        sa.Column("term", sa.Integer(), nullable=False),
        sa.Column("message_key", KEY, nullable=False),
        sa.PrimaryKeyConstraint("room_key", "term", "message_key", name="pk_postings"),
        sa.ForeignKeyConstraint(["message_key"], ["messages.key"], name="fk_postings_message_key", ondelete="CASCADE"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_postings_message_key", "postings", ["message_key"])
    op.drop_index("ix_topics_long")
    op.drop_table("indexed_topics")
    _partial_index("ix_rooms_long", "rooms", ["length"], "length > 2560")
    op.create_table(
        "indexed_rooms",
        sa.Column("room_key", KEY, nullable=False),
        sa.Column("words_through", sa.BigInteger(), nullable=False),
        sa.Column("vectors_through", sa.BigInteger(), nullable=False),
        sa.Column("generation", sa.Text(), nullable=False),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.Column("by_signs", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("room_key", name="pk_indexed_rooms"),
        sa.ForeignKeyConstraint(["room_key"], ["rooms.key"], name="fk_indexed_rooms_room_key", ondelete="CASCADE"),
    )
    op.create_table(
        "analyses",
        sa.Column("message_key", KEY, nullable=False),
        sa.Column("analysis", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("message_key", name="pk_analyses"),
        sa.ForeignKeyConstraint(["message_key"], ["messages.key"], name="fk_analyses_message_key", ondelete="CASCADE"),
    )


def _partial_index(name: str, table: str, columns: list[str], where: str) -> None:
    op.create_index(name, table, columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


def _add_inbox_sender() -> None:
    op.add_column("inbox", sa.Column("sender", sa.Text()))
    store = op.get_bind()
    for key, payload in store.execute(sa.text("SELECT key, payload FROM inbox")).all():
        if user := json.loads(payload.partition(" ")[2]).get("user"):
            store.execute(sa.text("UPDATE inbox SET sender = :id WHERE key = :key"), {"id": user["id"], "key": key})
