"""Going through a group's archive: its own pages, and those of the threads that they name."""

from datetime import datetime

from pydantic import BaseModel

from adapters.archive import ArchivePage


class Walk(BaseModel):
    """What is left to list. It holds no text, so it can be stored."""

    left: dict[str, str] = {"": ""}
    """The next cursor of each thread, in the order that they are listed. The group itself is the thread ""."""
    reached: datetime | None = None
    """The time of the oldest message so far, outside threads."""

    @property
    def next_page(self) -> tuple[str, str]:
        return next(iter(self.left.items()))

    def advance(self, page: ArchivePage, active_since: datetime) -> None:
        """Move past a page. The threads that it names come next, if anything was said in them since a time."""
        thread, _ = self.next_page
        del self.left[thread]
        first = {found: "" for found, last in page.threads.items() if last >= active_since}
        self.left = first | ({thread: page.next} if page.next else {}) | self.left
        if not thread:
            self.reached = min(filter(None, [self.reached, *(said.at for said in page.said)]), default=None)
