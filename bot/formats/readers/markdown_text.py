"""A Markdown paragraph as words, with what Obsidian, Logseq and Notion add to the syntax."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt

from bot.formats.readers import phrasing
from bot.formats.readers.listing import Listing

_LONGEST_PARSED = 10_000
"""A longer paragraph keeps its markup, since the parser's time can grow with the square."""
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_CODE = r"(?P<code>(?P<ticks>`++).+?(?P=ticks))"
_CODE_OR_WORD = re.compile(r"(`++).+?\1|[!-_a-~]+")
_TECHNICAL = re.compile(r"\\[A-Za-z0-9]|^[A-Za-z]:\\|[A-Za-z0-9)]\*+[A-Za-z0-9(]|/\*|__\w+__")
"""A path, a product or a name in code, whose stars, underscores and backslashes are not markup."""
_EXTENSION = re.compile(
    rf"""{_CODE}
    | (?P<embed> !\[\[[^\[\]\n]*\]\] | \{{\{{(?:embed|query|video|renderer)\b[^\n]*?\}}\}} | \(\([0-9a-f-]{{36}}\)\) )
    | \#?\[\[ (?>[^\[\]|\#\n]*/(?=\D))?+ (?P<page>[^\[\]|\#\n]*?) (?:\#[^\[\]|\n]*)? (?:\\?\|(?P<alias>[^\[\]\n]+))? \]\]
    | (?<![\w=])==(?P<highlight>[^\s=][^=\n]*?)==(?![\w=]) | \^\^(?P<marked>[^^\n]+)\^\^
    | [ ]\^[A-Za-z0-9-]{{4,}}$ | \[\^\w+\]:? | ^\[![\w-]+\][+-]?
    """,
    re.VERBOSE | re.MULTILINE,
)
_FORMATTING = re.compile(r"</?(?:u|b|i|em|strong|mark|span|font|kbd|sub|sup|small)\b[^>]*>|(<br ?/?>)")
_LINK = re.compile(r"\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]\((?!\w+:)[^\[)\n]*\.(?:md|csv)\)")
_ADDRESS = re.compile(r"\w+:|www\.")
_WRAPPED = range(60, 125)
"""In columns: where editors wrap a paragraph."""


def plain(listing: Listing, source: str, where: str) -> str:
    """Returns its words, with its line breaks. What is struck out is no longer true, and is left out."""
    if len(source) > _LONGEST_PARSED:
        return source

    def expanded(found: re.Match[str]) -> str:
        if found["embed"]:
            listing.ignore("images and embeds", where)
        return next(filter(None, found.group("code", "alias", "page", "highlight", "marked")), "")

    words: list[str] = []
    struck, link_from, address = 0, 0, ""
    for token in _INLINE.parseInline(_CODE_OR_WORD.sub(_literal, _EXTENSION.sub(expanded, source)))[0].children or ():
        if token.type in ("s_open", "s_close"):
            struck += token.nesting
            if not struck:
                listing.ignore("struck-out text", where)
        elif struck:
            continue
        elif token.type in ("softbreak", "hardbreak"):
            words.append("\n")
        elif token.type == "code_inline":
            words.append(f"`{token.content}`")
        elif token.type == "image":
            listing.ignore("images and embeds", where)
        elif token.type == "html_inline" and (tag := _FORMATTING.fullmatch(token.content)):
            words.append(" " if tag[1] else "")
        elif token.type == "link_open":
            link_from, address = len(words), str(token.attrs["href"])
        elif token.type == "link_close" and _ADDRESS.match(address) and "".join(words[link_from:]) != address:
            words.append(f" ({address})")
        else:
            words.append(token.content)
    return re.sub(" {2,}", " ", "".join(words)).strip(" ")


def only_links(source: str) -> bool:
    """Whether it does no more than point to other notes."""
    return len(source) < _LONGEST_PARSED and bool(_LINK.search(source)) and not re.search(r"\w", _LINK.sub("", source))


def unwrapped(lines: list[tuple[int, str]], *, always: bool = False) -> list[tuple[int, str]]:
    """Joins the numbered lines that are one sentence, wrapped. The others were typed one to a line."""
    is_prose = bool(lines) and lines[-1][1].endswith((".", "。"))
    groups = [[line] for line in lines[:1]]
    for (_, above), line in pairwise(lines):
        if always or _goes_on(above, line[1], is_prose=is_prose):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [(group[0][0], _joined([text for _, text in group])) for group in groups]


def _goes_on(above: str, below: str, *, is_prose: bool) -> bool:
    if above.endswith((",", "，", "、", ";")) or phrasing.opening("pronoun", below):
        return True
    if above.endswith((".", "。", "!", "！", "?", "？", ":", "：")) or re.match(r"[^:：]{1,30}(?:: |：)", below):
        return False
    width = len(above) + len(phrasing.UNSPACED.findall(above))
    if is_prose and (below[0].islower() or width in _WRAPPED):
        return True
    return below[0].islower() and (width >= _WRAPPED.start or bool(phrasing.ending("unfinished", above[-20:])))


def _joined(lines: list[str]) -> str:
    gaps = ("" if min(above[-1], below[0]) >= "\u3000" else " " for above, below in pairwise(lines))
    return "".join(line + gap for line, gap in zip(lines, [*gaps, ""], strict=True))


def _literal(found: re.Match[str]) -> str:
    return re.sub(r"[\\*_]", r"\\\g<0>", found[0]) if not found[1] and _TECHNICAL.search(found[0]) else found[0]
