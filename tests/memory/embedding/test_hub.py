"""Downloading from a hub on loopback, which may drop a download, and doing without one."""

import asyncio
import hashlib
import random

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from huggingface_hub import constants, file_download

from memory.embedding import hub
from memory.embedding.embedder import VectorsDown

pytestmark = pytest.mark.any_store

COMMIT = "c" * 40
WEIGHTS = random.Random(0).randbytes(40_000)


class Mirror:
    """It does not say which commit it serves. While it `drops`, it sends the first quarter and nothing more."""

    def __init__(self):
        self.drops, self.takes_ranges, self.starts = False, True, []

    async def serve(self, request):
        headers = {"ETag": hashlib.sha256(WEIGHTS).hexdigest()}
        if request.method == "HEAD":
            return web.Response(body=WEIGHTS, headers=headers)
        self.starts.append(start := (self.takes_ranges and request.http_range.start) or 0)
        if self.drops and start:
            return web.Response(status=403)
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(WEIGHTS) - 1}/{len(WEIGHTS)}"
        headers["Content-Length"] = str(len(WEIGHTS) - start)
        response = web.StreamResponse(status=206 if start else 200, headers=headers)
        await response.prepare(request)
        await response.write(WEIGHTS[start : 10_000 if self.drops else None])
        if self.drops:
            request.transport.close()
        return response


@pytest.fixture
async def mirror(tmp_path, monkeypatch):
    mirror, app = Mirror(), web.Application()
    app.router.add_get("/acme/tiny/resolve/{revision}/model.safetensors", mirror.serve)
    async with TestServer(app) as server:
        monkeypatch.setattr(constants, "ENDPOINT", url := str(server.make_url("")))
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1_000)
        monkeypatch.setattr(file_download, "time", type("Impatient", (), {"sleep": lambda _: None}))
        yield mirror


@pytest.fixture
def fetch(tmp_path):
    return lambda name: asyncio.to_thread(hub.fetch, "acme/tiny", COMMIT, name, tmp_path / "downloads", print)


@pytest.mark.parametrize(
    ("takes_ranges", "spoiled", "starts"), [(True, False, [10_000]), (False, False, [0]), (True, True, [10_000, 0])]
)
async def test_an_interrupted_download_is_resumed(mirror, fetch, tmp_path, takes_ranges, spoiled, starts):
    mirror.drops = True
    for _ in range(2):
        with pytest.raises(VectorsDown, match=r"127\.0\.0\.1 answered 403"):
            await fetch("model.safetensors")
    [part] = (tmp_path / "downloads").iterdir()
    if spoiled:
        part.write_bytes(bytes(10_000))
    mirror.drops, mirror.takes_ranges, mirror.starts = False, takes_ranges, []

    assert (await fetch("model.safetensors")).read_bytes() == WEIGHTS
    assert mirror.starts == starts


async def test_the_hubs_cache_is_used_with_a_network_or_without(mirror, fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(VectorsDown, match=f"HF_HUB_OFFLINE is set.*hf download acme/tiny --revision {COMMIT}"):
        await fetch("model.safetensors")
    (snapshot := tmp_path / "hub/models--acme--tiny/snapshots" / COMMIT).mkdir(parents=True)
    for name in ("config.json", "model.safetensors"):
        (snapshot / name).write_text("cached")

    for offline in (True, False):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        assert (await fetch("model.safetensors")).read_text() == "cached"
        assert await fetch("sentence_bert_config.json") is None
    assert mirror.starts == []
