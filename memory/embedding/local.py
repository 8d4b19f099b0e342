"""An ONNX model in this process."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress

from memory.breaker import CircuitBreaker
from memory.embedding import files
from memory.embedding.embedder import Progress, Vectors, VectorsDown
from memory.embedding.encoder import Encoder
from memory.embedding.settings import EmbedderSettings
from memory.embedding.worker import Worker


class LocalEmbedder:
    def __init__(self, settings: EmbedderSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings = settings
        self._breaker = CircuitBreaker(clock)
        self._loading: Future[Encoder | VectorsDown] | None = None
        self._listeners: list[Progress] = []
        self._worker: Worker | None = None
        self._closed = False
        self._building = threading.Lock()

    @property
    def name(self) -> str:
        return files.model_name(self._settings)

    async def prepare(self, progress: Progress | None = None) -> None:
        loop = asyncio.get_running_loop()

        def tell(line: str) -> None:
            if progress:
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(progress, line)

        self._listeners.append(tell)
        try:
            await self._ready(wait=True)
        finally:
            self._listeners.remove(tell)

    async def embed(self, texts: Sequence[str], *, urgent: bool = True) -> Vectors:
        worker = self._worker
        if worker is None:
            if self._breaker.is_open:
                raise VectorsDown(self._breaker.reason)
            # Loading from the cache is worth waiting for. A download is not.
            worker = await self._ready(wait=files.model_folder(self._settings).is_dir())
        return await worker.embed(texts, urgent=urgent)

    async def close(self) -> None:
        self._closed = True
        worker, self._worker, self._loading = self._worker, None, None
        if worker:
            await worker.close()
        if self._building.locked():  # A process that exits while a thread is inside the runtime aborts.
            await asyncio.to_thread(self._await_building)

    def _await_building(self) -> None:
        with self._building:
            pass

    async def _ready(self, *, wait: bool) -> Worker:
        if self._worker is None and not self._closed:
            loading = self._loading = self._loading or self._start_loading()
            if not (wait or loading.done()):
                raise VectorsDown(self._breaker.reason or "the search model is being downloaded")
            outcome = await asyncio.wrap_future(loading)
            if self._loading is loading:  # The first of those who waited takes up the outcome.
                self._loading = None
                if isinstance(outcome, VectorsDown):
                    self._breaker.failed(str(outcome))
                else:
                    self._breaker.succeeded()
                    self._worker = Worker(outcome)
            if isinstance(outcome, VectorsDown):
                raise outcome
        if self._worker is None:
            raise VectorsDown("the embedder is closed")
        return self._worker

    def _start_loading(self) -> Future[Encoder | VectorsDown]:
        loading: Future[Encoder | VectorsDown] = Future()
        loading.set_running_or_notify_cancel()  # From here on, a caller who gives up does not cancel it for the rest.
        # A daemon, unlike an executor's thread, lets the process exit in the middle of a download.
        threading.Thread(target=lambda: loading.set_result(self._load()), name="embedder-load", daemon=True).start()
        return loading

    def _load(self) -> Encoder | VectorsDown:
        try:
            folder = files.install(self._settings, self._announce)
            with self._building:
                if self._closed:
                    raise VectorsDown("the embedder is closed")
                return Encoder(folder, self._settings.threads)
        except VectorsDown as down:
            return down
        except Exception as error:  # The runtime and the tokenizer raise bare exceptions for a damaged file.
            return VectorsDown(f"the search model in {files.model_folder(self._settings)} cannot be loaded: {error}")

    def _announce(self, line: str) -> None:
        for listener in tuple(self._listeners):
            listener(line)
