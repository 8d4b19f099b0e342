"""The Memory screen with each platform's own adapter: who gets the link, and whose groups it shows."""

import re
from datetime import UTC, datetime

import pytest

from tests.bot.web.support import open_screen, words
from tests.simulators.base import until
from tests.support.chat import Clock, open_chat

pytestmark = pytest.mark.any_store

LINK = re.compile(r"http://omoide\.test/screen/enter/\w+")


@pytest.fixture
async def chat(idle, tmp_path, embedder):
    clock = Clock()
    clock.now = datetime.now(UTC)  # The simulators date their messages by the real time.
    async with open_chat(tmp_path / "data", embedder, clock) as chat:
        chat.app.platforms.add(await idle.start(chat.app.bot))
        yield chat
        await idle.stop_listening()


@pytest.fixture
async def screen(chat):
    async with open_screen(chat) as screen:
        yield screen


async def replies(chat, sim, action, count=1):
    before = len(sim.sent)
    await action
    await until(lambda: len(sim.sent) >= before + count, 60)
    await chat.app.worker.lanes.idle()
    return sim.sent[before:]


async def sign_in(chat, screen, sim, user):
    sent = await replies(chat, sim, sim.say(user, "/memory screen"), 2)
    return await screen.stranger().enter(LINK.search(" ".join(each.text for each in sent))[0])


async def test_a_link_asked_for_in_a_group_goes_whole_to_the_askers_dm_alone(idle, chat, screen):
    sim = idle.sim
    sent = await replies(chat, sim, sim.command(idle.ana, "/memory screen", idle.team), 2)
    [private] = [each for each in sent if "/enter/" in f"{each.text} {each.raw}"]
    assert private.chat == sim.dm(idle.ana)
    ana = await screen.stranger().enter(LINK.search(private.text)[0])
    assert "Ana" in await ana.read("me/about")


async def test_a_groups_pages_are_for_those_whom_the_platform_confirms(idle, chat, screen):
    sim = idle.sim
    await replies(chat, sim, sim.say(idle.ana, "/remember scope:group The door is blue", idle.team))
    await replies(chat, sim, sim.say(idle.bob, "/memory list", idle.team))
    [memory] = await chat.core.dump(idle.adapter.platform)
    path = f"group-{memory.shelf.group}/memories"
    ana, bob, dan = [await sign_in(chat, screen, sim, user) for user in (idle.ana, idle.bob, idle.dan)]

    async def shown(visitor):
        return "The door is blue" in words(await visitor.get(path))

    assert [await shown(each) for each in (ana, bob, dan)] == [True, True, False]

    await sim.leave(idle.bob, idle.team)
    await replies(chat, sim, sim.say(idle.ana, "/memory list", idle.team))  # By now the leave has been heard of.
    assert [await shown(each) for each in (ana, bob)] == [True, False]
