"""What a team's memory needs beyond the first release."""

import hashlib
import json
import time

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_DAY = 24 * 3_600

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
    op.add_column("groups", sa.Column("space", sa.Text()))
    op.add_column("groups", sa.Column("closed", sa.Boolean()))
    lapsing = sa.text("UPDATE marks SET expires_at = :at WHERE name LIKE :tokens AND expires_at IS NULL")
    op.execute(lapsing.bindparams(at=time.time() + 90 * 86_400, tokens="mcp-token:%"))
    _record_erasures()
    _add_retention()
    _add_inbox_sender()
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


def _add_inbox_sender() -> None:
    op.add_column("inbox", sa.Column("sender", sa.Text()))
    store = op.get_bind()
    for key, payload in store.execute(sa.text("SELECT key, payload FROM inbox")).all():
        if user := json.loads(payload.partition(" ")[2]).get("user"):
            store.execute(sa.text("UPDATE inbox SET sender = :id WHERE key = :key"), {"id": user["id"], "key": key})
