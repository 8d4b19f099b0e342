"""Has the database rule out the messages that lack some words, so that they need not be fetched and folded.

A database folds only ASCII as we do. Any other text is folded in the background, and passes until then.
"""

import asyncio
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Boolean, ColumnElement, bindparam, case, false, or_, select, true, update
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from memory.store.database import Database, Prepared
from memory.store.schema import messages
from memory.text.tokens import fold

_BATCH = 256

_m = messages.c
_WAITING = Prepared(select(_m.key, _m.text).where(_m.folded.is_(None)).order_by(_m.key).limit(_BATCH))
_STORE = update(messages).where(_m.key == bindparam("message"), _m.text == bindparam("saying"))


def may_contain(words: Collection[str]) -> ColumnElement[bool]:
    """True of at least the messages whose text, once folded, has one of these folded words.

    A "%" or "_" in a word merely lets more pass.
    """
    sought = sorted(word for word in words if not any(other in word for other in words if other != word))
    in_text = _has_any(_m.text, [word for word in sought if word.isascii()])
    return case((_m.folded == "", in_text), (_m.folded != "", _has_any(_m.folded, sought)), else_=true())


def folded(text: str) -> str:
    """What a message has for `folded`."""
    return "" if text.isascii() else fold(text)


def folded_at_once(text: str) -> str | None:
    """Like `folded`, but None where that takes work."""
    return "" if text.isascii() else None


async def fold_waiting(db: Database) -> bool:
    """Fold one batch, and say whether there was one."""
    if not (batch := await db.reader.all(_WAITING)):
        return False
    rows = await asyncio.to_thread(
        lambda: [{"message": key, "saying": text, "folded": folded(text)} for key, text in batch]
    )
    async with db.write(durable=False) as tx:
        await tx.many(_STORE, rows)
    return True


def _has_any(text: ColumnElement[str], words: Iterable[str]) -> ColumnElement[bool]:
    return or_(false(), *(_IsLike(text, "%" + word.replace("\\", "_") + "%") for word in words))


class _IsLike(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_IsLike)
def _ilike(element: _IsLike, compiler: SQLCompiler, **options: Any) -> str:
    text, pattern = (compiler.process(clause, **options) for clause in element.clauses)
    return f'({text} COLLATE "C" ILIKE {pattern})'  # In a Turkish database, "I" would be no capital of "i".


@compiles(_IsLike, "sqlite")
def _like(element: _IsLike, compiler: SQLCompiler, **options: Any) -> str:
    text, pattern = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({text} LIKE {pattern})"
