"""Secrets that no link joins to a label: a word with the shape of one, in talk of passwords, keys or getting in.

The weaker the label, the more the word's shape and its neighbours have to say.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from memory.secrets.candidates import BREAK, CLAUSE_END, UNIT, is_next_in_series
from memory.secrets.values import (
    HIDDEN,
    Extent,
    is_jumble,
    is_name,
    is_one_time_code,
    is_public,
    is_reference,
    looks_like_key,
    looks_like_password,
    looks_made_up,
    looks_strengthened,
)
from memory.secrets.vocabulary import FoundLabel, Label, any_of, is_called_an_id
from memory.text.patterns import lazy_re

_REACH = 120
_NEIGHBOURS = 32
_MOST_WORDS = 6
"""How many words on each side of a label are tried. With `_REACH`, it keeps the work linear in the text's length."""

_WORD = lazy_re(r"(?<![\d-])(?<!\d )(?:\d{3} \d{3}|\d{4} \d{4})(?! ?\d)|(?![!?.])[!#-&*+\--;=?-Z^_a-z~À-ÿ]{4,}")
_LAST_PART = lazy_re(r"(?:[\w.@-]{0,60}[:/])?\**(?P<value>[^/=]{4,200}?=*)[.;:?*]*")
_APP_PASSWORD = lazy_re(r"(?<![a-z])(?:[a-z]{4} ){3}[a-z]{4}(?! ?[a-z])")
_RECOVERY_CODE = lazy_re(r"(?=.*\d[A-Z])[A-Z\d]{4,5}(?:-[A-Z\d]{4,5}){1,3}")
_OPENING = """[ "'`*「“«【]*$"""
_OFFERED = lazy_re(any_of("offer") + _OPENING)
_OFFERED_AFTER = lazy_re(rf"""[ "'`」”»]*{any_of("offer_after")}""")
_PUNCTUATED = lazy_re(rf"(?:^|[\n:=→,、。.!?()】]|[-=]>| [-–—] ){_OPENING}")
_LINKED = lazy_re(any_of("link", "filler") + _OPENING)
_AFTER_USER = lazy_re(
    rf"(?:[a-z\d] ?[/|] ?|{any_of('usual_user')}[ ,、:]+|(?P<joint>[a-z\d](?::| ?{any_of('pair_joint')} ?)))$"
)
_ELSEWHERE = lazy_re(rf'(?:{any_of("elsewhere")} ?|": ?"?)$')
_ELSEWHERE_AFTER = lazy_re(any_of("elsewhere_after"))


@dataclass(frozen=True, slots=True)
class _Word:
    """A word that is no ordinary one, and what its neighbours say of it."""

    extent: Extent
    value: str
    offered: bool
    """As in "type X"."""
    paired: bool
    """As in "admin / X"."""
    alone: bool
    """It is a clause by itself, or all that follows a colon."""
    linked: bool
    """It is all that follows a link."""
    other: bool
    """It is called a place, a person, an id or a quantity."""


def find(text: str, mentions: list[FoundLabel]) -> Iterator[Extent]:
    words = list(_words(text)) if mentions else []
    starts = [word.extent[0] for word in words]
    for mention in mentions:
        at = bisect(starts, mention.start)
        low, high = max(0, mention.start - _REACH), mention.end + _REACH
        around = words[at : at + _MOST_WORDS] + words[max(0, at - _MOST_WORDS) : at][::-1]
        around = [word for word in around if word.extent[1] > low and word.extent[0] < high]
        yield from (word.extent for word in around if looks_strengthened(word.value) and not _is_greeting(word))
        if mention.label is Label.PHRASE and (groups := _APP_PASSWORD.search(text, mention.end, high)):
            yield groups.span()
        free = [word for word in around if not word.other]
        if HIDDEN not in text[low:high]:
            yield from [word.extent for word in free if _fits(mention, word, text)][:1]
        elif mention.label is Label.PASSWORD:  # The label has had its value, but that may be one of a list.
            yield from (
                word.extent
                for word in free
                if word.alone and looks_like_password(word.value) and not word.value.islower()
            )


