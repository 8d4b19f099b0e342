"""A whole bot on each real SDK comes back from downtime."""

import asyncio
import math

import pytest

from bot.history import gap
from bot.pipeline.background import Background
from tests.adapters.away import Installation
from tests.simulators.base import BOT, until
from tests.simulators.discord_objects import READ_HISTORY

KEY, PRINTER = "The spare key is in the blue locker.", "The printer is on floor 2."


@pytest.fixture(params=["slack", "discord"])
def platform(request):
    return request.param


@pytest.fixture
async def bot(idle, tmp_path, embedder):
    bot = Installation(idle, tmp_path, embedder)
    await idle.sim.said_earlier(3, idle.ana, "This was before the bot came.", idle.team)
    await bot.start()
    bot.key, bot.printer = await bot.talk(idle.ana, KEY), await bot.talk(idle.bob, PRINTER)
    yield bot
    await bot.stop()


async def test_what_was_said_edited_and_deleted_is_known_before_the_first_answer(bot):
    rig, sim = bot.rig, bot.sim
    thread = await sim.start_thread(bot.printer)
    toner = await bot.talk(rig.ana, "It needs toner.", thread=thread)
    old_thread = await sim.start_thread(await sim.said_earlier(40, rig.bob, "About the move.", rig.team))
    await bot.stop()
    await sim.edit(bot.key, "The spare key is in the red drawer.")
    for id in (bot.printer, toner):
        await sim.delete(id)
    await bot.talk(rig.bob, "The offsite is in Lyon.")
    await bot.talk(rig.ana, "The movers come at noon.", thread=old_thread)

    await bot.start()
    answer = await bot.ask(rig.bob, "Where is the spare key?")

    assert ("red drawer" in answer.text, "still reading" in answer.text) == (True, False)
    said = ["The spare key is in the red drawer.", "The offsite is in Lyon.", "Where is the spare key?"]
    assert await bot.stored() == [*said, "The movers come at noon."]
    assert [text for text in ("blue locker", "floor 2", "toner") if bot.chat.files_holding(text)] == []


async def test_missed_talk_is_learned_from_in_order_and_missed_commands_are_neither_run_nor_kept(bot):
    rig, sim = bot.rig, bot.sim
    await bot.ask(rig.ana, "remember that the standup is at 9:30")
    await bot.stop()
    await bot.talk(rig.bob, "I live in Lyon.")
    await bot.talk(rig.bob, "I live in Oslo now.")
    await sim.say(rig.ana, "forget the standup", rig.team)
    await sim.say(rig.ana, "I am vegetarian, keep that in mind", rig.team)
    await bot.talk(rig.ana, "/remember the retro is on Fridays")
    sent = len(sim.sent)

    await bot.caught_up()

    assert (await bot.stored())[2:] == ["I live in Lyon.", "I live in Oslo now."]
    assert sorted(await bot.memories()) == ["I live in Oslo now.", "the standup is at 9:30"]
    assert [each for each in sim.sent[sent:] if each.chat == rig.team] == []


@pytest.mark.any_store
@pytest.mark.parametrize("platform", ["slack"])
async def test_a_redelivered_message_is_stored_once_and_a_redelivered_command_runs(bot):
    rig, sim = bot.rig, bot.sim
    await bot.stop()
    early, late = await bot.talk(rig.bob, "The offsite is in Lyon."), await bot.talk(rig.bob, "The bus leaves at 8.")
    command = await sim.say(rig.ana, "remember that the retro is on Fridays", rig.team)

    await bot.start()
    await bot.after(sim.redeliver(early))
    await sim.redeliver(late)
    await bot.after(sim.redeliver(command))

    assert sorted((await bot.stored())[2:]) == ["The bus leaves at 8.", "The offsite is in Lyon."]
    assert "the retro is on Fridays" in await bot.memories()


