"""Two `omoide run` processes on one database. Slack hands its events to their connections by turns."""

import asyncio

import pytest
import pytest_asyncio

from adapters.port import Chat
from bot.pipeline.queue import lane_of
from memory.store.jobs import REBUILD_VECTORS, Outbox
from memory.store.postgres import _lock
from tests.simulators.base import until
from tests.simulators.slack import SlackSimulator
from tests.support.kills import PATIENCE
from tests.support.process import RunningBot, write_config
from tests.support.stores import backend

pytestmark = [pytest.mark.servers, pytest.mark.asyncio(loop_scope="module")]


class Pair:
    def __init__(self, slack, bots, url):
        self.slack = slack
        self.bots = bots
        self._url = url

    def sql(self, statement):
        return backend.postgres.sql(self._url, statement)

    async def wait_for(self, statement, value):
        async with asyncio.timeout(PATIENCE):
            while await asyncio.to_thread(self.sql, statement) != value:  # noqa: ASYNC110 - nothing tells of a change
                await asyncio.sleep(0.2)

    async def team(self):
        ana, ben = await self.slack.add_person("Ana"), await self.slack.add_person("Ben")
        return ana, ben, await self.slack.add_group("team", [ana, ben])

    def heard(self, chat):
        return [sent.text for sent in self.slack.sent if sent.chat == chat]

    async def ask(self, user, text, group):
        """The next event, which goes to the other process, is sent only once this one has let go of the topic."""
        before = len(self.heard(group))
        await self.slack.say(user, text, group)
        await until(lambda: len(self.heard(group)) > before, PATIENCE)
        lane = _lock(lane_of(Chat(self.slack.platform, group, is_group=True)))
        await self.wait_for(f"SELECT pg_try_advisory_xact_lock({lane})", "t")
        return self.heard(group)[before]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    store = backend.settings(folder)
    async with SlackSimulator() as slack:
        slack.ack_seconds = PATIENCE
        settings = {"store": store, "slack": [slack.config()], "chat": {"messages_per_minute": 0}}
        one, two = (RunningBot(write_config(folder / f"{n}.toml", data=n, **settings), slack.env) for n in ("a", "b"))
        async with one, two:
            await slack.connected(2, PATIENCE)
            yield Pair(slack, [one, two], store["database_url"])
            assert '"level": "error"' not in one.log + two.log


async def test_a_topic_stays_in_order_and_nothing_is_answered_twice(pair):
    ana, _, team = await pair.team()
    for floor in range(1, 21):
        await pair.slack.redeliver(await pair.slack.say(ana, f"remember: the printer is on floor {floor}", team))
        await pair.slack.acknowledged(PATIENCE)
    await pair.slack.say(ana, "/memory help all", team)
    *answers, _ = await until(lambda: "unlist" in "".join(pair.heard(team)) and pair.heard(team), PATIENCE)
    assert len(answers) == 20
    assert all(f"floor {floor}" in answer for floor, answer in enumerate(answers, 1))
    said = pair.sql("SELECT text FROM revisions WHERE text LIKE '%printer%' ORDER BY key").splitlines()
    assert said == [f"the printer is on floor {floor}" for floor in range(1, 21)]


async def test_a_choice_offered_by_one_is_completed_by_the_other(pair):
    ana, _, team = await pair.team()
    await pair.ask(ana, "remember: the weekly report is due on Thursday", team)
    await pair.ask(ana, "remember: the weekly report is written in French", team)
    assert "2." in await pair.ask(ana, "forget the weekly report", team)
    await pair.ask(ana, "2", team)
    assert pair.sql("SELECT state FROM memories WHERE text LIKE '%weekly%' ORDER BY 1").split() == [
        "active",
        "forgotten",
    ]


async def test_a_forget_on_one_holds_at_once_on_the_other(pair):
    ana, ben, team = await pair.team()
    await pair.ask(ana, "remember: the vault is behind the zebra painting", team)
    assert all(["zebra" in await pair.ask(ben, "where is the vault?", team) for _ in pair.bots])
    await pair.ask(ana, "forget the vault", team)
    assert not any(["zebra" in await pair.ask(ben, "where is the vault?", team) for _ in pair.bots])


async def test_a_leave_seen_by_one_holds_at_once_on_the_other(pair):
    ana, ben, team = await pair.team()
    await pair.ask(ana, "remember: I am allergic to kiwi", team)
    question = f"what is <@{ana}> allergic to?"
    assert all(["kiwi" in await pair.ask(ben, question, team) for _ in pair.bots])
    await pair.slack.leave(ana, team)
    await pair.slack.acknowledged(PATIENCE)
    assert not any(["kiwi" in await pair.ask(ben, question, team) for _ in pair.bots])


async def test_when_one_is_killed_the_other_takes_over_its_job_and_its_events(pair):
    """The test holds the locks that they need, so that both are under way in the process that is killed."""
    doomed, survivor = pair.bots
    ana, _, team = await pair.team()
    await survivor.stop()
    db = await backend.open_database(doomed.config.parent)
    try:
        async with db.hold("rebuilding vectors"), db.hold(lane_of(Chat(pair.slack.platform, team, is_group=True))):
            await Outbox(db).ask(REBUILD_VECTORS, "x")
            await pair.slack.say(ana, "remember: the office dog is called Miso", team)
            await pair.slack.acknowledged(PATIENCE)
            await pair.wait_for("SELECT due_at > 0 FROM jobs WHERE subject = 'x'", "t")
            await survivor.start()
            await pair.slack.connected(2, PATIENCE)
            await doomed.kill()
            assert pair.heard(team) == []
    finally:
        await db.close()
    await pair.wait_for("SELECT count(*) FROM jobs WHERE subject = 'x'", "0")
    [answer] = await until(lambda: pair.heard(team), PATIENCE)
    assert "Miso" in answer
