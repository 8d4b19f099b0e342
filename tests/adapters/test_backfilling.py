"""An admin has a whole bot read what a group said before it came, on each real SDK."""

import math
from datetime import timedelta

import pytest

from bot.history import backfilling
from bot.turn import Outcome
from tests.adapters.away import Installation
from tests.simulators.base import BOT, until


@pytest.fixture
async def bot(idle, tmp_path, embedder):
    bot = Installation(idle, tmp_path, embedder)
    yield bot
    await bot.stop()


async def in_english(bot):
    """The simulators give everyone a French locale."""
    directory = bot.app.core.directory
    await directory.set_preferences(await directory.person(bot.sim.platform, bot.rig.cleo), language="en")


async def read(bot):
    await in_english(bot)
    response = await bot.ask(bot.rig.cleo, "/memory history start")
    await bot.chat.settle()
    return response


async def fill(bot, days):
    for day in days:
        await bot.sim.said_earlier(day, bot.rig.ana, f"This is from {day} days ago.", bot.rig.team)
    return [f"This is from {day} days ago." for day in days]


@pytest.mark.parametrize("platform", ["slack", "discord"])
async def test_after_an_admins_press_last_month_is_answered_with_its_author_day_and_link(bot):
    rig, sim = bot.rig, bot.sim
    group = await sim.add_group("atlas", [rig.ana, rig.bob, rig.cleo], bot=False)
    await sim.said_earlier(100, rig.ana, "The old office was in Nantes.", group)
    first = await sim.said_earlier(60, rig.ana, "The Atlas launch is in Lyon.", group)
    await sim.said_earlier(50, rig.ana, "remember that the mascot is a pineapple", group, mention=True)
    await sim.said_earlier(45, rig.ana, "I am vegetarian.", group)
    thread = await sim.start_thread(first)
    moved = await sim.said_earlier(30, rig.bob, "The Atlas launch has moved to Oslo.", group, thread=thread)
    await bot.start()
    await in_english(bot)
    await sim.join(BOT, group)
    [greeting] = await sim.replies(1)
    assert "last 90 days" in greeting.text

    again = await bot.after(sim.command(rig.ana, "/history" if rig.name == "discord" else "/memory history", group))
    assert len(again.buttons) == len(greeting.buttons) == 1
    assert (await bot.after(sim.press(rig.ana, greeting))).outcome is Outcome.REFUSED
    await bot.chat.settle()
    assert await bot.stored() == []
    await bot.after(sim.press(rig.cleo, greeting))

    assert await bot.memories() == []
    assert "Messages added: 3." in sim.sent[-1].text
    assert [text for text in ("Nantes", "pineapple") if bot.chat.files_holding(text)] == []
    await bot.ask(rig.cleo, "Where is the Atlas launch?", group)
    answer, day = sim.sent[-1], (bot.clock() - timedelta(days=30))
    line = next(line for line in answer.text.splitlines() if "Atlas launch" in line)
    assert ("Oslo" in line, "Bob" in line, f"{day:%b}" in line) == (True, True, True)
    assert moved.replace(".", "") in answer.links[0][1]


