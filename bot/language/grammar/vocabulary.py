"""Each language's `commands.toml` and `intents/`, compiled.

The first holds the words that commands share. The second has a file of rules for each intent, in which every form is
written as `"an example" = "its pattern"`. The tests check that each example is read by its own form. Forms are for
plain wordings, which must work with no model. Looser ones are left to the reader: see `bot/language/guessing.py`.

A pattern is a regular expression, matched against folded text, with these comforts:

- `{name}` is an entry of `[parts]`, one of the slots and separators below, or `{holiday}` from `dates.toml`;
- a list is a choice among its items, and parentheses only group;
- a space is any white space, and an apostrophe may be missing (so neither a class nor a look-behind may hold one);
- `~word~` is that word, also with a letter doubled, two swapped or, if it is long, one left out;
- accents and traditional characters may be written as they are spelled.

Time stays linear in the message because only `{text}` is unbounded, and only at either end of a form. Nothing is
compiled until a message needs it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from bot.language import packs
from bot.language.grammar.keywords import Keywords, Sieve, Words, keywords_of
from bot.language.intents import IndexAction, Intent
from memory.model import Kind, Scope
from memory.text.folding import fold_characters

Source = str | list[str]

EMOJI = "\u2190-\u2bff\U0001f000-\U0001faff"
_NOT_IN_VALUE = "(?!(?<=[0-9])[-.,:][0-9]|(?<=[a-z])-[a-z]|://)"
"""The marks in "10:30", "3.12", "as-tu" and a web address divide nothing."""
_SHARED_PARTS = {
    "text": "(?P<text>.+)",
    "words": "(?P<text>.{1,120}?)",
    "target": "(?P<target>.{1,300}?)",
    "old": "(?P<old>.{1,60}?)",
    "hint": "(?P<hint>.+)",
    "colon": f" ?{_NOT_IN_VALUE}: ?",
    "pause": f" ?{_NOT_IN_VALUE}[-,.:;!\\(~、。—–{EMOJI}]{{1,4}} ?|\n",
    "gap": f"[-,.:;!~、。—–{EMOJI} ]{{0,5}}",
    "arrow": " ?(=>|->|→|⇒) ?",
    "id": "#[a-z][a-z0-9]{0,30}",
    "mention": "<@[^<> ]{1,60}>|@[a-z0-9_.]{1,40}",
}
_ORDER = (
    *(Intent.UNDO, Intent.NEW, Intent.WHY, Intent.REMOVED, Intent.UNLIST, Intent.INDEX, Intent.TIDY, Intent.LIST),
    *(Intent.RESTORE, Intent.MOVE, Intent.ARCHIVE, Intent.ERASE, Intent.REMEMBER, Intent.CORRECT, Intent.FORGET),
)
"""The narrower intents are tried first: "remove X from the index" would also fit `forget`. Any others follow these."""
_TRIED = {"first": -1, None: 0, "last": 1}
"""A rule's `tried` puts it before or after the other intents' rules."""
_PART = re.compile(r"\{([a-z_]+)\}")
_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_NON_ASCII = re.compile(r"[\u00c0-\u024f\u3400-\u9fff]+")
_NEVER = "(?!)"
_MISTYPED = re.compile(r"~([a-z]{5,})~")
_LONG_WORD = 7
"""A shorter word less one letter is too often another word: "forget" and "forêt"."""

Lazy = Callable[[], re.Pattern[str]]


@dataclass(frozen=True, slots=True)
class Form:
    example: str
    pattern: Lazy
    keywords: tuple[Words, ...]
    """It can only fit a message that holds a word from each of these."""
    follows_text: bool
    """The statement comes first, and `pattern` is only what ends it."""
    opens_with_slot: bool


@dataclass(frozen=True, slots=True)
class Rule:
    """A `[[rule]]`: some ways to say one thing. The first rule that fits wins."""

    intent: Intent
    forms: tuple[Form, ...]
    needs: Lazy | None
    """Must be found outside the statement. An everyday verb such as "delete" needs a sign that a memory is meant."""
    unless: Lazy | None
    """Must be found nowhere."""
    question: bool
    """False where a question mark makes it talk: "remember that concert?"."""
    later: bool
    """It may follow a short clause: "I moved, so forget my address"."""
    fields: dict[str, Any]
    """What it sets in the command."""


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.language = language
        self.data = _read(language)
        numbers = self.data["numbers"]
        nth = f"(?P<nth>[0-9]{{1,4}}|{numbers['last']}|{'|'.join(reversed(numbers['words']))})"
        holidays = list(packs.load(language, "dates")["words"]["holiday"])
        self._parts: dict[str, Source] = _SHARED_PARTS | {"nth": nth, "holiday": holidays} | self.data["parts"]
        self._patterns: dict[tuple[str, str], re.Pattern[str]] = {}
        self._part_keywords = cache(lambda name: self._keywords(self._parts[name]))
        self._entry_sieve = cache(lambda table, key: Sieve([self._keywords(self.data[table][key]).needed]))
        self.letters = re.compile(self.data["letters"])

    def source(self, table: str, key: str) -> str:
        """An entry as a regular expression. One that the language leaves out matches nothing."""
        return self._translate(self.data.get(table, {}).get(key, _NEVER))

    def pattern(self, table: str, key: str) -> re.Pattern[str]:
        if (table, key) not in self._patterns:
            self._patterns[table, key] = re.compile(self.source(table, key), re.DOTALL)
        return self._patterns[table, key]

    def may_match(self, table: str, key: str, folded: str) -> bool:
        """Whether a text holds an entry's keywords, which is known without compiling it."""
        return key in self.data.get(table, {}) and bool(self._entry_sieve(table, key).passes(folded))

    def number(self, word: str) -> int:
        """The value of what `{nth}` matched."""
        if word.isdecimal():
            return int(word)
        return next((value for value, words in enumerate(self._numbers, 1) if words.fullmatch(word)), -1)

    def candidates(self, folded: str) -> list[tuple[Rule, Form]]:
        """The forms that may fit some part of a text, in the order in which they are tried."""
        return [self._forms[number] for number in self._sieve.passes(folded)]

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(self._rule(entry) for entry in self.data["rule"])

    @cached_property
    def _forms(self) -> list[tuple[Rule, Form]]:
        return [(rule, form) for rule in self.rules for form in rule.forms]

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve([form.keywords for _, form in self._forms])

    @cached_property
    def _numbers(self) -> list[re.Pattern[str]]:
        return [self._compile(words) for words in self.data["numbers"]["words"]]

    def _rule(self, entry: dict[str, Any]) -> Rule:
        types: dict[str, Any] = {"kind": Kind, "scope": Scope, "action": IndexAction}
        return Rule(
            intent=Intent(entry["intent"]),
            forms=tuple(self._form(example, form) for example, form in entry["forms"].items()),
            needs=self._lazy(entry["needs"]) if "needs" in entry else None,
            unless=self._lazy(entry["unless"]) if "unless" in entry else None,
            question=entry.get("question", True),
            later=entry.get("later", False),
            fields={key: types[key](value) if key in types else value for key, value in entry.get("set", {}).items()},
        )

    def _form(self, example: str, form: str) -> Form:
        follows_text = form.startswith("{text}")
        # What follows a statement may be in parentheses: "… (remember that)".
        source = f"({form.removeprefix('{text}')})\\)?" if follows_text else f"({form})"
        return Form(
            example,
            self._lazy(source + r"\Z"),
            self._keywords(source).needed,
            follows_text=follows_text,
            opens_with_slot=form.startswith(("{text}", "{words}", "{target}", "(?P<")),
        )

    def _keywords(self, source: Source) -> Keywords:
        return keywords_of(_folded(_choice(source)), self._part_keywords)

    def _lazy(self, source: Source) -> Lazy:
        return cache(lambda: self._compile(source))

    def _compile(self, source: Source) -> re.Pattern[str]:
        return re.compile(self._translate(source), re.DOTALL)

    def _translate(self, source: Source) -> str:
        return _GROUP.sub("(?:", _folded(self._expand(source))).replace("'", "(?:' ?| )?").replace(" ", r"\s")

    def _expand(self, source: Source) -> str:
        return f"({_PART.sub(lambda part: self._expand(self._parts[part[1]]), _choice(source))})"


