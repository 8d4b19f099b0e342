import pytest

from bot.llm.prompts import CLOSING
from tests.bot.conversation.provider import Fails, open_talk


@pytest.fixture
async def talk(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, {"daily_replies": 3, "closing_replies": 2}) as chat:
        yield chat


async def test_the_talk_is_closed_then_stops_and_resumes_at_their_midnight(talk):
    await talk.dm("ana", "/memory set timezone Asia/Tokyo")
    for _ in range(3):
        assert (await talk.dm("ana", "hello")).text == "Mm."
    assert [CLOSING in seen.text for seen in talk.model.seen] == [False, True, True]
    assert "Feb 2, 2027 (Asia/Tokyo)" in (await talk.mention("ana", "eng", "hello")).text
    assert (await talk.dm("ben", "hello")).text == "Mm."
    talk.clock.advance(hours=5, minutes=59)
    assert (await talk.dm("ana", "hello")).text != "Mm."
    talk.clock.advance(minutes=1)
    assert (await talk.dm("ana", "hello")).text == "Mm."


async def test_a_burst_cannot_overdraw_and_memory_still_works(talk):
    for _ in range(6):
        await talk.platform.say("ana", "hello")
    await talk.app.worker.lanes.idle()
    assert len(talk.model.seen) <= 3
    for _ in range(3):
        await talk.dm("ana", "hello")
    assert (await talk.dm("ana", "remember: my bicycle is a Moulton")).outcome == "saved"
    assert "Moulton" in (await talk.dm("ana", "which bicycle do I have?")).text
    assert len(talk.model.seen) == 3


async def test_a_failure_costs_nothing(talk):
    talk.model.will(*[Fails(400)] * 4)
    for _ in range(4):
        await talk.dm("ana", "hello")
    assert (await talk.dm("ana", "hello")).text == "Mm."
