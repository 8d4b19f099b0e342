"""Gives a new store its tables by repeating the SQL that the migrations once sent, which is far quicker than they are."""

from sqlalchemy import event

from memory.store import migrations

_migrate = migrations.upgrade
_recorded = {}


def upgrade(connection, to="head"):
    """Stand in for `migrations.upgrade`. That still makes each process's first store, and upgrades every earlier one."""
    dialect = connection.dialect.name
    if to != "head" or migrations.current(connection) is not None:
        _migrate(connection, to)
    elif dialect in _recorded:
        for statement, parameters in _recorded[dialect]:
            connection.exec_driver_sql(statement, parameters)
    else:
        _recorded[dialect] = _record(connection)


def _record(connection):
    sent = []

    def note(_connection, _cursor, statement, parameters, _context, _many):
        if not statement.lstrip().startswith(("SELECT", "PRAGMA")):
            sent.append((statement, parameters))

    event.listen(connection, "before_cursor_execute", note)
    try:
        _migrate(connection)
    finally:
        event.remove(connection, "before_cursor_execute", note)
    return sent
