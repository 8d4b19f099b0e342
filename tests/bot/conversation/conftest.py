import pytest

from tests.bot.conversation.provider import open_talk


@pytest.fixture
async def talk(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, learning={"enabled": False}) as chat:
        yield chat
