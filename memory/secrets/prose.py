"""Secrets that are known by the words around them: a label ("password"), a link ("is") and a value."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from memory.secrets.candidates import BREAK, CANDIDATE, CLAUSE_END, JUDGED, Judge, describes, extent_of
from memory.secrets.values import HIDDEN, Extent, is_reference
from memory.secrets.vocabulary import FoundLabel, Label, any_of, is_called_an_id
from memory.text.patterns import lazy_re

_REACH = 80
"""How far from its label a value may start. Being fixed, it keeps the work linear in the text's length."""
_LONGEST_LINK = 24

_NOT_SUBJECT = lazy_re(rf"{any_of('not_subject')}[^,;.:]{{0,12}}$")
_CHANGE = lazy_re(any_of("change"))
_LINK = lazy_re(
    rf"(?:(?P<loose>{any_of('loose_link')})|(?P<plural>{any_of('plural_link')})|{any_of('link')},?|(?P<to>{any_of('link_after_change')})|[:=→]|[-=]>| [-–—] )"
    rf"(?:[\s:*]|{any_of('filler')})*+$"
)
_RESUMED = lazy_re(rf"(?:\s|{any_of('pronoun', 'filler')})*+")
_BACK_LINK = lazy_re(rf",? ?{any_of('back_link')}[^,;.!?。、\n]{{0,30}}$")
_OF_AN_ID = lazy_re(rf"(?:(?!{any_of('owner')}).){{0,24}}{any_of('identifier')} ?")
_STARTS_PAIR = lazy_re(r"[\w.@-]+(?: ?/|:\S)")
_STANDS_AS_VALUE = lazy_re(r'" [\w-]+="|">|@\w|\.[a-z]')
"""After a label, this shows that it is itself part of a value: `type="password">`, `USER:PASSWORD@HOST`, `password.short`."""
_LABEL_ENDS = lazy_re(rf"{CLAUSE_END.pattern}| ?{any_of('owner')}")
_NATIVE_VALUE = lazy_re(
    rf"{any_of('filler')}?(?:[:=]|{any_of('link')}) ?(?P<value>{any_of('native_value')})(?={CLAUSE_END.pattern})"
)


class _Tie(Enum):
    """How firmly the words between a label and a value join the two."""

    NONE = auto()
    LOOSE = auto()
    """Side by side, or joined across a clause."""
    STATED = auto()
    """As in "the password is X"."""


def find(text: str, mentions: list[FoundLabel]) -> Iterator[Extent]:
    lower = text.lower()
    labels = [mention for mention in mentions if not mention.is_topic]
    done = 0
    previous: dict[Label, int] = {}
    for label, limit in zip(labels, _limits(labels), strict=True):
        judge = Judge(text, lower, label.label)
        since = max(previous.get(judge.label, 0), label.start - _REACH)
        previous[judge.label] = label.end
        if label.start >= done and (secret := _value_after(judge, label, limit) or _value_before(judge, label, since)):
            done = secret[1]
            yield secret
            if replacement := judge.replacement_after(done):
                yield replacement


def _limits(labels: list[FoundLabel]) -> list[int]:
    """The last place where each label's value may start. The next label of its kind takes over from there."""
    limits = []
    following: dict[Label, int] = {}
    for label in reversed(labels):
        reach = label.end + _REACH
        limits.append(min(reach, following.get(label.label, reach)))
        following[label.label] = label.start
    return limits[::-1]


def _value_after(judge: Judge, label: FoundLabel, limit: int) -> Extent | None:
    """Find a value that follows its label: "the password for staging is X"."""
    text = judge.text
    position = label.end + text.startswith(('"', "'", "`"), label.end)
    if _STANDS_AS_VALUE.match(text, label.end):
        return None
    if text.startswith('":', label.end):
        limit = position + len(": ")  # What comes after a field's value is another field.
    while (candidate := CANDIDATE.search(text, position, limit + JUDGED)) and candidate.start() <= limit:
        if HIDDEN in text[label.end : candidate.start()]:
            break
        tie = _Tie.LOOSE if judge.label is Label.COMMAND else _tie(judge.lower, label, candidate.start())
        if tie is _Tie.NONE and _follows_by_layout(judge, label, candidate):
            tie = _Tie.LOOSE
        if tie is not _Tie.NONE and (secret := judge.secret_at(candidate, stated=tie is _Tie.STATED)):
            return secret
        # A link may be glued to what it follows: "password(staging):X".
        glued = re.search("[:=,]", (candidate["bare"] or "").partition("://")[0])
        position = candidate.start() + glued.end() if glued and not is_reference(candidate[0]) else candidate.end()
    native = _NATIVE_VALUE.match(judge.lower, label.end)
    if not native or describes(native["value"]):
        return None
    return native.span("value") if judge.label in (Label.PASSWORD, Label.PHRASE, Label.CODE) else None


def _value_before(judge: Judge, label: FoundLabel, since: int) -> Extent | None:
    """Find a value that precedes its label: "X is the staging password"."""
    if judge.label is not Label.ACCOUNT and _LABEL_ENDS.match(judge.lower, label.end):
        for candidate in CANDIDATE.finditer(judge.text, since, label.start):
            if _BACK_LINK.match(judge.lower, candidate.end(), label.start):
                return judge.secret_at(candidate, stated=False)
    return None


def _follows_by_layout(judge: Judge, label: FoundLabel, candidate: re.Match[str]) -> bool:
    """Whether it is a pair such as "admin / X", or stands alone on the next line."""
    start, end = extent_of(candidate)
    if judge.label in (Label.VAGUE, Label.CARD) or is_called_an_id(judge.text, start):
        return False
    if judge.label is Label.PAIR and _STARTS_PAIR.match(judge.text, start, end + 2):
        return True
    gap = judge.lower[label.end : start]
    return gap.rstrip(" `").endswith("\n") and gap.count("\n") <= 3 and judge.text[end : end + 1] in ("", "\n", "`")


def _tie(lower: str, label: FoundLabel, position: int) -> _Tie:
    gap = lower[label.end : position]
    if gap in ("", " ") and lower[label.end - 1] > "\u3000":
        return _Tie.STATED  # Chinese and Japanese drop the link, and the change of script marks the value.
    if not gap.strip(" *\"'`(】\n"):
        return _Tie.LOOSE
    lead_in = max(0, label.start - _REACH)
    link = _LINK.search(gap, max(0, len(gap) - _LONGEST_LINK))
    if not link or (link["to"] and not _CHANGE.search(lower, lead_in, position)):
        return _Tie.NONE
    if _OF_AN_ID.fullmatch(gap, 0, link.start()):
        return _Tie.NONE
    first, *others = BREAK.split(gap[: link.start()])
    if others:
        return _Tie.LOOSE if len(others) <= 2 and _RESUMED.fullmatch(others[-1]) else _Tie.NONE
    # In "the person who knows the password is Alice", what follows is said of the person.
    of_another = _NOT_SUBJECT.search(lower, lead_in, label.start)
    in_general = link["plural"] and label.label is Label.PASSWORD  # "Passwords are history."
    return _Tie.LOOSE if link["loose"] or in_general or of_another or _LINK.search(first) else _Tie.STATED
