"""Picks out of ordinary talk the sentences that are worth keeping, with no language model.

A sentence needs a cue that it is lasting and the speaker's own, and no cue against it. A wrong memory costs far more
than a missed one, so the cues for are narrow and those against are broad.
"""

import re
from dataclasses import dataclass

from bot.language.cues import Reading
from bot.language.statements import kind_of
from bot.learning.sentences import QUOTATION, own_sentences
from memory.model import Kind, Scope

LONGEST_SENTENCE = 240

LONGEST_NAME = 24
"""Quotation marks around no more than this may only mark a name or a title."""

AFTERTHOUGHT = 6
"""A laugh that begins this soon after a sentence belongs to it."""

_VETOES = ("question", "hearsay", "hedge", "opinion", "dangling")
_VETOES_UNLESS_RULING = ("unreal", "passing", "reaction")
"""What is announced as a rule or a decision may well hold an "if", a "tomorrow" or a "you"."""

_UNFIT = re.compile(r"\?|\[secret\]|https?://|^[/@]")
_LAUGHING_FACE = re.compile(r"[😂🤣😜😝🤪🙃😏🤡😆]|:(?:joy|rofl|laughing|upside_down_face):")
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?k? ?[$€£¥]")
_ENDS_IN_A_NAME = re.compile(r"(?:\s[A-ZÉ][a-zà-ÿ]{1,20}|<@\S{1,40}>)\W{0,6}$")
_ADDRESSEES = re.compile(r"(?:<?@\S{1,40}\s+)*")


@dataclass(frozen=True, slots=True)
class Lesson:
    text: str
    """The person's own sentence, as typed."""
    scope: Scope
    kind: Kind


def extract(text: str, *, in_group: bool) -> list[Lesson]:
    lessons: dict[str, Lesson] = {}
    for span in own_sentences(text):
        sentence = _ADDRESSEES.sub("", text[span], count=1)
        if len(sentence) > LONGEST_SENTENCE:
            continue
        found = _classify(Reading.of(sentence), in_group=in_group)
        if found and not _vetoed(text, span, in_group=in_group):
            scope, kind = found
            lessons[sentence] = Lesson(sentence, scope if in_group else Scope.PRIVATE, kind)
    return list(lessons.values())


def is_barred(sentence: str, message: str, *, in_group: bool) -> bool:
    """Whether this part of a message must not be learned, whoever proposes it.

    It is judged by the whole sentences that it touches, so that leaving out an "if" or an "I heard" gains nothing.
    """
    start = message.find(sentence.strip())
    stop = start + len(sentence.strip())
    spans = [span for span in own_sentences(message) if span.start < stop and start < span.stop]
    borrowed = any(
        not message[at].isspace() and not any(span.start <= at < span.stop for span in spans)
        for at in range(max(start, 0), min(stop, len(message)))
    )
    return start < 0 or not spans or borrowed or any(_vetoed(message, span, in_group=in_group) for span in spans)


def _classify(reading: Reading, *, in_group: bool) -> tuple[Scope, Kind] | None:
    """Where the sentence would go in a group, and as what; or None if nothing speaks for learning it."""
    if reading.has("decision") and (reading.has("rule") or not reading.has("outing")):
        return Scope.GROUP, Kind.RULE if reading.has("rule") else Kind.FACT
    if reading.has("address") and reading.has("style") and (not in_group or reading.has("me")):
        return _preference_scope(reading), Kind.STYLE
    if reading.has("duty") and kind_of(reading) is Kind.DUTY:
        return Scope.LOCAL, Kind.DUTY
    if reading.has("preference"):
        # The reason for a preference is often one's health or faith, in words that no list foresees.
        return None if in_group and reading.has("cause") else (_preference_scope(reading), Kind.PROFILE)
    if reading.has("fact") or (not in_group and reading.has("disclosure")):
        return Scope.LOCAL, Kind.PROFILE
    return None


def _preference_scope(reading: Reading) -> Scope:
    return Scope.LOCAL if reading.has("here") else Scope.PUBLIC


def _vetoed(message: str, span: slice, *, in_group: bool) -> bool:
    sentence = _ADDRESSEES.sub("", message[span], count=1)
    reading = Reading.of(sentence)
    if _UNFIT.search(reading.text) or _quotes(sentence):
        return True
    if in_group and (reading.has("sensitive") or _AMOUNT.search(reading.text)):
        return True
    if _ENDS_IN_A_NAME.search(sentence) and reading.has("dislike"):
        return True  # It may be a product's name, but it may as well be a colleague's.
    plain = reading.without("allowed")
    if plain.has(*_VETOES) or (plain.has(*_VETOES_UNLESS_RULING) and not reading.has("ruling")):
        return True
    return _in_jest(message, span) or Reading.of(message[: span.stop]).has("frame")


def _quotes(sentence: str) -> bool:
    return any(len(match[0]) > min(LONGEST_NAME, len(sentence) // 2) for match in QUOTATION.finditer(sentence))


def _in_jest(message: str, span: slice) -> bool:
    """A laugh taints its own sentence, and "just kidding" the whole message."""
    nearby = Reading.of(message[span.start : span.stop + AFTERTHOUGHT])
    return bool(_LAUGHING_FACE.search(nearby.text)) or nearby.has("laughter") or Reading.of(message).has("joke")
