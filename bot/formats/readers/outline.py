"""Notes as a tree of headings and items, and the statements that it makes.

A line under a heading or a short parent gets that as its subject: "Staging: Port: 8443". A fragment under a sentence,
or under an opening such as "Never deploy on:", is joined to it. So no line is stored without what gives it its meaning.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.formats.readers import phrasing, privacy, subjects
from bot.formats.readers.listing import Listing, Row
from bot.formats.readers.subjects import Title
from bot.formats.values import find_day
from memory.text.tokens import STOP_WORDS

TITLE, EMPHASIS, LABEL, LINE, ITEM = 0, 7, 8, 9, 10
"""Depths. Markdown's headings lie between the first two, and nested items beyond the last."""

_DEEPEST = 200
_SENTENCE = 5
"""In words."""
_LONGEST_JOINED = 400
_TASK = re.compile(
    r"(?:\[(?P<box>[ xX/>-]?)\]|[☐☑☒]|(?P<word>TODO|DOING|DONE|LATER|NOW|WAITING|CANCELL?ED))\s+(?:\[#[ABC]\] )?"
)
_STOPS = (".", "。", "!", "！", "?", "？")
_QUESTION_MARKS = ("?", "？")
_BULLET = re.compile(r"^[•・●◦▪※]\s*")
_FIELD = re.compile(r"([^:：]{1,30}?) ?(?:: |：)(.+)")
_COLONS = (":", "：")
_INFLECTED = re.compile(r"[A-Z][a-z]+(?:[^s]s|ed)\b")


