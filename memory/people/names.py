"""Finding people's names in a text. No I/O, and the cost does not grow with the number of names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import regex

from memory.model import Person
from memory.people import wording
from memory.text.folding import fold_characters
from memory.text.tokens import HAN, HIRAGANA, KATAKANA, MENTION, STOP_WORDS
from memory.text.words import read

_UNSPACED = f"{HAN}{HIRAGANA}{KATAKANA}"
_UNIT = regex.compile(rf"[{HAN}{HIRAGANA}]|[{KATAKANA}]+|[^\W{_UNSPACED}]+(?:[-.][^\W{_UNSPACED}]+)*")
_HAN = regex.compile(f"[{HAN}]+")
_SPACED = regex.compile(f"[^{_UNSPACED}]")
_REMARK = regex.compile(r"\s*(?:[(\[（【|｜/@]|\s[-–—]\s).*")
"""What people append to a display name: "Ana Ruiz (she/her)", "Ana | Design"."""
_NO_PROSE = regex.compile(rf"{MENTION.pattern}|(?<!\w)\w++://\S+|(?<![^\s>`])[^\s>`@]++@[^\s@]{{1,255}}\.\w+|`[^`\n]*`")
"""Mentions, links, addresses and code. Each is tried only where a word begins, or a long word would take seconds."""
_SURNAME = regex.compile(r" (\p{Lu}\p{Ll}+)")
_MOST_UNITS = 8
_MOST_NAMESAKES = 9


class Precedence(IntEnum):
    """How surely a name is someone's. Among those who go by one name, only the first in precedence count."""

    CUSTOMARY = 1
    """What anyone of that family name may be called: 小王."""
    FORMER = 2
    PART = 3
    WHOLE = 4


class Naming(NamedTuple):
    """Words of a text that stand for a person."""

    start: int
    end: int
    people: tuple[Person, ...]
    """Several where they share the name."""
    is_speaker: bool = False
    is_nickname: bool = False

    @property
    def person(self) -> Person | None:
        """Whom it means, unless that is in doubt."""
        return self.people[0] if len(self.people) == 1 else None

    def means(self, person: Person) -> bool:
        return self.person is not None and self.person.key == person.key

    def may_mean(self, person: Person) -> bool:
        return any(each.key == person.key for each in self.people)


class Names:
    """The names that some people go by."""

    def __init__(self, *, nicknames: bool = False) -> None:
        self._nicknames = nicknames
        self._called: dict[tuple[str, ...], tuple[Precedence, dict[int, Person]]] = {}
        self._answering: set[tuple[int, tuple[str, ...]]] = set()
        self._openings: set[str] = set()

    def add(self, person: Person, name: str, *, former: bool = False) -> None:
        """Add a display name, with the parts of it that people use alone."""
        for form, precedence in _forms(name):
            self.add_exactly(person, form, min(precedence, Precedence.FORMER) if former else precedence)

    def add_exactly(self, person: Person, name: str, precedence: Precedence = Precedence.WHOLE) -> None:
        units = _units(name)
        if not units or (len(units) == 1 and (units[0].isdigit() or (len(units[0]) == 1 and units[0].isascii()))):
            return
        best, people = self._called.get(units, (precedence, {}))
        if precedence >= best:
            self._called[units] = precedence, people if precedence == best else {}
            self._called[units][1][person.key] = person
        self._answering.add((person.key, units))
        self._openings.add(units[0])

    def knows(self, person: Person, name: str) -> bool:
        """Whether it is or was one of their names, whoever else has it."""
        units = _units(name)
        titled = (size for size in range(1, len(units)) if _with_honorific("".join(units[size:]), 0))
        return any((person.key, units[:size]) in self._answering for size in (len(units), *titled))

    def at(self, units: Sequence[regex.Match[str]], first: int) -> Iterator[Naming]:
        """Yield the names that begin at a unit of a text."""
        if units[first][0] not in self._openings:
            return
        name: tuple[str, ...] = ()
        for place in range(first, min(first + _MOST_UNITS, len(units))):
            unit = units[place]
            if name and unit.string[units[place - 1].end() : unit.start()] not in ("", " ", "'", "・", "·"):
                return
            name += (unit[0],)
            if name in self._called:
                called = islice(self._called[name][1].values(), _MOST_NAMESAKES)
                people = tuple(sorted(called, key=lambda person: person.key))
                yield Naming(units[first].start(), unit.end(), people, is_nickname=self._nicknames)


