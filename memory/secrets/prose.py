"""Secrets that are known by the words around them: a label ("password"), a link ("is") and a value."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from memory.secrets.values import HIDDEN, Extent, is_reference, looks_generated, looks_made_up
from memory.secrets.vocabulary import any_of, hint

_REACH = 80
"""How far from its label a value may start. Being fixed, it keeps the work linear in the text's length."""
_LONGEST_LINK = 24
_JUDGED = 200
"""How much of a value is looked at."""


class _Tie(Enum):
    """How firmly the words between a label and a value join the two."""

    NONE = auto()
    LOOSE = auto()
    """Side by side, or joined across a clause: the value has to look like a secret by itself."""
    STATED = auto()
    """"The password is …": even a plain word may be the value."""


_HINT = hint()
_LABEL = re.compile(
    "|".join(f"(?P<{kind}>{any_of(kind)})" for kind in ("harmless", "phrase", "code", "card", "password", "key"))
)
_ABOUT = re.compile(rf"[ _-]?{any_of('about')}")
_CHANGE = re.compile(any_of("change"))
_FILLERS = rf"(?:[ :*]|{any_of('filler')})*+"
_LINK = re.compile(
    rf"(?:(?P<loose>{any_of('loose_link')})|{any_of('link')},?|(?P<to>{any_of('link_after_change')})|[:=→]|[-=]>| [-–—] ){_FILLERS}\s*+$"
)
_BREAK = re.compile(rf"[,;。、\n]|[.!?](?: |(?![!-~]))|{any_of('conjunction')}")
_RESUMED = re.compile(rf"(?:\s|{any_of('pronoun', 'filler')})*+")
_ORDINARY = re.compile(any_of("ordinary", "grammar", "filler", "link", "conjunction", "password", "key"))
_GRAMMAR = re.compile(any_of("grammar", "link", "conjunction"))
_UNIT = re.compile(rf" ?(?:%|{any_of('unit')})")
_CLOSE = re.compile(rf" *(?:$|[\n,;.!。、)]|{any_of('closing')})")
_BACK_LINK = re.compile(rf",? ?{any_of('back_link')}[^,;.!?。、\n]{{0,30}}$")
_BACK_CLOSE = re.compile(rf"{_CLOSE.pattern}| ?{any_of('owner')}")

_CHARACTER = "[!#-&(-_a-~À-ÿ]"
_VALUE = re.compile(
    r"""(?:["“«「『`‘]|(?<![A-Za-zÀ-ÿ])') ?(?P<quoted>[^\s"”»」』`':,][^\n"”»」』`']{0,199}?) ?["”»」』`']"""
    rf"|(?P<bare>(?![:=,;()?>-]){_CHARACTER}{{1,{_JUDGED}}})"
)
_REST = re.compile(f"{_CHARACTER}*")
_NEXT_PARAMETER = re.compile(r"[&;]\w+=")
_GROUPS = re.compile(r"(?:(?:[ -]|, ?|\n)(?:\d{2,10}|(?=[a-z-]{0,9}\d)[a-z\d]{4,6}-[a-z\d]{4,6})(?![a-z\d/:]))*")
_WORDS = re.compile(r"(?:[ -][a-zà-ÿ\d]{1,20}\b){0,24}", re.ASCII)
_SECOND_OF_PAIR = re.compile(rf" (?:/|{any_of('and')}) (?P<bare>{_CHARACTER}{{1,{_JUDGED}}})")
_NATIVE = re.compile(rf"(?:[:=]|{any_of('link')}) ?(?P<value>{any_of('native_value')})(?={_CLOSE.pattern})")


def find(text: str) -> Iterator[Extent]:
    lower = text.lower()
    if not _HINT.search(lower):
        return
    labels = [
        label
        for label in _LABEL.finditer(_split_camel_case(text).lower())
        if label.lastgroup != "harmless" and not _ABOUT.match(lower, label.end())
    ]
    done = 0
    for label, limit in zip(labels, _limits(labels), strict=True):
        if label.start() >= done:
            mention = _Mention(text, lower, label)
            if extent := mention.value_after(limit) or mention.value_before():
                start, done = extent
                if done - start > _JUDGED // 2:
                    done = mention.extend(_REST, done)
                yield start, done


def _limits(labels: list[re.Match[str]]) -> list[int]:
    """The last place where each label's value may start. The next label of its kind takes over from there."""
    limits = []
    following: dict[str | None, int] = {}
    for label in reversed(labels):
        reach = label.end() + _REACH
        limits.append(min(reach, following.get(label.lastgroup, reach)))
        following[label.lastgroup] = label.start()
    return limits[::-1]


def _split_camel_case(text: str) -> str:
    """Lets the label in `dbPassword` start a word, without moving it."""
    return re.sub(r"[a-z](?=Password|Secret|Token|ApiKey)", "_", text)


