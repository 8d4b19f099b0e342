"""The report of an import: what it took and where it went, and what it left out and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.formats.items import Ignored, Remark, Skipped
from memory.limits import Limits
from memory.model import Scope, State
from memory.transfer.records import ImportResult, Listed, MemoryRecord

_PLACES_SHOWN = 10
_LINES_SHOWN = 50
"""Under each heading of the report, unless all are asked for."""
_ONE = {"messages": "message", "memories": "memory", "files": "file", "people": "person", "groups": "group"}
_REASONS = {
    ImportResult.KNOWN: "already here, or imported before",
    ImportResult.WITHDRAWN: "saying what was forgotten, corrected or unpublished here",
    ImportResult.ERASED: "erased, deleted or edited here, or from before everything of its author or group was erased",
    ImportResult.TOO_OLD: "older than the {limits.message_days} days that messages are kept; raise limits.message_days",
    ImportResult.NO_HISTORY: "from someone who has turned history off",
    ImportResult.RIVAL: "may contradict a memory that is here; --keep-both takes them all the same",
    ImportResult.BAD_DATES: "its days are out of order",
    ImportResult.EMPTY: "no text",
    ImportResult.FULL: "no room left in its scope; see [limits] in the config",
    ImportResult.SECRET: "holding a password, key, code or card number",
    ImportResult.TOO_LONG: "too long; see limits.memory_characters",
}


def counted(number: int, what: str) -> str:
    return f"{number:,} {_ONE[what] if number == 1 else what}"


class Destination(NamedTuple):
    platform: str
    scope: Scope
    owner: str | None
    group: str | None
    workspace: str | None


class Account:
    def __init__(self, limits: Limits, *, verbose: bool = False) -> None:
        self._limits = limits
        self._most = None if verbose else _LINES_SHOWN
        self.taken: Counter[str] = Counter()
        self._skipped: Counter[tuple[str, str]] = Counter()
        self._places: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._ignored: dict[str, dict[str, None]] = defaultdict(dict)
        self._sources: dict[Destination, list[str]] = defaultdict(list)
        self._remarks: list[str] = []
        self._destinations: Counter[Destination] = Counter()
        self._message_platforms: Counter[str] = Counter()
        self.strangers: set[Destination] = set()
        """The destinations whose person or group the store had never seen."""

    @property
    def total(self) -> int:
        return self.taken.total() + self._skipped.total()

    @property
    def main_destinations(self) -> dict[Destination, int]:
        return dict(self._destinations.most_common(self._most and _PLACES_SHOWN))

    def skip(self, item: Skipped | Ignored | Remark) -> None:
        match item:
            case Skipped():
                self._skip(item.what, item.reason, item.where)
            case Ignored():
                self._ignored[item.what][item.where] = None
            case Remark():
                self._remarks.append(item.text)

    def note_memory(
        self, memory: Listed | MemoryRecord, fate: ImportResult, where: str, ids: Sequence[str] = ()
    ) -> None:
        """Count a memory. `ids` are its own if it was taken, and else those of the memories that kept it out."""
        self._note("memories", fate, ", against #".join([where, *ids]))
        if fate is ImportResult.TAKEN:
            to = Destination(memory.platform, memory.scope, memory.owner, memory.group, memory.workspace)
            self._destinations[to] += 1
            if isinstance(memory, Listed):
                self._sources[to].append(_described(memory, where, "".join(ids)))

    def note_message(self, platform: str, fate: ImportResult) -> None:
        self._note("messages", fate)
        if fate is ImportResult.TAKEN:
            self._message_platforms[platform] += 1

    def lines(self, *, dry_run: bool) -> Iterator[str]:
        """Return the report's lines. They name places in the file, and never repeat what it says."""
        taken = " and ".join(counted(self.taken[what], what) for what in ("memories", "messages"))
        yield f"{'Would take' if dry_run else 'Took'} {taken}."
        yield from self._whereabouts()
        for (what, reason), number in self._skipped.most_common():
            because = reason.format(limits=self._limits) if reason in _REASONS.values() else reason
            yield f"{'Would skip' if dry_run else 'Skipped'} {counted(number, what)}: {because}."
            yield from self._listed(self._places[what, reason])
        for what, places in self._ignored.items():
            yield f"{'Would ignore' if dry_run else 'Ignored'} {what}:"
            yield from self._listed(list(places))
        yield from self._remarks

    def _whereabouts(self) -> Iterator[str]:
        main = self.main_destinations
        for to, number in main.items():
            holders = ("of person", to.owner), ("in group", to.group), ("in workspace", to.workspace)
            whose = "".join(f" {label} {id}" for label, id in holders if id)
            warning = " (an id that is new to this store)" if to in self.strangers else ""
            yield f"  {counted(number, 'memories')} with scope {to.scope}{whose} on {to.platform}{warning}"
            yield from self._listed(self._sources[to], indent="    ")
        others: Counter[tuple[Scope, str]] = Counter()
        for to in self._destinations:
            if to not in main:
                others[to.scope, to.platform] += self._destinations[to]
        for (scope, platform), number in others.items():
            yield f"  {counted(number, 'memories')} with scope {scope} of other people or groups on {platform}"
        for platform, number in self._message_platforms.items():
            yield f"  {counted(number, 'messages')} on {platform}"

    def _note(self, what: str, fate: ImportResult, where: str = "") -> None:
        if fate is ImportResult.TAKEN:
            self.taken[what] += 1
        else:
            self._skip(what, _REASONS[fate], "" if fate is ImportResult.KNOWN else where)

    def _skip(self, what: str, reason: str, where: str) -> None:
        self._skipped[what, reason] += 1
        if where:
            self._places[what, reason].append(where)

    def _listed(self, places: list[str], indent: str = "  ") -> Iterator[str]:
        shown = places[: self._most]
        yield from (indent + place for place in shown)
        if len(places) > len(shown):
            yield f"{indent}and {len(places) - len(shown):,} more, which --verbose lists"


def _described(listed: Listed, where: str, id: str) -> str:
    """Returns a place in a file with what became of it, as in "notes.md, line 4: #bx7k2m, rule"."""
    period = listed.period
    days = period and " to ".join(dict.fromkeys([str(period.start), str(period.until)]))
    told = [
        id and f"#{id}",
        f"dated {days}" if days else listed.kind.value,
        listed.state is State.ARCHIVED and "archived",
    ]
    return f"{where}: {', '.join(part for part in told if part)}"
