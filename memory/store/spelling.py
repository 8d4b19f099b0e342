"""Has the database rule out the texts that lack some words, so that they need not be fetched and folded."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Boolean, ColumnElement, or_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


def may_contain(text: ColumnElement[str], words: Collection[str]) -> ColumnElement[bool]:
    """True at least where the text, once folded, has one of these folded words.

    A database folds only ASCII as we do, so every other text passes. A "%" or "_" in a word merely lets more pass.
    """
    patterns = ("%" + word.replace("\\", "_") + "%" for word in sorted(words) if word.isascii())
    return or_(_IsBeyondAscii(text), *(_IsLike(text, pattern) for pattern in patterns))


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