@pytest.mark.parametrize("platform", ["slack"])
class TestReading:
    async def test_it_waits_out_a_rate_limit_across_a_restart_and_lists_no_page_twice(self, bot):
        sim = bot.sim
        said = await fill(bot, range(40, 0, -1))
        sim.listed_at_once, sim.listings_left, sim.listing_error, sim.retry_after = 15, 1, "ratelimited", 60
        await bot.start()
        await read(bot)
        progress = sim.sent[-1]
        assert "Messages so far: 13." in progress.text
        await bot.stop()

        sim.listings_left = math.inf
        await bot.caught_up()
        await bot.chat.settle()
        assert len(await bot.stored()) == 13
        sim.calls.clear()
        bot.clock.skipped = timedelta(seconds=61)
        await bot.chat.settle()

        assert (await bot.stored(), sim.calls.count("conversations.history")) == (said, 2)
        assert "Messages added: 40." in progress.text

    @pytest.mark.any_store
    async def test_a_slice_that_was_cut_short_is_read_again_and_nothing_is_doubled(self, bot, monkeypatch):
        said = await fill(bot, range(9, 0, -1))
        bot.sim.listed_at_once = 5
        monkeypatch.setattr(backfilling, "BATCH", 1)
        await bot.start()

        async def killed(*_):
            raise SystemError

        monkeypatch.setattr(bot.app.core.backfills, "save", killed)
        with pytest.raises(SystemError):
            await read(bot)
        await bot.stop()
        await bot.caught_up()
        bot.clock.skipped = timedelta(minutes=2)
        await bot.chat.settle()

        assert await bot.stored() == said

    @pytest.mark.any_store
    async def test_an_older_value_that_is_read_later_does_not_override_a_newer_one(self, bot, monkeypatch):
        rig = bot.rig
        monkeypatch.setattr(backfilling, "BATCH", 1)
        bot.sim.listed_at_once = 3
        for days, text in [
            (80, "The standup is at 9:00."),
            (79, "The quote is 40k."),
            (40, "The standup is at 10:30."),
        ]:
            await bot.sim.said_earlier(days, rig.bob, text, rig.team)
        await bot.start()
        await bot.talk(rig.ana, "The quote is 55k.")
        await read(bot)

        for question, newest in [("When is the standup?", "10:30"), ("What is the quote?", "55k")]:
            assert newest in (await bot.ask(rig.cleo, question)).text.splitlines()[0]

    @pytest.mark.any_store
    async def test_it_ends_without_a_word_in_a_group_that_has_since_been_ignored(self, bot):
        await fill(bot, [1])
        await bot.start()
        await bot.ask(bot.rig.cleo, "/memory history start")
        await bot.stop()

        await bot.caught_up(lists={"ignore": [bot.rig.team]})
        await bot.chat.settle()

        assert (await bot.stored(), len(bot.sim.sent)) == ([], 1)

    async def test_it_can_be_stopped_and_gives_up_on_a_platform_that_stays_down(self, bot):
        await fill(bot, [1])
        bot.sim.listings_left = 0
        await bot.start()
        await read(bot)
        assert (await bot.ask(bot.rig.cleo, "/memory history")).outcome is Outcome.UNCHANGED
        assert (await bot.ask(bot.rig.cleo, "/memory history stop")).outcome is Outcome.DONE

        await read(bot)
        for _ in range(7):
            bot.clock.skipped += timedelta(minutes=11)
            await bot.chat.settle()

        assert "could not finish" in bot.sim.sent[-1].text

    @pytest.mark.any_store
    async def test_what_was_forgotten_or_is_past_retention_stays_out(self, bot):
        rig = bot.rig
        kept = (await fill(bot, [40, 20]))[1]
        await bot.sim.said_earlier(10, rig.bob, "The Atlas budget is 95k.", rig.team)
        await bot.start(limits={"message_days": 30})
        await bot.ask(rig.ana, "remember that the Atlas budget is 95k")
        await bot.ask(rig.ana, "/memory forget the Atlas budget")

        await read(bot)

        assert await bot.stored() == [kept]

    @pytest.mark.parametrize("how", ["erased", "erased from the workspace", "forgotten long ago"])
    async def test_nothing_is_read_from_before_a_withdrawal_whose_words_are_gone(self, bot, how):
        rig = bot.rig
        await bot.sim.said_earlier(10, rig.bob, "The Atlas budget is 95k.", rig.team)
        await bot.start()
        shared = how == "erased from the workspace"
        where = await bot.sim.add_group("finance", [rig.cleo]) if shared else rig.team
        saving = f"/remember scope:{'workspace' if shared else 'group'} the Atlas budget is 95k"
        id = (await bot.ask(rig.cleo, saving, where)).touched.id
        if how.startswith("erased"):
            await bot.ask(rig.cleo, f"/memory erase #{id}", where)
            await bot.ask(rig.cleo, "yes", where)
        else:
            await bot.ask(rig.cleo, f"/memory forget #{id}")
            bot.clock.skipped = timedelta(days=31)
            await bot.chat.settle()

        assert "leave those out" in (await read(bot)).text
        assert bot.chat.files_holding("95k") == []

    @pytest.mark.any_store
    async def test_someone_who_erased_a_fact_of_their_own_is_left_out(self, bot):
        rig = bot.rig
        await bot.sim.said_earlier(10, rig.bob, "I keep axolotls.", rig.team)
        said = await fill(bot, [5])
        await bot.start()
        id = (await bot.ask(rig.bob, "/remember scope:public I keep axolotls")).touched.id
        await bot.ask(rig.bob, f"/memory erase #{id}")
        await bot.ask(rig.bob, "yes")

        await read(bot)

        assert [text for text in await bot.stored() if text != "yes"] == said

    @pytest.mark.any_store
    async def test_what_someone_said_before_turning_history_back_on_is_left_out(self, bot):
        rig = bot.rig
        await bot.sim.said_earlier(10, rig.bob, "I keep axolotls.", rig.team)
        await bot.sim.said_earlier(5, rig.cleo, "I keep bees.", rig.team)
        await bot.start()
        for user, value in (rig.bob, "off"), (rig.bob, "on"), (rig.cleo, "on"):
            await bot.ask(user, f"/memory set history {value}")

        await read(bot)

        assert await bot.stored() == ["I keep bees."]

    async def test_an_old_message_that_was_edited_since_the_join_is_stored_once_and_can_be_deleted(self, bot):
        id = await bot.sim.said_earlier(5, bot.rig.ana, "The key is in the locker.", bot.rig.team)
        await bot.start()
        await bot.after(bot.sim.edit(id, "The key is in the drawer."))
        await read(bot)
        assert await bot.stored() == ["The key is in the drawer."]

        await bot.after(bot.sim.delete(id))

        assert bot.chat.files_holding("drawer") == []


@pytest.mark.any_store
@pytest.mark.parametrize("platform", ["telegram"])
async def test_telegram_is_told_that_it_needs_an_import(bot):
    rig, sim = bot.rig, bot.sim
    await bot.start(lists={"everyone": True})
    await in_english(bot)
    await sim.join(BOT, await sim.add_group("atlas", [rig.cleo], bot=False))
    [greeting] = await until(lambda: list(sim.sent))

    answer = await bot.ask(rig.cleo, "/memory history")

    assert (answer.text.startswith("Telegram does not"), "import" in answer.text) == (True, True)
    assert (greeting.text.endswith(answer.text), greeting.buttons) == (True, [])