def find(text: str, *known: Names) -> list[Naming]:
    """Return the names in a text, in order. The longest counts, and of equal ones that of the first of `known`."""
    folded = _NO_PROSE.sub(lambda found: "\n" * len(found[0]), fold_characters(text))
    units = list(_UNIT.finditer(folded))
    namings: list[Naming] = []
    for first, unit in enumerate(units):
        if namings and unit.start() < namings[-1].end:
            continue
        for naming in sorted((each for names in known for each in names.at(units, first)), key=lambda each: -each.end):
            titled = _with_honorific(text, naming.end)
            if titled > naming.end or _is_name(text, folded, naming):
                namings.append(naming._replace(end=titled))
                break
    starts = {naming.start for naming in namings}
    return [naming for naming in namings if naming.end + 1 in starts or not _is_a_strangers(text, naming)]


def mentions(text: str, people: Mapping[str, Person]) -> list[Naming]:
    """Return a text's mentions of these people, who are given by id."""
    return [
        Naming(found.start(), _with_honorific(text, found.end()), (people[id],))
        for found in MENTION.finditer(text)
        if (id := found[0][2:-1]) in people
    ]


def of_speaker(text: str, speaker: Person) -> list[Naming]:
    """Return each "I", "me" and "my" of a text."""
    folded = fold_characters(text)
    spans = (found.span() for pattern in wording.patterns("speaker") for found in pattern.finditer(folded))
    return [Naming(start, end, (speaker,), is_speaker=True) for start, end in spans]


def masked(text: str, namings: Iterable[Naming]) -> str:
    """Return the text folded, with its names masked for the patterns of `people.toml`. Positions hold."""
    letters = list(fold_characters(text).replace(wording.NAME, " ").replace(wording.NAME_GOES_ON, " "))
    for start, end, *_ in namings:
        letters[start:end] = wording.NAME.ljust(end - start, wording.NAME_GOES_ON)
    return "".join(letters)


def _forms(name: str) -> Iterator[tuple[str, Precedence]]:
    bare = _REMARK.sub("", name) or name
    parts = regex.findall(rf"[{_UNSPACED}]+|[^\s,・·{_UNSPACED}]+", bare)
    yield bare, Precedence.WHOLE if len(parts) > 1 else Precedence.PART
    for part in parts:
        if (len(parts) > 1 and part.casefold() not in STOP_WORDS) or part is parts[0]:
            yield part, Precedence.PART
        if _HAN.fullmatch(part) and len(part) > 1:
            yield from _han_forms(part, alone=len(parts) == 1 or not _HAN.fullmatch("".join(parts)))


def _han_forms(name: str, *, alone: bool) -> Iterator[tuple[str, Precedence]]:
    """With no space in a name, its length tells where the family name ends."""
    if not alone:
        return
    if len(name) <= 3:
        for form in wording.words("familiar"):
            yield form.format(name[0]), Precedence.CUSTOMARY
    if len(name) >= 3:
        yield name[-2:], Precedence.CUSTOMARY
        yield name[:2] + ("さん" if len(name) == 3 else ""), Precedence.CUSTOMARY
    if len(name) >= 5:
        yield name[:3], Precedence.CUSTOMARY


def _units(name: str) -> tuple[str, ...]:
    return tuple(_UNIT.findall(fold_characters(name)))[:_MOST_UNITS]


def _with_honorific(text: str, end: int) -> int:
    following = fold_characters(text[end : end + 4])
    return end + max(
        (found.end() for each in wording.patterns("honorific") if (found := each.match(following))), default=0
    )


def _is_name(text: str, folded: str, naming: Naming) -> bool:
    """Whether words that spell a name are one here: "Will" may ask a question, and 林 be part of 森林."""
    start, end, people, *_ = naming
    word, near = folded[start:end], (max(start - 12, 0), end + 12)
    others = (found.span() for pattern in wording.patterns("no_name") for found in pattern.finditer(folded, *near))
    if any(before <= start and end <= after for before, after in others):
        return False
    if _HAN.fullmatch(word) and len(word) == 1:
        return len(_HAN.findall(folded[max(start - 1, 0) : end + 1])[0]) == 1
    if word in STOP_WORDS or word in wording.words("everyday"):
        return text[start].isupper() or any(person.name == text[start:end] for person in people)
    return True


def _is_a_strangers(text: str, naming: Naming) -> bool:
    """Whether a first name goes on with a family name that is not the member's."""
    following = _SURNAME.match(text, naming.end)
    if not following or " " in text[naming.start : naming.end] or not _SPACED.match(text, naming.start):
        return False
    is_word = any(word.entry.topics or word.entry.hints for word in read(following[1]).words)
    return not is_word and following[1].lower() not in STOP_WORDS and all(" " in each.name for each in naming.people)