@pytest.mark.any_store
async def test_withdrawals_opt_outs_and_secrets_bind_it(bot):
    rig, sim = bot.rig, bot.sim
    await bot.ask(rig.bob, "/memory set history off")
    await bot.ask(rig.bob, "yes")
    await bot.ask(rig.ana, "/memory erase all")
    await bot.ask(rig.ana, "yes")
    await bot.stop()
    await sim.edit(bot.key, "The spare key is in the blue locker!")
    await bot.talk(rig.bob, "I keep axolotls.")
    await bot.talk(rig.cleo, "The wifi password is hunter2-Xq9.")

    await bot.caught_up()

    assert [text for text in ("blue locker", "axolotls", "hunter2") if bot.chat.files_holding(text)] == []
    assert bot.chat.files_holding("The wifi password is")


@pytest.mark.any_store
@pytest.mark.any_store
@pytest.mark.parametrize("platform", ["slack"])
async def test_a_backlog_waits_while_a_question_waits_for_the_reading(bot):
    await bot.stop()
    bot.sim.listings_left = 0
    await bot.start(history={"wait_seconds": 0.3})
    gaps, batches = bot.app.gaps, []
    await gaps.wait(bot.sim.platform, "")

    async def endless():
        await asyncio.sleep(0)
        batches.append(question.done())
        return True

    question = asyncio.create_task(gaps.wait(bot.sim.platform, bot.rig.team))
    backlog = asyncio.create_task(Background(bot.app.core, [endless], {}, give_way=gaps.give_way).run())
    await until(lambda: any(batches))
    backlog.cancel()
    await asyncio.wait([backlog])

    assert batches.count(False) == 1


async def test_a_failing_platform_deletes_nothing_and_holds_up_one_group_briefly(bot, monkeypatch):
    rig, sim = bot.rig, bot.sim
    monkeypatch.setattr(gap, "_FIRST_RETRY", 0.05)
    other = await sim.add_group("other", [rig.ana])
    await bot.stop()
    await bot.talk(rig.bob, "The offsite is in Lyon.")
    sim.listings_left = 0

    await bot.start(history={"wait_seconds": 1})
    await sim.say(rig.bob, "Where is the spare key?", rig.team)
    await sim.say(rig.ana, "/memory help all", other)
    answer = (await until(lambda: [sent for sent in sim.sent if "blue locker" in sent.text]))[0]

    assert "still reading" in answer.text
    assert [sent.chat for sent in sim.sent if "TARGET" in sent.text or sent is answer] == [other, rig.team]

    await bot.talk(rig.ana, "Lunch is at one.")
    await bot.stop()
    sim.listings_left = math.inf
    await bot.caught_up()

    assert await bot.stored() == [
        KEY,
        PRINTER,
        "The offsite is in Lyon.",
        "Where is the spare key?",
        "Lunch is at one.",
    ]


@pytest.mark.any_store
async def test_what_the_bot_may_no_longer_see_is_not_deleted(bot):
    await bot.stop()
    if bot.rig.name == "slack":
        bot.sim.hidden_before = float(bot.printer)
    else:
        await bot.sim.deny(BOT, bot.rig.team, READ_HISTORY)

    await bot.caught_up()

    assert await bot.stored() == [KEY, PRINTER]


@pytest.mark.parametrize("platform", ["slack"])
@pytest.mark.parametrize("how", ["removed", "ignored"])
async def test_the_time_that_it_was_kept_out_is_no_gap(bot, how):
    rig, sim = bot.rig, bot.sim
    if how == "removed":
        await sim.leave(BOT, rig.team)
        await sim.acknowledged()
        await bot.stop()
    else:
        await bot.stop()
        await bot.caught_up(lists={"ignore": [rig.team]})
        await bot.stop()
    await bot.talk(rig.bob, "Now that the bot is out, we can talk.")
    await sim.join(BOT, rig.team)

    await bot.caught_up()

    assert await bot.stored() == [KEY, PRINTER]
