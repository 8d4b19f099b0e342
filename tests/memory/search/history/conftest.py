import pytest

from memory.search.history import HistoryIndex
from tests.memory.search.history.world import Chat, WordEmbedder
from tests.support.stores import backend


@pytest.fixture
async def db(tmp_path):
    database = await backend.open_database(tmp_path)
    yield database
    await database.close()


@pytest.fixture
def chroma_url():
    return ""


@pytest.fixture
async def chat(db, tmp_path, chroma_url):
    embedder = WordEmbedder()
    chat = await Chat.start(db, embedder, HistoryIndex(db, embedder, tmp_path / "vectors", chroma_url=chroma_url))
    yield chat
    await chat.index.close()