def _read(language: str) -> dict[str, Any]:
    """A language's files as one: their tables are joined, and their rules follow each other."""
    data = packs.load(language, "commands")
    written = {file.stem for file in (packs.root / language / "intents").glob("*.toml")}
    rules = []
    for intent in dict.fromkeys((*_ORDER, *Intent)):
        tables = packs.load(f"{language}/intents", intent) if intent in written else {}
        rules += [rule | {"intent": intent} for rule in tables.pop("rule", [])]
        data |= {name: data.get(name, {}) | entries for name, entries in tables.items()}
    return data | {"rule": sorted(rules, key=lambda rule: _TRIED[rule.get("tried")])}


def _choice(source: Source) -> str:
    joined = source if isinstance(source, str) else "|".join(source)
    return _MISTYPED.sub(lambda word: f"({'|'.join(_slips(word[1]))})", joined)


def _slips(word: str) -> list[str]:
    """A word and its likely typos. None touches the first letter or drops the last, since those make other words."""
    inner = range(1, len(word) - 1)
    doubled = [word[: at + 1] + word[at:] for at in range(1, len(word))]
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in inner]
    dropped = [word[:at] + word[at + 1 :] for at in inner if len(word) >= _LONG_WORD]
    return list(dict.fromkeys([*doubled, word, *swapped, *dropped]))


def _folded(source: str) -> str:
    return _NON_ASCII.sub(lambda letters: fold_characters(letters[0]), source)


@cache
def vocabularies() -> tuple[Vocabulary, ...]:
    return tuple(Vocabulary(language) for language in packs.codes)


def vocabularies_for(folded: str) -> list[Vocabulary]:
    """The languages whose letters occur in a text."""
    return [vocabulary for vocabulary in vocabularies() if vocabulary.letters.search(folded)]


@cache
def in_any_language(table: str, key: str, template: str = "{}") -> re.Pattern[str]:
    """One entry of every language at once, since people mix them: "pls 记住…"."""
    choice = "|".join(vocabulary.source(table, key) for vocabulary in vocabularies())
    return re.compile(template.replace("{}", f"(?:{choice})"), re.DOTALL)
