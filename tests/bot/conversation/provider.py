"""A chat whose bot has a scripted model, and all that a test needs to script it."""

from contextlib import asynccontextmanager

from tests.simulators.provider import open_provider
from tests.simulators.provider_script import Calls, Cut, Drops, Fails, Pause
from tests.support.chat import open_chat

__all__ = ["Calls", "Cut", "Drops", "Fails", "Pause", "open_provider", "open_talk", "settings_for"]


def settings_for(server, provider=None, **more):
    service = server.service
    provider = provider or service.provider
    url = server.url + ("" if provider == "anthropic" else service.base)
    return {"provider": provider, "name": service.name, "url": url, **more}


@asynccontextmanager
async def open_talk(folder, embedder, model=None, service=None, **settings):
    """A chat whose bot has a scripted model, which is `chat.model`. Ana, Ben and Cho are in #eng."""
    async with (
        open_provider(service) as server,
        open_chat(
            folder / "data", embedder, model=settings_for(server, **{"names": False} | (model or {})), **settings
        ) as chat,
    ):
        chat.model = server
        await chat.join("eng", "ana", "ben", "cho")
        yield chat
