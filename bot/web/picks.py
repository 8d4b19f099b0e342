"""What was ticked on a list, and what is to be done with it.

A pick names each of its memories with the revision that the page showed. A list's tick is a field `_pick-NAME`, and the
button that was pressed is `_do`. A row's own button names its pick after the deed, and leaves the ticks alone.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from fastapi.responses import Response
from starlette.exceptions import HTTPException

from bot.web import outcomes
from bot.web.visit import Visit
from memory.model import Memory
from memory.outcomes import NotFound, Refused

_TICK = "_pick-"
_SHOWN = re.compile(r"([a-z0-9]{1,12}):([0-9]{1,9})")
_QUOTED = 3


class AsShown(NamedTuple):
    id: str
    revision: int


Pick = tuple[AsShown, ...]
"""One memory, or a pair. It goes by the id of the first."""


class NotDone(Exception):
    """A pick is to be left as it is, for the reason given in the person's words."""


@dataclass(slots=True)
class Picks:
    """A list's form, and the account of what came of it."""

    visit: Visit
    deed: str
    picks: Sequence[Pick]
    done: dict[str, Memory] = field(default_factory=dict)
    """By pick, the memory that it left."""
    remarks: list[str] = field(default_factory=list)
    _left: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def sent(cls, visit: Visit, deeds: Collection[str], size: int = 1) -> Self:
        deed, _, own = visit.typed.get("_do", "").partition(" ")
        ticked = [own] if own else [value for name, value in visit.typed.items() if name.startswith(_TICK)]
        picks = [tuple(AsShown(id, int(revision)) for id, revision in _SHOWN.findall(value)) for value in ticked]
        if deed not in deeds or any(len(pick) != size for pick in picks):
            raise HTTPException(400)
        return cls(visit, deed, list({pick[0].id: pick for pick in picks}.values()))

    def leave(self, pick: Pick, cause: NotDone | Refused | NotFound) -> None:
        t = self.visit.t
        if isinstance(cause, NotFound):
            reason = t("It is no longer here.")
        else:
            reason = outcomes.refusal(t, cause) if isinstance(cause, Refused) else str(cause)
        self._left[reason].append(pick[0].id)

    async def answer(self, headline: str, *, undoable: bool = True) -> Response:
        """Go back to the list, say what was done and what was not, and keep the ticks that were not dealt with."""
        visit, t = self.visit, self.visit.t
        left = [
            t("Not done for {ids}: {reason}", ids=t.listing(f"#{id}" for id in ids), reason=reason)
            for reason, ids in self._left.items()
        ]
        if not self.done:
            return await visit.back(
                [t("Nothing was changed"), *(left or [t("Select something first.")])], changed=False
            )
        quoted = [
            t("#{id}: “{text}”", id=memory.id, text=await outcomes.quote(visit, memory))
            for memory in (self.done.values() if len(self.done) <= _QUOTED else ())
        ]
        lines = [headline, *left, *quoted, *dict.fromkeys(self.remarks)]
        return await visit.back(lines, changed=True, undoable=undoable, without=[_TICK + id for id in self.done])
