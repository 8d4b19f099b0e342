"""The workspace's page."""

import pytest

from memory.model import Scope
from tests.bot.web.support import place_of, saved, words

pytestmark = pytest.mark.any_store


async def test_it_is_added_to_and_shown_there_and_on_a_groups_page(chat, ana):
    assert 'value="workspace-test" required checked' in " ".join((await ana.get("me/new", workspace=1)).text.split())
    page = await ana.post("me/new", text="Expenses go to Thistlebank", shelf="workspace-test")
    [memory] = await chat.memories()
    assert (memory.scope, page.url.path.endswith("me/workspace"), memory.text in words(page)) == (
        Scope.WORKSPACE,
        True,
        True,
    )
    assert memory.text not in await ana.read("me/notes")
    assert memory.text in await ana.read(f"{await place_of(chat, 'eng')}/memories")


async def test_a_guest_has_no_such_page(chat, ana):
    chat.platform.outsiders.add("ana")
    assert (await ana.get("me/workspace")).status_code == 404
    assert "workspace" not in (await ana.get("me/new")).text


async def test_what_is_forgotten_on_a_groups_page_is_under_its_removed_but_not_for_a_guest(chat, ana):
    eng, memory = await place_of(chat, "eng"), await saved(chat, "ben", "scope:workspace The van is red", "eng")
    await ana.post(f"{eng}/memory/{memory.id}/forget", revision=1)
    assert "van is red" in await ana.read(f"{eng}/removed")
    chat.platform.outsiders.add("ana")
    chat.clock.advance(minutes=11)
    for page in ("removed", "try?q=What colour is the van?", f"memory/{memory.id}"):
        said = words(await ana.get(f"{eng}/{page}"))
        assert ("is red" in said, "on this subject" in said) == (False, False)
