"""An OpenAI-compatible `/embeddings` endpoint."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from typing import Any

import aiohttp
import numpy as np

from memory.breaker import CircuitBreaker
from memory.embedding.embedder import Progress, Vectors, VectorsDown
from memory.embedding.settings import EmbedderSettings
from memory.embedding.vectors import normalized

_BATCH = 32
_LONGEST_TEXT = 2_000
"""Characters, which in any script fit the 8,192 tokens that hosted models take."""
_URGENT_SECONDS = 10
_BACKGROUND_SECONDS = 60
_REFUSED_INPUT = (400, 413, 422)


class EndpointEmbedder:
    def __init__(self, settings: EmbedderSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings = settings
        self._url = f"{(settings.url or '').rstrip('/')}/embeddings"
        self._breaker = CircuitBreaker(clock)
        self._background = asyncio.Lock()
        self._session: aiohttp.ClientSession | None = None

    @property
    def name(self) -> str:
        return f"endpoint:{self._settings.model}"

    async def prepare(self, progress: Progress | None = None) -> None:
        """Check that the endpoint answers. There is nothing to download."""
        await self._request(["ready"], _BACKGROUND_SECONDS)

    async def embed(self, texts: Sequence[str], *, urgent: bool = True) -> Vectors:
        parts = []
        for start in range(0, len(texts), _BATCH):
            if self._breaker.is_open:
                raise VectorsDown(self._breaker.reason)
            batch = texts[start : start + _BATCH]
            if urgent:
                parts.append(await self._request(batch, _URGENT_SECONDS))
            else:
                async with self._background:  # One request at a time leaves the endpoint room for questions.
                    parts.append(await self._request(batch, _BACKGROUND_SECONDS))
        return np.concatenate(parts) if parts else np.empty((0, 0), np.float32)

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _request(self, texts: Sequence[str], seconds: float) -> Vectors:
        self._session = self._session or aiohttp.ClientSession(trust_env=True)
        body = {"model": self._settings.model, "input": [_acceptable(text) for text in texts]}
        timeout = aiohttp.ClientTimeout(total=seconds)
        try:
            async with self._session.post(
                self._url, json=body, headers=self._headers(), timeout=timeout, allow_redirects=False
            ) as response:
                # The body of an error is never told: it may quote the text or the key.
                if response.status in _REFUSED_INPUT:  # Other texts may be fine, so there is no pause.
                    raise VectorsDown(f"the embedding endpoint refused the request ({response.status})")
                if response.status != 200:
                    raise self._down(f"answered {response.status}")
                vectors = _vectors(await response.json(content_type=None), len(texts))
        except (aiohttp.ClientError, TimeoutError) as error:
            raise self._down(f"cannot be reached ({type(error).__name__})") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._down("did not answer with one vector for each text") from None
        self._breaker.succeeded()
        return vectors

    def _headers(self) -> dict[str, str]:
        variable = self._settings.api_key_env
        if variable is None:
            return {}
        key = os.environ.get(variable, "").strip()
        if not key or not key.isprintable():
            raise VectorsDown(f"the environment variable {variable} does not hold the embedding endpoint's key")
        return {"Authorization": f"Bearer {key}"}

    def _down(self, what: str) -> VectorsDown:
        reason = f"the embedding endpoint {what}"
        self._breaker.failed(reason)
        return VectorsDown(reason)


def _acceptable(text: str) -> str:
    """Clean a text for the endpoint, which refuses empty text, lone surrogates and text beyond its window."""
    return text[:_LONGEST_TEXT].encode(errors="replace").decode().strip() or "."


def _vectors(answer: Any, count: int) -> Vectors:
    # Gemini leaves out an index of 0, and some servers give none.
    numbered = any(item.get("index") for item in answer["data"])
    rows = {item.get("index") or (0 if numbered else at): item["embedding"] for at, item in enumerate(answer["data"])}
    vectors = np.array([rows[index] for index in range(count)], np.float32)
    if vectors.ndim != 2 or not np.isfinite(vectors).all() or not vectors.any(axis=1).all():
        raise ValueError("not a vector")
    return normalized(vectors)
