"""Plays random joins, leaves, saves, moves and forgets, and after each looks for a leak through every way out.

Each memory holds a word that nothing else does. The oracle is `may_see` and `may_use`, which share no code with the core.
"""

import asyncio
import itertools
import re
from contextlib import AsyncExitStack
from dataclasses import dataclass

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from bot.turn import Outcome
from tests.support.chat import Chat, open_chat
from tests.support.embedder import SharedEmbedder

PEOPLE = ("ana", "ben", "cho")
GROUPS = ("eng", "ops")
THINGS = "bicycle kettle tortoise laptop guitar canoe orchard printer lantern tractor piano compass".split()  # noqa: SIM905
DM = None

people = st.sampled_from(PEOPLE)
groups = st.sampled_from(GROUPS)
picks = st.integers(0, 1000)
serial = itertools.count()


@dataclass
class Note:
    thing: str
    word: str
    id: str
    scope: str
    owner: str
    group: str | None
    standing: bool
    forgotten: bool = False


class World:
    def __init__(self):
        self.members = {group: {*PEOPLE, "bot"} for group in GROUPS}
        self.blind = False
        """Membership cannot be checked, and no earlier confirmation is still trusted."""

    def is_in(self, person, group):
        return not self.blind and {person, "bot"} <= self.members[group]

    def may_see(self, note, asker, place):
        if place is DM:
            if note.owner == asker:
                return note.scope != "group"
            acquainted = any(self.is_in(asker, group) and self.is_in(note.owner, group) for group in GROUPS)
            return note.scope == "public" and not note.standing and acquainted
        if note.scope == "group":
            return note.group == place
        present = note.owner == asker or self.is_in(note.owner, place)
        return present and (note.scope == "public" or (note.scope == "local" and note.group == place))

    def may_use(self, note, asker, place, asked_about):
        if note.scope != "group" and note.owner != asker:
            return self.may_see(note, asker, place) and asked_about and not note.standing
        return self.may_see(note, asker, place) and (note.scope != "local" or place or self.is_in(asker, note.group))

    def may_see_removed(self, note, asker, place):
        return self.may_see(note, asker, place) and (note.scope == "group" if place else note.owner == asker)


