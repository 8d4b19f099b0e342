"""What a language model was used for, as counts by day, purpose and group. It holds no text and names no person."""

from dataclasses import asdict, dataclass, fields
from datetime import date, timedelta

from sqlalchemy import delete, func, select

from memory.store.database import Database, upsert
from memory.store.schema import groups, model_usage

KEPT = timedelta(days=90)
_NO_GROUP = 0


@dataclass(frozen=True, slots=True)
class UsageCounts:
    requests: int = 0
    failures: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    """Those of the input that the provider read from its cache."""
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class UsageRow:
    day: date
    purpose: str
    group: str | None
    """As `platform:id`. None stands for all DMs together."""
    group_name: str | None
    counts: UsageCounts


_COUNTS = [model_usage.c[field.name] for field in fields(UsageCounts)]


class UsageLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, day: date, purpose: str, group: int | None, counts: UsageCounts) -> None:
        key = {"day": day.toordinal(), "purpose": purpose, "group_key": group or _NO_GROUP}
        adding = upsert(model_usage).values(key | asdict(counts))
        sums = {column.name: column + adding.excluded[column.name] for column in _COUNTS}
        async with self._db.write(durable=False, alone=False) as tx:
            await tx.run(adding.on_conflict_do_update(index_elements=list(key), set_=sums))

    async def tokens_on(self, day: date) -> int:
        total = func.sum(model_usage.c.input_tokens + model_usage.c.output_tokens)
        return int(await self._db.reader.value(select(total).where(model_usage.c.day == day.toordinal())) or 0)

    async def since(self, day: date) -> list[UsageRow]:
        rows = await self._db.reader.all(
            select(model_usage.c.day, model_usage.c.purpose, groups.c.platform, groups.c.id, groups.c.name, *_COUNTS)
            .outerjoin_from(model_usage, groups, groups.c.key == model_usage.c.group_key)
            .where(model_usage.c.day >= day.toordinal())
            .order_by(*model_usage.primary_key)
        )
        return [
            UsageRow(date.fromordinal(day), purpose, id and f"{platform}:{id}", name or None, UsageCounts(*counts))
            for day, purpose, platform, id, name, *counts in rows
        ]

    async def sweep(self, today: date) -> None:
        async with self._db.write(durable=False) as tx:
            await tx.run(delete(model_usage).where(model_usage.c.day < (today - KEPT).toordinal()))
