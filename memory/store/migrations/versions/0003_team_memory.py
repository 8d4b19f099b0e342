"""What a team's memory needs beyond the first release."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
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