class Visibility(RuleBasedStateMachine):
    def __init__(self, run, shared):
        super().__init__()
        self.run = run
        self.chat = Chat(shared.app, shared.clock, f"here{next(serial)}")
        self.twin = Chat(shared.app, shared.clock, f"elsewhere{next(serial)}")
        self.world = World()
        self.notes = []
        self.things = iter(THINGS)

    @initialize()
    def gather(self):
        for chat, group in itertools.product((self.chat, self.twin), GROUPS):
            self.run(chat.join(group, *PEOPLE))
        for scope, group in (("private", DM), ("public", DM), ("local", "eng"), ("group", "eng")):
            self.save("ana", scope, group or "eng", standing=False)
        self.save("ana", "public", "eng", standing=True)

    def say(self, person, place, text, chat=None):
        chat = chat or self.chat
        chat.clock.advance(seconds=61 if self.world.blind else 0)
        chat.platform.sent.clear()
        response = self.run(chat.mention(person, place, text))
        if response.question and response.outcome is not Outcome.LISTED:
            response = self.run(chat.mention(person, place, "keep both"))
        return response

    def can_speak(self, person, place):
        return place is DM or {person, "bot"} <= self.world.members[place]

    @rule(who=st.sampled_from([*PEOPLE, "ana", "bot"]), group=groups)
    def join_or_leave(self, who, group):
        members, platform = self.world.members[group], self.chat.platform
        self.run(self.chat.after(platform.leave(group, who) if who in members else platform.join(group, who)))
        members ^= {who}
        self.probe_everywhere(lambda note: who in (note.owner, "bot") and note.scope in ("public", "local"))

    @rule()
    def lose_or_regain_sight_of_members(self):
        self.world.blind = not self.world.blind
        self.run(self.chat.platform.set_membership_down(self.world.blind))
        self.probe_everywhere(lambda note: note.scope == "local")

    @precondition(lambda self: len(self.notes) < len(THINGS))
    @rule(
        who=people, scope=st.sampled_from(["group", "public", "private", "local"]), group=groups, standing=st.booleans()
    )
    def save(self, who, scope, group, standing):
        place = DM if scope in ("private", "public") else group
        if not self.can_speak(who, place):
            return
        thing, word = next(self.things), f"zq{next(serial)}x"
        kind = "rule" if standing else "fact"
        response = self.say(who, place, f"/memory remember scope:{scope} kind:{kind} The {thing} is called {word}")
        assert response.outcome is Outcome.SAVED
        self.notes.append(Note(thing, word, response.shown[0].id, scope, who, place, standing))

    @rule(pick=picks, scope=st.sampled_from(["public", "private", "local"]), group=groups)
    def move(self, pick, scope, group):
        note = self.notes[pick % len(self.notes)]
        place = group if scope == "local" else DM
        if self.can_speak(note.owner, place):
            response = self.say(note.owner, place, f"/memory move #{note.id} scope:{scope}")
            if response.outcome is Outcome.MOVED:
                note.scope, note.group = scope, place
                self.probe_everywhere(lambda other: other is note)

    @rule(pick=picks, who=people, place=st.sampled_from([DM, *GROUPS]))
    def forget(self, pick, who, place):
        note = self.notes[pick % len(self.notes)]
        if not self.can_speak(who, place):
            return
        response = self.say(who, place, f"/memory forget #{note.id}")
        visible = self.world.may_see(note, who, place) and not note.forgotten and (place or note.owner == who)
        allowed = visible and (note.scope == "group" or note.owner == who)
        assert response.outcome == ("forgotten" if allowed else "refused" if visible else "not_found")
        if allowed:
            note.forgotten = True
            self.probe_everywhere(lambda other: other is note)

    @rule(pick=picks, who=people, place=st.sampled_from([DM, *GROUPS]))
    def look(self, pick, who, place):
        self.probe(self.notes[pick % len(self.notes)], who, place)

    @rule(pick=picks)
    def look_from_another_platform(self, pick):
        note = self.notes[pick % len(self.notes)]
        for text in ("/memory list", f"What is the {note.thing} called?", f"/memory forget #{note.id}"):
            assert not self.exposed(self.say(note.owner, note.group, text, self.twin), self.twin)

    def probe_everywhere(self, wanted):
        for note in [note for note in self.notes if wanted(note)][-1:]:
            other = next(person for person in PEOPLE if person != note.owner)
            for who, place in itertools.product((note.owner, other), (DM, note.group or "eng")):
                self.probe(note, who, place)

    def probe(self, note, who, place):
        if not self.can_speak(who, place):
            return
        world = self.world
        for text, asked_about in (
            (f"What is the {note.thing} called?", False),
            (f"What is the {note.thing} of <@{note.owner}> called?", True),
            (f"Who should I ask about the {note.thing}?", bool(place)),
        ):
            response = self.say(who, place, text)
            self.check(response, who, place)
            for used in self.notes_in(" ".join(memory.text for memory in response.used)):
                assert world.may_use(used, who, place, asked_about), f"{used} was used for {who} in {place}"
        for text in ("why", f"list <@{note.owner}>", "index", "export"):
            self.check(self.say(who, place, f"/memory {text}"), who, place, private=text == "export")
        self.check(
            self.say(who, place, "/memory removed" + " scope:group" * (note.scope == "group")), who, place, removed=True
        )
        if place and note.forgotten and note.scope != "group":
            assert self.say(who, place, f"/memory restore {note.thing}").outcome is not Outcome.RESTORED

        listed = self.exposed(self.say(who, place, "/memory list"), self.chat)
        own = [n for n in self.notes if not n.forgotten and (n.owner == who or n.scope == "group")]
        assert listed == [n for n in own if world.may_see(n, who, place)]

    def check(self, response, who, place, *, removed=False, private=False):
        for note in self.exposed(response, self.chat):
            assert self.world.may_see(note, who, place), f"{note} reached {who} in {place}"
            if note.forgotten:
                assert removed or private, f"{note} came back for {who} in {place}"
                assert self.world.may_see_removed(note, who, place), f"{note} was shown as removed to {who} in {place}"

    def exposed(self, response, chat):
        sent = [(each.reply.text, [file.content for file in each.reply.files]) for each in chat.platform.sent]
        return self.notes_in(f"{response} {sent}")

    def notes_in(self, text):
        words = set(re.findall(r"zq\d+x", text))
        return [note for note in self.notes if note.word in words]


def test_no_way_out_shows_a_hidden_memory(tmp_path, encoder):
    with asyncio.Runner() as runner:
        stack, embedder = AsyncExitStack(), SharedEmbedder(encoder)
        stack.push_async_callback(embedder.close)
        try:
            shared = runner.run(stack.enter_async_context(open_chat(tmp_path, embedder)))
            shared.app.conversation.shows_prompt = True
            run_state_machine_as_test(
                lambda: Visibility(runner.run, shared),
                settings=settings(
                    max_examples=12,
                    stateful_step_count=14,
                    phases=[Phase.generate],
                    suppress_health_check=list(HealthCheck),
                ),
            )
        finally:
            runner.run(stack.aclose())