def _words(text: str) -> Iterator[_Word]:
    lower = text.lower()
    for run in _WORD.finditer(text):
        part = _LAST_PART.fullmatch(text, *run.span())
        if not part or not looks_made_up(value := part["value"]):
            continue
        if is_reference(run[0].rstrip(".!?=")) or is_reference(value):
            continue
        start, end = part.span("value")
        before = max(0, start - _NEIGHBOURS), start
        offer, elsewhere = _OFFERED.search(lower, *before), _ELSEWHERE.search(lower, *before)
        if offer and elsewhere and elsewhere.start() < offer.start():
            offer = None  # The longer phrase counts: "protected with" and not "with".
        offered = bool(offer or _OFFERED_AFTER.match(lower, end))
        called = elsewhere or _ELSEWHERE_AFTER.match(lower, end) or is_called_an_id(text, run.start())
        user = _AFTER_USER.search(lower, *before)
        ends = bool(CLAUSE_END.match(lower, end))
        quantity = value.isdigit() and UNIT.match(lower, end)
        yield _Word(
            (start, end),
            value,
            offered=offered,
            paired=user is not None and not (user["joint"] and value.islower()),  # "kim90 and lee85" are two users.
            alone=ends and bool(_PUNCTUATED.search(lower, *before)),
            linked=ends and bool(_LINKED.search(lower, *before)),
            other=bool((called and not offered) or quantity or (user and is_next_in_series(text, start, end))),
        )


def _is_greeting(word: _Word) -> bool:
    """Whether its only sign is the sentence's own: "see you at Summit2025!"."""
    return word.other and word.value.removesuffix("!").isalnum()


def _fits(mention: FoundLabel, word: _Word, text: str) -> bool:
    """Whether the word could be this label's value. In another clause, it must not be said of something else."""
    value, (start, end) = word.value, word.extent
    follows = start >= mention.end
    same_clause = not BREAK.search(text[mention.end : start] if follows else text[end : mention.start])
    presented = word.offered or word.alone or (word.linked and same_clause)
    related = presented or same_clause or word.paired
    if mention.is_topic:
        handed_over = word.offered or (word.alone and is_jumble(value))
        return mention.label is Label.PASSWORD and handed_over and looks_like_password(value)
    match mention.label:
        case Label.PASSWORD | Label.PHRASE | Label.PAIR if value.isdigit():
            return len(value) >= 6 and (
                word.offered or (follows and (word.alone or (same_clause and is_one_time_code(value))))
            )
        case Label.PASSWORD | Label.PHRASE | Label.PAIR:
            odd = len(value) >= 6 and (not is_name(value) or (word.offered and not value.isupper()))
            return (related and looks_like_password(value)) or (presented and odd)
        case Label.ACCESS:
            return related and looks_like_password(value)
        case Label.ACCOUNT:
            # What is offered beside "account" in lower case is as likely to be its name.
            return (word.paired or (word.offered and not value.islower())) and looks_like_password(value)
        case Label.CODE:
            short = value.isdigit() and len(value) <= 8 and not re.fullmatch(r"20[1-3]\d", value)
            code = is_one_time_code(value) or bool(_RECOVERY_CODE.fullmatch(value))
            return (related and code) or (short and follows and presented)
        case Label.KEY | Label.TOKEN | Label.COMMAND:
            return not is_public(value) and (looks_like_key(value) or (related and is_jumble(value)))
        case Label.VAGUE:
            beside = start == mention.end + 1 and " " in value  # Ids are not written as "123 456".
            return ((presented or beside) and is_one_time_code(value)) or (
                related and looks_like_key(value) and not is_public(value)
            )
        case Label.CARD:
            return False
