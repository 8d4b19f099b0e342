"""A workspace's memories in exports and imports."""

import pytest

from bot.formats.items import Unreadable
from memory.model import Scope, Workspace
from tests.bot.formats.exports import account, contents, exported, take, write
from tests.support.chat import open_chat

FACT = "expenses go to Thistlebank"


@pytest.fixture
async def fact(chat):
    await chat.mention("ana", "ops", f"remember: {FACT}")
    return (await chat.mention("ana", "ops", "make that company-wide")).touched


async def test_its_export_names_no_group_and_no_other_export_but_the_whole_has_it(chat, fact, tmp_path):
    found = await contents(chat, tmp_path, workspace="test")
    assert ([memory["text"] for memory in found["memories"]], "ops" in str(found)) == ([FACT], False)
    for whose in ({"person": "ana"}, {"group": "ops"}):
        assert (await contents(chat, tmp_path, **whose))["memories"] == []


@pytest.mark.any_store
@pytest.mark.parametrize("format", ["json", "csv"])
async def test_it_comes_back_in_a_new_store(chat, fact, tmp_path, embedder, format):
    path = await exported(chat, tmp_path, format, workspace="test")
    async with open_chat(tmp_path / "new", embedder) as new:
        await new.join("eng", "ben")
        await take(new, path)
        assert FACT in (await new.dm("ben", "/memory list scope:workspace")).text


async def test_no_import_brings_it_back_once_it_is_forgotten(chat, fact, tmp_path):
    paths = [await exported(chat, tmp_path), write(tmp_path / "list.md", f"- {FACT}")]
    chat.clock.advance(minutes=1)
    await chat.mention("ben", "eng", f"/memory forget #{fact.id}")
    await take(chat, paths[0])
    await take(chat, paths[1], workspace="test")
    assert await chat.texts() == []


@pytest.mark.any_store
async def test_a_list_goes_there_only_by_the_flag_and_nothing_personal_goes_with_it(chat, tmp_path):
    with pytest.raises(Unreadable, match="one person's"):
        await take(chat, write(tmp_path / "list.csv", "text,owner\nI like figs,ana\n"), workspace="test")
    rows = f"text,scope\n{FACT},company\nI snore,private\n"
    said = account(await take(chat, write(tmp_path / "list.csv", rows), workspace="test"))
    [memory] = await chat.memories()
    assert (memory.text, memory.scope, memory.shelf.workspace) == (FACT, Scope.WORKSPACE, Workspace("test", "test"))
    assert "1 memory with scope workspace" in said
