"""How much a shelf holds, and which of its standing memories fit in a reply. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from memory.limits import Limits
from memory.model import ABOUT_ME, Draft, Memory, Phase, Scope, Section
from memory.outcomes import Reason, Refused


@dataclass(frozen=True, slots=True)
class Space:
    """A section's use and limit: in characters for "About me" and "Notes", and in memories for the others."""

    used: int
    limit: int


def section_of(scope: Scope, draft: Draft) -> Section:
    if Section.GROUP in scope.traits.sections:
        return Section.GROUP
    if draft.period:
        return Section.DATED
    return Section.ABOUT_ME if draft.kind in ABOUT_ME else Section.NOTES


class Tally:
    """Counts what one shelf holds, a statement at a time."""

    def __init__(self, scope: Scope, drafts: Iterable[Draft], limits: Limits, now: datetime) -> None:
        self._scope = scope
        self._now = now
        self._limits = {
            Section.ABOUT_ME: limits.about_me_characters,
            Section.NOTES: limits.notes_characters,
            Section.DATED: limits.dated_memories,
            Section.GROUP: limits.group_memories,
        }
        self._used = dict.fromkeys(scope.traits.sections, 0)
        for draft in drafts:
            self.add(draft)

    @property
    def spaces(self) -> dict[Section, Space]:
        return {section: Space(used, self._limits[section]) for section, used in self._used.items()}

    def add(self, draft: Draft) -> None:
        for section, amount in self._taken_by(draft).items():
            self._used[section] += amount

    def check_room(self, draft: Draft) -> None:
        """Refuse a statement that would overfill its section."""
        for section, amount in self._taken_by(draft).items():
            if self._used[section] + amount > self._limits[section]:
                raise Refused(Reason.FULL, self._limits[section])

    def _taken_by(self, draft: Draft) -> dict[Section, int]:
        if draft.period and draft.period.phase(self._now) is Phase.EXPIRED:
            return {}
        section = section_of(self._scope, draft)
        return {section: len(draft.text) if section in (Section.ABOUT_ME, Section.NOTES) else 1}


def space(scope: Scope, drafts: Iterable[Draft], limits: Limits, now: datetime) -> dict[Section, Space]:
    return Tally(scope, drafts, limits, now).spaces


def check_room(scope: Scope, before: Iterable[Draft], after: Iterable[Draft], limits: Limits, now: datetime) -> None:
    """Refuse a change that overfills a section. One that is already over a lowered limit may still shrink."""
    was = space(scope, before, limits, now)
    for section, will_be in space(scope, after, limits, now).items():
        if will_be.used > max(will_be.limit, was[section].used):
            raise Refused(Reason.FULL, will_be.limit)


def in_force(newest_first: Iterable[Memory], limits: Limits, now: datetime) -> list[Memory]:
    """The standing memories of one shelf that apply today and fit its budget."""
    room, kept = limits.standing_characters, []
    for memory in newest_first:
        if len(memory.text) <= room and (memory.period is None or memory.period.phase(now) is Phase.UNDER_WAY):
            room -= len(memory.text)
            kept.append(memory)
    return kept
