"""A whole bot on each real SDK: nobody is told talk that the platform would not let them scroll back to."""

import time
from datetime import UTC, datetime

import pytest

from adapters.port import VisibleHistory
from tests.simulators.base import until
from tests.simulators.discord_objects import CONNECT, READ_HISTORY
from tests.support.chat import Clock, open_chat


class Office:
    """Ana has told the team a figure, and Dan is yet to join."""

    def __init__(self, rig, chat):
        self.rig, self.sim, self.chat, self.group = rig, rig.sim, chat, rig.team
        self.responses = []
        chat.app.conversation.shows_prompt = True
        chat.app.worker.observers.append(lambda _, response: self.responses.append(response))

    async def say(self, who, text, **how):
        self.chat.clock.advance(seconds=61)
        self.responses.clear()
        await self.sim.say(who, text, self.group, **how)
        return (await until(lambda: self.responses))[0]

    async def after(self, action):
        self.chat.clock.advance(seconds=61)
        result = await action
        await self.sim.acknowledged()
        return result

    async def told(self, who):
        """The figures in the answer and in the prompt, when someone asks for them."""
        response = await self.say(who, "What is the budget for the offer?")
        return {figure for figure in ("95k", "120k") if figure in f"{response.text} {response.prompt}"}


@pytest.fixture
async def office(idle, tmp_path, embedder):
    clock = Clock()
    clock.now = datetime.fromtimestamp(time.time(), UTC)
    idle.sim.clock = lambda: clock.now.timestamp()
    async with open_chat(tmp_path, embedder, clock) as chat:
        chat.app.platforms.add(await idle.start(chat.app.bot))
        office = Office(idle, chat)
        await office.say(idle.bob, "morning", mention=False)
        await office.say(idle.ana, "The budget for the offer is 95k.", mention=False)
        yield office
        await idle.stop_listening()


async def test_a_newcomer_who_can_scroll_back_is_told_it_all(office):
    await office.after(office.sim.join(office.rig.dan, office.group))
    assert await office.told(office.rig.dan) == {"95k"}


async def test_an_answer_links_to_its_message_in_another_thread(office):
    rig, sim = office.rig, office.sim
    thread = await sim.add_thread(rig.team)
    await office.say(rig.ana, "The spare key is in the blue locker on floor 2.", thread=thread, mention=False)
    said = list(sim.messages)[-1]
    await office.say(rig.bob, "Where is the spare key?")

    [(label, url)] = sim.sent[-1].links
    assert (label, sim.sent[-1].live) == ("see the message", [])
    assert thread in url
    assert said.replace(".", "") in url


@pytest.mark.parametrize("platform", ["telegram"])
@pytest.mark.parametrize("how", ["hiding", "hidden just for them", "bot is no admin", "join unheard"])
async def test_telegram_hides_what_came_before_the_join(office, how):
    rig, sim = office.rig, office.sim
    assert await office.told(rig.bob) == {"95k"}
    if how == "bot is no admin":
        sim.bot_is_admin = False
    else:
        sim.hiding.add(rig.team)
    if how == "join unheard":
        sim.groups[rig.team].members.add(rig.dan)
        await rig.restart(office.chat.app.bot)
        office.chat.app.platforms.add(rig.adapter)
        await office.say(rig.dan, "hello", mention=False)
    else:
        await office.after(sim.join(rig.dan, rig.team))
    if how == "hidden just for them":
        sim.hiding.clear()
        await office.after(sim.join(await sim.add_person("Eve"), rig.team))
    await office.say(rig.ana, "The budget for the offer went up to 120k.", mention=False)

    assert await office.told(rig.dan) == {"120k"}
    assert "95k" in await office.told(rig.bob)


@pytest.mark.parametrize("platform", ["telegram"])
async def test_a_supergroup_does_not_show_newcomers_the_group_that_it_was(office):
    rig, sim = office.rig, office.sim
    office.group = await office.after(sim.migrate(rig.ana, rig.team))
    await office.say(rig.ana, "The budget for the offer went up to 120k.", mention=False)
    await office.after(sim.join(rig.dan, office.group))

    assert await office.told(rig.dan) == {"120k"}
    assert "95k" in await office.told(rig.bob)


@pytest.mark.parametrize("platform", ["telegram"])
async def test_telegram_is_asked_once_for_many_replies(office):
    for person in (office.rig.ana, office.rig.bob, office.rig.ana):
        await office.told(person)
    assert office.sim.calls.count("getChat") == 1


@pytest.mark.parametrize("platform", ["discord"])
async def test_discord_tells_nothing_to_a_member_without_read_message_history(office):
    rig = office.rig
    await office.after(office.sim.deny(rig.bob, rig.team, READ_HISTORY))
    assert (await office.told(rig.bob), await office.told(rig.cleo)) == (set(), {"95k"})
    await office.after(office.sim.deny(rig.bob, rig.team, 0))
    assert await office.told(rig.bob) == {"95k"}


@pytest.mark.parametrize("platform", ["discord"])
async def test_a_voice_channels_text_is_for_those_who_may_connect(idle):
    idle.sim.voice.add(idle.team)
    idle.sim.open_to_all.add(idle.team)
    idle.sim.denied[idle.team, idle.bob] = CONNECT
    adapter = await idle.start()
    visible = [await adapter.visible_history(idle.team, person) for person in (idle.ana, idle.bob)]
    assert visible == [VisibleHistory.ALL, VisibleHistory.NOTHING]
    assert (await idle.hear("hello", idle.team)).chat.closed


@pytest.mark.parametrize("platform", ["discord"])
async def test_an_open_thread_shares_its_channels_talk_and_a_private_one_shares_none(office):
    rig, sim = office.rig, office.sim
    private = await sim.add_thread(rig.team, private_to=[rig.ana, rig.cleo])
    await office.say(rig.ana, "The budget for the offer could be 120k.", thread=private, mention=False)
    asked = await office.say(rig.bob, "What is the budget for the offer?", thread=await sim.add_thread(rig.team))

    assert "95k" in asked.text
    assert "120k" not in f"{asked}"
    office.group = private
    assert await office.told(rig.cleo) == {"120k"}


@pytest.mark.parametrize("platform", ["discord"])
async def test_a_deleted_thread_takes_its_talk_with_it(office):
    thread = await office.sim.add_thread(office.group)
    await office.say(office.rig.ana, "I maintain the Vellacourt exporter.", thread=thread, mention=False)
    await office.say(office.rig.bob, "Who maintains the exporter?", thread=thread)
    await office.chat.settle()
    assert office.chat.files_holding("Vellacourt")

    office.responses.clear()
    await office.sim.delete_thread(thread)
    await until(lambda: office.responses)

    assert not office.chat.files_holding("Vellacourt")
    assert await office.told(office.rig.bob) == {"95k"}


@pytest.mark.parametrize("platform", ["slack"])
async def test_a_slack_group_dm_may_hide_its_history(idle):
    dm = await idle.sim.add_group("mpdm-ana--bob", [idle.ana, idle.bob])
    idle.sim.kinds |= {dm: "mpim", idle.team: "group"}
    adapter = await idle.start()
    visible = [await adapter.visible_history(group, idle.ana) for group in (idle.team, dm)]
    assert visible == [VisibleHistory.ALL, VisibleHistory.UNKNOWN]
