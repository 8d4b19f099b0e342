"""Has the database rule out the messages that lack some words, so that they need not be fetched and folded.

A database folds only ASCII as we do. Any other text is folded in the background, and passes until then.
"""

import asyncio
from collections.abc import Collection
from typing import Any

from sqlalchemy import Boolean, ColumnElement, bindparam, func, or_, select, update
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from memory.store.database import Database, Prepared
from memory.store.schema import messages
from memory.text.tokens import fold

_BATCH = 256

_m = messages.c
_SPELLED = func.coalesce(func.nullif(_m.folded, ""), _m.text)
_WAITING = Prepared(select(_m.key, _m.text).where(_m.folded.is_(None)).order_by(_m.key).limit(_BATCH))
_STORE = update(messages).where(_m.key == bindparam("message"), _m.text == bindparam("saying"))


def may_contain(words: Collection[str]) -> ColumnElement[bool]:
    """True of at least the messages whose text, once folded, has one of these folded words.

    A "%" or "_" in a word merely lets more pass.
    """
    likes = {word: _IsLike(_SPELLED, "%" + word.replace("\\", "_") + "%") for word in sorted(words)}
    beyond_ascii = or_(_m.folded.is_(None), *(like for word, like in likes.items() if not word.isascii()))
    return or_(*(like for word, like in likes.items() if word.isascii()), beyond_ascii & _IsBeyondAscii(_m.text))


def folded(text: str) -> str:
    """What a message has for `folded`. A copy is kept only where the database could not make do with the text."""
    copy = fold(text)
    return "" if copy.encode() == text.encode().lower() else copy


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


class _IsBeyondAscii(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


class _IsLike(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_IsBeyondAscii)
def _by_pattern(element: _IsBeyondAscii, compiler: SQLCompiler, **options: Any) -> str:
    return f"({compiler.process(element.clauses, **options)} ~ '[^[:ascii:]]')"


@compiles(_IsBeyondAscii, "sqlite")
def _by_length(element: _IsBeyondAscii, compiler: SQLCompiler, **options: Any) -> str:
    text = compiler.process(element.clauses, **options)
    return f"(length({text}) < length(CAST({text} AS BLOB)))"


@compiles(_IsLike)
def _ilike(element: _IsLike, compiler: SQLCompiler, **options: Any) -> str:
    text, pattern = (compiler.process(clause, **options) for clause in element.clauses)
    return f'({text} COLLATE "C" ILIKE {pattern})'  # In a Turkish database, "I" would be no capital of "i".


@compiles(_IsLike, "sqlite")
def _like(element: _IsLike, compiler: SQLCompiler, **options: Any) -> str:
    text, pattern = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({text} LIKE {pattern})"
