import asyncio

from adapters.port import Address, Chat, Reply
from adapters.simulated import SimulatedAdapter
from bot.conversation.streaming import Stream
from tests.bot.conversation.helpers import until

START = "It begins like this. " * 12


class Unedited(SimulatedAdapter):
    async def send(self, to, reply):
        await super().send(to, reply)


async def test_where_a_message_cannot_be_edited_the_rest_follows_it():
    adapter = Unedited("test")
    stream = Stream(adapter, Address(Chat("test", "ana", is_group=False)))
    await stream.show(START)
    await stream.finish(Reply(START + "And it ends."))
    assert [each.reply.text for each in adapter.sent] == [START, "And it ends."]


def test_a_short_reply_is_not_streamed():
    stream = Stream(SimulatedAdapter("test"), Address(Chat("test", "ana", is_group=False)))
    assert not stream.wants("Yes.")
    assert stream.wants(START)


class Throttled(SimulatedAdapter):
    """Takes nothing until the test lets it, as a platform does after a 429."""

    def __init__(self):
        super().__init__("test")
        self.open = asyncio.Event()
        self.signs = 0

    async def send(self, to, reply):
        await self.open.wait()
        return await super().send(to, reply)

    async def typing(self, to):
        self.signs += 1


async def test_a_platform_that_is_slow_to_take_a_part_does_not_hold_the_model_up():
    adapter = Throttled()
    stream = Stream(adapter, Address(Chat("test", "ana", is_group=False)))
    async with stream.writing():
        await asyncio.wait_for(stream.show(START), 5)
        assert not stream.wants(START + "And more.")
        adapter.open.set()
    await stream.finish(Reply(START + "And it ends."))
    assert [each.reply.text for each in adapter.sent] == [START + "And it ends."]


async def test_the_typing_sign_is_renewed_while_the_model_thinks_and_no_longer():
    adapter, before = Throttled(), asyncio.all_tasks()
    async with Stream(adapter, Address(Chat("test", "ana", is_group=False)), typing_seconds=0.001).writing():
        await until(lambda: adapter.signs >= 3)
    assert asyncio.all_tasks() <= before
