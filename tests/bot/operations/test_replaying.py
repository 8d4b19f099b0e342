"""A replay never touches a live store."""

import json
import lzma
import tempfile

import pytest

from bot.app import wiring
from bot.cli.serving import serving
from tests.fixtures.write_store import STORES
from tests.support.chat import open_chat

TEA = "I take my tea black"
DUMP = {"do": "dump"}
WRECK = [
    {"do": "say", "user": "ana", "text": "forget that I take my tea black"},
    {"do": "clock", "at": "2090-01-01T00:00:00Z"},
    {"do": "settle"},
]


@pytest.fixture
def replay(operator, embedder, monkeypatch):
    """Plays lines, and returns the active memories at the end."""
    monkeypatch.setattr(wiring, "make_embedder", lambda _: embedder)

    async def play(folder, *lines, **options):
        script = "\n".join(json.dumps(line | {"platform": "test"}) for line in [*lines, DUMP])
        played = await operator("replay", "--data", folder, input=script, **options)
        memories = json.loads(played.stdout.splitlines()[-1])["memories"]
        return [memory["text"] for memory in memories if memory["state"] == "active"]

    return play


async def test_its_own_folder_lasts_and_no_server_is_asked(tmp_path, replay, monkeypatch):
    monkeypatch.setenv("OMOIDE_STORE__DATABASE_URL", "env:NEVER_SET")
    await replay(tmp_path / "scratch", {"do": "say", "user": "ana", "text": f"remember: {TEA}"})
    monkeypatch.delenv("OMOIDE_STORE__DATABASE_URL")
    assert await replay(tmp_path / "scratch", store={"database_url": "env:NEVER_SET"}) == [TEA]
    await replay(tmp_path / "scratch", *WRECK)
    assert await replay(tmp_path / "scratch") == []


async def test_a_bots_folder_is_played_on_a_copy(tmp_path, embedder, replay):
    folder = tmp_path / "data"
    async with open_chat(folder, embedder, store={}, web={"enabled": False}) as chat:
        await chat.dm("ana", f"remember: {TEA}")
        async with serving(chat.app, background=False):
            assert await replay(folder) == [TEA]
            assert await replay(folder, *WRECK) == []
        assert await chat.texts() == [TEA]
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert await replay(folder, *WRECK) == []
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


async def test_so_is_the_folder_of_an_earlier_version(tmp_path, replay, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    (folder := tmp_path / "data").mkdir()
    (folder / "omoide.db").write_bytes(before := lzma.decompress((STORES / "0002.xz").read_bytes()))
    for _ in range(2):
        assert await replay(folder, *WRECK)
    assert ((folder / "omoide.db").read_bytes(), list(tmp_path.glob("data-backups"))) == (before, [])
    assert list(temporary.iterdir()) == []
