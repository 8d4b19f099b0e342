"""Judges a statement that someone asked to have remembered: whose it is, of what kind, and whether it is fit to keep."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from bot.language.colleagues import is_opinion, is_private_detail
from bot.language.cues import CuedText
from bot.language.tastes import is_everyday, is_manner
from memory.model import Kind, Scope
from memory.text.quoting import QUOTATION
from memory.text.rotas import days_listed, spelled_out
from memory.text.sentences import sentences

HEAD = 300
"""A statement shows its nature early. Further on, an "always" or an "I" is incidental."""

REMARK = 180
"""Anything longer is an account of something, which one "probably" or "lazy" does not make doubtful.

In bytes of UTF-8, since those measure how much is said about alike in every script.
"""

_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?k? ?[$€£¥]")
_LOG_LINE = re.compile(
    r"^[ \t]{0,16}(?:"
    r"Traceback \(most recent|File \".{1,200}\", line \d|at [\w.$<>]{1,200} ?\(.{1,200}:\d|npm ERR!|panic: "
    r"|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d|\[?\d\d:\d\d:\d\d|\[(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL)\]"
    r"|(?:ERROR|WARN|INFO|DEBUG|FATAL)[ :]|[\w.]{1,80}(?:Error|Exception): )",
    re.MULTILINE,
)


class Doubt(StrEnum):
    OPINION = "opinion"
    TRANSIENT = "transient"
    GUESS = "guess"
    PERSONAL = "personal"
    TASK = "task"


@dataclass(frozen=True, slots=True)
class Assessment:
    scope: Scope
    """Where it goes if it was said in a group and no scope was named."""
    kind: Kind
    doubt: Doubt | None


def assess(text: str, *, in_group: bool, closed: bool = False, is_style: bool = False) -> Assessment:
    head = text[:HEAD]
    reading = CuedText.of(spelled_out(head) if days_listed(head) else head)  # A roster's "Mon" is not French.
    if _is_faq(text):
        return Assessment(Scope.GROUP, Kind.FACT, Doubt.PERSONAL if in_group and reading.has("private") else None)
    kind = Kind.STYLE if is_style else kind_of(reading)
    doubt = Doubt.TRANSIENT if is_log(text) else None
    if doubt is None and len(text.encode(errors="replace")) <= REMARK:
        doubt = _doubt(reading, kind, in_group=in_group)
    elif doubt is None and in_group and reading.has("private"):
        doubt = Doubt.PERSONAL
    scope = _scope(reading, kind)
    if scope is Scope.PUBLIC and not _may_leave_group(CuedText.of(text), kind, closed=closed):
        scope = Scope.LOCAL
    return Assessment(scope, kind, doubt)


def confides(text: str) -> bool:
    """Whether its speaker tells of their own health, pay, address or the like, which is not for a colleague to save."""
    reading = CuedText.of(text[:HEAD])
    return kind_of(reading) is Kind.PROFILE and (is_sensitive(reading.without("dietary")) or reading.has("personal"))


def is_sensitive(reading: CuedText) -> bool:
    """Whether it tells of health, religion, politics, sexuality, money or a home address."""
    return reading.has("sensitive") or bool(_AMOUNT.search(reading.text))


def is_log(text: str) -> bool:
    """Whether this is a program's output. One line of it is not enough: a fact may well begin with an error's name."""
    return len(_LOG_LINE.findall(text)) > 1


def kind_of(reading: CuedText) -> Kind:
    if reading.has("correction"):
        return Kind.CORRECTION
    if reading.has("style"):
        return Kind.STYLE
    if replace(reading, text=QUOTATION.sub("_", reading.text)).has("speaker"):  # A quoted "I" is someone else.
        return Kind.DUTY if reading.has("duty") else Kind.PROFILE
    return Kind.RULE if reading.has("rule") else Kind.FACT


def _is_faq(text: str) -> bool:
    """Whether it is questions, each followed by its answer. The "I" of "How do I get a refund?" is any reader."""
    said = sentences(text[: 4 * HEAD])
    asks = [sentence.endswith(("?", "？")) for sentence in said]
    answered = sum(question and not following for question, following in pairwise(asks))
    if answered == 1 and asks[0]:
        return kind_of(CuedText.of(" ".join(said[1:])[:HEAD])) in (Kind.FACT, Kind.RULE)
    return answered > 1


def _scope(reading: CuedText, kind: Kind) -> Scope:
    own = reading.has("me") if kind in (Kind.STYLE, Kind.CORRECTION) else kind in (Kind.PROFILE, Kind.DUTY)
    if not own:
        return Scope.GROUP
    return Scope.LOCAL if kind is Kind.DUTY or reading.has("here") else Scope.PUBLIC


def _may_leave_group(reading: CuedText, kind: Kind, *, closed: bool) -> bool:
    """No list has every illness, so only what is known to be harmless leaves a closed group."""
    rest = reading.without("dietary")  # Whoever orders the food needs to know, in whichever group.
    if is_sensitive(rest):
        return False
    if is_everyday(reading) or is_manner(reading):
        return True
    return not rest.has("confiding") and (not closed or (kind is Kind.STYLE and not reading.has("cause")))


def _doubt(reading: CuedText, kind: Kind, *, in_group: bool) -> Doubt | None:
    if kind is Kind.STYLE:
        return None
    own = kind in (Kind.PROFILE, Kind.DUTY)
    if in_group and is_private_detail(reading, of_speaker=own):
        return Doubt.PERSONAL
    for doubt in (Doubt.TASK, Doubt.OPINION, Doubt.GUESS, Doubt.TRANSIENT):
        if is_opinion(reading) if doubt is Doubt.OPINION else reading.has(doubt):
            return doubt
    return None
