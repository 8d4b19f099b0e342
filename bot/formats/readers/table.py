"""A list of memories as a table, with commas, semicolons or tabs, and whatever a spreadsheet puts around it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from bot.formats.cells import unguarded
from bot.formats.items import Unreadable
from bot.formats.readers import phrasing, privacy, subjects, transcripts
from bot.formats.readers.columns import columns_of
from bot.formats.readers.listing import Listing
from bot.formats.values import find_day, keyword

_SEPARATORS = ",;\t|"
_LINES_ABOVE = 30

Line = tuple[int, Sequence[str]]
"""Its number in the file, and its cells."""


def read(name: str, text: str) -> Listing:
    listing = Listing(name)
    listing.check_size(text.count("\n") // 2)
    text = re.sub(r"\A(\s*+)```.*$|^```\s*\Z", r"\1", text, flags=re.MULTILINE)
    headers = [(header, mark) for mark in _SEPARATORS if (header := _header(_first_lines(text, mark)))]
    if not headers:
        raise Unreadable(
            f"{name}: none of its first lines names a text column. Add a header such as “text,kind”, "
            "or save one memory a line in a .txt file"
        )
    (first, _), mark = max(headers, key=lambda found: len(found[0][1]))
    lines = list(_lines(name, text, mark))
    listing.check_size(sum(any(cells) for _, cells in lines) - first)
    start = next((at for at, (number, _) in enumerate(lines) if number == first), None)
    if start is None:
        raise Unreadable(f"{name}, line {first}: a quote that opens above the header is not closed")
    for number, cells in lines[:start]:
        if (title := " ".join(cells).strip()) and not keyword(title).startswith("sep="):
            listing.ignore("lines above the header", f"line {number}")
            if privacy.mentioned(title):
                listing.all_private = True
    _add_rows(listing, _fitted(name, lines[start:], text.split("\n"), mark))
    return listing


def has_header(head: str) -> bool:
    """Whether a text begins like a table: with the names of the text column and of another."""
    headers = (_header(_first_lines(head, mark)[:1]) for mark in _SEPARATORS)
    return any(header and len(header[1]) > 1 for header in headers)


def is_transcript(head: str) -> bool:
    """Whether a text begins like a table of chat messages."""
    for mark in _SEPARATORS:
        rows = [cells for _, cells in _first_lines(head, mark) if sum(map(bool, cells)) > 1]
        if any(transcripts.is_message(names, values) for names, values in pairwise(rows)):
            return True
    return False


def add_any_rows(listing: Listing, lines: Sequence[Line]) -> None:
    """Add a table from a note. Unless it is a list of memories, a row says something of what its first cell names."""
    names = lines[0][1]
    columns = columns_of(names)
    if "text" in columns and (columns["text"] == 0 or len(columns) == len(names)):
        _add_rows(listing, lines)
        return
    for number, cells in lines[1:]:
        filled = [(name, cell) for name, cell in zip(names, cells, strict=True) if cell and name.strip() != "#"]
        if not filled:
            continue
        (_, subject), *rest = filled
        said = "; ".join(phrasing.after(name, cell) if subjects.read(name).subject else cell for name, cell in rest)
        private = any(privacy.field_marks(name, cell) for name, cell in filled)
        first = "date" if find_day(subject) == subject else "subject"
        fields = {first: subject, "text": said} if said else {"text": subject}
        listing.add(f"line {number}", [*fields], [*fields.values()], columns_of([*fields]), private=private)


def _add_rows(listing: Listing, lines: Iterable[Line]) -> None:
    """Add the rows under the first line, which is the header."""
    lines = iter(lines)
    names = [name.strip() for name in next(lines)[1]]
    columns, heading = columns_of(names), list(map(keyword, names))
    for number, cells in lines:
        values = [unguarded(cell.strip()).strip() for cell in cells[: len(names)]]
        if any(values) and list(map(keyword, values)) != heading:
            listing.add(f"line {number}", names, values, columns)


def _fitted(name: str, lines: Sequence[Line], typed: Sequence[str], mark: str) -> Iterator[Line]:
    """Yields lines no wider than the first. Under one column, a comma and a space are part of the sentence."""
    width = len(lines[0][1])
    for number, cells in lines:
        line = typed[number - 1]
        if not any(cell.strip() for cell in cells[width:]):
            yield number, cells
        elif width == 1 and '"' not in line and line.count(mark) == line.count(f"{mark} "):
            yield number, [line]
        else:
            raise Unreadable(
                f"{name}, line {number}: it has more cells than the header. Put quotes around a text that has a “{mark}”"
            )


def _header(lines: Sequence[Line]) -> tuple[int, dict[str, int]] | None:
    """The line that names the most columns. A title above it may well be "Memories", and a cell below it "Notes"."""
    best: tuple[int, dict[str, int]] = 0, {}
    after_a_gap, titled = True, False  # A name with nothing under it was only a title.
    for number, cells in lines:
        columns = columns_of(cells)
        certain = "text" in columns and keyword(cells[columns["text"]]) == "text"
        if certain and len(columns) > 1:
            return number, columns
        alone = "text" in columns and len(best[1]) <= 1 and (certain or (after_a_gap and (not best[1] or titled)))
        if alone or len(columns) > max(1, len(best[1])):
            best, titled = (number, columns), not certain
        elif any(map(str.strip, cells)):
            titled = False
        after_a_gap = not any(map(str.strip, cells)) or keyword(cells[0]).startswith("sep=")
    return best if "text" in best[1] else None


def _first_lines(text: str, mark: str) -> list[Line]:
    lines = text.split("\n", _LINES_ABOVE)[:_LINES_ABOVE]
    return [
        (number, next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True), []))
        for number, line in enumerate(lines, 1)
    ]


def _lines(name: str, text: str, mark: str) -> Iterator[Line]:
    reader, number = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a quote is not closed, or is not doubled in a cell"
        raise Unreadable(f"{name}, line {number}: {cause}") from None
