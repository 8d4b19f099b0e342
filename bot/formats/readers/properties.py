"""What a note says about itself: front matter, Logseq's and Notion's properties, tags, and comments.

Each is blanked out before the note is parsed, so that the other lines keep their numbers.
"""

import re

from bot.formats.items import Unreadable
from bot.formats.readers import phrasing, privacy
from bot.formats.readers.outline import Outline
from bot.formats.values import find_day, shown

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\n(?:#.*\n|\n)*+[\w\"][^\n:=]{0,40}[:=](?s:.*?)\n(?:\1|\.\.\.) *$", re.MULTILINE
)
_FIELD = re.compile(r"^([^\s#:=-][^\n:=]*?) *[:=](.*(?:\n[ \t-].*)*)", re.MULTILINE)
_PROPERTY = re.compile(r"^(?P<lead>[ \t]*+(?:- )?)(?P<name>[\w.-]{1,40}):: (?P<value>.*)$", re.MULTILINE)
_UNDER_THE_TITLE = re.compile(r"\A(# .*\n\n)((?:[^\s:#*>|-][^\n:]{0,40}: .*(?:\n|\Z))+)")
_TAGS = re.compile(r"^[ \t]*+(?:#(?:[^\W\d][\w/-]*+|\[\[[^\]\n]+\]\])[ ,]*+)++$", re.MULTILINE)
_BOOKKEEPING = re.compile(
    r"^[ \t]*+(?::LOGBOOK:|:END:|CLOCK: \[.*|(?:SCHEDULED|DEADLINE): <.*|#\+(?:BEGIN|END)_\w+|</?aside>) *$",
    re.MULTILINE,
)
_LONGEST_MARK = 3
"""In words."""
_COMMENT = re.compile(r"(?<!`)<!--.*?(-->[ \t]*|\Z)|(?<!\S)%%.*?(%%[ \t]*)", re.DOTALL)


def taken_out(outline: Outline, text: str) -> str:
    """Returns a note without them. Its title, its day and any mark of privacy go to the outline."""
    if found := _FRONT_MATTER.match(text):
        for name, value in _FIELD.findall(found[0]):
            _note(outline, name.strip('"'), value.strip(" \"'"))
        text = "\n" * found[0].count("\n") + text[found.end() :]
    text = _UNDER_THE_TITLE.sub(lambda found: found[1] + _notion(outline, found[2]), text)
    blocks_from = found.start() if (found := re.search(r"^[ \t]*[-#]", text, re.MULTILINE)) else len(text)
    text = _PROPERTY.sub(lambda found: _logseq(outline, found, of_the_page=found.start() <= blocks_from), text)
    text = _TAGS.sub(lambda found: _tags(outline, found[0]), text)
    return _without_comments(outline, _BOOKKEEPING.sub("", text))


def _note(outline: Outline, name: str, value: str) -> None:
    if privacy.field_marks(name, value):
        outline.listing.all_private = True
    if name.lower() == "title":
        outline.title = value
    elif phrasing.is_just("written", name) and (day := find_day(value)):
        outline.day = outline.day or day
    else:
        outline.listing.ignore("properties", shown(name))


def _is_about_the_note(name: str, value: str) -> bool:
    """Whether a property is the program's own, or says who may read. "Private: I see a therapist" is a statement."""
    is_a_mark = phrasing.length(value) <= _LONGEST_MARK and privacy.field_marks(name, value)
    return is_a_mark or phrasing.is_just("housekeeping", name) or phrasing.is_just("written", name)


def _notion(outline: Outline, block: str) -> str:
    """Notion writes a page's properties under its title. Those that say something of the subject stay, as lines."""
    lines = block.split("\n")
    for at, (name, _, value) in enumerate(line.partition(": ") for line in lines):
        if name and _is_about_the_note(name, value):
            _note(outline, name, value)
            lines[at] = ""
    return "\n".join(lines)


def _logseq(outline: Outline, found: re.Match[str], *, of_the_page: bool) -> str:
    lead, name, value = found.group("lead", "name", "value")
    if not (_is_about_the_note(name, value) or privacy.field_marks(name, value) or (of_the_page and name == "title")):
        return f"{lead}{name}: {value}" if "-" in lead or not lead else f"{lead}- {name}: {value}"
    if of_the_page or not lead:
        _note(outline, name, value)
        return ""
    outline.listing.ignore("properties", shown(name))
    return f"{lead}(private)" if privacy.field_marks(name, value) else lead


def _tags(outline: Outline, line: str) -> str:
    """A line of tags is about the whole note, wherever it stands."""
    _note(outline, "tags", line)
    return ""


def _without_comments(outline: Outline, text: str) -> str:
    line, counted_to = 1, 0

    def blank(comment: re.Match[str]) -> str:
        nonlocal line, counted_to
        line, counted_to = line + text.count("\n", counted_to, comment.start()), comment.start()
        if not (comment[1] or comment[2]):
            raise Unreadable(f"{outline.listing.name}, line {line}: a comment opens with <!-- and is not closed")
        outline.listing.ignore("comments", f"line {line}")
        return ("(private) " if privacy.mentioned(comment[0]) else "") + "\n" * comment[0].count("\n")

    return _COMMENT.sub(blank, text)
