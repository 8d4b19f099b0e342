"""Brings a database up to this version's schema. Alembic is slow to import, so it is loaded only when there is work."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from memory.store.database import StoreError

_FOLDER = Path(__file__).parent
REVISIONS = sorted(file.name[:4] for file in (_FOLDER / "versions").glob("[0-9]*.py"))


def current(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def is_behind(found: str | None, where: str) -> bool:
    if found is not None and found not in REVISIONS:
        raise StoreError(f"{where} was written by a newer version of Omoide, and was left as it is; upgrade Omoide")
    return found != REVISIONS[-1]


def upgrade(connection: Connection, to: str = "head") -> None:
    """Run the missing migrations, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, to)
