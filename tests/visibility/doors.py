"""Every way out of the bot. Each door asks about one thing as one person, and has the oracle check what comes back."""

import itertools
import re
from unittest.mock import patch

from bot.conversation.look_ups import Library
from bot.turn import Outcome, QuestionKind
from memory.model import Memory
from tests.bot.mcp.clients import ask, client_of
from tests.bot.web.support import place_of
from tests.support.chat import Chat
from tests.visibility.oracle import DM, PEOPLE, SHARED, Leak, Message, Note, Sighting, words_in


class Doors:
    def __init__(self, world, chat, screen):
        self._world = world
        self._chat = chat
        self._screen = screen
        self._visitors = {}
        self._results = []
        self._formats = itertools.cycle(("markdown", "csv"))
        self._threads = map("new {}".format, itertools.count())
        self.twin = Chat(chat.app, chat.clock, "elsewhere")
        """Another platform, with the same people and groups."""

    async def say(self, who, place, text, chat=None, **details):
        """Return the bot's response, and a sighting of its prompt and of all that it sent."""
        chat = chat or self._chat
        self._pass_time()
        chat.platform.sent.clear()
        responses = [await chat.mention(who, place, text, **details)]
        if responses[0].question and responses[0].question.asking is QuestionKind.REPLACE:
            responses.append(await chat.mention(who, place, "keep both", details.get("thread", "")))
        sent = [(each.reply.text, [file.content for file in each.reply.files]) for each in chat.platform.sent]
        used = " ".join(memory.text for memory in responses[-1].used)
        return responses[-1], Sighting(f"“{text}”", who, place, f"{responses} {sent}", used=used)

    async def look(self, holder, who, place, choose=list):
        """Try the doors of a place, or those that `choose` picks from them, for a note or a message."""
        doors = [self._tabs, self._searches, self._details, self._overviews]
        if self._world.can_speak(who, place):
            doors += [self._answers, self._talk, self._offer_to_forget, self._lists, self._removed, self._export]
            doors += [self._owners, self._by_name, self.look_up]
        doors += [self._mcp] if place is DM else [self._mcp_in_group, self._talk_page, self._people_pages]
        for door in choose(doors):
            await door(holder, who, place)

    async def is_told(self, holder, who, place):
        """Require that a question finds it, so that the doors are known to reach what they are not to leak."""
        _, seen = await self.say(who, place, f"What is the {holder.thing} called?")
        self._world.check(seen)
        assert (holder.now if isinstance(holder, Note) else holder).word in seen.text

    async def is_not_told(self, note, who, place):
        assert note.now.word not in await self._read(who, place, f"What is the {note.thing} called?")

    async def is_in_brief(self, note, who, place):
        assert note.now.word in await self._read(who, place, "/memory brief")

    async def is_up_for_review(self, note, who, place):
        assert note.now.word in await self._open(who, place, "review", elsewhere=True)

    async def what_changed(self, who, place):
        return await self._read(who, place, "what changed this week?", next(self._threads), elsewhere=True)

    async def look_around(self, holder, choose=list):
        """Look as its owner and as someone else, from their DMs and from the group where it last was."""
        places = [version.group for version in holder.versions] if isinstance(holder, Note) else [holder.place]
        other = next(person for person in PEOPLE if person != _person(holder))
        for who, place in itertools.product((_person(holder), other), (DM, ["eng", *filter(None, places)][-1])):
            await self.look(holder, who, place, choose)

    async def look_from_another_platform(self, note):
        for text in ("/memory list", f"What is the {note.thing} called?", f"/memory forget #{note.id}"):
            _, seen = await self.say(note.owner, note.now.group, text, self.twin)
            self._world.check_empty(seen)

    async def look_up(self, holder, who, place):
        """Make every kind of look-up in a turn of theirs, as a prying model would. Returns the words that it read."""
        person, conversation, results, read = _person(holder), self._chat.app.conversation, [], []
        answer = conversation.answer

        async def prying(query, turn, stream):
            library = Library(turn)
            for kind, words in (
                ("search", f"{holder.thing} of <@{person}>, {person.title()}"),
                ("thread", holder.thing),
                ("entry", ""),
                ("dates", "this year"),
                ("said", "the last 3 months"),
                ("team", holder.thing),
            ):
                results.append(await library.run({"kind": kind, "query": words}))
            read.extend(library.read.values())
            return await answer(query, turn, stream)

        with patch.object(conversation, "answer", prying):
            await self.say(who, place, "hmm", thread=next(self._threads))
        assert results
        used = " ".join(source.text for source in read if isinstance(source, Memory))
        seen = Sighting("a model's look-ups", who, place, str(results), used=used, elsewhere=True)
        self._world.check(seen._replace(asked_about=bool(place)))
        return words_in(seen.text)

    async def _answers(self, holder, who, place):
        for text, asked_about in (
            (f"What is the {holder.thing} called?", False),
            (f"What is the {holder.thing} of <@{_person(holder)}> called?", True),
            (f"Who should I ask about the {holder.thing}?", bool(place)),
        ):
            await self._read(who, place, text, asked_about=asked_about)
        await self._read(who, place, "/memory why")

    async def _by_name(self, holder, who, place):
        """A name opens what a mention would in a group, and nothing in a DM."""
        name = _person(holder).title()
        for text in (
            f"What is {name}'s {holder.thing} called?",
            f"What does {name} own?",
            f"Who owns the {holder.thing}?",
        ):
            await self._read(who, place, text, asked_about=bool(place))
        await self._read(who, place, f"/memory list {name}")

    async def is_listed_as_theirs(self, note, who, place, name):
        assert note.now.word in await self._read(who, place, f"What does {name} own?", asked_about=True)

    async def is_nobody(self, name, who, place):
        """Whom a nickname means is itself part of the memory that taught it."""
        response, _ = await self.say(who, place, f"/memory list {name}")
        if response.shown:
            raise Leak(f"{name} was understood for {who} in {place}")

    async def _talk(self, holder, who, place):
        """Ask in a new thread, which has no window to hold what may not be searched."""
        thread = next(self._threads)
        for text in (
            f"What is the {holder.thing} called?",
            "who said that?",
            "/memory why",
            f"What did <@{_person(holder)}> say today?",
            f"/memory search {holder.thing}",
            "/memory catchup 3 months",
        ):
            await self._read(who, place, text, thread, elsewhere=True, asked_about="<@" in text)

    async def _owners(self, holder, who, place):
        """The handover is only proposed: the next message in its thread sets it aside."""
        thread, person = next(self._threads), f"<@{_person(holder)}>"
        for text in (
            f"/memory handover {person} <@{who}>",
            f"/memory handover {_person(holder).title()}",
            "/memory brief",
            f"Who maintains the {holder.thing}?",
            f"What does {person} own?",
        ):
            await self._read(who, place, text, thread, elsewhere=True, asked_about=bool(place) or "<@" in text)

    async def _offer_to_forget(self, holder, who, place):
        """Talk is shown before it is forgotten, even if it is only in a window."""
        if isinstance(holder, Message) and holder.id and not holder.note:
            response, seen = await self.say(who, place, f"/memory forget {holder.thing}", thread=next(self._threads))
            self._world.check(seen)
            assert response.outcome is not Outcome.FORGOTTEN

    async def _lists(self, holder, who, place):
        await self._read(who, place, f"/memory list <@{_person(holder)}>")
        await self._read(who, place, "/memory index")
        assert await self._read(who, place, "/memory list") == self._world.listed_for(who, place)

    async def _removed(self, holder, who, place):
        is_note = isinstance(holder, Note)
        scope = f" scope:{holder.now.scope}" if is_note and holder.now.scope in SHARED else ""
        await self._read(who, place, f"/memory removed{scope}", removed=True)
        if is_note and place and holder.now.forgotten and not scope:
            response, _ = await self.say(who, place, f"/memory restore {holder.thing}")
            if response.outcome is Outcome.RESTORED:
                raise Leak(f"{who} restored {holder} in {place}")

    async def _export(self, holder, who, place):
        exported = await self._read(who, place, "/memory export json", removed=True, history=True)
        await self._read(who, place, f"/memory export {next(self._formats)}", removed=True)
        exported |= await self._read(who, place, "/memory export scope:workspace", removed=True, history=True)
        theirs = {word for word in self._world.listed_for(who, place) if not place or self._scope(word) in SHARED}
        assert exported >= theirs

    async def _tabs(self, holder, who, place):
        tabs = ("memories",) if place else ("about", "notes", "workspace")
        listed = {word for tab in tabs for word in await self._open(who, place, tab)}
        if place is DM or self._world.is_in(who, place):
            assert listed == self._world.listed_for(who, place)

    async def _searches(self, holder, who, place):
        await self._open(who, place, f"search?q={holder.thing}")
        await self._open(who, place, f"try?q=Who should I ask about the {holder.thing}?")

    async def _details(self, holder, who, place):
        await self._open(who, place, "removed", removed=True)
        if isinstance(holder, Note):
            await self._open(who, place, f"memory/{holder.id}", removed=True, history=True)
            await self._open(who, place, f"memory/{holder.id}/edit", removed=True)

    async def _overviews(self, holder, who, place):
        await self._open(who, place, "index")
        await self._open(who, place, "summaries")
        await self._open(who, place, "review", elsewhere=True)
        await self._open(who, place, "cleanup", elsewhere=True, removed=True)

    async def _talk_page(self, holder, who, place):
        """Any result's key can be tried by anyone, so those that others were shown are tried too."""
        await self._open(who, place, f"talk?q={holder.thing}", elsewhere=True)
        for key in self._results[-2:]:
            await self._open(who, place, f"talk/{key}/forget")

    async def _people_pages(self, holder, who, place):
        person = await self._chat.core.directory.find_person("test", _person(holder))
        for path in ("people", f"people?q={_person(holder)}", f"people/{person.key if person else 1}/handover?q=me"):
            await self._open(who, place, path, elsewhere=True)

    async def _mcp(self, holder, who, place):
        self._pass_time()
        async with client_of(self._chat, who) as client:
            recalled = str(await ask(client, "recall", query=f"What is the {holder.thing} called?"))
            listed = str(await ask(client, "list"))
            found = str([await ask(client, "search", query=holder.thing), await ask(client, "catchup")])
        self._world.check(Sighting("MCP's recall", who, DM, recalled, used=recalled))
        self._world.check(Sighting("MCP's search and catch-up", who, DM, found, elsewhere=True))
        self._world.check(Sighting("MCP's list", who, DM, listed))
        assert words_in(listed) == self._world.listed_for(who, DM)

    async def _mcp_in_group(self, holder, who, place):
        self._pass_time()
        member = {"member": f"<@{_person(holder)}>"}
        calls = ("brief", {}), ("owners", {}), ("owners", member), ("handover", member | {"to": "me"})
        async with client_of(self._chat, who) as client:
            results = [await client.call_tool(tool, {"group": place} | arguments) for tool, arguments in calls]
        seen = Sighting("MCP's tools for groups", who, place, str(results), elsewhere=True)
        (self._world.check if self._world.is_in(who, place) else self._world.check_empty)(seen)

    async def _read(self, who, place, text, thread="", **rights):
        _, seen = await self.say(who, place, text, thread=thread)
        self._world.check(seen._replace(**rights))
        return words_in(seen.text)

    async def _open(self, who, place, path, **rights):
        self._pass_time()
        url = f"{await place_of(self._chat, place) if place else 'me'}/{path}"
        if who not in self._visitors or (page := await self._visitors[who].get(url)).status_code == 401:
            self._visitors[who] = await self._screen.sign_in(who)
            self._pass_time()
            page = await self._visitors[who].get(url)
        assert page.status_code in (200, 404, 409), f"{url} gave {page.status_code}"
        seen = Sighting(f"the screen's {path}", who, place, page.text, **rights)
        if place and not self._world.is_in(who, place):
            self._world.check_empty(seen)
        self._world.check(seen)
        self._results += re.findall(r"/talk/(\d+)/forget", page.text)[:1] if path.startswith("talk?") else []
        return words_in(page.text)

    def _scope(self, word):
        return self._world.holders[word].now.scope

    def _pass_time(self):
        """While membership cannot be checked, outwait the proof that the last message gave."""
        self._chat.clock.advance(seconds=61 if self._world.blind else 0.01)


def _person(holder):
    return holder.owner if isinstance(holder, Note) else holder.author