@dataclass(slots=True)
class _Node:
    depth: int
    row: Row
    heading: bool = False
    links_only: bool = False
    children: list["_Node"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.row.cells.get("text", "")


class Outline:
    """Collects a note's lines in order. `finish` returns them as a list of statements."""

    def __init__(self, name: str, *, title: str = "", in_folder: bool = False) -> None:
        self.listing = Listing(name)
        self.title = title
        self.day = ""
        """When the whole note was written, if it says."""
        self._in_folder = in_folder
        self._open = [_Node(-1, Row("", {}, private=False))]
        self._task_at: int | None = None
        self._after_a_gap = False
        self._opening: _Node | None = None
        """The last line, if it was the first of its paragraph."""

    def heading(self, where: str, text: str, depth: int) -> None:
        self._task_at = None
        self._attach(_Node(depth, Row(where, {"text": text}, private=False), heading=True))

    def line(self, where: str, text: str, depth: int, *, private: bool = False, links_only: bool = False) -> None:
        if self._task_at is not None and depth <= self._task_at:
            self._task_at = None
        task = _TASK.match(text)
        if self._task_at is None and task and (self._in_folder or _is_cancelled(task)):
            self._task_at = depth
        if self._task_at is not None:
            self.listing.skip("a task, which states no fact", where)
            return
        text = _BULLET.sub("", text[task.end() :] if task else text)
        if _only_dates_the_note(text):
            self.listing.ignore("dates of revision", where)
            return
        self.listing.add_text(where, text, private=private)
        above, opens, self._opening = self._open[-1], self._opening, None
        if not self.listing.rows:  # It only said who may read what follows.
            self.heading(where, "", LABEL if depth == LINE else depth)
        elif not above.heading and above.depth == depth and _answers(text, above):
            answer = self.listing.rows.pop()
            cells = {"text": phrasing.after(above.text, text)}
            above.row = replace(above.row, cells=cells, private=above.row.private or answer.private)
        elif depth == LINE and (text.endswith(_COLONS) or find_day(text) == text):
            self.adopt(LABEL)
        else:
            if opens is above and depth == LINE and _FIELD.match(text) and (name := _record_name(above.text)):
                above.depth, above.row = LABEL, replace(above.row, cells={"text": name})
            self.adopt(depth, links_only=links_only)
            if self._after_a_gap and depth == LINE:
                self._opening = self._open[-1]
        self._after_a_gap = False

    def adopt(self, depth: int, *, links_only: bool = False) -> None:
        """Place the rows that were just added to the listing."""
        for row in self.listing.rows:
            self._attach(_Node(min(depth, _DEEPEST), row, links_only=links_only))
        self.listing.rows.clear()

    def gap(self) -> None:
        """Note an empty line before a paragraph, which ends what a line with a colon began."""
        self._after_a_gap, self._opening = True, None
        for at, node in enumerate(self._open):
            if node.depth == LABEL and node.children:
                del self._open[at:]

    def finish(self) -> Listing:
        named = subjects.read(self.title)
        titles = (replace(named, day=named.day or self.day),)
        for node in self._open[0].children:
            self.listing.rows += self._statements(node, titles, listed=False)
        self.listing.check_size(len(self.listing.rows))
        return self.listing

    def _attach(self, node: _Node) -> None:
        while self._open[-1].depth >= node.depth:
            self._open.pop()
        if self._open[-1].row.private and not node.heading:
            node.row = replace(node.row, private=True)
        self._open[-1].children.append(node)
        self._open.append(node)

    def _statements(self, node: _Node, titles: tuple[Title, ...], *, listed: bool) -> Iterator[Row]:
        """Yields what a node and those under it state. `listed` is whether its parent has a subject to list things of."""
        text, children, title = node.text, node.children, Title()
        if node.heading or (children and not _is_statement(text)):
            title = subjects.read(text)
            if text and not (children and (title.day or (title.subject and not title.sorts))):
                self.listing.ignore("headings", node.row.where)
        elif node.links_only and not listed:
            self.listing.ignore("links to other notes", node.row.where)
        elif not children:
            if text.endswith(_COLONS) or (text and find_day(text) == text):
                self.listing.ignore("headings", node.row.where)
            else:
                yield _under(titles, node.row)
        elif node.depth == LINE and text.endswith(_STOPS):
            yield _under(titles, node.row)
        else:
            joined, children = _joined(node)
            if joined or not _is_opening(text):
                yield _under(titles, joined or node.row)
            for child in children:
                needs_it = _is_opening(text) or not _stands_alone(child.text)
                above = (*titles, Title(text.rstrip(":：.。 "))) if needs_it else titles
                yield from self._statements(child, above, listed=True)
            return
        for child in children:
            yield from self._statements(child, (*titles, title), listed=bool(title.subject) and node.depth > 1)


def _is_cancelled(task: re.Match[str]) -> bool:
    return task["box"] == "-" or (task["word"] or "").startswith("CANCEL")


def _only_dates_the_note(text: str) -> bool:
    found = _FIELD.match(text)
    return bool(found and phrasing.is_just("revised", found[1]) and find_day(found[2]) == found[2].strip())


def _answers(text: str, above: _Node) -> bool:
    """Whether a line answers the one above it. The next item of a list does so only if it says so, as with "A:"."""
    if not above.text.endswith(_QUESTION_MARKS) or text.endswith(_QUESTION_MARKS):
        return False
    return above.depth == LINE or bool(
        (found := _FIELD.match(text)) and phrasing.is_just("asked_or_answered", found[1])
    )


def _record_name(line: str) -> str:
    """Returns what a line above fields such as "Port: 81" says that they are about: "Staging", or "Name: Staging"."""
    if found := _FIELD.match(line):
        return found[2] if phrasing.is_just("naming", found[1]) else ""
    is_a_name = phrasing.length(line) <= 3 and not (line.endswith(_STOPS) or phrasing.has("verb", line))
    return line if is_a_name and not (" " in line and _INFLECTED.match(line)) else ""


def _under(titles: tuple[Title, ...], row: Row) -> Row:
    day = next((title.day for title in reversed(titles) if title.day), "")
    # A line that is for everyone must not repeat a private title.
    titles = tuple(title for title in titles if row.private or not privacy.mentioned(title.subject))
    said = " ".join(row.cells.get(column, "") for column in ("subject", "text"))
    about = tuple(title.subject for title in titles if title.subject and not title.sorts)
    return replace(row, about=about, lacks=subjects.lacking(titles, said), day=row.day or day)


def _joined(parent: _Node) -> tuple[Row | None, list[_Node]]:
    """Returns a parent with the fragments that complete it, and its other children."""
    fragments: list[_Node] = []
    others: list[_Node] = []
    for child in parent.children:
        plain = len(child.row.cells) == 1 and child.row.private == parent.row.private
        is_fragment = plain and not (child.heading or child.children or _stands_alone(child.text))
        (fragments if is_fragment else others).append(child)
    comma = "、" if phrasing.UNSPACED.search(parent.text) else ", "
    text = phrasing.after(parent.text.rstrip(":：.。 "), comma.join(each.text.rstrip(",;，；、") for each in fragments))
    if not fragments or len(text) > _LONGEST_JOINED:
        return None, parent.children
    return replace(parent.row, cells=parent.row.cells | {"text": text}), others


def _is_statement(text: str) -> bool:
    """Whether a parent says something, or begins to, and is more than a name."""
    title = subjects.read(text)
    if not title.subject or title.sorts:
        return False
    has_a_value = bool(re.search(r": \S|：\S", text))
    unfinished = phrasing.ending("unfinished", text.rstrip(":： ")) and phrasing.length(text) > 1 and not text.istitle()
    tells = phrasing.opening("oneself", text) or (" " in text and _INFLECTED.match(text) and not text.istitle())
    return bool(has_a_value or unfinished or tells) or _is_sentence(title.subject) or text.endswith(_STOPS)


def _is_opening(text: str) -> bool:
    return text.endswith(_COLONS) or bool(phrasing.ending("unfinished", text))


def _is_sentence(text: str) -> bool:
    return phrasing.length(text) >= _SENTENCE or (phrasing.length(text) > 2 and phrasing.has("verb", text))


def _stands_alone(text: str) -> bool:
    """Whether a line is a sentence with a subject of its own, unlike "Works from Ghent on Mondays"."""
    if find_day(text[:30]) and text.startswith(("[", "(", "【")):
        return True
    first = text.partition(" ")[0]
    if text[:1].islower() or phrasing.opening("pronoun", text) or phrasing.opening("verb", text):
        return False
    if phrasing.has("verb", text):
        return _is_sentence(text)
    continues = _INFLECTED.match(text) or (first.lower() in STOP_WORDS and phrasing.length(text) < 2 * _SENTENCE)
    return _is_sentence(text) and not continues and not phrasing.UNSPACED.search(text)
