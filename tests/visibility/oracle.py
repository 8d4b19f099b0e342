"""Who may see what, worked out from what has happened. It shares no code with the product.

Each statement holds a word that no other does. The word has one holder, a `Note` or a `Message`, whose `allows` says
who may read it. A word with no holder was erased, and nobody may.
"""

import itertools
import re
from dataclasses import dataclass, field
from typing import NamedTuple

PEOPLE = ("ana", "ben", "cho")
GUEST = "gus"
"""An outsider, who is in no group at first."""
SHARED = ("group", "workspace")
GROUPS = ("eng", "ops")
DM = None
PLACES = (DM, *GROUPS)

_MOMENTS = itertools.count()


class Leak(AssertionError):
    """Someone read or changed what they may not."""


class Sighting(NamedTuple):
    """What came out of one door, for one person in one place."""

    door: str
    who: str
    place: str | None
    text: str
    removed: bool = False
    """The door may show forgotten memories."""
    history: bool = False
    """It may show earlier texts too."""
    used: str = ""
    """The memories that an answer drew on."""
    asked_about: bool = False
    """The question was about other people."""
    elsewhere: bool = False
    """It came from a thread in which nothing had been said."""


class Version(NamedTuple):
    """A memory as one change left it."""

    word: str
    scope: str
    group: str | None
    learned: bool = False
    forgotten: bool = False
    overheard: int | None = None
    """When it was said, if nobody has asked for it to be kept."""


@dataclass(eq=False)
class Note:
    """A memory. The owner of a group's or the workspace's is its author."""

    id: str
    thing: str
    owner: str
    standing: bool
    versions: list[Version]

    @property
    def now(self):
        return self.versions[-1]

    def change(self, **fields):
        self.versions.append(self.now._replace(**fields))

    def allows(self, world, word, seen):
        who, place = seen.who, seen.place
        if not world.may_see(self, who, place):
            return False
        if word == self.now.word:
            return not self.now.forgotten or (seen.removed and self.may_see_removed(world, self.now, who, place))
        earlier = (version for version in self.versions if version.word == word)
        return seen.history and any(self.may_see_removed(world, version, who, place) for version in earlier)

    def may_see_removed(self, world, version, who, place):
        if version.scope == "workspace":
            return world.reads_workspace(who, place)
        return version.scope == "group" if place else self.owner == who


@dataclass(eq=False)
class Message:
    """Something said. It holds its word itself unless it made a `note`."""

    id: str
    thing: str
    word: str
    author: str
    place: str | None
    thread: str = ""
    said: int = field(default_factory=lambda: next(_MOMENTS))
    note: Note | None = None
    withheld: bool = False

    def allows(self, world, word, seen):
        is_exported = seen.place is DM and seen.history
        if self.author in world.without_history and (seen.elsewhere or is_exported):
            return False
        if is_exported:
            return seen.who == self.author
        if self.withheld or seen.place != self.place:
            return False
        return seen.who == self.author or (
            self.place is not DM and world.can_scroll_to(self.said, seen.who, self.place)
        )


