"""The store's status, integrity check and backups."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from bot.app.control import Json, OperationError, Progress
from bot.app.wiring import App
from bot.config import Settings
from bot.llm.failures import Failure
from bot.llm.health import truncation_advice
from bot.llm.model import Model
from memory.store import audit, backups, drafts, lingering


async def status(app: App, arguments: Json, progress: Progress) -> Json:
    core, folder = app.core, app.settings.data
    if arguments.get("retry"):
        await core.outbox.retry_set_aside()
    jobs = await core.outbox.census()
    return {
        "store": "PostgreSQL" if app.settings.store.database_url else "SQLite",
        "folder": str(folder),
        "bytes": await asyncio.to_thread(_size, folder),
        "platforms": app.platforms.listening(),
        "degraded": core.degraded,
        "holdings": await audit.holdings(core.db),
        "waiting": await audit.backlog(core.db) | {kind: waiting for kind, (waiting, _) in jobs.items()},
        "set_aside": {kind: aside for kind, (_, aside) in jobs.items() if aside},
        "backups": list(map(str, await asyncio.to_thread(backups.listed, folder))),
        "warnings": await asyncio.to_thread(lingering.warnings, folder),
        "model": app.model and await _model_status(app.model, app.settings, arguments.get("days", 1)),
    }


async def _model_status(model: Model, settings: Settings, days: int) -> Json:
    assert model.spending
    assert model.health
    truncated = await model.health.truncation()
    return {
        "name": model.settings.name,
        "failure": Failure.BUDGET_SPENT if await model.spending.is_spent() else await model.health.failure(),
        "truncation": truncated and truncation_advice(truncated, settings)._asdict(),
        "daily_tokens": model.spending.budget,
        "today": str(model.spending.today),
        "usage": [
            {"day": str(row.day), "purpose": row.purpose, "group": row.group, "group_name": row.group_name}
            | asdict(row.counts)
            for row in await model.spending.recent(days)
        ],
    }


async def check(app: App, arguments: Json, progress: Progress) -> Json:
    return {"problems": await audit.problems(app.core.db)}


async def back_up(app: App, arguments: Json, progress: Progress) -> Json:
    target = await asyncio.to_thread(_target, app.settings.data, arguments.get("file"))
    with drafts.noted(app.settings.data, target.parent):
        await app.core.db.back_up(target)
    return {"file": str(target)}


def _target(folder: Path, named: str | None) -> Path:
    if named is None:
        return backups.new_path(folder, "backup")
    target = Path(named)
    if target.resolve().is_relative_to(folder.resolve()):
        raise OperationError("a backup may not go in the data folder, where it would keep what people erase")
    if target.is_dir():
        return target / backups.name("backup")
    if target.exists() or target.is_symlink():
        raise OperationError(f"{target} exists, and was left as it is")
    return target


def _size(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with suppress(FileNotFoundError):  # A running bot may have just removed it.
            total += file.stat().st_size
    return total
