"""Gets a model ready on a thread of its own, downloading it the first time, and tries again later if that fails."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from memory.breaker import CircuitBreaker
from memory.embedding import files
from memory.embedding.embedder import Progress, VectorsDown
from memory.embedding.settings import EmbedderSettings

Model = TypeVar("Model")


class Loader(Generic[Model]):
    def __init__(
        self,
        settings: EmbedderSettings,
        load: Callable[[Path, int], Model],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`load` is given the model's folder and its number of threads."""
        self._settings = settings
        self._load = load
        self._breaker = CircuitBreaker(clock)
        self._loading: Future[Model | VectorsDown] | None = None
        self._listeners: list[Progress] = []
        self._model: Model | None = None
        self._closed = False
        self._building = threading.Lock()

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

    async def model(self) -> Model:
        """Loading from the cache is worth waiting for. A download is not, and raises `VectorsDown`."""
        if self._model is not None:
            return self._model
        if self._breaker.is_open:
            raise VectorsDown(self._breaker.reason)
        return await self._ready(wait=files.model_folder(self._settings).is_dir())

    async def close(self) -> None:
        self._closed = True
        self._model = self._loading = None
        if self._building.locked():  # A process that exits while a thread is inside the runtime aborts.
            await asyncio.to_thread(self._await_building)

    def _await_building(self) -> None:
        with self._building:
            pass

    async def _ready(self, *, wait: bool) -> Model:
        if self._model is None and not self._closed:
            loading = self._loading = self._loading or self._start_loading()
            if not (wait or loading.done()):
                raise VectorsDown(self._breaker.reason or "the model is being downloaded")
            outcome = await asyncio.wrap_future(loading)
            if self._loading is loading:  # The first of those who waited takes up the outcome.
                self._loading = None
                if isinstance(outcome, VectorsDown):
                    self._breaker.failed(str(outcome))
                else:
                    self._breaker.succeeded()
                    self._model = outcome
            if isinstance(outcome, VectorsDown):
                raise outcome
        if self._model is None:
            raise VectorsDown("the model is closed")
        return self._model

    def _start_loading(self) -> Future[Model | VectorsDown]:
        loading: Future[Model | VectorsDown] = Future()
        loading.set_running_or_notify_cancel()  # From here on, a caller who gives up does not cancel it for the rest.
        # A daemon, unlike an executor's thread, lets the process exit in the middle of a download.
        threading.Thread(target=lambda: loading.set_result(self._fetch()), name="model-load", daemon=True).start()
        return loading

    def _fetch(self) -> Model | VectorsDown:
        try:
            folder = files.install(self._settings, self._announce)
            with self._building:
                if self._closed:
                    raise VectorsDown("the model is closed")
                return self._load(folder, self._settings.threads)
        except VectorsDown as down:
            return down
        except Exception as error:  # The runtime and the tokenizer raise bare exceptions for a damaged file.
            return VectorsDown(f"the model in {files.model_folder(self._settings)} cannot be loaded: {error}")

    def _announce(self, line: str) -> None:
        for listener in tuple(self._listeners):
            listener(line)
