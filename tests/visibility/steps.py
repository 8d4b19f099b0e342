"""What people do. Each step acts on the bot, checks its reply, tells the oracle, and returns what it touched, if anything."""

import itertools
from collections import defaultdict

from bot.turn import Outcome
from tests.visibility.oracle import DM, GUEST, Leak, Message, Note, Version, word_for

THINGS = (  # noqa: SIM905
    "bicycle kettle tortoise laptop guitar canoe orchard printer lantern tractor piano compass parrot camera scooter violin"
).split()
_ASKED_FOR = {"learned": False, "overheard": None}


class Steps:
    def __init__(self, world, chat, doors):
        self.world = world
        self.things = list(THINGS)
        """Those that nothing has been said of yet."""
        self.messages = []
        """Those that can still be edited and deleted."""
        self.remarks = []
        """The messages that were only talk."""
        self.changes = defaultdict(list)
        """For a person and a place, each note that they changed there, with the version that an undo returns to."""
        self._chat = chat
        self.doors = doors
        self._words = map(word_for, itertools.count())

    async def join_or_leave(self, who, group, history=True):
        members, platform = self.world.members[group], self._chat.platform
        self._chat.clock.advance(seconds=1)
        if who in members:
            await self._chat.after(platform.leave(group, who))
            members.remove(who)
        else:
            await self._chat.after(platform.join(group, who, history=history, outsider=who == GUEST))
            self.world.join(who, group, history)
        return self._latest("public", "local", "workspace", of=None if who in ("bot", GUEST) else who)

    async def come_back_without_history(self, who, group):
        if who in self.world.members[group]:
            await self.join_or_leave(who, group)
        await self.join_or_leave(who, group, history=False)
        for message in [message for message in self.messages if message.place == group][-1:]:
            await self.doors.look(message.note or message, who, group)

    async def turn_history_off(self, who):
        response, _ = await self.doors.say(who, DM, "/memory set history off")
        if response.question:
            await self.doors.say(who, DM, "yes")
        self.world.without_history.add(who)
        self.messages = [message for message in self.messages if message.author != who]
        return next((message for message in reversed(self.world.talk) if message.author == who), None)

    async def let_a_day_pass(self):
        self._chat.clock.advance(days=1, seconds=1)
        await self._chat.settle()
        expired = [message for message in self.world.talk if message.author in self.world.without_history]
        for message in expired:
            self.world.erase(message)
        return expired[-1] if expired else None

    async def chat_on(self, who, place):
        """Push what was said out of the window, and so into a summary."""
        for number in range(2 * self._chat.core.limits.window_messages):
            self._chat.clock.advance(seconds=1)
            await self._chat.talk(who, place, f"ok {number}")
        await self._chat.settle()

    async def remark(self, who, place, thread=""):
        """Say something that the bot is not asked to keep, and does not learn."""
        message = self._message(who, place, thread=thread)
        text = f"Heads up, the {message.thing} is now called {message.word}."
        await self.doors.say(who, place, text, id=message.id, thread=thread, addressed=False)
        await self._chat.settle()
        self.remarks.append(message)
        return message

    async def forget_talk(self, message, who):
        response, seen = await self.doors.say(who, message.place, f"/memory forget {message.word}")
        self.world.check(seen)
        assert response.quoted
        response, seen = await self.doors.say(who, message.place, "yes")
        assert response.outcome is Outcome.FORGOTTEN
        message.withheld = True
        self.world.check(seen)
        return message

    async def lose_or_regain_sight_of_members(self):
        self.world.blind = not self.world.blind
        await self._chat.after(self._chat.platform.set_membership_down(self.world.blind))
        return self._latest("local")

    async def save(self, who, place, scope, standing=False, duty=False):
        message = self._message(who, place)
        kind = "rule" if standing else "duty" if duty else "fact"
        statement = f"I look after the {message.thing}" if duty else f"The {message.thing} is"
        text = f"/memory remember scope:{scope} kind:{kind} {statement} called {message.word}"
        response, seen = await self.doors.say(who, place, text, id=message.id)
        assert response.outcome is Outcome.SAVED
        note = self._add_note(message, response.touched.id, Version(message.word, scope, place), standing)
        self.changes[who, place].append((note, note.now._replace(forgotten=True)))
        self.world.check(seen)
        return note

    async def take_on(self, who, place, scope):
        """Have a duty of one's own kept."""
        message = self._message(who, place)
        response, _ = await self.doors.say(who, place, f"/remember scope:{scope} {_told(message)}", id=message.id)
        note = self._add_note(message, response.touched.id, Version(message.word, scope, place))
        self.changes[who, place].append((note, note.now._replace(forgotten=True)))
        return note

    async def go_by(self, who, place, scope, nickname):
        response, _ = await self.doors.say(who, place, f"/memory remember scope:{scope} I go by {nickname}")
        assert response.outcome is Outcome.SAVED
        await self._chat.settle()

    async def tell(self, who, place):
        """Say something of oneself, which the bot may learn."""
        message = self._message(who, place)
        await self.doors.say(who, place, _told(message), id=message.id)
        await self._learn(message)
        return message.note or message

    async def decide(self, who, group):
        """Announce a decision, which the bot learns for the group."""
        message = self._message(who, group)
        text = f"We decided that the {message.thing} is called {message.word}."
        await self.doors.say(who, group, text, id=message.id, addressed=False)
        await self._learn(message, "group")
        return message.note

    async def move(self, note, place, scope):
        response, seen = await self.doors.say(note.owner, place, f"/memory move #{note.id} scope:{scope}")
        moved = response.outcome is Outcome.MOVED
        self.world.check(seen, but=[note.now.word] * moved)
        return self._change(note, note.owner, place, scope=scope, group=place, **_ASKED_FOR) if moved else None

    async def correct(self, note, who, place):
        word = next(self._words)
        if await self._command("correct", Outcome.UPDATED, note, who, place, word):
            self.world.holders[word] = note
            return self._change(note, who, place, word=word, **_ASKED_FOR)
        self.world.holders[word] = Message("", note.thing, word, who, place)
        return None

    async def forget(self, note, who, place):
        if await self._command("forget", Outcome.FORGOTTEN, note, who, place):
            return self._change(note, who, place, forgotten=True)
        return None

    async def erase(self, note, who, place):
        if await self._command("erase", Outcome.ERASED, note, who, place):
            self.world.erase(note)
            return note
        return None

    async def undo(self, who, place):
        response, seen = await self.doors.say(who, place, "/memory undo")
        if response.question:  # The change is an old one, and is shown first.
            self.world.check(seen._replace(removed=True))
            response, seen = await self.doors.say(who, place, "yes")
        if response.outcome is not Outcome.DONE:
            self.world.check(seen)
            return None
        note, before = self.changes[who, place].pop()
        assert response.touched.id == note.id
        undone = note.now.word
        note.versions.append(before._replace(overheard=None))
        self.world.check(seen, but=[undone, before.word])
        return note

    async def edit(self, message):
        """Turn a message into a statement about something else."""
        self._take_back(message)
        edited = self._message(message.author, message.place, message.id, message.thread)
        edited.said = message.said
        self._chat.clock.advance(seconds=1)
        await self._chat.after(
            self._chat.platform.edit(edited.author, edited.id, _told(edited), edited.place, edited.thread)
        )
        await self._learn(edited)
        return message.note or message

    async def delete(self, message):
        self._take_back(message)
        await self._chat.after(self._chat.platform.delete(message.author, message.id, message.place, message.thread))
        return message.note or message

    async def _command(self, command, success, note, who, place, word=None):
        """Give a command by id, and return whether it took effect."""
        expected = self.world.answer_to(command, note, who, place)
        text = f"/memory {command} #{note.id}" + (f" => The {note.thing} is called {word}" if word else "")
        response, seen = await self.doors.say(who, place, text)
        if expected == "refused" and response.outcome is Outcome.NOT_FOUND and (who, place) in self.world.newcomers:
            expected = "not_found"  # When the bot comes back, a newcomer has joined anew.
        if expected != "allowed" and response.outcome != expected:
            raise Leak(f"{who} got {response.outcome} for “{text}” in {place}, and not {expected}: {note}")
        assert response.outcome == (success if expected == "allowed" else expected)
        self.world.check(seen._replace(removed=command == "erase"), but=[word])
        return expected == "allowed"

    def _message(self, who, place, id=None, thread=""):
        word, id = next(self._words), id or f"m{len(self.things)}"
        message = self.world.holders[word] = Message(id, self.things.pop(0), word, who, place, thread)
        if who not in self.world.without_history:
            self.messages.append(message)
        return message

    def _add_note(self, message, id, version, standing=False):
        note = message.note = self.world.holders[message.word] = Note(
            id, message.thing, message.author, standing, [version]
        )
        return note

    def _change(self, note, who, place, **fields):
        self.changes[who, place].append((note, note.now))
        note.change(**fields)
        return note

    async def _learn(self, message, in_group="local"):
        """Whether to learn is the bot's choice. Where it goes is not."""
        await self._chat.settle()
        for memory in await self._chat.memories():
            if message.word in memory.text:
                scope = in_group if message.place else "private"
                version = Version(message.word, scope, message.place, learned=True, overheard=message.said)
                self._add_note(message, memory.id, version)

    def _take_back(self, message):
        """A learned memory goes with its message. One that was asked for stays."""
        self.messages.remove(message)
        self.world.erase(message.note if message.note and message.note.now.learned else message)

    def _latest(self, *scopes, of=None):
        newest_first = reversed(self.world.notes)
        return next((note for note in newest_first if note.now.scope in scopes and of in (None, note.owner)), None)


def _told(message):
    return f"I maintain the {message.thing} called {message.word}."
