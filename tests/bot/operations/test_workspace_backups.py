"""A backup holds a workspace's memories, and gets the moves and erasures that came after it."""

import pytest

from memory.model import Scope
from memory.recovery import moving
from tests.support.chat import open_chat


@pytest.mark.embedded
async def test_a_restore_puts_each_memory_where_it_last_was(tmp_path, embedder):
    facts = {"lunch is at one": "workspace", "the VPN is Tailscale": "workspace", "we ship on Mondays": "group"}
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.join("eng", "ana")
        for text, scope in (facts | {"expenses go to Pia": "workspace"}).items():
            await chat.mention("ana", "eng", f"/remember scope:{scope} {text}")
        await chat.core.db.back_up(tmp_path / "backup.db")
        for command in (
            "move the VPN scope:group",
            "move we ship on Mondays scope:workspace",
            "erase expenses go to Pia",
        ):
            chat.clock.advance(minutes=1)
            await chat.mention("ana", "eng", f"/memory {command}")
    await moving.restore(tmp_path / "backup.db", tmp_path / "data", replace=True)
    async with open_chat(tmp_path / "data", embedder) as chat:
        scopes = [Scope.WORKSPACE, Scope.GROUP, Scope.WORKSPACE]
        assert {memory.text: memory.scope for memory in await chat.memories()} == dict(zip(facts, scopes, strict=True))
