"""Kills a running bot at random moments under load, and checks that every acknowledged event took effect once."""

import asyncio
import random
from collections import Counter

from sqlalchemy import func, select

from memory.store import audit
from memory.store.schema import memories, messages, people
from tests.simulators.base import until
from tests.simulators.slack import SlackSimulator
from tests.support.process import RunningBot, write_config
from tests.support.stores import backend

PATIENCE = 120
AT_ONCE = 4
# If any line is lost or runs twice, the memory ends with another text, state or revision.
SCRIPT = ["remember: my desk is on floor 3", "remember: my desk is on floor 7", "undo that"]
ENDING = ("my desk is on floor 3", "active", 3)


async def survive_kills(tmp_path, kills):
    folder, chance, enough = tmp_path / "data", random.Random(kills), asyncio.Event()
    async with SlackSimulator() as slack:
        slack.ack_seconds = PATIENCE
        config = write_config(
            tmp_path / "bot.toml", data=folder, store=backend.settings(folder), slack=[slack.config()]
        )
        async with RunningBot(config, slack.env) as bot:
            talking = asyncio.create_task(_talk(slack, enough))
            for _ in range(kills):
                await slack.replies(len(slack.sent) + 1, PATIENCE)
                await asyncio.sleep(chance.uniform(0, 0.5))
                await bot.kill()
                await bot.start()
            enough.set()
            speakers = await talking
            await _drain(slack, speakers)
            assert await bot.stop() == 0
            assert '"level": "error"' not in bot.log
    await _check_store(folder, speakers)
    replies = Counter((sent.chat, sent.text) for sent in slack.sent)
    assert max(replies.values()) == 1
    return len(speakers) * len(SCRIPT)


async def _talk(slack, enough):
    speakers = []
    while not enough.is_set():
        speakers += [await slack.add_person(f"Person {len(speakers) + n}") for n in range(AT_ONCE)]
        for line in SCRIPT:
            for speaker in speakers[-AT_ONCE:]:
                await slack.say(speaker, line)
            await slack.acknowledged(PATIENCE)
            await asyncio.sleep(0.1)
    return speakers


async def _drain(slack, speakers):
    """A DM's events are taken in order, so the answer to one more shows that those before it are done."""
    for speaker in speakers:
        await slack.say(speaker, "/memory help all")
        await slack.acknowledged(PATIENCE)
    await until(lambda: sum("unlist TARGET" in sent.text for sent in slack.sent) == len(speakers), PATIENCE)


async def _check_store(folder, speakers):
    db = await backend.open_database(folder)
    try:
        kept = select(people.c.id, memories.c.text, memories.c.state, memories.c.revision).join(memories)
        assert sorted(map(tuple, await db.reader.all(kept))) == sorted((speaker, *ENDING) for speaker in speakers)
        said = select(func.count()).where(messages.c.role == "command")
        assert await db.reader.value(said) == len(speakers) * (len(SCRIPT) + 1)
        assert await audit.problems(db) == []
    finally:
        await db.close()
