import gc

import pytest
from hypothesis import settings

from bot.cli import collect_garbage_less_often
from memory.understanding import Understanding
from scripts import models
from tests.support.chat import open_chat
from tests.support.embedder import CachedEncoder, SharedEmbedder

pytest_plugins = ["tests.support.stores"]

collect_garbage_less_often()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays, so no collection need scan it.


@pytest.fixture(scope="session", autouse=True)
def downloaded_models():
    """The product does not wait for a download, so a test would run without its models."""
    models.install(lambda _: None)


@pytest.fixture(scope="session")
def encoder():
    return CachedEncoder()


@pytest.fixture
async def embedder(encoder):
    embedder = SharedEmbedder(encoder)
    yield embedder
    await embedder.close()


@pytest.fixture
async def understanding():
    made = Understanding()
    await made.prepare()
    yield made
    await made.close()


@pytest.fixture
async def chat(tmp_path, embedder):
    """Ana, Ben and Cho are in #eng; Ana and Dev are in #ops."""
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        await chat.join("ops", "ana", "dev")
        yield chat
