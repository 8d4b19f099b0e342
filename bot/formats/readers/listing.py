"""A list of memories as its reader finds it: the rows, which of them are marked private, and what was left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.formats.items import Ignored, Remark, Skipped, Unreadable
from bot.formats.readers import privacy
from bot.formats.values import shown

MOST_ENTRIES = 100_000

_LABEL = 7
"""The rank of a line that serves as a heading. Markdown's rank from 1 to 6."""
_PROSE = (
    "text",
    "subject",
    "name",
    "hint",
    "title",
    "location",
    "address",
    "owner",
    "user_id",
    "group",
    "workspace",
    "platform",
)


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    cells: dict[str, str]
    """By the names of the CSV export's columns."""
    private: bool
    source: str = ""
    """Its id in the program that it came from."""
    about: tuple[str, ...] = ()
    """The subjects of the headings and items above it."""
    lacks: tuple[str, ...] = ()
    """The subjects that its text needs and does not name."""
    day: str = ""
    """The day that it is noted under, as typed."""


class Listing:
    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[Row] = []
        self.left_out: list[Skipped | Ignored | Remark] = []
        self.unused: dict[str, None] = {}
        """The columns or keys that held something which no memory took."""
        self.spellings: dict[str, str] = {}
        """What the file calls each column."""
        self.all_private = any(map(privacy.mentioned, name.split("/")))
        """Whether the file is marked as a whole: by its name, its folder's, its title or its properties."""
        self._private_under: int | None = None

    def check_size(self, entries: int) -> None:
        if entries > MOST_ENTRIES:
            raise Unreadable(f"{self.name}: a list may have at most {MOST_ENTRIES:,} entries; split it")

    def add_text(self, where: str, text: str, *, private: bool = False) -> None:
        self.add(where, ["text"], [text], {"text": 0}, private=private)

    def add(
        self,
        where: str,
        names: Sequence[str],
        values: Sequence[str],
        columns: Mapping[str, int],
        *,
        private: bool = False,
        source: str = "",
    ) -> None:
        """Add an entry from its fields, of which `columns` says where the known ones stand."""
        filled = [value for value in values if value]
        if len(filled) == 1 and privacy.is_label(filled[0]):
            self.ignore("headings", where)
            self.heading(filled[0])
            return
        known, cells = {at: column for column, at in columns.items()}, {}
        for at, value in enumerate(values):
            name, column = names[at], known.get(at)
            if value and column:
                cells[column], self.spellings[column] = value, name
            elif value:
                self.unused[name or f"column {at + 1}"] = None
            if column in _PROSE:
                private = private or privacy.marked(value) or (column == "text" and privacy.mentioned(name))
            else:
                private = private or privacy.field_marks("" if column == "scope" else name, value)
        self.rows.append(Row(where, cells, private or self.all_private or self._private_under is not None, source))
        self.check_size(len(self.rows))

    def heading(self, text: str, rank: int = _LABEL) -> None:
        """Note a heading. One that speaks of privacy holds until the next of its rank or above."""
        if self._private_under is not None and rank <= self._private_under:
            self._private_under = None
        if privacy.mentioned(text):
            self.mark_private(rank)

    def mark_private(self, rank: int = _LABEL) -> None:
        """Mark what follows, as a heading of that rank would."""
        self._private_under = rank if self._private_under is None else min(rank, self._private_under)

    def ignore(self, what: str, where: str) -> None:
        self.left_out.append(Ignored(what, f"{self.name}, {where}"))

    def skip(self, reason: str, where: str) -> None:
        self.left_out.append(Skipped("memories", reason, f"{self.name}, {where}"))

    def unused_fields(self) -> list[Ignored]:
        return [Ignored("columns or keys", f"{self.name}, {shown(name)}") for name in self.unused]
