from adapters.port import Address, Chat, Reply
from adapters.simulated import SimulatedAdapter
from bot.conversation.streaming import Stream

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
