"""People, shelves, memories, messages, provenance and the queues."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "deliveries",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_deliveries"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "groups",
        sa.Column("key", KEY, nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("roster_version", sa.BigInteger(), nullable=False),
        sa.Column("former_id", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("key", name="pk_groups"),
        sa.UniqueConstraint("platform", "id", name="uq_groups_platform_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "inbox",
        sa.Column("key", KEY, nullable=False),
        sa.Column("lane", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("message_key", KEY, nullable=True),
        sa.PrimaryKeyConstraint("key", name="pk_inbox"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_inbox_lane", "inbox", ["lane"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("key", KEY, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("asked", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("key", name="pk_jobs"),
        sa.UniqueConstraint("kind", "subject", name="uq_jobs_kind_subject"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_due_at", "jobs", ["due_at"], unique=False)
    op.create_table(
        "people",
        sa.Column("key", KEY, nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("username", sa.Text(), nullable=True),
        sa.Column("preferences", sa.Text(), nullable=False),
        sa.Column("last_language", sa.Text(), nullable=True),
        sa.Column("profile_timezone", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("key", name="pk_people"),
        sa.UniqueConstraint("platform", "id", name="uq_people_platform_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "provenance",
        sa.Column("made_type", sa.Text(), nullable=False),
        sa.Column("made_key", KEY, nullable=False),
        sa.Column("source_type", sa.Text(), nullable=False),
        sa.Column("source_key", KEY, nullable=False),
        sa.PrimaryKeyConstraint("made_type", "made_key", "source_type", "source_key", name="pk_provenance"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_provenance_source_type_source_key", "provenance", ["source_type", "source_key"], unique=False)
    op.create_table(
        "withdrawals",
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("message_key", KEY, nullable=False),
        sa.PrimaryKeyConstraint("holder", name="pk_withdrawals"),
    )
    op.create_table(
        "marks",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("person_key", KEY, nullable=True),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_marks_person_key"),
        sa.PrimaryKeyConstraint("name", name="pk_marks"),
    )
    op.create_index("ix_marks_expires_at", "marks", ["expires_at"], unique=False)
    op.create_index("ix_marks_person_key", "marks", ["person_key"], unique=False)
    op.create_table(
        "memberships",
        sa.Column("group_key", KEY, nullable=False),
        sa.Column("person_key", KEY, nullable=False),
        sa.Column("present", sa.Boolean(), nullable=False),
        sa.Column("confirmed_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_memberships_group_key"),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_memberships_person_key"),
        sa.PrimaryKeyConstraint("group_key", "person_key", name="pk_memberships"),
    )
    op.create_index("ix_memberships_person_key", "memberships", ["person_key"], unique=False)
    op.create_table(
        "shelves",
        sa.Column("shelf", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("owner_key", KEY, nullable=True),
        sa.Column("group_key", KEY, nullable=True),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_shelves_group_key"),
        sa.ForeignKeyConstraint(["owner_key"], ["people.key"], name="fk_shelves_owner_key"),
        sa.PrimaryKeyConstraint("shelf", name="pk_shelves"),
    )
    op.create_index("ix_shelves_group_key", "shelves", ["group_key"], unique=False)
    op.create_index("ix_shelves_owner_key", "shelves", ["owner_key"], unique=False)
    op.create_table(
        "topics",
        sa.Column("key", KEY, nullable=False),
        sa.Column("address", sa.Text(), nullable=True),
        sa.Column("group_key", KEY, nullable=True),
        sa.Column("person_key", KEY, nullable=True),
        sa.Column("dm", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("persona", sa.Text(), nullable=False),
        sa.Column("length", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("active_at", sa.Double(), nullable=False),
        sa.Column("snapshot", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["group_key"], ["groups.key"], name="fk_topics_group_key"),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_topics_person_key"),
        sa.PrimaryKeyConstraint("key", name="pk_topics"),
        sa.UniqueConstraint("address", name="uq_topics_address"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_topics_group_key", "topics", ["group_key"], unique=False)
    op.create_index("ix_topics_person_key", "topics", ["person_key"], unique=False)
    op.create_table(
        "dialogues",
        sa.Column("topic_key", KEY, nullable=False),
        sa.Column("person_key", KEY, nullable=False),
        sa.Column("question", sa.Text(), nullable=True),
        sa.Column("asked_at", sa.Double(), nullable=True),
        sa.Column("message_key", KEY, nullable=True),
        sa.Column("listed", sa.Text(), nullable=False),
        sa.Column("touched", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["person_key"], ["people.key"], name="fk_dialogues_person_key"),
        sa.ForeignKeyConstraint(["topic_key"], ["topics.key"], name="fk_dialogues_topic_key"),
        sa.PrimaryKeyConstraint("topic_key", "person_key", name="pk_dialogues"),
    )
    op.create_index("ix_dialogues_asked_at", "dialogues", ["asked_at"], unique=False)
    op.create_table(
        "memories",
        sa.Column("key", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("shelf", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("period", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("author_key", KEY, nullable=True),
        sa.Column("formed_in", KEY, nullable=True),
        sa.Column("persona", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("hint", sa.Text(), nullable=False),
        sa.Column("position", sa.Double(), nullable=True),
        sa.Column("contradicts", KEY, nullable=True),
        sa.Column("fingerprint", sa.Text(), nullable=True),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author_key"], ["people.key"], name="fk_memories_author_key"),
        sa.ForeignKeyConstraint(["formed_in"], ["groups.key"], name="fk_memories_formed_in"),
        sa.ForeignKeyConstraint(["shelf"], ["shelves.shelf"], name="fk_memories_shelf"),
        sa.PrimaryKeyConstraint("key", name="pk_memories"),
        sa.UniqueConstraint("id", name="uq_memories_id"),
        sa.UniqueConstraint("shelf", "persona", "fingerprint", name="uq_memories_shelf_persona_fingerprint"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_memories_author_key", "memories", ["author_key"], unique=False)
    op.create_index("ix_memories_embedder", "memories", ["embedder"], unique=False)
    op.create_index("ix_memories_state_changed_at", "memories", ["state", "changed_at"], unique=False)
    op.create_table(
        "messages",
        sa.Column("key", KEY, nullable=False),
        sa.Column("topic_key", KEY, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("author_key", KEY, nullable=True),
        sa.Column("id", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("withheld", sa.Boolean(), nullable=False),
        sa.Column("searchable", sa.Boolean(), nullable=False),
        sa.Column("fleeting", sa.Boolean(), nullable=False),
        sa.Column("learned", sa.Boolean(), nullable=True),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.Column("embedder", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["author_key"], ["people.key"], name="fk_messages_author_key"),
        sa.ForeignKeyConstraint(["topic_key"], ["topics.key"], name="fk_messages_topic_key"),
        sa.PrimaryKeyConstraint("key", name="pk_messages"),
        sa.UniqueConstraint("topic_key", "number", name="uq_messages_topic_key_number"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_messages_at", "messages", ["at"], unique=False)
    op.create_index("ix_messages_author_key", "messages", ["author_key"], unique=False)
    op.create_index("ix_messages_embedder", "messages", ["embedder"], unique=False)
    op.create_index("ix_messages_id", "messages", ["id"], unique=False)
    op.create_index("ix_messages_learned", "messages", ["learned"], unique=False)
    op.create_table(
        "summaries",
        sa.Column("key", KEY, nullable=False),
        sa.Column("topic_key", KEY, nullable=False),
        sa.Column("layer", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.Column("last", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["topic_key"], ["topics.key"], name="fk_summaries_topic_key"),
        sa.PrimaryKeyConstraint("key", name="pk_summaries"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_summaries_topic_key_first_last", "summaries", ["topic_key", "first", "last"], unique=False)
    op.create_table(
        "revisions",
        sa.Column("key", KEY, nullable=False),
        sa.Column("memory_key", KEY, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("change", sa.Text(), nullable=False),
        sa.Column("shelf", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("period", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("hint", sa.Text(), nullable=False),
        sa.Column("position", sa.Double(), nullable=True),
        sa.Column("actor_key", KEY, nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("topic_key", KEY, nullable=True),
        sa.Column("batch", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["actor_key"], ["people.key"], name="fk_revisions_actor_key"),
        sa.ForeignKeyConstraint(["memory_key"], ["memories.key"], name="fk_revisions_memory_key"),
        sa.ForeignKeyConstraint(["topic_key"], ["topics.key"], name="fk_revisions_topic_key"),
        sa.PrimaryKeyConstraint("key", name="pk_revisions"),
        sa.UniqueConstraint("memory_key", "number", name="uq_revisions_memory_key_number"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_revisions_actor_key_topic_key", "revisions", ["actor_key", "topic_key"], unique=False)
