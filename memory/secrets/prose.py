"""Secrets that are known by the words around them: a label ("password"), a link ("is") and a value."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from memory.secrets.candidates import CANDIDATE, CLAUSE_END, JUDGED, Judge, extent_of
from memory.secrets.values import HIDDEN, Extent, is_jumble, looks_like_password
from memory.secrets.vocabulary import LABEL, Label, any_of, is_introduced_as_id

_REACH = 80
"""How far from its label a value may start. Being fixed, it keeps the work linear in the text's length."""
_LONGEST_LINK = 24
_CLOSE = 12

_ABOUT = re.compile(rf"[ _-]?{any_of('about')}")
_NOT_SUBJECT = re.compile(rf"{any_of('not_subject')}[^,;.:]{{0,12}}$")
_CHANGE = re.compile(any_of("change"))
_LINK = re.compile(
    rf"(?:(?P<loose>{any_of('loose_link')})|{any_of('link')},?|(?P<to>{any_of('link_after_change')})|[:=→]|[-=]>| [-–—] )"
    rf"(?:[\s:*]|{any_of('filler')})*+$"
)
_BREAK = re.compile(rf"[,;。、\n]|[.!?](?: |(?![!-~]))|{any_of('conjunction')}")
_RESUMED = re.compile(rf"(?:\s|{any_of('pronoun', 'filler')})*+")
_BACK_LINK = re.compile(rf",? ?{any_of('back_link')}[^,;.!?。、\n]{{0,30}}$")
_OF_AN_ID = re.compile(rf"(?:(?!{any_of('owner')}).){{0,12}}{any_of('identifier')} ?")
_ONE_TIME_CODE = re.compile(r"(?:\d{3}[ -]?\d{3}|(?=[a-z]*\d)[a-z\d]{5}-[a-z\d]{5})(?![\d-])")
_STANDS_AS_VALUE = re.compile(r'" [\w-]+="|">|@\w')
"""After a label, this shows that it is itself a value: `type="password">`, `USER:PASSWORD@HOST`."""
_ELSEWHERE_BEFORE = re.compile(rf"{any_of('elsewhere')} ?$")
_ELSEWHERE_AFTER = re.compile(any_of("elsewhere_after"))
_LABEL_ENDS = re.compile(rf"{CLAUSE_END.pattern}| ?{any_of('owner')}")
_NATIVE_VALUE = re.compile(
    rf"{any_of('filler')}?(?:[:=]|{any_of('link')}) ?(?P<value>{any_of('native_value')})(?={CLAUSE_END.pattern})"
)


class _Tie(Enum):
    """How firmly the words between a label and a value join the two."""

    NONE = auto()
    LOOSE = auto()
    """Side by side, or joined across a clause."""
    STATED = auto()
    """As in "the password is X"."""


def find(text: str) -> Iterator[Extent]:
    lower = text.lower()
    words = LABEL.finditer(_split_camel_case(text).lower())
    labels = [word for word in words if word.lastgroup and not _ABOUT.match(lower, word.end())]
    done = 0
    previous: dict[Label, int] = {}
    for label, limit in zip(labels, _limits(labels), strict=True):
        judge = Judge(text, lower, Label(label.lastgroup or ""))
        since = max(previous.get(judge.label, 0), label.start() - _REACH)
        previous[judge.label] = label.end()
        if label.start() >= done and (
            secret := _value_after(judge, label, limit) or _value_before(judge, label, since)
        ):
            done = secret[1]
            yield secret
            if replacement := judge.replacement_after(done):
                yield replacement


def _split_camel_case(text: str) -> str:
    """Lets the label in `dbPassword` start a word, without moving it."""
    return re.sub(r"[a-z](?=Password|Secret|Token|ApiKey)", "_", text)


def _limits(labels: list[re.Match[str]]) -> list[int]:
    """The last place where each label's value may start. The next label of its kind takes over from there."""
    limits = []
    following: dict[str | None, int] = {}
    for label in reversed(labels):
        reach = label.end() + _REACH
        limits.append(min(reach, following.get(label.lastgroup, reach)))
        following[label.lastgroup] = label.start()
    return limits[::-1]


