"""The simulators' way of driving a platform, laid over the in-process one, so that the same contract tests it."""

import itertools

from adapters import simulated
from tests.simulators.base import BOT, Message, Person, Sent


class InProcess:
    platform = "replay"

    def __init__(self, host):
        self.adapter = simulated.SimulatedAdapter(self.platform, host)
        self.people, self.messages = {}, {}
        self._ids = map(str, itertools.count(1001))

    def dm(self, user):
        return user

    @property
    def sent(self):
        return [
            Sent(
                sent.handle,
                sent.to.chat.id,
                sent.to.chat.thread,
                sent.reply.text,
                [(button.label, button.data) for button in sent.reply.buttons],
                {file.name: file.content for file in sent.reply.files},
            )
            for sent in self.adapter.sent
        ]

    async def add_person(self, name, **traits):
        id = next(self._ids)
        self.people[id] = Person(id, name, **traits)
        return id

    async def add_group(self, name, members):
        id = next(self._ids)
        for user in members:
            await self.adapter.join(id, user, self.people[user].name, admin=self.people[user].admin)
        return id

    async def add_thread(self, group):
        return next(self._ids)

    async def say(self, user, text, group=None, *, thread="", mention=True, quote="", reply_to=None):
        id = next(self._ids)
        self.messages[id] = Message(id, user, group, text, thread, mention, quote, reply_to)
        await self.redeliver(id)
        return id

    async def redeliver(self, id):
        said = self.messages[id]
        person = self.people[said.user]
        how = {"addressed": said.mention, "quote": said.quote, "name": person.name, "is_bot": person.is_bot}
        await self.adapter.say(said.user, said.text, said.chat, said.thread, id=id, reply_to=said.reply_to, **how)

    async def edit(self, id, text):
        said = self.messages[id]
        await self.adapter.edit(said.user, id, text, said.chat, said.thread)

    async def delete(self, id):
        said = self.messages[id]
        await self.adapter.delete(said.user, id, said.chat, said.thread)

    async def join(self, user, group):
        await self.adapter.join(group, simulated.BOT if user == BOT else user)

    async def leave(self, user, group):
        await self.adapter.leave(group, simulated.BOT if user == BOT else user)

    async def acknowledged(self):
        """Delivery is a call, so it is over when that returns."""
