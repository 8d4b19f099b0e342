"""What one process counts for Prometheus. Every label comes from a fixed list, so none can hold what someone wrote."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from bot.llm.model import Model
from bot.turn import Outcome, Response

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_RECENT_SECONDS = 30


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, namespace="omoide", registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(name, meaning, labels, namespace="omoide", registry=registry)

        self._latency = Histogram(
            "omoide_reply_seconds", "From taking an event in to replying.", buckets=_SECONDS, registry=registry
        )
        self._events = counter("events", "Events that have ended.", "platform", "outcome")
        self._store_failures = counter("store_failures", "Times that an event met a database that could not be used.")
        self.refusals = counter("refusals", "Requests that were refused.", "reason")
        self.backlog = gauge("backlog", "Work that waits, for all processes together.", "work")
        self.set_aside = gauge("jobs_set_aside", "Jobs that failed too often to be tried again.", "work")
        self.up = gauge("up", "Whether a part works: the store, the embedder, the model, each platform.", "part")
        self._store_failed_at = float("-inf")

    def watch(self, model: Model) -> None:
        self.registry.register(_Tally("model_tokens", "Tokens to and from the model.", "direction", model.tokens))
        self.registry.register(_Tally("model_requests", "Requests to the model.", "result", model.requests))

    def ended(self, platform: str, response: Response, seconds: float) -> None:
        self._events.labels(platform, response.outcome).inc()
        if response.outcome is Outcome.REFUSED:
            self.refusals.labels(response.reason).inc()
        if response.outcome is not Outcome.IGNORED:
            self._latency.observe(max(seconds, 0))

    def store_failed(self) -> None:
        self._store_failures.inc()
        self._store_failed_at = time.monotonic()

    @property
    def store_is_failing(self) -> bool:
        """True for a while after a store failure, since a full disk shows only on a write."""
        return time.monotonic() - self._store_failed_at < _RECENT_SECONDS


@dataclass(eq=False)
class _Tally(Collector):
    """Shows counts that another part keeps."""

    name: str
    meaning: str
    label: str
    counts: Mapping[str, int]

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily(f"omoide_{self.name}", self.meaning, labels=[self.label])
        for value, count in self.counts.items():
            family.add_metric([value], count)
        yield family
