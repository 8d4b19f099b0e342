"""Examines a set-up, part by part, and gives the fix for whatever fails."""

import asyncio
from collections.abc import AsyncIterator

from adapters.port import Adapter, Finding, Misconfigured
from adapters.settings import AllowList
from bot.cli.connecting import configured_adapters
from bot.cli.model_checks import check_model, check_personas
from bot.cli.system import proxy_fault
from bot.config import Settings
from memory.embedding import make_embedder
from memory.embedding.embedder import Progress, VectorsDown
from memory.embedding.settings import READING_MODEL
from memory.store import folder, lingering
from memory.store.database import StoreError
from memory.store.folder import FolderBusy
from memory.store.opening import NoStore, Purpose, open_store
from memory.understanding import Understanding

_PATIENCE_SECONDS = 30


async def examine(settings: Settings, progress: Progress) -> AsyncIterator[Finding]:
    yield await _store(settings)
    for warning in lingering.warnings(settings.data):
        yield Finding("Erasure", False, warning)
    if fault := proxy_fault(settings.platform_names):
        yield Finding("Proxy", False, fault, "Then run the doctor again, for all that needs the network.")
        return
    yield await _embedder(settings, progress)
    yield await _understanding(settings, progress)
    for finding in (*await check_model(settings), *check_personas(settings)):
        yield finding
    adapters = configured_adapters(settings)
    if not adapters:
        yield Finding("Platforms", False, "none is configured", "Run `omoide init`. `omoide chat` needs none.")
    for adapter, audience in adapters:
        for finding in await _platform(adapter, audience):
            yield finding


async def _store(settings: Settings) -> Finding:
    subject = "Data folder"
    try:
        url = settings.store.reveal_database_url()
        try:
            async with open_store(settings.data, url, Purpose.READ):
                pass
        except NoStore:
            with folder.hold(settings.data):  # The bot will make its store here.
                pass
        return Finding(subject, True, str(settings.data))
    except FolderBusy:
        return Finding(subject, True, f"{settings.data}, in use by a running bot")
    except (StoreError, Misconfigured) as error:
        return Finding(subject, False, str(error), "Mend that, or point `data` or [store] in the config elsewhere.")


async def _embedder(settings: Settings, progress: Progress) -> Finding:
    embedder = make_embedder(settings.embedder)
    try:
        await embedder.prepare(progress)
        await embedder.embed(["A sentence to try."])
    except VectorsDown as error:
        fix = "Until it is mended the bot searches by keywords. Check the network, or [embedder] in the config."
        return Finding("Embedder", False, str(error), fix)
    finally:
        await embedder.close()
    return Finding("Embedder", True, settings.embedder.model)


async def _understanding(settings: Settings, progress: Progress) -> Finding:
    understanding = Understanding(settings.embedder)
    try:
        await understanding.prepare(progress)
    except VectorsDown as error:
        fix = "Until it is mended the bot understands only slash commands and plain forms. Check the network."
        return Finding("Understanding", False, str(error), fix)
    finally:
        await understanding.close()
    return Finding("Understanding", True, READING_MODEL)


async def _platform(adapter: Adapter, audience: AllowList) -> list[Finding]:
    name = adapter.platform.partition(":")[0].title()
    try:
        findings = await asyncio.wait_for(adapter.check(), _PATIENCE_SECONDS)
    except TimeoutError:
        findings = [Finding(name, False, "it did not answer", "Check the network, and `api_url` in the config.")]
    finally:
        await adapter.close()
    if not (audience.everyone or audience.spaces or audience.chats or audience.people):
        fix = f"Run the bot and write to it. Add the id that it gives to `chats` or `people` under [{name.lower()}]."
        findings.append(Finding(f"{name} audience", False, "nobody is allowed to use the bot", fix))
    return findings
