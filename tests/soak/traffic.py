"""The soak's events, the same in every run. They are written to a ledger before any is played."""

import json
import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from benchmarks import workload

BATCH = 100
"""The events that are delivered side by side, at one moment."""
ROUNDS = 8
ROUND = timedelta(hours=20)
"""Less than the day for which messages are kept, so each is still there at the end of its own round."""

PEOPLE = [f"person{n}" for n in range(300)]
GROUPS = [f"group{n}" for n in range(60)]
MEMBERS = {group: PEOPLE[5 * n :][:5] + PEOPLE[:3] for n, group in enumerate(GROUPS)}
LEARNING = GROUPS[:10]
"""The other groups have learning turned off, which saves a sixth of the time."""
DECIDED = "We decided"

_START = datetime(2027, 2, 1, 9, tzinfo=UTC)
_SHARES = {"edit": 2, "delete": 2, "remember": 3, "decide": 1, "forget": 2, "ask": 2, "visit": 1, "talk": 987}
_IN_THE_LONGEST = 0.1
_BURST = 30
"""How many events follow one another in one place, on average."""
_NODS = ["ok", "thanks", "done", "nice", "agreed", "sure", "+1", "merci", "好的", "了解です"]
"""None is a laugh, which would take back what its sender has just decided."""
_STATES = ["is late", "looks fine", "needs a review", "was moved", "broke again", "is ready", "costs too much"]
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
_NAMES = len(_SYLLABLES) ** 4


@dataclass(frozen=True, slots=True)
class Event:
    number: int
    do: str
    user: str
    group: str | None
    thread: str = ""
    text: str = ""
    target: int | None = None
    """The earlier event that it edits, deletes, forgets or asks about."""

    @property
    def line(self):
        return json.dumps([getattr(self, field) for field in self.__slots__])

    @classmethod
    def of(cls, line):
        return cls(*json.loads(line))


def moment(number, count):
    return _START + ROUND * ROUNDS * (number - number % BATCH) / count


def names(number):
    """The subject and the value of a fact: words that are in no other."""
    codes = ((2 * number + each) * 7_368_787 % _NAMES for each in range(2))
    return [
        "".join(_SYLLABLES[code // len(_SYLLABLES) ** n % len(_SYLLABLES)] for n in range(4)).title() for code in codes
    ]


def write_ledger(path, count):
    traffic = Traffic()
    with path.open("w") as ledger:
        for number in range(count):
            if number % (count // ROUNDS) == 0:
                traffic.changeable.clear()  # So that every change is seen by the check of its round.
            print(traffic.event(number).line, file=ledger)


def read_ledger(path):
    with path.open() as ledger:
        yield from map(Event.of, ledger)


class Traffic:
    """Nearly all of it is overheard. A tenth is in one group, which is so long that it needs Chroma."""

    def __init__(self):
        self.changeable = []
        self._chance = random.Random(1)
        self._remarks = _remarks(self._chance)
        self._facts, self._standing = [], []
        self._forgot_at = defaultdict(lambda: -2 * BATCH)
        self._visited = set()
        self._place = GROUPS[0], ""

    def event(self, number):
        chance = self._chance
        [kind] = chance.choices(list(_SHARES), list(_SHARES.values()))
        if chance.random() < 1 / _BURST:
            self._place = (
                GROUPS[0] if chance.random() < _IN_THE_LONGEST else chance.choice(GROUPS),
                str(number // 20_000) if chance.random() < 0.2 else "",
            )
        group = self._place[0]
        user = chance.choice(MEMBERS[group])
        return getattr(self, f"_{kind}")(number, user, group) or self._talk(number, user, group)

    def _talk(self, number, user, group):
        self.changeable.append(Event(number, "talk", user, group, self._place[1], next(self._remarks)))
        return self.changeable[-1]

    def _edit(self, number, *_):
        old = self._take_changeable()
        return old and Event(number, "edit", old.user, old.group, old.thread, next(self._remarks), old.number)

    def _delete(self, number, *_):
        old = self._take_changeable()
        return old and Event(number, "delete", old.user, old.group, old.thread, target=old.number)

    def _take_changeable(self):
        """Anything from the last message, which its change may overtake, to one that has long been indexed."""
        return self.changeable and self.changeable.pop(-int(len(self.changeable) ** self._chance.random()))

    def _remember(self, number, user, group):
        text = "/memory remember {} is in {}".format(*names(number))
        return self._state(Event(number, "remember", user, self._chance.choice([group, None]), text=text))

    def _decide(self, number, *_):
        group = self._chance.choice(LEARNING)
        user = self._chance.choice(MEMBERS[group])
        if number - self._forgot_at[group] < 2 * BATCH:
            return None  # Nothing is learned from talk that was sent before a withdrawal took effect.
        return self._state(
            Event(number, "decide", user, group, text="{} to move {} to {}.".format(DECIDED, *names(number)))
        )

    def _state(self, fact):
        self._facts.append(fact)
        self._standing.append(fact)
        return fact

    def _forget(self, number, *_):
        if not (settled := [fact for fact in self._standing[-200:] if fact.number < number - BATCH]):
            return None
        self._standing.remove(fact := self._chance.choice(settled))
        self._forgot_at[fact.group] = number
        text = f"/memory forget {statement(fact)}"
        return Event(number, "forget", fact.user, fact.group, text=text, target=fact.number)

    def _ask(self, number, *_):
        if not self._facts:
            return None
        fact = self._chance.choice(self._facts)
        return Event(
            number, "ask", fact.user, fact.group, text=f"Where is {names(fact.number)[0]}?", target=fact.number
        )

    def _visit(self, number, _, group):
        self._visited ^= {group}
        return Event(number, "join" if group in self._visited else "leave", "visitor", group)


def statement(fact):
    return fact.text.removeprefix("/memory remember ")


def _remarks(chance):
    """Mostly a word or a short sentence. One in twenty is the benchmarks' longer talk, with questions, names and days."""
    longer = (text for text in workload.talk(1) if not text.startswith("I prefer"))
    while True:
        if (roll := chance.random()) < 0.05:
            yield next(longer)
        elif roll < 0.4:
            yield chance.choice(_NODS)
        else:
            yield f"{chance.choice(workload.SUBJECTS)} {chance.choice(_STATES)}"