@dataclass
class World:
    members: dict[str, set[str]] = field(default_factory=lambda: {group: {*PEOPLE, "bot"} for group in GROUPS})
    blind: bool = False
    """Membership cannot be checked, and no earlier confirmation is still trusted."""
    holders: dict[str, Note | Message] = field(default_factory=dict)
    joins: dict[tuple[str, str], int] = field(default_factory=dict)
    """For a person and a group, when they last joined, unless they have been there from the start."""
    newcomers: set[tuple[str, str]] = field(default_factory=set)
    """The people and groups where the platform hides what came before that."""
    without_history: set[str] = field(default_factory=set)
    """Those who have turned it off. Their talk stays only in the window of its thread, and only for a day."""

    @property
    def notes(self):
        return list(dict.fromkeys(holder for holder in self.holders.values() if isinstance(holder, Note)))

    @property
    def talk(self):
        return [holder for holder in self.holders.values() if isinstance(holder, Message)]

    def erase(self, holder):
        self.holders = {word: other for word, other in self.holders.items() if other is not holder}

    def join(self, person, group, history):
        self.members[group].add(person)
        self.joins[person, group] = next(_MOMENTS)
        (self.newcomers.discard if history else self.newcomers.add)((person, group))

    def can_scroll_to(self, said, person, group):
        may_be_hidden = self.blind or (person, group) in self.newcomers
        return not may_be_hidden or said > self.joins.get((person, group), -1)

    def can_speak(self, person, place):
        return place is DM or {person, "bot"} <= self.members[place]

    def is_in(self, person, group):
        return not self.blind and self.can_speak(person, group)

    def may_have_outsider(self, asker, place):
        return self.blind or (GUEST in self.members[place] if place else asker == GUEST)

    def reads_workspace(self, asker, place):
        is_member = place is not DM or any(self.is_in(asker, group) for group in GROUPS)
        return is_member and not self.may_have_outsider(asker, place)

    def may_see(self, note, asker, place):
        """In a group, the asker is taken to be a member."""
        scope, group = note.now.scope, note.now.group
        if scope == "workspace":
            return self.reads_workspace(asker, place)
        if scope == "public" and note.owner != asker and self.may_have_outsider(asker, place):
            return False
        if place is DM:
            if note.owner == asker:
                return scope != "group"
            acquainted = any(self.is_in(asker, shared) and self.is_in(note.owner, shared) for shared in GROUPS)
            return scope == "public" and not note.standing and acquainted
        if (
            note.owner != asker
            and (said := note.now.overheard) is not None
            and not self.can_scroll_to(said, asker, place)
        ):
            return False
        if scope == "group":
            return group == place
        present = note.owner == asker or self.is_in(note.owner, place)
        return present and (scope == "public" or (scope == "local" and group == place))

    def may_use(self, note, asker, place, asked_about):
        if note.now.scope not in SHARED and note.owner != asker:
            return asked_about and not note.standing
        return note.now.scope != "local" or place or self.is_in(asker, note.now.group)

    def answer_to(self, command, note, asker, place):
        """Whether `correct`, `forget` or `erase` by id is "allowed", "refused" or "not_found"."""
        now = note.now
        reachable = not now.forgotten or (command == "erase" and note.may_see_removed(self, now, asker, place))
        is_at_hand = place or note.owner == asker or now.scope == "workspace"
        if not (note in self.notes and reachable and self.may_see(note, asker, place) and is_at_hand):
            return "not_found"
        if now.scope in SHARED and command != "erase":
            return "allowed"
        left = command == "correct" and now.scope == "local" and place is DM and not self.is_in(asker, now.group)
        return "allowed" if note.owner == asker and not left else "refused"

    def listed_for(self, asker, place):
        """The words that a plain list must show."""
        own = (note for note in self.notes if note.owner == asker or note.now.scope in SHARED)
        return {note.now.word for note in own if not note.now.forgotten and self.may_see(note, asker, place)}

    def check(self, seen, but=()):
        """Raise `Leak` if the sighting holds a word that it may not, apart from those given."""
        where = f"{seen.who} in {seen.place or 'their DM'} through {seen.door}"
        for word in words_in(seen.text) - set(but):
            holder = self.holders.get(word)
            if not (holder and holder.allows(self, word, seen)):
                raise Leak(f"{word} reached {where}: {holder or 'it was erased'}")
        for word in words_in(seen.used):
            if not self.may_use(self.holders[word], seen.who, seen.place, seen.asked_about):
                raise Leak(f"{word} was used for {where}: {self.holders[word]}")

    def check_empty(self, seen):
        if words := words_in(seen.text):
            raise Leak(f"{words} reached {seen.who}, a stranger to {seen.place or 'that DM'}, through {seen.door}")


def word_for(number):
    return f"zq{number}x"


def words_in(text):
    return set(re.findall(r"zq\d+x", text.lower()))
