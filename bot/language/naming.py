"""A memory's name and hint in the index, made with no model: its subject, and when it applies."""

import re
from collections.abc import Iterable

from bot.language import phrases
from bot.language.detection import detect
from bot.language.wording import SOURCE_LOCALE, Wording, find_locale, wording
from memory.memories.naming import HINT_LENGTH, NAME_LENGTH
from memory.model import Draft, Kind
from memory.text.normalize import shorten
from memory.text.sentences import sentences
from memory.text.tokens import MENTION, tokenize

_READ = 200
_KEYWORDS = 3
_MARKS = re.compile(r"[,;:.!?](?=\s|$)|[,;:!?](?![ -~])|[、。()\"“”«»「」\n]| [-–—] ")
_DETAIL = re.compile(r"\d|\b[A-ZÀ-Þ][a-zà-ÿ]")
_PADDING = " \t'`*_-"


def name_and_hint(draft: Draft) -> tuple[str, str]:
    text = next(iter(sentences(draft.text[:_READ])), draft.text[:_READ])
    detected = detect(text)
    t = wording(find_locale(detected) or SOURCE_LOCALE)
    statement = _Statement(text, t.language)
    name = (draft.period and draft.period.title) or statement.subject or text
    if name[:2].islower():
        name = name[0].upper() + name[1:]
    return shorten(name, NAME_LENGTH * 2 // 3), shorten(_hint(t, draft, statement), HINT_LENGTH)


class _Statement:
    def __init__(self, text: str, language: str) -> None:
        self._text = text
        self._folded = phrases.folded(text)
        self._lead, self._verb, self._link, self._condition = (
            phrases.words(language, name) for name in ("lead", "verb", "link", "condition")
        )
        self._clauses = list(self._between(0, len(text), _MARKS))

    @property
    def subject(self) -> str:
        """The words before the verb, or the whole clause if there are none: "I'm vegetarian"."""
        main = [clause for clause in self._clauses if not self._condition.match(self._folded, *clause)]
        for start, end in main or self._clauses:
            start = self._after_lead(start, end)
            cuts = (pattern.search(self._folded, start + 1, end) for pattern in (self._verb, self._condition))
            for stop in (min((cut.start() for cut in cuts if cut), default=end), end):
                if _says_something(subject := self._text[start:stop]):
                    return subject.strip(_PADDING)
        return ""

    @property
    def condition(self) -> str:
        """Its own words for when it applies: "before merging"."""
        found = ((self._condition.search(self._folded, start, end), end) for start, end in self._clauses)
        return next((self._text[match.start() : end] for match, end in found if match), "")

    @property
    def keywords(self) -> list[str]:
        """What it is about. Names and numbers are its details, which stay in the memory."""
        parts = [
            self._text[self._after_lead(start, end) : end].strip(_PADDING)
            for clause in self._clauses
            for start, end in self._between(*clause, self._verb, self._link, self._condition)
        ]
        parts = [part for part in parts if _says_something(part)]
        general = [*parts[:1], *(part for part in parts[1:] if not _DETAIL.search(part))]
        return [shorten(part, NAME_LENGTH // 2) for part in dict.fromkeys(general)][:_KEYWORDS]

    def _after_lead(self, start: int, end: int) -> int:
        while (lead := self._lead.match(self._folded, start, end)) and lead.end() < end:
            start = end - len(self._folded[lead.end() : end].lstrip())
        return start

    def _between(self, start: int, end: int, *patterns: re.Pattern[str]) -> Iterable[tuple[int, int]]:
        gaps = sorted(match.span() for pattern in patterns for match in pattern.finditer(self._folded, start, end))
        for gap, resumes in [*gaps, (end, end)]:
            if piece := self._folded[start:gap].lstrip():
                yield gap - len(piece), gap
            start = max(start, resumes)


def _says_something(words: str) -> bool:
    return bool(tokenize(MENTION.sub("", words)))


def _hint(t: Wording, draft: Draft, statement: _Statement) -> str:
    if draft.period:
        return t("when plans or availability come up")
    if condition := statement.condition:
        return condition.strip()
    if draft.kind is Kind.STYLE:
        return t("in every reply")
    subjects = t.listing(statement.keywords, "or")
    if not subjects:
        return ""
    if draft.kind is Kind.DUTY:
        return t("when someone asks who looks after this: {subjects}", subjects=subjects)
    return t("when this comes up: {subjects}", subjects=subjects)
