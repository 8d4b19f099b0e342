import pytest

from tests.bot.web.support import open_screen
from tests.support.chat import open_chat


@pytest.fixture
def settings():
    """Parametrize this to give the bot other settings."""
    return {}


@pytest.fixture
async def chat(tmp_path, embedder, settings):
    """Ana, Ben and Cho are in #eng; Ana and Dev are in #ops."""
    async with open_chat(tmp_path / "data", embedder, **{"web": {"port": 0}} | settings) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        await chat.join("ops", "ana", "dev")
        yield chat


@pytest.fixture
async def screen(chat):
    async with open_screen(chat) as screen:
        yield screen


@pytest.fixture
async def ana(screen):
    return await screen.sign_in("ana")
