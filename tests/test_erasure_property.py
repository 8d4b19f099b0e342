"""Whatever is done in whatever order, erased text is in no file that Omoide keeps, and in no answer."""

import random
import shutil
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import count

import pytest

from memory.recovery import moving
from memory.store import audit, backups
from tests.bot.formats.exports import exported, slack_message, take, take_history
from tests.support.chat import Clock, open_chat

pytestmark = pytest.mark.embedded

PEOPLE = ("ana", "ben", "cho")
STEPS = 45
WEIGHTS = {
    "save": 5,
    "talk": 5,
    "correct": 1,
    "forget": 1,
    "unpublish": 1,
    "erase": 3,
    "edit": 2,
    "delete": 2,
    "erase_person": 1,
    "back_up": 2,
    "restore": 1,
    "export": 3,
    "take_export": 3,
    "take_history": 1,
}


@dataclass
class Said:
    """A memory or a message. Each of its texts has a word that nothing else has."""

    person: str
    id: str
    words: list[str]


class Play:
    """Knows nothing of how erasures are recorded: only which words were erased."""

    def __init__(self, place, embedder, seed):
        self.place, self.data, self.embedder, self.clock = place, place / "data", embedder, Clock()
        self.random, self.numbers, self.running = random.Random(seed), count(100), AsyncExitStack()
        self.memories, self.messages, self.history, self.backups, self.exports = [], [], [], [], []
        self.erased = set()

    async def start(self):
        self.chat = await self.running.enter_async_context(open_chat(self.data, self.embedder, self.clock))
        await self.chat.join("eng", *PEOPLE)

    def word(self):
        return f"zq{next(self.numbers)}xv"

    def new_id(self):
        return f"{self.clock.now.timestamp():.6f}"

    async def command(self, person, text):
        return await self.chat.mention(person, "eng", f"/memory {text}", id=self.new_id())

    async def stored(self):
        """A memory that the store has now, whose id an import may have changed."""
        found = [
            (said, m)
            for m in await self.chat.memories(None)
            for said in self.memories
            if any(w in m.text for w in said.words)
        ]
        return self.random.choice(found) if found else (None, None)

    async def save(self):
        person, word = self.random.choice(PEOPLE), self.word()
        saved = await self.command(person, f"remember scope:public {word} opens with {word}")
        if saved.touched:
            self.memories.append(Said(person, saved.touched.id, [word]))

    async def talk(self):
        said = Said(self.random.choice(PEOPLE), self.new_id(), [self.word()])
        await self.chat.talk(said.person, "eng", text := f"the crate {said.words[0]} has come", id=said.id)
        self.messages.append(said)
        self.history.append(slack_message(said.person, text, self.clock.now))

    async def correct(self):
        said, memory = await self.stored()
        if said:
            said.words.append(word := self.word())
            await self.command(said.person, f"correct #{memory.id} => {word} opens with {word}")

    async def forget(self):
        said, memory = await self.stored()
        if said:
            await self.command(said.person, f"forget #{memory.id}")

    async def unpublish(self):
        said, memory = await self.stored()
        if said:
            await self.command(said.person, f"move #{memory.id} scope:local")

    async def erase(self):
        said, memory = await self.stored()
        if said:
            assert (await self.chat.dm(said.person, f"/memory erase #{memory.id}")).outcome == "erased"
            self.erased.update(word for word in said.words if word in memory.text)

    async def edit(self):
        if self.messages:
            said = self.random.choice(self.messages)
            self.erased.update(said.words)
            said.words = [self.word()]
            await self.chat.after(self.chat.platform.edit(said.person, said.id, f"it was {said.words[0]}", "eng"))

    async def delete(self):
        if self.messages:
            said = self.messages.pop(self.random.randrange(len(self.messages)))
            await self.chat.after(self.chat.platform.delete(said.person, said.id, "eng"))
            self.erased.update(said.words)

    async def erase_person(self):
        person = self.random.choice(PEOPLE)
        await self.chat.core.erasure.erase_person(await self.chat.core.directory.person("test", person))
        self.erased.update(w for said in self.memories + self.messages if said.person == person for w in said.words)

    async def back_up(self):
        self.backups.append(backups.new_path(self.data, "backup"))
        await self.chat.core.db.back_up(self.backups[-1])

    async def restore(self):
        await self.running.aclose()
        if self.random.random() < 0.3:
            shutil.rmtree(self.data)
        await moving.restore(self.random.choice(self.backups), self.data, replace=True)
        await self.start()

    async def export(self):
        file = await exported(self.chat, self.place, self.random.choice(["json", "csv"]))
        self.exports.append(file.rename(file.with_stem(self.word())))

    async def take_export(self):
        if self.exports and (file := self.random.choice(self.exports)).read_text().count("\n") > 1:
            await take(self.chat, file)

    async def take_history(self):
        if self.history:
            await take_history(self.chat, self.place / "slack", self.history)

    def found_in(self, folder):
        """The operator's own backups are left as they were taken."""
        kept = (file for file in folder.rglob("*") if file.is_file() and file not in self.backups)
        contents = {file.name: file.read_bytes() for file in kept}
        return {(name, word) for name, content in contents.items() for word in self.erased if word.encode() in content}


@pytest.mark.parametrize("seed", range(2))
async def test_erased_text_never_comes_back(tmp_path, embedder, seed):
    play, done = Play(tmp_path, embedder, seed), []
    async with play.running:
        await play.start()
        steps = play.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)
        for step in ["save", "talk", "back_up", *steps, "restore", "take_export", "take_history"]:
            play.clock.advance(minutes=1)
            done.append(step)
            await getattr(play, step)()
            assert play.found_in(play.data) == set(), done
        await play.chat.settle()
        assert play.erased
        assert play.found_in(play.data) | play.found_in(backups.home(play.data)) == set(), done
        for person in PEOPLE:
            for question in ("/memory list", "which crate has come?"):
                answer = (await play.chat.mention(person, "eng", question)).text
                assert not any(word in answer for word in play.erased), done
        assert await audit.problems(play.chat.core.db) == []