class _Mention:
    """One label in a text, and the search for its value."""

    def __init__(self, text: str, lower: str, label: re.Match[str]) -> None:
        self.text = text
        self.lower = lower
        self.kind = label.lastgroup
        self.start, self.end = label.span()

    def value_after(self, limit: int) -> Extent | None:
        """As in "the password for staging is X"."""
        position = self.end + self.text.startswith(('"', "'", "`"), self.end)
        while value := _VALUE.search(self.text, position, limit + _JUDGED):
            if value.start() > limit or HIDDEN in self.text[self.end : value.start()]:
                break
            tie = self._tie(value.start())
            if tie is not _Tie.NONE and (extent := self._judge(value, tie)):
                return extent
            # A link may be glued to what it follows: "password(staging):X".
            glued = re.search("[:=,]", value["bare"] or "")
            position = value.start() + glued.end() if glued else value.end()
        native = _NATIVE.match(self.lower, self.end) if self.kind != "key" else None
        return native.span("value") if native else None

    def value_before(self) -> Extent | None:
        """As in "X is the staging password"."""
        if not _BACK_CLOSE.match(self.lower, self.end):
            return None
        for value in _VALUE.finditer(self.text, max(0, self.start - _REACH), self.start):
            if _BACK_LINK.match(self.lower, value.end(), self.start):
                return self._judge(value, _Tie.LOOSE)
        return None

    def _tie(self, position: int) -> _Tie:
        gap = self.lower[self.end : position]
        if not gap.strip(" *\"'`(\n"):
            return _Tie.LOOSE
        link = _LINK.search(gap, max(0, len(gap) - _LONGEST_LINK))
        if not link or (link["to"] and not _CHANGE.search(self.lower, max(0, self.start - _REACH), position)):
            return _Tie.NONE
        clauses = _BREAK.split(gap[: link.start()])
        if len(clauses) > 1:
            return _Tie.LOOSE if len(clauses) <= 3 and _RESUMED.fullmatch(clauses[-1]) else _Tie.NONE
        return _Tie.LOOSE if link["loose"] or _LINK.search(clauses[0]) else _Tie.STATED

    def _judge(self, match: re.Match[str], tie: _Tie) -> Extent | None:
        """The extent of the secret that starts with this candidate, if it is one."""
        quoted = match.lastgroup == "quoted"
        start, end = match.span("quoted") if quoted else self._bare(match)
        value = self.text[start:end]
        if not value or HIDDEN in value or is_reference(value):
            return None
        if value[-1].isdigit() and not value[0].isalpha() and _UNIT.match(self.lower, end):
            return None
        if self.kind == "key":
            return (start, end) if looks_generated(value) and value.isascii() and " " not in value else None
        if self.kind in ("code", "card"):
            return self._code(start, end, tie)
        if quoted:
            return (start, end) if tie is _Tie.STATED or looks_made_up(value) else None
        if (
            (pair := _SECOND_OF_PAIR.match(self.text, end))
            and looks_made_up(pair["bare"])
            and not _ORDINARY.fullmatch(value.lower())
        ):
            return start, self._bare(pair)[1]
        if looks_made_up(value):
            return start, self.extend(_GROUPS, end) if value.isdigit() else end
        return self._plain_words(start, end) if tie is _Tie.STATED else None

    def _bare(self, match: re.Match[str]) -> Extent:
        """An unquoted value, less the sentence's punctuation."""
        start = match.start("bare")
        value = _NEXT_PARAMETER.split(match["bare"], maxsplit=1)[0].rstrip(".,;:?)]}")
        return start, start + len(value)

    def _code(self, start: int, end: int, tie: _Tie) -> Extent | None:
        value = self.text[start:end].rstrip("!")
        if not any(map(str.isdigit, value)):
            capitals = self.kind == "code" and tie is _Tie.STATED and value.isupper() and len(value) >= 5
            return (start, start + len(value)) if capitals else None
        end = self.extend(_GROUPS, start + len(value))
        digits = sum(map(str.isdigit, self.text[start:end]))
        if self.kind == "card":
            return (start, end) if digits >= 12 else None
        return (start, end) if looks_made_up(value) or (digits >= 3 and value.isdigit()) else None

    def _plain_words(self, start: int, end: int) -> Extent | None:
        """A password made of words is told from a remark about one by ending the clause and having no grammar in it."""
        first = self.lower[start:end].rstrip("!")
        if len(first) < 4 or not first[0].isalpha():
            return None
        last = self.extend(_WORDS, end)
        if grammar := _GRAMMAR.search(self.lower, end, last):
            last = grammar.start() - 1
        count = len(self.lower[start:last].split())
        if count >= 4 or (self.kind == "phrase" and count >= 3):
            plain = sum(bool(_ORDINARY.fullmatch(word)) for word in self.lower[start:last].split())
            return (
                (start, last) if plain <= 1 and not _GRAMMAR.match(first) and _CLOSE.match(self.lower, last) else None
            )
        return (start, end) if _CLOSE.match(self.lower, end) and not _ORDINARY.fullmatch(first) else None

    def extend(self, pattern: re.Pattern[str], end: int) -> int:
        more = pattern.match(self.lower, end)
        return more.end() if more else end
