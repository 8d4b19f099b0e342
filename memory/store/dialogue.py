"""One person's state in one topic: the pending question, the last list shown and what "that" may mean."""

import json
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update

from memory.limits import Limits
from memory.model import Clock, Place
from memory.store.database import Database, Prepared, upsert
from memory.store.schema import dialogues, messages, topics

_READ = Prepared(
    select(dialogues)
    .join(topics)
    .where(topics.c.address == bindparam("at_address"), dialogues.c.person_key == bindparam("person"))
)
_row = upsert(dialogues).values({column: bindparam(f"new_{column.name}") for column in dialogues.c})
_WRITE = Prepared(
    _row.on_conflict_do_update(
        index_elements=["topic_key", "person_key"],
        set_={column.name: _row.excluded[column.name] for column in dialogues.c if not column.primary_key},
    )
)
_EXISTS = Prepared(select(messages.c.key).where(messages.c.key == bindparam("message")))
NO_QUESTION = {"question": None, "asked_at": None, "message_key": None}


@dataclass(frozen=True, slots=True)
class Dialogue:
    question: str | None = None
    """What the bot is waiting to hear, in whatever form it likes."""
    raised_by: int | None = None
    """The message that raised the question. When that is wiped, so is the question."""
    listed: tuple[str, ...] = ()
    touched: str | None = None
    recent: tuple[str, ...] = ()
    """The memories that the reply to their latest message saved or showed."""

    def without_question(self) -> "Dialogue":
        return replace(self, question=None, raised_by=None)

    def moved_on(self) -> "Dialogue":
        """As it is once the person has said something else."""
        return replace(self.without_question(), recent=())


class Dialogues:
    def __init__(self, db: Database, limits: Limits, clock: Clock) -> None:
        self._db = db
        self._patience = timedelta(minutes=limits.question_minutes)
        self._clock = clock

    async def read(self, place: Place) -> Dialogue:
        row = await self._db.reader.first(_READ, at_address=place.address, person=place.person.key)
        if row is None:
            return Dialogue()
        listed, recent = tuple(json.loads(row.listed)), tuple(json.loads(row.recent or "[]"))
        if row.question and abs(self._clock().timestamp() - row.asked_at) <= self._patience.total_seconds():
            return Dialogue(row.question, row.message_key, listed, row.touched, recent)
        return Dialogue(None, None, listed, row.touched, recent)

    async def write(self, topic: int, person: int, dialogue: Dialogue) -> None:
        async with self._db.write(durable=False, alone=False) as tx:
            if dialogue.raised_by and not await tx.first(_EXISTS, message=dialogue.raised_by):
                dialogue = dialogue.without_question()  # Erased meanwhile, and the question may hold its words.
            await tx.run(
                _WRITE,
                new_topic_key=topic,
                new_person_key=person,
                new_question=dialogue.question,
                new_asked_at=self._clock().timestamp() if dialogue.question else None,
                new_message_key=dialogue.raised_by,
                new_listed=json.dumps(dialogue.listed),
                new_touched=dialogue.touched,
                new_recent=json.dumps(dialogue.recent),
            )

    async def sweep(self, now: datetime) -> None:
        lapsed = dialogues.c.asked_at < (now - self._patience).timestamp()
        async with self._db.write(durable=False) as tx:
            await tx.run(update(dialogues).where(lapsed).values(NO_QUESTION))
