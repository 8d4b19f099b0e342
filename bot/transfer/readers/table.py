"""A list of memories as a table, with commas, semicolons or tabs, and whatever a spreadsheet puts around it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from bot.transfer.cells import unguarded
from bot.transfer.items import Unreadable
from bot.transfer.readers.rows import Row
from bot.transfer.values import keyword

_ALIASES = {
    "text": "memory memories content statement note notes texte souvenir contenu 内容 內容 记忆 記憶 文本 テキスト 本文 メモ",
    "platform": "",
    "scope": "portée 范围 範圍 範囲",
    "owner": "user_id person",
    "group": "group_id channel",
    "kind": "种类 種類",
    "state": "",
    "name": "",
    "hint": "",
    "created_at": "created",
    "type": "",
    "from": "start start_date début 开始 開始",
    "until": "end end_date to fin 结束 結束 終了",
    "show_from": "",
    "keep_until": "",
    "time": "",
    "zone": "timezone time_zone",
    "title": "",
    "location": "",
    "address": "",
    "tags": "",
}
_SPELLINGS = {
    name.replace("_", ""): (column, rank)
    for column, aliases in _ALIASES.items()
    for rank, name in enumerate([column, *aliases.split()])
}
_SEPARATORS = ",;\t|"
_LINES_ABOVE = 30

Line = tuple[int, Sequence[str]]
"""Its number in the file, and its cells."""


def read(name: str, text: str) -> list[Row]:
    text = re.sub(r"\A(\s*)```.*$|^```\s*\Z", r"\1", text, flags=re.MULTILINE)
    headers = [(header, mark) for mark in _SEPARATORS if (header := _header(_first_lines(text, mark)))]
    if not headers:
        raise Unreadable(
            f"{name}: none of its first lines names a text column. Add a header such as “text,kind”, "
            "or save one memory a line in a .txt file"
        )
    (first, columns), mark = max(headers, key=lambda found: len(found[0][1]))
    lines = list(_lines(name, text, mark))
    width = next((len(cells) for number, cells in lines if number == first), None)
    if width is None:
        raise Unreadable(f"{name}, line {first}: a quote that opens above the header is not closed")
    for number, cells in lines:
        if number > first and any(cell.strip() for cell in cells[width:]):
            raise Unreadable(
                f"{name}, line {number}: it has more cells than the header. Put quotes around a text that has a “{mark}”"
            )
    return _rows(lines, first, columns)


def has_header(head: str) -> bool:
    """Whether a text begins like a table: with the names of the text column and of another."""
    headers = (_header(_first_lines(head, mark)[:1]) for mark in _SEPARATORS)
    return any(header and len(header[1]) > 1 for header in headers)


def rows_of(lines: Sequence[Line]) -> list[Row] | None:
    """The rows of a table that is already in cells, if it has a text column."""
    header = _header(lines[:1])
    return _rows(lines, *header) if header else None


def _rows(lines: Sequence[Line], first: int, columns: dict[str, int]) -> list[Row]:
    heading = next(list(map(keyword, cells)) for number, cells in lines if number == first)
    return [
        Row(f"line {number}", _named(cells, columns))
        for number, cells in lines
        if number > first and any(map(str.strip, cells)) and list(map(keyword, cells)) != heading
    ]


def _named(cells: Sequence[str], columns: dict[str, int]) -> dict[str, str]:
    given = {column: unguarded(cells[at].strip()).strip() for column, at in columns.items() if at < len(cells)}
    return {column: value for column, value in given.items() if value}


def _header(lines: Sequence[Line]) -> tuple[int, dict[str, int]] | None:
    """The line that names the most columns. A title above it may well be "Memories", and a cell below it "Notes"."""
    best: tuple[int, dict[str, int]] = 0, {}
    after_a_gap, titled = True, False  # A name with nothing under it was only a title.
    for number, cells in lines:
        columns = _columns(cells)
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


def _columns(cells: Sequence[str]) -> dict[str, int]:
    """Where two cells may name one column, the more exact name wins."""
    spelled = ((_SPELLINGS.get(re.sub(r"[\s_-]", "", keyword(cell))), at) for at, cell in enumerate(cells))
    return {column: at for (column, _), at in sorted(((known, at) for known, at in spelled if known), reverse=True)}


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
