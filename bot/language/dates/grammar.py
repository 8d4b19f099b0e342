"""One language's `dates.toml`, compiled. The English file explains the format."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count
from typing import Any

from bot.language import packs

Fields = dict[str, Any]

_DIGITS = {
    "year": r"(?:19|20)\d\d",
    "yy": r"\d\d?",
    "mm": r"1[0-2]|0?[1-9]",
    "dd": r"3[01]|[12]\d|0?[1-9]",
    "a": r"\d\d?",
    "b": r"\d\d?",
}
_NUMBERS = (
    "day",
    "month_number",
    "week",
    "last_week",
    "lunar_month",
    "lunar_day",
    "count",
    "hour",
    "minute",
    "working_days",
)

# Written the same way in every language. Which of {a} and {b} is the month is settled afterwards.
_NUMERIC_FORMS: list[str | Fields] = [
    "{year}(?P<_mark>[-/.]){a}(?P=_mark){b}(?:t(?=\\d))?",
    "{a}(?P<_mark>[-/.]){b}(?P=_mark){year}",
    "{year}(?=\\d{4}(?!\\d)){mm}(?=\\d\\d(?!\\d)){dd}",
    "{year}[-/](?=\\d\\d){mm}",
    "{mm}/{year}",
    {"form": r"24/7|[a-z][a-z0-9]{0,20}[/_@-]\d{4}-?\d\d-?\d\d", "ignore": True},
    {"form": "{a}/{b}(?:/(?=\\d\\d){yy})?(?![/%])", "doubtful": True},
    {"form": r"(?<![\d.]){dd}\.(?=\d\d\.){mm}\.(?= ?[-~,]| \w)", "doubtful": True},
    {"form": r"(?:(?<=\.-)|(?<=\. - )){dd}\.(?=\d\d){mm}\.?", "doubtful": True},
    {"form": "{dd}", "bare": True},
    {"form": r"(?:https?://|www\.)[!-~]+|[$€£¥#]\d[\d.,/-]*|\d{1,3}(?:\.\d{1,3}){1,3}(?![\d.])", "ignore": True},
    {
        "form": r"(?:\+\d|0\d)\d{0,3}(?:[ .-]\d{2,4}){3,5}|\d{3}-\d{3,4}(?:-\d{4})?|\d{1,3}(?:/\d{1,3}){3,5}",
        "ignore": True,
    },
]


def _plain_characters() -> dict[int, str]:
    """Full-width and accented letters to plain ones, one for one, so that positions hold."""
    table = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    table |= {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x180)}
    return table | {ord(old): new for old, new in zip("\u3000\u00a0\u202f’–—−〜", "   '---~", strict=True)}


_PLAIN = _plain_characters()


@dataclass(frozen=True, slots=True)
class DatePattern:
    pattern: re.Pattern[str]
    constants: Fields


class Grammar:
    def __init__(self, language: str) -> None:
        self._data = data = packs.load(language, "dates")
        self.rank: int = data["rank"]
        self.day_first: bool | None = data.get("day_first")
        self.country: str = data["country"]
        self.spaced: bool = data["spaced"]
        self.twelve_hour: bool = data["twelve_hour"]
        self._markers = re.compile(data["markers"])
        self._foreign = re.compile(data.get("foreign", "(?!)"))
        self._variants = str.maketrans(dict(data.get("variants", "").split()))
        self._edge = r"(?<![a-z0-9](?=[a-z0-9]))" if data["spaced"] else r"(?<!\d(?=\d))"
        self._numerals: dict[str, int] = data["numerals"]
        self._numeral = re.compile("|".join(sorted(self._numerals, key=len, reverse=True)))
        self._serials = count()
        self._patterns: dict[tuple[str, str], re.Pattern[str]] = {}

    def likelihood(self, plain: str) -> int:
        return 0 if self._foreign.search(plain) else len(self._markers.findall(plain))

    def fold(self, plain: str) -> str:
        return plain.translate(self._variants) if self._variants else plain

    @cached_property
    def date_forms(self) -> list[DatePattern]:
        return [self._form(entry) for entry in [*self._data["dates"], *_NUMERIC_FORMS]]

    @cached_property
    def time_forms(self) -> list[DatePattern]:
        return [self._form(entry) for entry in self._data["times"]]

    @cached_property
    def delay_forms(self) -> list[DatePattern]:
        return [self._form(entry) for entry in self._data["delays"]]

    @cached_property
    def repeat_forms(self) -> list[DatePattern]:
        return [self._form(entry) for entry in self._data["repeats"]]

    @cached_property
    def zones(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern) for pattern in self._data["zones"]]

    @cached_property
    def places(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern) for pattern in self._data["places"]]

    def pattern(self, name: str, template: str = "{}") -> re.Pattern[str]:
        """Any of the phrases listed under that name, set in a template."""
        if (name, template) not in self._patterns:
            phrases = "|".join(self._expand(phrase) for phrase in self._data["phrases"][name]) or "(?!)"
            whole = rf"(?<![a-z](?=[a-z]))(?:{phrases})(?<![a-z](?=[a-z]))"
            self._patterns[name, template] = re.compile(template.replace("{}", whole))
        return self._patterns[name, template]

    def fields(self, form: DatePattern, match: re.Match[str]) -> Fields:
        fields = dict(form.constants)
        for group, text in match.groupdict().items():
            if text and not group.startswith("_"):
                name, _, index = group.rpartition("__")[0].partition("__")
                fields[name] = list(self._data["words"][name].values())[int(index)] if index else self._number(text)
        return fields

    def _number(self, text: str) -> int:
        if text.isdigit() and text.isascii():
            return int(text)
        return _add_up([self._numerals[word] for word in self._numeral.findall(text)])

    def _form(self, entry: str | Fields) -> DatePattern:
        constants = {"form": entry} if isinstance(entry, str) else dict(entry)
        body = self._expand(constants.pop("form"))
        return DatePattern(re.compile(f"{self._edge}(?:{body}){self._edge}", re.ASCII), constants)

    def _expand(self, form: str) -> str:
        return re.sub(r"\{([a-z_]+)\}", lambda slot: self._slot(slot[1]), form)

    def _slot(self, name: str) -> str:
        serial = next(self._serials)  # A form may use one slot twice, and a pattern no group's name.
        if name in self._data["shorthands"]:
            return f"(?:{self._expand(self._data['shorthands'][name])})"
        if name in self._data["words"]:
            words = (f"(?P<{name}__{i}__{serial}>{word})" for i, word in enumerate(self._data["words"][name]))
            return f"(?:{'|'.join(words)})"
        word = f"(?:{self._numeral.pattern})"
        if name == "year" and not self._data["spaced"]:
            return f"(?P<year__{serial}>{_DIGITS[name]}|{word}{{4}})"
        if name in _NUMBERS:
            return rf"(?P<{name}__{serial}>\d{{1,3}}|{word}(?:{self._data['numeral_joint']}{word}){{0,2}})"
        return f"(?P<{name}__{serial}>{_DIGITS[name]})"


def _add_up(numerals: list[int]) -> int:
    """The value of "twenty nine", "dix-sept" or "二十九": a ten multiplies a smaller number before it."""
    if len(numerals) == 4:  # A year, spelt digit by digit.
        return int("".join(map(str, numerals)))
    total = 0
    for numeral in numerals:
        total = total * 10 if numeral == 10 and 0 < total < 10 else total + numeral
    return total


@dataclass(frozen=True, slots=True)
class Passage:
    """A text, taken to be in one language. `folded` is what patterns see, and has the same positions."""

    text: str
    folded: str
    grammar: Grammar

    def scan(self, forms: list[DatePattern]) -> Iterator[tuple[int, int, Fields]]:
        """The matches of those forms from left to right, the longest winning where they overlap."""
        matches = [(form, match) for form in forms for match in form.pattern.finditer(self.folded)]
        done = 0
        for form, match in sorted(matches, key=lambda pair: (pair[1].start(), -pair[1].end())):
            if match.start() >= done:
                done = match.end()
                yield match.start(), done, self.grammar.fields(form, match)

    def before(self, name: str, position: int) -> re.Match[str] | None:
        """One of the named phrases, ending just before that position."""
        return self.grammar.pattern(name, "{} *$").search(self.folded, max(0, position - 40), position)

    def after(self, name: str, position: int) -> re.Match[str] | None:
        return self.grammar.pattern(name, " *{}").match(self.folded, position, position + 60)

    def fills(self, name: str, start: int, end: int) -> bool:
        """Whether the gap between two positions is one of the named phrases, give or take spaces and commas."""
        pattern = self.grammar.pattern(name, "[ ,、]*+{}[ ,、]*")
        return end - start <= 60 and bool(pattern.fullmatch(self.folded, start, end))

    def blanked(self, start: int, end: int, filler: str = " ") -> "Passage":
        return replace(self, folded=self.folded[:start] + filler * (end - start) + self.folded[end:])

    def says(self, *names: str) -> bool:
        """Whether any of the named phrases is anywhere in it."""
        return any(self.has(name, 0, len(self.text)) for name in names)

    def has(self, name: str, start: int, end: int) -> bool:
        return bool(self.grammar.pattern(name).search(self.folded, max(0, start), end))


@cache
def _grammars() -> list[Grammar]:
    return sorted(map(Grammar, packs.codes), key=lambda grammar: grammar.rank)


def readings_of(text: str) -> Iterator[list[Passage]]:
    """The text in each language that it may be in, the likeliest first, and those equally likely together."""
    plain = text.translate(_PLAIN).lower()
    scores = {grammar: grammar.likelihood(plain) for grammar in _grammars()}
    for score in sorted(set(scores.values()) - {0}, reverse=True) or [0]:
        yield [Passage(text, grammar.fold(plain), grammar) for grammar in scores if scores[grammar] == score]
