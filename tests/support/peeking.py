"""Looking into the embedded store of another process, without changing it."""

import sqlite3
from contextlib import closing

from memory.store.sqlite import FILE_NAME


def rows(folder, sql):
    with closing(sqlite3.connect(f"{(folder / FILE_NAME).as_uri()}?mode=ro", uri=True)) as db:
        yield from db.execute(sql)


def value(folder, sql):
    [(found,)] = rows(folder, sql)
    return found
