"""Telegram on loopback: what people do, as updates. They wait until the bot confirms them."""

import itertools
import re

from adapters.settings import TelegramSettings
from tests.simulators.base import BOT, Message, Simulator, utf16
from tests.simulators.telegram_api import TOKEN, USERNAME, WEBHOOK_SECRET, WHISPER, TelegramApi


class TelegramSimulator(TelegramApi, Simulator):
    platform = "telegram"
    settings_type = TelegramSettings

    def __init__(self):
        super().__init__()
        self.env = {"SIMULATED_TELEGRAM": TOKEN, "SIMULATED_TELEGRAM_WEBHOOK": WEBHOOK_SECRET}
        self.update_ids = itertools.count(500_000)

    def config(self):
        return {"token": "env:SIMULATED_TELEGRAM", "api_url": self.url, "everyone": True}

    def webhook_config(self, port):
        """The `webhook` table for a bot that listens on a port. Every bot that sets one gets a share of the updates."""
        return {"url": f"http://127.0.0.1:{port}/telegram", "port": port, "secret": "env:SIMULATED_TELEGRAM_WEBHOOK"}

    def dm(self, user):
        return user

    def _group_id(self):
        return f"-100{next(self._numbers)}"

    def _message_id(self):
        return str(next(self._numbers))

    async def add_thread(self, group):
        return self._message_id()

    async def update(self, **content):
        self.queue({"update_id": next(self.update_ids), **content})

    async def message(self, user, chat, **fields):
        await self.update(message=self.envelope(self._message_id(), user, chat) | fields)

    def _body(self, message):
        text, entities = "", []

        def add(piece, **entity):
            nonlocal text
            if entity:
                entities.append({"offset": utf16(text), "length": utf16(piece), **entity})
            text += piece

        if message.quote:
            add(message.quote, type="blockquote")
            add("\n")
        if message.mention:
            add(f"@{USERNAME}", type="mention")
            add(" ")
        for index, piece in enumerate(re.split(r"(<@\w+>|\B@\w+)", message.text)):
            if index % 2 and piece.startswith("@"):
                add(piece, type="mention")
            elif index % 2:
                add(self.people[piece[2:-1]].name, type="text_mention", user=self.account(piece[2:-1]))
            else:
                add(piece)
        body = self.envelope(message.id, message.user, message.chat, message.thread)
        if message.reply_to:
            body["reply_to_message"] = self._body(self.messages[message.reply_to])
        return body | {"text": text, "entities": entities}

    async def redeliver(self, message):
        if self.privacy_mode and not self.bot_is_admin and self.messages[message].chat in self.groups:
            return
        await self.update(message=self._body(self.messages[message]))

    async def forward(self, user, text, group=None):
        origin = {"type": "hidden_user", "sender_user_name": "Someone", "date": 1}
        await self.message(user, group or user, text=text, forward_origin=origin)

    async def send_file(self, user, group=None):
        await self.message(
            user, group or user, photo=[{"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1}]
        )

    async def answer(self, user, sent, text):
        """An answer to what only this person sees is shown to the bot alone."""
        aside = {"message_id": 0, "ephemeral_message_id": next(self._numbers)} if sent.id == WHISPER else {}
        await self.message(user, sent.chat, text=text, reply_to_message=self.envelope(sent.id, BOT, sent.chat), **aside)

    async def command(self, user, text, group=None):
        entity = {"type": "bot_command", "offset": 0, "length": len(text.split()[0])}
        await self.message(user, group or user, text=text, entities=[entity])

    async def press(self, user, sent, index=0):
        self.open_queries.add(id := str(next(self._numbers)))
        query = {"id": id, "from": self.account(user), "chat_instance": "1", "data": sent.buttons[index][1]}
        await self.update(callback_query=query | {"message": self.envelope(sent.id, BOT, sent.chat, sent.thread)})

    async def said_earlier(self, days, user, text, group, thread=""):
        """Put a message where no bot heard it. Replies quote it with their own date."""
        id = self._message_id()
        self.messages[id] = Message(id, user, group, text, thread)
        return id

    async def react(self, user, message, emoji="✍", *, beside=()):
        said, old = self.messages[message], [{"type": "emoji", "emoji": each} for each in beside]
        change = {"chat": self.chat(said.chat), "message_id": int(message), "user": self.account(user)}
        change |= {
            "date": int(self.clock()),
            "old_reaction": old,
            "new_reaction": [*old, {"type": "emoji", "emoji": emoji}],
        }
        if self.bot_is_admin or said.chat not in self.groups:
            await self.update(message_reaction=change)

    async def edit(self, message, text):
        self.messages[message].text = text
        await self.update(edited_message=self._body(self.messages[message]) | {"edit_date": int(self.clock())})

    async def delete(self, message):
        """Telegram tells a bot nothing of it."""

    async def change_member(self, user, group, change):
        old = self.member(group, user)
        change()
        update = {"chat": self.chat(group), "from": self.account(user), "date": int(self.clock())}
        update |= {"old_chat_member": old, "new_chat_member": self.member(group, user)}
        if user == BOT or self.bot_is_admin:
            await self.update(**{"my_chat_member" if user == BOT else "chat_member": update})

    async def join(self, user, group):
        await self.change_member(user, group, lambda: self.groups[group].members.add(user))
        await self.message(user, group, new_chat_members=[self.account(user)])

    async def leave(self, user, group):
        await self.change_member(user, group, lambda: self.groups[group].members.discard(user))
        await self.message(user, group, left_chat_member=self.account(user))

    async def rename(self, group, name):
        self.groups[group].name = name
        await self.message(BOT, group, new_chat_title=name)

    async def migrate(self, user, group):
        """Turn a group into a supergroup, and return its new id. The first that the bot hears is that it joined."""
        new = await self.add_group(self.groups[group].name, self.groups[group].members - {BOT}, bot=False)
        self.migrated[group] = new
        await self.change_member(BOT, new, lambda: self.groups[new].members.add(BOT))
        await self.message(user, group, migrate_to_chat_id=int(new))
        await self.message(user, new, migrate_from_chat_id=int(group))
        return new

    async def set_closed(self, group, closed):
        """Telegram tells a bot nothing of it."""
        (self.public.discard if closed else self.public.add)(group)

    async def say_rich(self, user, blocks, group=None, **fields):
        """Send a list or a table, which comes with neither text nor caption."""
        await self.message(user, group or user, rich_message={"blocks": blocks}, **fields)

    async def surprise(self):
        self.queue({"update_id": next(self.update_ids), "hologram": {"id": 1}}, asked_for=False)
