"""A store that the last release wrote is upgraded, and the bot is killed at each stage. UPGRADED sets its size.

The embedder is a stand-in on loopback. Its model changes with the version, as the default one does.
"""

import asyncio
import json
import os
import time
import zlib
from contextlib import asynccontextmanager
from subprocess import DEVNULL, PIPE

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from benchmarks import footprint, workload
from benchmarks.player import RELEASE
from memory.search.history.filing import BLOCK
from memory.store import backups
from memory.store.search_schema import LONG
from tests.simulators.base import until
from tests.simulators.slack import SlackSimulator
from tests.support import peeking
from tests.support.process import RunningBot, environment, omoide, write_config

pytestmark = pytest.mark.soak

COUNT = int(os.environ.get("UPGRADED", 100_000))
PATIENCE = 120
THREAD = 20
DIMENSIONS = {"old": 384, "new": 96}
MEMORY = "The wifi network is called Heron.", "What is the wifi network called?"
LATE_TALK = "The spare ladder is behind the boiler.", "Where is the spare ladder?"
EARLY_TALK = "The piano tuner charges ninety euros.", "What does the piano tuner charge?"

MESSAGES = f"SELECT key, topic_key, number, id, author_key, text, at FROM messages WHERE key <= {COUNT} ORDER BY key"
MEMORIES = "SELECT id, shelf, text, state, revision FROM memories WHERE origin != 'learned' ORDER BY key"
EMBEDDED = "SELECT count(*) FROM messages WHERE embedder = 'endpoint:new'"
WAITING = f"""SELECT
    EXISTS (SELECT 1 FROM messages WHERE embedder = 'endpoint:old')
    OR EXISTS (SELECT 1 FROM messages WHERE last_day IS NULL)
    OR EXISTS (SELECT 1 FROM messages WHERE linked IS NULL)
    OR EXISTS (SELECT 1 FROM messages WHERE folded IS NULL)
    OR EXISTS (SELECT 1 FROM messages WHERE room_key IS NULL)
    OR EXISTS (SELECT 1 FROM jobs WHERE kind = 'rebuild_vectors')
    OR NOT EXISTS (SELECT 1 FROM indexed_rooms WHERE min(words_through, vectors_through) > {COUNT - LONG - BLOCK})"""


