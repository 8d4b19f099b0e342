"""Notes in Markdown. Each item of a list, line of a paragraph or row of a table is one memory."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bot.formats.format import MARKDOWN_MARK
from bot.formats.items import Unreadable
from bot.formats.readers import privacy, properties, table
from bot.formats.readers.listing import Listing
from bot.formats.readers.markdown_text import only_links, plain, unwrapped
from bot.formats.readers.outline import EMPHASIS, ITEM, LINE, Outline

LARGEST = 2 << 20
"""In bytes. The parser needs far more memory than a table's or JSON's does."""
MOST_LINES = 50_000
DEEPEST = 32

_MOST_TOKENS = 12 * MOST_LINES
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": 4 * DEEPEST}).enable("table").disable("reference")
_MARKER = re.compile(r"^([^\S\n]*+(?:[-*+]|\d{1,4}[.)]|#{1,6}))[\u00a0\u202f\u3000]", re.MULTILINE)
"""A marker with another kind of space after it, as text that is copied from a page or typed in Chinese has."""
_OPENING = re.compile(r">|(?:[-*+]|\d{1,9}[.)])(?=\s)")
_OPENINGS = re.compile(rf"^(?:[ \t]*+(?:{_OPENING.pattern}))++", re.MULTILINE)
_EMPHASISED = re.compile(r"(\*\*|__)[^*_\n]{1,60}(?<![.。!])\1[:：]?")


class _Tokens(list[Token]):
    """Stops the parser at a limit. Left alone, it would drop whatever lies too deep."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._line = 1

    def append(self, token: Token) -> None:
        self._line = _line(self[-1]) or self._line if self else 1
        if token.level > 2 * DEEPEST + 1:
            raise Unreadable(f"{self._name}, line {self._line}: it is nested more than {DEEPEST} levels deep")
        if len(self) >= _MOST_TOKENS:
            raise Unreadable(f"{self._name}, line {self._line}: it has too many items and cells; split it")
        super().append(token)


def read(outline: Outline, text: str) -> Listing:
    name = outline.listing.name
    if MARKDOWN_MARK in text:
        raise Unreadable(f"{name}: the Markdown export is for reading; import the JSON or the CSV export")
    if text.count("\n") > MOST_LINES:
        raise Unreadable(f"{name}: a Markdown list may have at most {MOST_LINES:,} lines; split it")
    text, parsed = properties.taken_out(outline, _MARKER.sub(r"\1 ", text)), _Tokens(name)
    if _is_crowded(text):
        raise Unreadable(f"{name}: it has too many items, levels and cells; split it")
    _BLOCKS.block.parse(text, _BLOCKS, {}, parsed)
    _Reader(outline, text.split("\n")).read(iter(parsed))
    return outline.finish()


class _Reader:
    def __init__(self, outline: Outline, lines: list[str]) -> None:
        self._outline = outline
        self._listing = outline.listing
        self._lines = lines
        self._marked_at: int | None = None
        """The level of the last marked paragraph: the rest of its item belongs to it."""
        self._above = ""
        """The paragraph just before, if it is in no list."""
        self._lists = 0

    def read(self, tokens: Iterator[Token]) -> None:
        listing = self._listing
        for token in tokens:
            where = f"line {_line(token)}"
            if token.type.endswith("list_open") and privacy.introduces(self._above):
                listing.mark_private()
            self._lists += token.nesting if token.tag in ("ul", "ol") else 0
            if token.nesting >= 0:
                self._above = ""
            if self._marked_at is not None and token.level < self._marked_at:
                self._marked_at = None
            if token.type == "heading_open":
                source, rank = next(tokens).content, int(token.tag[1])
                listing.heading(source, rank)
                depth = self._depth if self._has_sublist(token) else rank
                self._outline.heading(where, " ".join(plain(listing, source, where).split()), depth)
            elif token.type == "paragraph_open":
                self._paragraph(token, next(tokens).content, where)
            elif token.type == "table_open":
                if self._marked_at is not None:
                    listing.mark_private()
                table.add_any_rows(listing, _table(listing, tokens, self._lines))
                self._outline.adopt(self._depth + 1)
            elif token.type in ("fence", "code_block", "html_block"):
                listing.skip("a block of code or HTML", where)
                if token.type == "html_block" and privacy.mentioned(token.content):
                    listing.mark_private()

    @property
    def _depth(self) -> int:
        return ITEM + self._lists if self._lists else LINE

    def _paragraph(self, token: Token, source: str, where: str) -> None:
        words, marked = plain(self._listing, source, where), privacy.marked(source)
        typed = [(number, line.strip()) for number, line in enumerate(words.split("\n"), _line(token))]
        lines = unwrapped([line for line in typed if line[1]], always=self._lists > 0)
        first = source.partition("\n")[0]
        if marked and token.level and self._marked_at is None:
            self._marked_at = token.level
        if not token.level:
            self._above = " ".join(words.split())
            self._outline.gap()
            if privacy.is_title(first):
                self._listing.mark_private()
        for number, line in lines:
            where, opens = f"line {number}", number == _line(token)
            if marked and privacy.is_label(line) and self._has_sublist(token):
                self._outline.heading(where, line, self._depth)
            elif opens and not token.level and (privacy.is_title(line) or _EMPHASISED.fullmatch(first)):
                if privacy.is_label(line) or privacy.mentioned(line):
                    self._listing.heading(line)
                self._outline.heading(where, line, EMPHASIS)
            elif any(map(str.isalnum, line)) or marked:
                private = marked or self._marked_at is not None
                self._outline.line(where, line, self._depth, private=private, links_only=only_links(source))
            else:
                self._listing.ignore("lines without words", where)

    def _has_sublist(self, token: Token) -> bool:
        """Whether it opens an item, and the line after it is indented further."""
        start, end = token.map or (0, 0)
        lines = (self._lines[start], *self._lines[end : end + 1])
        indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
        return token.level > 0 and indents[-1] > indents[0]


def _is_crowded(text: str) -> bool:
    """Whether it has more than the parser may make, which the parser would take seconds to find."""
    openings = sum(len(_OPENING.findall(run)) for run in _OPENINGS.findall(text))
    return openings > 2 * MOST_LINES or 3 * text.count("|") > _MOST_TOKENS


def _table(listing: Listing, tokens: Iterator[Token], lines: list[str]) -> list[table.Line]:
    rows: list[table.Line] = []
    for token in takewhile(lambda token: token.type != "table_close", tokens):
        if token.type == "tr_open":
            number, row = _line(token), takewhile(lambda token: token.type != "tr_close", tokens)
            cells = [plain(listing, cell.content, f"line {number}") for cell in row if cell.type == "inline"]
            if len(re.split(r"(?<!\\)\|", lines[number - 1].strip(" \t>|"))) > len(cells):
                raise Unreadable(f"{listing.name}, line {number}: it has more cells than the header. Write a | as \\|")
            rows.append((number, cells))
    return rows


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0
