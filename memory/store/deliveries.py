"""Digests that detect a second delivery, live or by import. They hold no content, so they outlive an erasure."""

import hashlib
import json
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import bindparam, select

from memory.store.database import Prepared, Tx, upsert
from memory.store.schema import deliveries

_HAS = Prepared(select(deliveries.c.at).where(deliveries.c.digest == bindparam("sought")))
_ADD = Prepared(upsert(deliveries).values(digest=bindparam("new"), at=bindparam("now")).on_conflict_do_nothing())


def name(*parts: str | bool) -> str:
    return json.dumps(parts)


def digest(name: str) -> bytes:
    return hashlib.blake2b(name.encode(), digest_size=16).digest()


async def has(tx: Tx, digest: bytes) -> bool:
    return await tx.first(_HAS, sought=digest) is not None


async def add(tx: Tx, digest: bytes, now: datetime) -> None:
    await tx.run(_ADD, new=digest, now=now.timestamp())


async def known(tx: Tx, digests: Collection[bytes]) -> set[bytes]:
    return set(await tx.column(select(deliveries.c.digest).where(deliveries.c.digest.in_(digests))))


async def note(tx: Tx, digests: Collection[bytes], now: datetime) -> None:
    rows = [{"digest": digest, "at": now.timestamp()} for digest in sorted(digests)]
    await tx.many(upsert(deliveries).on_conflict_do_nothing(), rows)