async def test_an_upgrade_that_is_killed_answers_throughout_and_ends_whole(tmp_path):
    assert COUNT >= 50_000, "UPGRADED should be 50000 or more, or the migration is over before it can be killed"
    data = tmp_path / "data"
    async with SlackSimulator() as slack, stand_in_embedder() as url:
        slack.ack_seconds = PATIENCE
        ana = await slack.add_person("Ana")
        team = Team(slack, ana, await slack.add_group("team", [ana]))
        old = write_config(tmp_path / "old.toml", data=data, embedder={"url": url, "model": "old"})
        await write_with_the_release(old, data, team)
        written = [list(peeking.rows(data, sql)) for sql in (MESSAGES, MEMORIES)]
        assert [len(rows) for rows in written] == [COUNT, 1]
        [old_vectors] = (data / "vectors").iterdir()

        new = {"data": data, "embedder": {"url": url, "model": "new"}, "slack": [slack.config()]}
        config = write_config(tmp_path / "new.toml", chat={"messages_per_minute": 0}, **new)
        async with RunningBot(config, slack.env) as bot:
            await until(lambda: is_migrating(data), PATIENCE)
            await bot.kill()
            assert peeking.value(data, "SELECT version_num FROM alembic_version") == "0002"

            await team.watch(bot, "Migrating and embedding", lambda: peeking.value(data, EMBEDDED) > COUNT // 2)
            await bot.kill()
            assert peeking.value(data, WAITING)

            await team.watch(bot, "Embedding and indexing the rest", lambda: not peeking.value(data, WAITING))
            await team.ask(*EARLY_TALK)
            await bot.kill()

            await team.watch(bot, "With nothing left to do", lambda: True)
            assert await bot.stop() == 0
            assert '"level": "error"' not in bot.log

    assert [list(peeking.rows(data, sql)) for sql in (MESSAGES, MEMORIES)] == written
    assert peeking.value(data, "SELECT count(*) FROM messages WHERE role = 'talk'") == COUNT + team.said
    assert peeking.value(data, "SELECT count(DISTINCT message_key) FROM postings") > COUNT - LONG - BLOCK
    assert peeking.value(data, f"SELECT count(*) FROM messages WHERE key <= {COUNT} AND position > 0") == COUNT
    assert not old_vectors.exists()
    assert omoide("check", "--data", data).returncode == 0


class Team:
    def __init__(self, slack, person, group):
        self.slack, self.person, self.group = slack, person, group
        self.said = 0

    async def ask(self, answer, question):
        """Returns the seconds until the right answer came."""
        began, sent = time.monotonic(), len(self.slack.sent)
        await self.slack.say(self.person, question, self.group)
        self.said += 1
        assert answer in (await self.slack.replies(sent + 1, PATIENCE))[sent].text
        return time.monotonic() - began

    async def watch(self, bot, stage, is_done):
        """Start the bot, and keep asking it about a memory and about recent talk."""
        began = time.monotonic()
        await bot.start()
        first, pid, waits = await self.ask(*MEMORY), bot.process.pid, []
        print(f"\n{stage}: the first answer after {first:.1f} s and {footprint.cpu_seconds(pid):.1f} s of CPU")
        while not waits or not is_done():
            waits += [await self.ask(*LATE_TALK), await self.ask(*MEMORY)]
            await asyncio.sleep(COUNT / 10_000)
        print(f"{len(waits)} more, in {np.median(waits):.1f} s at the median and {max(waits):.1f} s at most")
        spent, peak = footprint.cpu_seconds(pid), footprint.megabytes(pid, peak=True)
        print(f"{time.monotonic() - began:.0f} s in all, {spent:.0f} s of CPU, {peak} MB at most")


def is_migrating(data):
    """The backup is made, and the migration's transaction has begun to spill into the log."""
    log = data / "omoide.db-wal"
    return any(backups.home(data).glob("*before-upgrade*.db")) and log.exists() and log.stat().st_size > 2**20


async def write_with_the_release(config, data, team):
    """It imports the talk, saves a memory, and embeds and indexes all of it."""
    place = {"platform": team.slack.platform, "user": team.person, "group": team.group}
    lines = [{"do": "join"} | place, {"do": "say", "text": f"/memory remember {MEMORY[0]}"} | place, {"do": "settle"}]
    for arguments in (["import", write_export(config.with_name("export"), team)], ["replay", "--data", data]):
        process = await asyncio.create_subprocess_exec(
            RELEASE, *arguments, "--config", config, stdin=PIPE, stdout=DEVNULL, env=environment(PYTHONPATH="")
        )
        await process.communicate("".join(f"{json.dumps(line)}\n" for line in lines).encode())
        assert process.returncode == 0


def write_export(folder, team):
    """Slack's, of one channel. Its main topic is long enough for the release to start Chroma, and the rest are threads."""
    began, talk, said = int(time.time()) - 60 * COUNT, workload.talk(0), []
    for number in range(COUNT):
        text = {100: EARLY_TALK[0], COUNT - 100: LATE_TALK[0]}.get(number) or next(talk)
        said.append({"type": "message", "user": team.person, "text": text, "ts": f"{began + 60 * number}.000100"})
        if number > LONG and number % THREAD > 1:
            said[-1]["thread_ts"] = said[number - number % THREAD]["ts"]
    files = {
        "users.json": [{"id": team.person, "name": "Ana", "team_id": team.slack.team}],
        "channels.json": [{"id": team.group, "name": "team"}],
        "team/2027-01-01.json": said,
    }
    (folder / "team").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return folder


@asynccontextmanager
async def stand_in_embedder():
    """An endpoint whose vector for a text is the sum of its words' random ones."""
    table = np.random.default_rng(0).integers(-9, 10, (4096, max(DIMENSIONS.values())))

    async def embeddings(request):
        asked = await request.json()
        words = ([zlib.crc32(word) % len(table) for word in text.lower().encode().split()] for text in asked["input"])
        vectors = (table[rows, : DIMENSIONS[asked["model"]]].sum(axis=0).tolist() for rows in words)
        return web.json_response({"data": [{"index": n, "embedding": each} for n, each in enumerate(vectors)]})

    app = web.Application()
    app.router.add_post("/embeddings", embeddings)
    async with TestServer(app) as server:
        yield str(server.make_url(""))
