"""What an import took and what it skipped, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.transfer.items import Skipped
from memory.limits import Limits
from memory.transfer.records import Fate

_PLACES_SHOWN = 10
_ONE = {"messages": "message", "memories": "memory", "files": "file", "people": "person", "groups": "group"}
_REASONS = {
    Fate.KNOWN: "already here, or imported before",
    Fate.WITHDRAWN: "saying what was forgotten, corrected or unpublished here",
    Fate.ERASED: "from before everything of its author or group was erased",
    Fate.TOO_OLD: "older than the {limits.message_days} days that messages are kept; raise limits.message_days",
    Fate.NO_HISTORY: "from someone who has turned history off",
    Fate.RIVAL: "may contradict a memory that is here; --keep-both takes them all the same",
    Fate.BAD_DATES: "its days are out of order",
    Fate.EMPTY: "no text",
    Fate.FULL: "no room left in its scope; see [limits] in the config",
    Fate.SECRET: "holding a password, key, code or card number",
    Fate.TOO_LONG: "too long; see limits.memory_characters",
}


def counted(number: int, what: str) -> str:
    return f"{number:,} {_ONE[what] if number == 1 else what}"


class Account:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.taken: Counter[str] = Counter()
        self._skipped: Counter[tuple[str, str]] = Counter()
        self._places: dict[tuple[str, str], list[str]] = defaultdict(list)

    @property
    def total(self) -> int:
        return self.taken.total() + self._skipped.total()

    def skip(self, skipped: Skipped) -> None:
        self._skip(skipped.what, skipped.reason, skipped.where)

    def note(self, what: str, fate: Fate, where: str = "") -> None:
        if fate is Fate.TAKEN:
            self.taken[what] += 1
        else:
            self._skip(what, _REASONS[fate], "" if fate is Fate.KNOWN else where)

    def lines(self, *, dry_run: bool) -> Iterator[str]:
        """They name places in the file, and never repeat what it says."""
        taken = " and ".join(counted(self.taken[what], what) for what in ("memories", "messages"))
        yield f"{'Would take' if dry_run else 'Took'} {taken}."
        for (what, reason), number in self._skipped.most_common():
            because = reason.format(limits=self._limits) if reason in _REASONS.values() else reason
            yield f"{'Would skip' if dry_run else 'Skipped'} {counted(number, what)}: {because}."
            places = self._places[what, reason]
            yield from (f"  {place}" for place in places)
            if places and number > len(places):
                yield f"  and {number - len(places):,} more"

    def _skip(self, what: str, reason: str, where: str) -> None:
        self._skipped[what, reason] += 1
        if where and len(self._places[what, reason]) < _PLACES_SHOWN:
            self._places[what, reason].append(where)
