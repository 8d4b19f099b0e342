"""Routes for a supervisor and for Prometheus."""

import asyncio

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot.app.wiring import App
from bot.llm.failures import Failure
from bot.llm.model import Model
from memory.store import audit
from memory.store.database import StoreError

_PATIENCE_SECONDS = 3


def routes(app: App) -> list[Route]:
    async def alive(_: Request) -> Response:
        """Answer the liveness probe. An outage elsewhere does not fail it, since a restart would not help."""
        return JSONResponse({"alive": True})

    async def ready(_: Request) -> Response:
        """Answer the readiness probe. The bot is ready without its embedder or its model, since it still answers."""
        store, platforms = await _survey(app), bool(app.platforms.listening())
        parts: dict[str, object] = {"store": store, "platforms": platforms, "embedder": not app.core.degraded}
        if app.model:
            outage = await _outage(app.model)
            parts |= {"model": outage is None, "model_failure": outage}
        return JSONResponse(parts, 200 if store and platforms else 503)

    async def metrics(_: Request) -> Response:
        up, listening = app.metrics.up, app.platforms.listening()
        up.labels("store").set(await _survey(app))
        up.labels("embedder").set(not app.core.degraded)
        if app.model:
            up.labels("model").set(await _outage(app.model) is None)
        for platform in app.platforms.adapters:
            up.labels(platform).set(platform in listening)
        return Response(generate_latest(app.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)]


async def _outage(model: Model) -> Failure | None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await model.outage()
    except (StoreError, TimeoutError):  # The budget is counted in the store.
        return model.failure


async def _survey(app: App) -> bool:
    """Bring the gauges of waiting work up to date, and say whether the store works."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            backlog, jobs = await audit.backlog(app.core.db), await app.core.outbox.census()
    except (StoreError, TimeoutError):
        return False
    metrics = app.metrics
    metrics.backlog.clear()
    metrics.set_aside.clear()
    for work, count in backlog.items():
        metrics.backlog.labels(work).set(count)
    for work, (waiting, set_aside) in jobs.items():
        metrics.backlog.labels(work).set(waiting)
        metrics.set_aside.labels(work).set(set_aside)
    return not metrics.store_is_failing
