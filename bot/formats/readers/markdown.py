"""A list of memories as Markdown. Each item of a list, paragraph or row of a table is one memory."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bot.formats.format import MARKDOWN_MARK
from bot.formats.items import Unreadable
from bot.formats.readers import privacy, table
from bot.formats.readers.listing import WHOLE_FILE, Listing
from bot.formats.readers.notes import CHECKBOX

LARGEST = 2 << 20
"""In bytes. The parser needs far more memory than a table's or JSON's does."""
MOST_LINES = 50_000
DEEPEST = 32

_MOST_TOKENS = 12 * MOST_LINES
_LONGEST_PARSED = 10_000
"""A longer paragraph keeps its markup, since the parser's time can grow with the square."""
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": 4 * DEEPEST}).enable("table").disable("reference")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_MARKER = re.compile(r"^([^\S\n]*+(?:[-*+]|\d{1,4}[.)]|#{1,6}))[\u00a0\u202f\u3000]", re.MULTILINE)
"""A marker with another kind of space after it, as text that is copied from a page or typed in Chinese has."""
_OPENING = re.compile(r">|(?:[-*+]|\d{1,9}[.)])(?=\s)")
_OPENINGS = re.compile(rf"^(?:[ \t]*+(?:{_OPENING.pattern}))++", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A--- *\n(?:(?:[\w-]+:| +\S).*\n(?:- .*\n)*+)++--- *$", re.MULTILINE)
_COMMENT = re.compile(r"(?<!`)<!--.*?(-->[ \t]*|\Z)", re.DOTALL)
_CODE_OR_WORD = re.compile(r"(`++).+?\1|[!-_a-~]+")
_TECHNICAL = re.compile(r"\\[A-Za-z0-9]|^[A-Za-z]:\\|[A-Za-z0-9)]\*+[A-Za-z0-9(]|/\*|__\w+__")
"""A path, a product or a name in code, whose stars, underscores and backslashes are not markup."""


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


def read(name: str, text: str) -> Listing:
    if MARKDOWN_MARK in text:
        raise Unreadable(f"{name}: the Markdown export is for reading; import the JSON or the CSV export")
    if text.count("\n") > MOST_LINES:
        raise Unreadable(f"{name}: a Markdown list may have at most {MOST_LINES:,} lines; split it")
    listing, parsed = Listing(name), _Tokens(name)
    text = _without_comments(listing, _without_front_matter(listing, _MARKER.sub(r"\1 ", text)))
    if _is_crowded(text):
        raise Unreadable(f"{name}: it has too many items, levels and cells; split it")
    _BLOCKS.block.parse(text, _BLOCKS, {}, parsed)
    tokens, lines = iter(parsed), text.split("\n")
    marked_at: int | None = None  # The level of the last marked paragraph: the rest of its item belongs to it.
    above = ""  # The paragraph just before, if it is in no list.
    for token in tokens:
        where = f"line {_line(token)}"
        if token.type.endswith("list_open") and privacy.introduces(above):
            listing.mark_private()
        if token.nesting >= 0:
            above = ""
        if marked_at is not None and token.level < marked_at:
            marked_at = None
        if token.type == "heading_open":
            listing.heading(where, next(tokens).content, int(token.tag[1]))
        elif token.type == "paragraph_open":
            source = next(tokens).content
            words, marked = CHECKBOX.sub("", _plain(listing, source, where)), privacy.marked(source)
            if marked and token.level and marked_at is None:
                marked_at = token.level
            if not token.level:
                above = words
                if privacy.is_title(source.partition("\n")[0]):
                    listing.mark_private()
            if privacy.is_title(above) or (marked and privacy.is_label(words) and _has_sublist(token, lines)):
                listing.ignore("headings", where)
            elif words:
                listing.add_text(where, words, private=marked or marked_at is not None)
        elif token.type == "table_open":
            if marked_at is not None:
                listing.mark_private()
            if not table.add_rows(listing, _table(listing, tokens, lines)):
                listing.skip("a table with no text column", where)
        elif token.type in ("fence", "code_block", "html_block"):
            listing.skip("a block of code or HTML", where)
            if token.type == "html_block" and privacy.mentioned(token.content):
                listing.mark_private()
    return listing


def _is_crowded(text: str) -> bool:
    """Whether it has more than the parser may make, which the parser would take seconds to find."""
    openings = sum(len(_OPENING.findall(run)) for run in _OPENINGS.findall(text))
    return openings > 2 * MOST_LINES or 3 * text.count("|") > _MOST_TOKENS


def _without_front_matter(listing: Listing, text: str) -> str:
    if not (found := _FRONT_MATTER.match(text)):
        return text
    listing.ignore("front matter", "line 1")
    fields = (line.partition(":") for line in found[0].split("\n"))
    if any(
        privacy.field_marks(name, value.strip(" \"'")) if colon else privacy.mentioned(name)
        for name, colon, value in fields
    ):
        listing.mark_private(WHOLE_FILE)
    return "\n" * found[0].count("\n") + text[found.end() :]


def _without_comments(listing: Listing, text: str) -> str:
    line, counted_to = 1, 0

    def blank(comment: re.Match[str]) -> str:
        nonlocal line, counted_to
        line, counted_to = line + text.count("\n", counted_to, comment.start()), comment.start()
        if not comment[1]:
            raise Unreadable(f"{listing.name}, line {line}: a comment opens with <!-- and is not closed")
        listing.ignore("comments", f"line {line}")
        return ("(private) " if privacy.mentioned(comment[0]) else "") + "\n" * comment[0].count("\n")

    return _COMMENT.sub(blank, text)


def _table(listing: Listing, tokens: Iterator[Token], lines: list[str]) -> list[table.Line]:
    rows: list[table.Line] = []
    for token in takewhile(lambda token: token.type != "table_close", tokens):
        if token.type == "tr_open":
            number, row = _line(token), takewhile(lambda token: token.type != "tr_close", tokens)
            cells = [_plain(listing, cell.content, f"line {number}") for cell in row if cell.type == "inline"]
            if len(re.split(r"(?<!\\)\|", lines[number - 1].strip(" \t>|"))) > len(cells):
                raise Unreadable(f"{listing.name}, line {number}: it has more cells than the header. Write a | as \\|")
            rows.append((number, cells))
    return rows


def _has_sublist(paragraph: Token, lines: list[str]) -> bool:
    """Whether it is an item's paragraph, and the line after it is indented further."""
    start, end = paragraph.map or (0, 0)
    indents = [len(line) - len(line.lstrip()) for line in (lines[start], *lines[end : end + 1]) if line.strip()]
    return paragraph.level > 0 and indents[-1] > indents[0]


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _plain(listing: Listing, source: str, where: str) -> str:
    """Returns a paragraph's words without their markup. What is struck out is no longer true, and is left out."""
    if len(source) > _LONGEST_PARSED:
        return source
    words: list[str] = []
    struck, link_from, address = 0, 0, ""
    for token in _INLINE.parseInline(_CODE_OR_WORD.sub(_literal, source))[0].children or ():
        if token.type in ("s_open", "s_close"):
            struck += token.nesting
            if not struck:
                listing.ignore("struck-out text", where)
        elif struck:
            continue
        elif token.type in ("softbreak", "hardbreak"):
            words.append(" ")
        elif token.type == "code_inline":
            words.append(f"`{token.content}`")
        elif token.type == "image":
            words.append(f"{token.content} ({token.attrs['src']})")
        elif token.type == "link_open":
            link_from, address = len(words), str(token.attrs["href"])
        elif token.type == "link_close" and "".join(words[link_from:]) != address:
            words.append(f" ({address})")
        else:
            words.append(token.content)
    return "".join(words).strip()


def _literal(found: re.Match[str]) -> str:
    return re.sub(r"[\\*_]", r"\\\g<0>", found[0]) if not found[1] and _TECHNICAL.search(found[0]) else found[0]
