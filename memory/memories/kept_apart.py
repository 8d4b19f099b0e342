"""The pairs of memories that someone has chosen to keep both of, so that a clean-up stops bringing them up."""

from datetime import timedelta

from memory import access
from memory.access import View
from memory.model import Memory
from memory.outcomes import NotFound
from memory.store.marks import Marks

_LASTS = timedelta(days=365)


class KeptApart:
    """A choice holds for a year, or until either memory changes."""

    def __init__(self, marks: Marks) -> None:
        self._marks = marks

    async def add(self, view: View, spared: Memory, other: Memory) -> None:
        """Whoever may change the memory that would have gone may spare it."""
        if not view.sees(other):
            raise NotFound
        access.check_change(view, spared)
        await self._marks.add(_name(spared, other), until=view.now + _LASTS)

    async def has(self, one: Memory, other: Memory) -> bool:
        return bool(await self._marks.count(_name(one, other)))


def _name(*pair: Memory) -> str:
    return "apart:" + " ".join(sorted(f"{memory.key}@{memory.changed_at.timestamp():.3f}" for memory in pair))
