"""Memories and messages as data for a model: in tags that say whose they are and when they were said."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo

from bot.conversation.passages import excerpt, what_it_asks
from bot.conversation.pieces import PromptPiece, in_tags
from memory.access import View
from memory.memories import details
from memory.memories.index import IndexEntry
from memory.model import Memory, Message, Period, Scope

_EARLIER_LENGTH = 2_000
_SHARED = {Scope.GROUP: "this group", Scope.WORKSPACE: "the whole workspace"}
_DISAGREES = "newer than the next, and disagrees with it: give both and offer to update"


@dataclass(frozen=True, slots=True)
class Tags:
    view: View
    zone: tzinfo
    people: Mapping[int, str]
    groups: Mapping[int, str]
    question: str
    """A long message is cut to what bears on this."""

    def memory(self, memory: Memory, **more: str) -> PromptPiece[Memory]:
        labels = {
            "of": _SHARED.get(memory.scope) or self.name(memory.shelf.owner),
            "only_in": self._only_in(memory),
            "days": self.days(memory.period) if memory.period else "",
            "said": self._day_said(memory.changed_at),
            "note": _DISAGREES if memory.disputes else "",
        }
        return in_tags(memory, "memory", details.spelled_out(memory), **labels | more)

    def entry(self, entry: IndexEntry) -> PromptPiece[IndexEntry]:
        text = f"{entry.name}: {entry.hint}" if entry.hint else entry.name
        return in_tags(entry, "entry", text, only_in=self._only_in(entry.memory))

    def earlier(self, message: Message, **more: str) -> PromptPiece[Message]:
        text = message.text or message.quote
        if len(text) > _EARLIER_LENGTH:
            text = excerpt(text, what_it_asks(self.question), _EARLIER_LENGTH)
        labels = {
            "by" if message.text else "quoted_by": self.name(message.author) if message.author else "you",
            "said": self._day_said(message.at),
        }
        return in_tags(message, "earlier", text, **labels | more)

    def name(self, person: int | None) -> str:
        return self.people.get(person or 0, "someone")

    def days(self, period: Period) -> str:
        days = f"{period.start} to {period.until}" if period.until != period.start else str(period.start)
        return f"{days}, {period.phase(self.view.now).replace('_', ' ')}"

    def _only_in(self, memory: Memory) -> str:
        """Name the group that a memory was kept for, so that the condition holds in a DM."""
        if memory.scope is not Scope.LOCAL or self.view.group:
            return ""
        return self.groups.get(memory.shelf.group or 0, "another group")

    def _day_said(self, at: datetime) -> str:
        """Today is not given as a date, since a persona may be meant not to know that."""
        day = at.astimezone(self.zone).date()
        return "today" if day == self.view.now.astimezone(self.zone).date() else str(day)
