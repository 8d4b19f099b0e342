import asyncio
import hashlib
import os
import subprocess
import sys
import threading

import numpy as np
import onnx
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from pydantic import ValidationError

from memory.breaker import FIRST_PAUSE
from memory.embedding import EmbedderSettings, files, local
from memory.embedding.embedder import VectorsDown
from memory.embedding.local import LocalEmbedder
from tests.memory.embedding.tiny import WINDOW, exact_vector, write_model


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    root = tmp_path_factory.mktemp("model")
    settings = EmbedderSettings(model=str(write_model(root / "tiny")), cache=root / "cache")
    files.install(settings, lambda line: None)
    return settings


@pytest.fixture
async def embedder(installed):
    made = LocalEmbedder(installed)
    yield made
    await made.close()


@pytest.fixture
def onnx_model(installed, tmp_path):
    """A folder that holds a ready graph and no safetensors."""
    folder = write_model(tmp_path / "ready")
    (folder / "model.safetensors").unlink()
    onnx.save(onnx.load(files.model_folder(installed) / files.GRAPH), folder / files.GRAPH)
    return folder


async def test_the_int8_graph_agrees_with_full_precision(embedder):
    texts = ["a b c d e f", "h", "", "g g a"]
    for text, vector in zip(texts, await embedder.embed(texts), strict=True):
        assert vector @ exact_vector(text) > 0.999


async def test_a_vector_does_not_depend_on_its_batch(embedder):
    texts = [" ".join("abcdefgh"[: 1 + number % 8]) for number in range(300)]
    together = await embedder.embed(texts, urgent=False)
    for row in (0, 5, 131, 299):
        np.testing.assert_allclose(together[row], (await embedder.embed([texts[row]]))[0], atol=1e-3)


async def test_long_text_is_cut_to_the_window(embedder):
    long, fitting = await embedder.embed(["a " * 50_000, "a " * (WINDOW - 2)])
    np.testing.assert_allclose(long, fitting, atol=1e-5)


async def test_odd_text_gets_a_unit_vector(embedder):
    vectors = await embedder.embed(["", "\ud800", "\x00", "\u200b"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert len(await embedder.embed([])) == 0


@pytest.mark.parametrize("urgent", [True, False])
async def test_a_question_overtakes_a_backlog_and_closing_ends_it(embedder, urgent):
    await embedder.prepare()
    backlog = asyncio.create_task(embedder.embed(["a b c"] * 200_000, urgent=urgent))
    await asyncio.sleep(0)
    await embedder.embed(["h"])
    assert not backlog.done()
    await embedder.close()
    for work in backlog, embedder.embed(["h"]):
        with pytest.raises(VectorsDown, match="closed"):
            await work


async def test_two_embedders_build_a_model_once(installed, tmp_path):
    settings = installed.model_copy(update={"cache": tmp_path})
    both, lines = [LocalEmbedder(settings), LocalEmbedder(settings)], []
    await asyncio.gather(*(embedder.prepare(lines.append) for embedder in both))
    assert lines == ["Preparing the model"]
    for embedder in both:
        assert (await embedder.embed(["a"]))[0] @ exact_vector("a") > 0.999
        await embedder.close()


async def test_a_failure_is_tried_again_after_a_pause(onnx_model, tmp_path):
    now = 0.0
    embedder = LocalEmbedder(EmbedderSettings(model=str(tmp_path / "later"), cache=tmp_path), lambda: now)
    with pytest.raises(VectorsDown, match="does not exist"):
        await embedder.prepare()
    onnx_model.rename(tmp_path / "later")
    with pytest.raises(VectorsDown, match="does not exist"):
        await embedder.embed(["a"])

    now += FIRST_PAUSE
    async with asyncio.timeout(30):
        while isinstance((await asyncio.gather(embedder.embed(["a"]), return_exceptions=True))[0], VectorsDown):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert (await embedder.embed(["a"]))[0] @ exact_vector("a") > 0.999
    await embedder.close()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("tokenizer.json", None, "has no tokenizer.json"), ("model.safetensors", b"junk", "could not be converted")],
)
async def test_a_bad_model_names_its_fault_and_leaves_nothing_half_made(tmp_path, name, content, cause):
    file = write_model(tmp_path / "bad") / name
    file.write_bytes(content) if content else file.unlink()
    settings = EmbedderSettings(model=str(file.parent), cache=tmp_path)
    with pytest.raises(VectorsDown, match=cause):
        await LocalEmbedder(settings).prepare()
    assert not files.model_folder(settings).exists()


PREPARE = """
import asyncio, sys
from memory.embedding.embedder import VectorsDown
from memory.embedding import EmbedderSettings, make_embedder
try:
    asyncio.run(make_embedder(EmbedderSettings(model="acme/tiny", cache=sys.argv[1])).prepare())
    print("ready")
except VectorsDown as down:
    print(down)
"""


async def test_a_model_is_downloaded_once_and_a_warm_start_needs_no_network(onnx_model, tmp_path):
    requests, reachable = [], False

    async def serve(request):
        requests.append(request.path)
        file = onnx_model / request.match_info["name"]
        if not reachable:
            request.transport.abort()
        if not file.is_file():
            return web.Response(status=404)
        body = file.read_bytes()
        return web.Response(body=body, headers={"X-Repo-Commit": "a" * 40, "ETag": hashlib.sha256(body).hexdigest()})

    app = web.Application()
    app.router.add_get("/acme/tiny/resolve/{revision}/{name:.+}", serve)
    async with TestServer(app) as hub:

        async def start():  # The hub's client reads its address once, on import.
            environment = os.environ | {"HF_ENDPOINT": str(hub.make_url("")), "HF_HOME": str(tmp_path / "hub")}
            command = [sys.executable, "-c", PREPARE, str(tmp_path / "cache")]
            return (await asyncio.to_thread(subprocess.check_output, command, env=environment, text=True)).strip()

        assert "127.0.0.1 cannot be reached" in await start()
        reachable = True
        assert await start() == "ready"
        requests.clear()
        assert await start() == "ready"
        assert requests == []


async def test_closing_waits_for_a_model_that_is_being_built(installed, monkeypatch):
    began, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(local, "Encoder", lambda *_: (began.set(), may_end.wait()))
    embedder = LocalEmbedder(installed)
    preparing = asyncio.create_task(embedder.prepare())
    await asyncio.to_thread(began.wait)
    preparing.cancel()
    closing = asyncio.create_task(embedder.close())
    _, pending = await asyncio.wait([closing], timeout=0.1)
    may_end.set()
    await closing
    assert pending == {closing}


def test_the_settings_load_no_heavy_library():
    check = "import sys, memory.embedding; print({'numpy', 'onnxruntime', 'huggingface_hub'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


@pytest.mark.parametrize("wrong", [{"modle": "x"}, {"threads": 0}, {"url": "localhost"}, {"api_key_env": "sk-1"}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ValidationError, match=next(iter(wrong))):
        EmbedderSettings(**wrong)
