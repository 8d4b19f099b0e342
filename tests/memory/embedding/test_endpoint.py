import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from memory.breaker import FIRST_PAUSE
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import VectorsDown
from memory.embedding.endpoint import EndpointEmbedder


def vector_of(text):
    """Like many real models, it gives all texts much in common."""
    return 3 + np.random.default_rng(list(text.encode())).normal(size=64)


class Endpoint:
    def __init__(self):
        self.requests = []
        self.failure = None
        self.now = 0.0

    async def answer(self, request):
        body = await request.json()
        self.requests.append((request.headers.get("Authorization"), body))
        if self.failure:
            return web.Response(status=self.failure[0], text=self.failure[1])
        data = [{"index": index, "embedding": vector_of(text).tolist()} for index, text in enumerate(body["input"])]
        return web.json_response({"data": data[::-1]})


@pytest.fixture
async def endpoint(monkeypatch):
    monkeypatch.setenv("EMBEDDING_KEY", "made-up")
    endpoint, app = Endpoint(), web.Application()
    app.router.add_post("/v1/embeddings", endpoint.answer)
    async with TestServer(app) as endpoint.server:
        url = str(endpoint.server.make_url("/v1/"))
        endpoint.settings = EmbedderSettings(model="small", url=url, api_key_env="EMBEDDING_KEY")
        yield endpoint


@pytest.fixture
async def embedder(endpoint):
    made = EndpointEmbedder(endpoint.settings, lambda: endpoint.now)
    yield made
    await made.close()


async def test_vectors_come_back_in_order_and_of_unit_length(endpoint, embedder):
    texts = [f"text {number}" for number in range(70)]
    expected = [vector_of(text) / np.linalg.norm(vector_of(text)) for text in texts]
    np.testing.assert_allclose(await embedder.embed(texts, urgent=False), expected, atol=1e-6)
    assert {(key, body["model"]) for key, body in endpoint.requests} == {("Bearer made-up", "small")}


@pytest.mark.parametrize(
    "data",
    [
        '{"embedding": [1, 0]}, {"index": 1, "embedding": [0, 1]}',
        '{"index": 1, "embedding": [0, 1]}, {"embedding": [1, 0]}',
        '{"embedding": [1, 0]}, {"embedding": [0, 1]}',
    ],
)
async def test_an_index_may_be_left_out(endpoint, embedder, data):
    endpoint.failure = (200, f'{{"data": [{data}]}}')
    assert (await embedder.embed(["first", "second"], urgent=False)).tolist() == [[1, 0], [0, 1]]


async def test_text_is_made_acceptable(endpoint, embedder):
    await embedder.embed(["", "a\ud800", "x" * 9_000])
    assert endpoint.requests[0][1]["input"] == [".", "a?", "x" * 2_000]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ((401, "private words"), "answered 401"),
        ((200, "private words"), "one vector for each text"),
        ((200, '{"data": []}'), "one vector for each text"),
        ((200, '{"data": [{"index": 0, "embedding": [NaN]}]}'), "one vector for each text"),
    ],
)
async def test_a_failing_endpoint_is_left_alone_for_a_while(endpoint, embedder, failure, cause):
    endpoint.failure = failure
    for _ in range(2):
        with pytest.raises(VectorsDown, match=cause) as raised:
            await embedder.embed(["private words"])
        assert "private" not in str(raised.value)
    assert len(endpoint.requests) == 1

    endpoint.failure, endpoint.now = None, FIRST_PAUSE
    assert len(await embedder.embed(["again"])) == 1


async def test_one_refused_text_does_not_stop_the_next(endpoint, embedder):
    endpoint.failure = (400, "")
    with pytest.raises(VectorsDown, match="refused"):
        await embedder.embed(["one"])
    endpoint.failure = None
    assert len(await embedder.embed(["two"])) == 1


async def test_an_endpoint_that_has_stopped_is_down(endpoint, embedder):
    await endpoint.server.close()
    with pytest.raises(VectorsDown, match="cannot be reached"):
        await embedder.prepare()


async def test_a_missing_key_names_its_variable(endpoint, embedder, monkeypatch):
    monkeypatch.delenv("EMBEDDING_KEY")
    with pytest.raises(VectorsDown, match="EMBEDDING_KEY"):
        await embedder.embed(["one"])
    assert endpoint.requests == []


async def test_unrelated_texts_are_unrelated_whatever_the_model(endpoint, embedder):
    centred = make_embedder(endpoint.settings)
    raw, vectors = await embedder.embed(["one", "two"]), await centred.embed(["one", "two"])
    await centred.close()
    assert raw[0] @ raw[1] > 0.8
    assert abs(vectors[0] @ vectors[1]) < 0.3
