from datetime import timedelta
from itertools import count

import pytest

from adapters.port import Said, User
from tests.support.chat import START, open_chat

IDS = map(str, count())


@pytest.fixture
async def chat(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, chat={"messages_per_minute": 3}) as chat:
        yield chat


async def late(chat, user, seconds_ago):
    sent = START - timedelta(seconds=seconds_ago)
    said = Said(chat.platform.chat(user), User(user), next(IDS), "/memory help", at=sent)
    return await chat.after(chat.app.bot.deliver(said))


async def test_messages_that_piled_up_during_an_outage_are_no_flood(chat):
    assert {(await late(chat, "ana", seconds)).outcome for seconds in range(1_200, 0, -120)} == {"done"}


async def test_a_flood_that_comes_late_is_still_one(chat):
    reasons = []
    for seconds in range(3_600, 3_596, -1):
        reasons.append((await late(chat, "ana", seconds)).reason)
        await late(chat, "ben", 0)
    assert reasons == [None, None, None, "rate_limited"]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("/memory set learning off", "done"),
        ("/memory set history off", "done"),
        ("/memory set sharing no", "done"),
        ("/memory token revoke", "done"),
        ("make that private", "moved"),
        ("archive that", "archived"),
        ("/memory set learning on", "refused"),
        ("/memory token", "refused"),
    ],
)
async def test_past_the_limit_only_taking_back_works(chat, text, outcome):
    await chat.dm("ana", "/memory help")
    await chat.dm("ana", "/memory help")
    await chat.dm("ana", "/memory remember scope:public I take my tea black")
    assert (await chat.dm("ana", text)).outcome == outcome
