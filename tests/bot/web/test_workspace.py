"""The workspace's page."""

import pytest

from memory.model import Scope
from tests.bot.web.support import place_of, words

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
