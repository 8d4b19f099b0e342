"""Keeping a CSV cell text. A spreadsheet runs what looks like a formula, and rewrites what looks like a number."""

import re

_RISKY = re.compile(
    r"""
      '* (?: \s* [=+\-@＝＋－＠] | [\t\r\n]
           | \s* [($€£¥.]? \d [\d\s.,:/%)eE+\-年月日]* (?: [ap]m )? \Z
           | \s* (?: true | false ) \s* \Z )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
