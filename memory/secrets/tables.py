"""Secrets in a pasted table: the cells under a heading such as "password", or beside it."""

import re
from collections.abc import Iterator
from itertools import islice

from memory.secrets.candidates import fills
from memory.secrets.values import Extent
from memory.secrets.vocabulary import Label, label_of_name
from memory.text.patterns import lazy_re

_LINE = lazy_re(r"[^\n]+")
_CELLS = tuple(map(lazy_re, (r"[^|│]+", r"[^\t]+", r"[^,、]+", r"[^;]+", r"\S+(?: \S+)*", r"\S+")))
"""The ways in which a line is cut into cells, in the order that they are tried."""
_HEADING = lazy_re(r"[^\W\d][\w ()/'#.-]{0,29}|#")
_PADDING = " \t\r*`\"'"
_RULE = lazy_re(r"[\s|│:+=─┼-]+")

Cell = tuple[int, str]
"""Where a cell's text starts, and that text."""


def find(text: str) -> tuple[list[Extent], list[Extent]]:
    """Return the secrets, and the rows of headings, in which "password" says nothing of the word after it."""
    secrets: list[Extent] = []
    headings: list[Extent] = []
    lines = [line for line in _LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    at = 0
    while at < len(lines):
        found = _columns(lines, at)
        if found:
            headings.append(lines[at].span())
            secrets += (secret for row in found for secret in row)
        elif "|" in lines[at][0] or "\t" in lines[at][0]:
            secrets += _beside(lines[at])
        at += 1 + len(found)
    return secrets, headings


def _columns(lines: list[re.Match[str]], at: int) -> list[list[Extent]]:
    """Return the secrets in each row of the table that this line heads, if it heads one with a column of them."""
    for cell in _CELLS:
        names = [name for _, name in islice(_cells(cell, lines[at]), 30)]
        if len(names) < 2 or not all(map(_HEADING.fullmatch, names)):
            continue
        labels = [label_of_name(name) for name in names]
        # Single spaces also part the words of a sentence, so there a column of accounts must show it to be a table.
        if set(labels) <= {None, Label.ACCOUNT} or (cell is _CELLS[-1] and Label.ACCOUNT not in labels):
            continue
        rows = []
        for below in range(at + 1, len(lines)):
            cells = list(_cells(cell, lines[below]))
            if len(cells) < 2 or (cell is _CELLS[-1] and len(cells) != len(names)):
                break
            rows.append(
                [_extent(each) for label, each in zip(labels, cells, strict=False) if label and fills(label, each[1])]
            )
        if rows and not _is_sideways(labels, names):
            return rows
    return []


def _is_sideways(labels: list[Label | None], names: list[str]) -> bool:
    """Whether this is a name and its value, which only look like two headings."""
    return len(names) == 2 and labels[1] is None and any(map(str.isdigit, names[1]))


def _beside(line: re.Match[str]) -> Iterator[Extent]:
    cells = list(_cells(_CELLS[0] if "|" in line[0] else _CELLS[1], line))
    if len(cells) == 2 and (label := label_of_name(cells[0][1])) and fills(label, cells[1][1]):
        yield _extent(cells[1])


def _cells(cell: re.Pattern[str], line: re.Match[str]) -> Iterator[Cell]:
    for match in cell.finditer(line[0].rstrip()):
        yield line.start() + match.end() - len(match[0].lstrip(_PADDING)), match[0].strip(_PADDING)


def _extent(cell: Cell) -> Extent:
    return cell[0], cell[0] + len(cell[1])
