"""`omoide run` as a process, on all three simulators at once. People have equal ids on each.

A start is slow, so the tests of who is served share one bot, each with people and groups of its own.
"""

import asyncio
import math
import re
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import pytest
import pytest_asyncio
from sqlalchemy import select

from memory.core import open_core
from memory.model import State
from memory.store.schema import messages
from tests.adapters.rig import PLATFORMS, Rig
from tests.simulators.base import BOT, until
from tests.simulators.slack import SlackSimulator
from tests.support.process import RunningBot, write_config

PATIENCE = 180
WRONG = "123:not-the-token"

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.usefixtures("encoder")]


@asynccontextmanager
async def three_platforms():
    async with AsyncExitStack() as stack:
        rigs = {name: Rig(name) for name in PLATFORMS}
        for rig in rigs.values():
            await stack.enter_async_context(rig.sim)
            await rig.populate()
            rig.sim.ack_seconds = PATIENCE  # A busy machine must not fail these tests.
        yield rigs


def tokens(rigs):
    return {variable: token for rig in rigs.values() for variable, token in rig.sim.env.items()}


def make_bot(folder, rigs, lists=lambda _: {}, *, more_slack=(), env=None):
    sections = {name: rig.sim.config() | lists(rig) for name, rig in rigs.items()}
    sections["slack"] = [sections["slack"], *more_slack]
    config = write_config(folder / "config.toml", data="data", log_level="debug", **sections)
    return RunningBot(config, tokens(rigs) | (env or {}))


async def connected(rigs):
    for rig in rigs.values():
        await rig.sim.connected(seconds=PATIENCE)


def sent_to(sim, chat):
    return [sent for sent in sim.sent if sent.chat == chat]


async def reply_to(action, sim, chat):
    before = len(sent_to(sim, chat))
    await action
    return (await until(lambda: sent_to(sim, chat)[before:], PATIENCE))[0]


async def ask(sim, user, text, group=None):
    return await reply_to(sim.say(user, text, group), sim, group or sim.dm(user))