def _value_after(judge: Judge, label: re.Match[str], limit: int) -> Extent | None:
    """Find a value that follows its label: "the password for staging is X"."""
    text = judge.text
    position = label.end() + text.startswith(('"', "'", "`"), label.end())
    if _STANDS_AS_VALUE.match(text, label.end()):
        return None
    if text.startswith('":', label.end()):
        limit = position + len(": ")  # What comes after a field's value is another field.
    while (candidate := CANDIDATE.search(text, position, limit + JUDGED)) and candidate.start() <= limit:
        if HIDDEN in text[label.end() : candidate.start()]:
            break
        tie = _Tie.LOOSE if judge.label is Label.COMMAND else _tie(judge.lower, label, candidate.start())
        if tie is _Tie.NONE and _speaks_for_itself(judge, label, candidate):
            tie = _Tie.LOOSE
        if tie is not _Tie.NONE and (secret := judge.secret_at(candidate, stated=tie is _Tie.STATED)):
            return secret
        # A link may be glued to what it follows: "password(staging):X".
        glued = re.search("[:=,]", (candidate["bare"] or "").partition("://")[0])
        position = candidate.start() + glued.end() if glued else candidate.end()
    native = _NATIVE_VALUE.match(judge.lower, label.end())
    return native.span("value") if native and judge.label in (Label.PASSWORD, Label.PHRASE, Label.CODE) else None


def _value_before(judge: Judge, label: re.Match[str], since: int) -> Extent | None:
    """Find a value that precedes its label: "X is the staging password"."""
    if judge.label is not Label.ACCOUNT:
        ends = _LABEL_ENDS.match(judge.lower, label.end())
        for candidate in CANDIDATE.finditer(judge.text, since, label.start()):
            linked = ends and _BACK_LINK.match(judge.lower, candidate.end(), label.start())
            if linked or _stands_out_before(judge, label, candidate):
                return judge.secret_at(candidate, stated=False)
    return None


def _stands_out_before(judge: Judge, label: re.Match[str], candidate: re.Match[str]) -> bool:
    """Whether a value needs no link to the label that follows it: "I put X as password", "482913 ← the OTP"."""
    value, gap = candidate[0], judge.lower[candidate.end() : label.start()]
    close = len(gap) <= _CLOSE and not _BREAK.search(gap) and not _ELSEWHERE_AFTER.match(gap)
    if judge.label is Label.ACCESS:
        return close and looks_like_password(value)
    if judge.label is Label.VAGUE or is_introduced_as_id(judge.text, candidate.start()):
        return False
    return close and bool(_ONE_TIME_CODE.fullmatch(value)) if judge.label is Label.CODE else is_jumble(value)


def _speaks_for_itself(judge: Judge, label: re.Match[str], candidate: re.Match[str]) -> bool:
    """Whether a value needs no link to its label. The further off it is, the odder it has to look."""
    start, end = extent_of(candidate)
    value, gap = judge.text[start:end], judge.lower[label.end() : start]
    if judge.label in (Label.VAGUE, Label.CARD) or is_introduced_as_id(judge.text, start):
        return False
    if judge.label in (Label.PAIR, Label.ACCOUNT) and re.match(r"[\w.@-]+(?: ?/|:\S)", judge.text[start : end + 2]):
        return True
    if is_jumble(value):
        return True
    own_line = gap.rstrip(" `").endswith("\n") and judge.text[end : end + 1] in ("", "\n", "`")
    elsewhere = _ELSEWHERE_BEFORE.search(gap) or _ELSEWHERE_AFTER.match(judge.lower, end)
    if not own_line and (elsewhere or len(_BREAK.findall(gap)) > 1):
        return False
    match judge.label:
        case Label.CODE:
            return bool(_ONE_TIME_CODE.match(judge.text, start)) or (own_line and value.isdigit())
        case Label.KEY | Label.TOKEN:
            return own_line or len(value) >= 32
        case _:
            return looks_like_password(value) or (own_line and gap.count("\n") <= 2)


def _tie(lower: str, label: re.Match[str], position: int) -> _Tie:
    gap = lower[label.end() : position]
    if gap in ("", " ") and label[0][-1] > "\u3000":
        return _Tie.STATED  # Chinese and Japanese drop the link, and the change of script marks the value.
    if not gap.strip(" *\"'`(\n"):
        return _Tie.LOOSE
    lead_in = max(0, label.start() - _REACH)
    link = _LINK.search(gap, max(0, len(gap) - _LONGEST_LINK))
    if not link or (link["to"] and not _CHANGE.search(lower, lead_in, position)):
        return _Tie.NONE
    if _OF_AN_ID.fullmatch(gap, 0, link.start()):
        return _Tie.NONE
    first, *others = _BREAK.split(gap[: link.start()])
    if others:
        return _Tie.LOOSE if len(others) <= 2 and _RESUMED.fullmatch(others[-1]) else _Tie.NONE
    # In "the person who knows the password is Alice", what follows is said of the person.
    of_another = _NOT_SUBJECT.search(lower, lead_in, label.start())
    return _Tie.LOOSE if link["loose"] or of_another or _LINK.search(first) else _Tie.STATED
