"""A list of memories as plain lines, or as Markdown."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bot.transfer.format import MARKDOWN_MARK
from bot.transfer.items import Skipped, Unreadable
from bot.transfer.readers import table
from bot.transfer.readers.rows import Row

_BULLET = re.compile(r"^(?:[-*+]\s+|[•・●]\s*|\d{1,4}[.)]\s+|\d{1,4}、)")
_MARKER = re.compile(r"^([^\S\n]*(?:[-*+]|\d{1,4}[.)]|#{1,6}))[\u00a0\u202f\u3000]", re.MULTILINE)
"""A marker with another kind of space after it, as text that is copied from a page or typed in Chinese has."""
_CHECKBOX = re.compile(r"^\[[ xX]\] +")
_FRONT_MATTER = re.compile(r"\A--- *\n(?:(?:[\w-]+:| +\S).*\n)+--- *$", re.MULTILINE)


def lines(text: str) -> list[Row]:
    stripped = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    return [
        Row(f"line {number}", {"text": _BULLET.sub("", line)})
        for number, line in stripped
        if any(map(str.isalnum, line)) and not line.startswith("```")
    ]


def markdown(name: str, text: str) -> tuple[list[Row], list[Skipped]]:
    """Each item of a list, paragraph or row of a table is one memory. Headings only arrange them."""
    if MARKDOWN_MARK in text:
        raise Unreadable(f"{name}: the Markdown export is for reading; import the JSON or the CSV export")
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), _MARKER.sub(r"\1 ", text))
    rows: list[Row] = []
    skipped: list[Skipped] = []
    for node in SyntaxTreeNode(MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)).walk():
        where = f"line {_line(node)}"
        if node.type == "paragraph" and (words := _CHECKBOX.sub("", _plain(node.children).strip())):
            rows.append(Row(where, {"text": words}))
        elif node.type == "table":
            found = table.rows_of([(_line(row), _cells(row)) for row in node.walk() if row.type == "tr"])
            rows += found or []
            skipped += [] if found else [Skipped("memories", "a table with no text column", f"{name}, {where}")]
        elif node.type in ("fence", "code_block", "html_block") and not node.content.startswith("<!--"):
            skipped.append(Skipped("memories", "a block of code or HTML", f"{name}, {where}"))
    return rows, skipped


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if not node.is_root and node.map else 0


def _cells(row: SyntaxTreeNode) -> list[str]:
    return [_plain(cell.children) for cell in row.children]


def _plain(nodes: Sequence[SyntaxTreeNode]) -> str:
    return "".join(map(_words, nodes))


def _words(node: SyntaxTreeNode) -> str:
    match node.type:
        case "softbreak" | "hardbreak":
            return " "
        case "code_inline":
            return f"`{node.content}`"
        case "s":  # Struck out, so no longer true.
            return ""
        case "link" if (label := _plain(node.children)) != node.attrs["href"]:
            return f"{label} ({node.attrs['href']})"
    return _plain(node.children) if node.children else node.content
