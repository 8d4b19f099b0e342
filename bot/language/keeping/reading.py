"""Puts a message's clauses together again, as a request."""

from dataclasses import dataclass
from itertools import groupby

from bot.language.keeping.clauses import ReadClause, Roles, clause_spans, read_clauses
from bot.language.keeping.splitting import split
from memory.understanding import Understanding

_LIKELY = 0.45
_SURE = 0.7
_MARGIN = 0.1
_UNLIKELY = 0.3
_MOST_CLAUSES = 12
_BRACKETS = ("()", "（）", "[]", "【】")


@dataclass(frozen=True, slots=True)
class Keeping:
    statement: str
    """As typed, less the request and any remarks around it. Empty if the message states nothing of its own."""
    fact: float
    """How surely it does, from about 0 to 1."""
    keep: float
    """How surely it asks that something be kept."""
    wide: bool
    """It asks for the whole workspace, in words that are no part of the statement."""
    clarity: float
    """How surely its least clear clause has the role that it was given."""
    other: bool
    """It asks a question, or for something else."""


async def read_keeping(understanding: Understanding, text: str, statement: str = "") -> Keeping | None:
    """`statement` is what the grammar took for one. None for a long text, and while the models cannot be had."""
    spans, at = clause_spans(text), text.find(statement)
    if len(spans) > _MOST_CLAUSES or not (whole := await read_clauses(understanding, text, spans)):
        return None
    marked = (at, at + len(statement)) if statement and at >= 0 else None
    clauses = [part for clause in whole for part in await split(understanding, text, clause, marked)]
    roles = [clause.roles for clause in clauses]
    return Keeping(
        _statement(text, clauses) if any(map(_states, roles)) else "",
        fact=max(each.fact for each in roles),
        keep=max((each.keep for _, each in (*whole, *clauses) if each.keep > each.remark), default=0),
        wide=any(map(_widens, roles)),
        clarity=min(max(each) for each in roles),
        other=any(each.other >= max(_LIKELY, each.keep + _MARGIN, each.wide, each.fact, each.remark) for each in roles),
    )


def _states(roles: Roles) -> bool:
    """A clause that could not be parted from its request still states its fact."""
    return roles.fact >= _SURE or roles.fact >= max(_UNLIKELY, roles.remark, roles.other, roles.asks)


def _widens(roles: Roles) -> bool:
    """Where the clause does not ask to keep, it may be one more fact: "…, and every team presents"."""
    margin = 0 if roles.keep >= _LIKELY else _MARGIN
    return roles.wide >= max(_LIKELY, roles.fact, roles.remark, roles.other) + margin


def _is_aside(roles: Roles) -> bool:
    """In doubt, words stay with the statement."""
    return not _states(roles) and max(roles.asks, roles.remark) >= _LIKELY


def _statement(text: str, clauses: list[ReadClause]) -> str:
    """From its first clause to its last, less any in between that ask for the workspace."""
    own = [place for place, clause in enumerate(clauses) if not _is_aside(clause.roles)]
    runs = groupby(clauses[own[0] : own[-1] + 1], key=lambda clause: _widens(clause.roles))
    kept = [list(run) for widens, run in runs if not widens]
    return " ".join(_closed(text, run[0].span[0], run[-1].span[1]) for run in kept)


def _closed(text: str, start: int, end: int) -> str:
    """The words, with the other half of a bracket that stands just outside them."""
    for opening, closing in map(tuple, _BRACKETS):
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        end += unclosed > 0 and text[end : end + 1] == closing
        start -= unclosed < 0 and text[start - 1 : start] == opening
    return text[start:end]