def on_disk(folder, text):
    return [file.name for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


class Traffic:
    """On one platform, a dozen people each save a fact in their DM."""

    def __init__(self, rig):
        self.sim = rig.sim
        self.facts = {str(5000 + n): f"my locker on {rig.name} is number {700 + n}" for n in range(12)}
        self.messages = {}

    async def send(self, people):
        for person in people:
            await self.sim.add_person(f"P{person}", id=person)
            self.messages[person] = await self.sim.say(person, f"remember that {self.facts[person]}")

    def answers(self, person):
        return [sent for sent in sent_to(self.sim, self.sim.dm(person)) if self.facts[person] in sent.text]

    def confirmed(self):
        return [person for person in self.facts if self.answers(person)]


async def kill_mid_traffic(bot, flows):
    """Some messages have been answered, some are on their way, and some come while the bot is dead."""
    for flow in flows:
        await flow.send(list(flow.facts)[:3])
    await until(lambda: all(len(flow.confirmed()) == 3 for flow in flows), PATIENCE)
    for person in list(flows[0].facts)[3:9]:
        for flow in flows:
            await flow.send([person])
    await until(lambda: any(len(flow.confirmed()) > 3 for flow in flows), PATIENCE)
    await bot.kill()
    await until(lambda: not any(flow.sim.connections for flow in flows), PATIENCE)
    for flow in flows:
        await flow.send(list(flow.facts)[9:])


async def begin_reading(rig):
    """Have a group's history read as far as its first page, where a rate limit stops it."""
    sim, said = rig.sim, [f"This is from {day} days ago." for day in range(9, 0, -1)]
    group = await sim.add_group("old", [rig.ana, rig.cleo])
    for text in said:
        await sim.said_earlier(int(text.split()[3]), rig.ana, text, group)
    sim.listed_at_once, sim.listings_left, sim.listing_error, sim.retry_after = 5, 1, "ratelimited", 3600
    await sim.say(rig.cleo, "/memory history start", group)
    await until(lambda: len(sent_to(sim, group)) == 2, PATIENCE)
    return group, said


async def let_the_reading_go_on(rig, data, id):
    """Skip the wait that the dead bot left, be it for the rate limit or for its lease."""
    rig.sim.listings_left = math.inf
    async with open_core(data) as core:
        group = await core.directory.find_group(rig.sim.platform, id)
        await core.backfills.save(await core.backfills.under_way(group.key), core.clock())


async def press_undo(rig, confirmation, message):
    """Bob's press does nothing and Ana's undoes her save, which a second delivery does not bring back."""
    sim = rig.sim
    await reply_to(sim.press(rig.bob, confirmation), sim, rig.team)
    listing = (await ask(sim, rig.bob, "/memory list", rig.team)).text
    assert re.findall(r"the (\w+) team", listing) == [rig.name]
    await reply_to(sim.press(rig.ana, confirmation), sim, rig.team)
    await sim.redeliver(message)
    assert "ships on Fridays" not in (await ask(sim, rig.bob, "/memory list", rig.team)).text


async def stop_while_a_reply_waits(bot, rig):
    rig.sim.throttled = 3
    await rig.sim.say(rig.ana, "remember that my bicycle is green")
    await until(lambda: rig.sim.throttled < 3, PATIENCE)
    assert await bot.stop() == 0
    assert "my bicycle is green" in rig.sim.sent[-1].text


async def test_across_a_kill_and_a_stop_nothing_is_shared_lost_or_applied_twice(tmp_path):
    async with three_platforms() as rigs, make_bot(tmp_path, rigs) as bot:
        await connected(rigs)
        saves = {}
        for rig in rigs.values():
            saved = await ask(rig.sim, rig.ana, f"remember: the {rig.name} team ships on Fridays", rig.team)
            saves[rig.name] = saved, list(rig.sim.messages)[-1]
        flows = {name: Traffic(rig) for name, rig in rigs.items()}
        old, history = await begin_reading(rigs["slack"])
        await kill_mid_traffic(bot, list(flows.values()))
        await let_the_reading_go_on(rigs["slack"], tmp_path / "data", old)
        await rigs["discord"].sim.say(
            rigs["discord"].bob, "The offsite is in Lyon.", rigs["discord"].team, mention=False
        )

        await bot.start()
        await connected(rigs)
        for name, flow in flows.items():
            for person in flow.confirmed():
                await flow.sim.redeliver(flow.messages[person])
            await press_undo(rigs[name], *saves[name])
            await flow.sim.acknowledged(PATIENCE)
        assert on_disk(tmp_path, "The offsite is in Lyon.")
        await until(lambda: re.search(r"\b9\.$", sent_to(rigs["slack"].sim, old)[-1].text), PATIENCE)
        await stop_while_a_reply_waits(bot, rigs["telegram"])

    async with open_core(tmp_path / "data") as core:
        read = select(messages.c.text).where(messages.c.text.endswith("days ago.")).order_by(messages.c.at)
        assert list(await core.db.reader.column(read)) == history
        for name, flow in flows.items():
            kept = [m.text for m in await core.dump(flow.sim.platform) if m.state is State.ACTIVE]
            lockers = [text for text in kept if "locker" in text]
            # Discord sends no event twice, and a missed command is never run. The others send again what was not acknowledged.
            owed = flow.confirmed() if name == "discord" else flow.facts
            assert {flow.facts[person] for person in owed} <= set(lockers) <= set(flow.facts.values())
            assert len(lockers) == len(set(lockers))
            assert max(len(flow.answers(person)) for person in flow.facts) == 1
            assert ("my bicycle is green" in kept) == (name == "telegram")
    unwanted = ("locker", "Fridays", "Traceback", " failed", *tokens(rigs).values())
    assert [text for text in unwanted if text in bot.log] == []


async def test_with_every_token_wrong_it_gives_each_fix_and_fails(tmp_path):
    async with three_platforms() as rigs, make_bot(tmp_path, rigs, env=dict.fromkeys(tokens(rigs), WRONG)) as bot:
        assert await asyncio.wait_for(bot.process.wait(), PATIENCE) == 1
    for complaint in ("Slack rejects.*OAuth", "Discord rejects.*Reset Token", "Telegram rejects.*BotFather"):
        assert re.search(complaint, bot.log)
    assert "not-the-token" not in bot.log


@dataclass
class Closed:
    bot: RunningBot
    rigs: dict


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def closed(tmp_path_factory):
    """Only listed groups are served. A second Slack workspace has a wrong token."""

    def lists(rig):
        return {"everyone": False, "chats": [rig.team, rig.new, rig.random, rig.small], "ignore": [rig.random]}

    async with three_platforms() as rigs, SlackSimulator("T2") as other:
        for rig in rigs.values():
            rig.new = await rig.sim.add_group("new", [rig.ana], bot=False)
            rig.random, rig.small = [await rig.sim.add_group(name, [rig.ana]) for name in ("random", "small")]
        folder, env = tmp_path_factory.mktemp("closed"), dict.fromkeys(other.env, WRONG)
        async with make_bot(folder, rigs, lists, more_slack=[other.config()], env=env) as bot:
            await connected(rigs)
            for rig in rigs.values():
                await reply_to(rig.sim.say(rig.ana, "good morning", rig.team, mention=False), rig.sim, rig.team)
            yield Closed(bot, rigs)


async def test_a_wrong_token_stops_its_adapter_alone(closed, platform):
    rig = closed.rigs[platform]
    await until(lambda: re.search("Slack rejects the bot token in env:SIMULATED_SLACK_BOT_T2", closed.bot.log))
    assert "pineapple" in (await ask(rig.sim, rig.ana, "remember: the mascot is a pineapple", rig.team)).text
    assert [text for text in ("pineapple", WRONG, *rig.sim.env.values()) if text in closed.bot.log] == []


async def test_the_greeting_is_said_once(closed, platform):
    rig, sim = closed.rigs[platform], closed.rigs[platform].sim
    greeting = await reply_to(sim.join(BOT, rig.new), sim, rig.new)
    await sim.leave(BOT, rig.new)
    await sim.join(BOT, rig.new)
    saved = await ask(sim, rig.ana, "remember: standup is at ten", rig.new)
    assert ("/memory list" in greeting.text, "standup is at ten" in saved.text) == (True, True)
    assert sent_to(sim, rig.new) == [greeting, saved]
    assert [sent.text for sent in sent_to(sim, rig.team)].count(greeting.text) == 1  # It was there before the start.


async def test_a_stranger_gets_one_line_with_the_id_and_nothing_of_theirs_is_stored(closed, platform):
    rig, sim = closed.rigs[platform], closed.rigs[platform].sim
    eve = await sim.add_person("Evangeline", id="31415926")
    den = await sim.add_group("smugglers", [eve])
    for group in (None, den):
        await ask(sim, eve, "remember that I keep axolotls", group)
        await sim.edit(await sim.say(eve, "hello? axolotls?", group), "axolotls!")
    await ask(sim, rig.ana, "/memory help", rig.team)
    await sim.acknowledged(PATIENCE)
    [in_dm], [in_group] = sent_to(sim, sim.dm(eve)), sent_to(sim, den)
    assert (eve in in_dm.text, den in in_group.text, "\n" in in_dm.text + in_group.text) == (True, True, False)
    folder = closed.bot.config.parent
    assert on_disk(folder, "good morning")
    assert [text for text in (eve, "Evangeline", "smugglers", "axolotls") if on_disk(folder, text)] == []


async def test_a_member_of_a_listed_group_may_use_their_dm(closed, platform):
    rig = closed.rigs[platform]
    assert "my desk is by the window" in (await ask(rig.sim, rig.ana, "remember that my desk is by the window")).text


async def test_an_ignored_channel_is_neither_answered_nor_stored(closed, platform):
    rig, sim = closed.rigs[platform], closed.rigs[platform].sim
    await sim.say(rig.ana, "remember: the quokka is ours", rig.random)
    await sim.say(rig.ana, "remember: so is the wombat", rig.random, thread=await sim.add_thread(rig.random))
    await ask(sim, rig.ana, "/memory help", rig.team)
    await sim.acknowledged(PATIENCE)
    assert sent_to(sim, rig.random) == []
    assert [text for text in ("quokka", "wombat") if on_disk(closed.bot.config.parent, text)] == []


async def test_a_group_that_becomes_a_supergroup_keeps_its_memories_and_stays_allowed(closed):
    rig, sim = closed.rigs["telegram"], closed.rigs["telegram"].sim
    sim.basic.add(rig.small)
    await sim.say(rig.ana, "remember: the archive is in the basement", rig.small)
    await until(lambda: len(sent_to(sim, rig.small)) == 2, PATIENCE)  # The greeting, and the confirmation.
    new = await sim.migrate(rig.ana, rig.small)
    listing = await ask(sim, rig.ana, "/memory list", new)
    assert "the archive is in the basement" in listing.text
    assert sent_to(sim, new) == [listing]


async def test_a_telegram_username_is_a_mention(closed):
    rig, sim = closed.rigs["telegram"], closed.rigs["telegram"].sim
    await ask(sim, rig.bob, "/remember scope:public I speak Portuguese", rig.team)
    assert "Portuguese" in (await ask(sim, rig.ana, "/memory list @BOB", rig.team)).text


async def test_the_brief_and_a_handover_are_slash_commands(closed, platform):
    rig, sim = closed.rigs[platform], closed.rigs[platform].sim
    await ask(sim, rig.bob, "remember: Ana owns the label printers", rig.team)
    brief = await reply_to(sim.command(rig.bob, "/memory brief", rig.team), sim, rig.team)
    assert "Who owns what:\n• Ana: “Ana owns the label printers”" in brief.text
    if platform == "discord":  # Its options are members, picked from a list.
        asking = sim.invoke(rig.bob, "handover", {"member": rig.ana, "to": rig.bob}, rig.team)
    else:
        asking = sim.command(rig.bob, "/memory handover Ana Bob", rig.team)
    proposal = await reply_to(asking, sim, rig.team)
    assert "Bob owns the label printers" in (await reply_to(sim.press(rig.bob, proposal), sim, rig.team)).text


async def test_a_discord_command_is_never_left_thinking(closed):
    rig, sim = closed.rigs["discord"], closed.rigs["discord"].sim
    stranger = await sim.add_person("Mallory")
    unanswered = [await sim.command(stranger, "/memory list") for _ in range(2)]
    twice = await sim.command(rig.ana, "/memory help", rig.team)
    await until(lambda: twice.original, PATIENCE)
    await sim.dispatch("INTERACTION_CREATE", twice.payload)
    await ask(sim, rig.ana, "/memory why", rig.team)
    await until(lambda: all(each.response and not each.thinking for each in (*unanswered, twice)), PATIENCE)
    assert (twice.original in sim.sent, len(sent_to(sim, sim.dm(stranger)))) == (True, 1)
