"""Picks out of ordinary talk the sentences that are worth keeping, with no language model.

A sentence needs a cue that it is lasting and the speaker's own, and no cue against it. A wrong memory costs far more
than a missed one, so the cues for are narrow and those against are broad.
"""

import re
from dataclasses import dataclass

from bot.language.cues import Reading, fold
from bot.language.statements import kind_of
from bot.learning.sentences import QUOTATION, own_sentences
from memory.model import Kind, Scope

LONGEST_SENTENCE = 240
LONGEST_NAME = 24
"""Quotation marks around no more than this may only mark a name or a title."""

_VETOES = ("question", "laughter", "unreal", "hearsay", "hedge", "opinion", "passing", "reaction", "dangling")
_UNFIT = re.compile(r"\?|\[secret\]|https?://|^/|[😂🤣😜😝🤪🙃😏🤡😆]|:(?:joy|rofl|laughing|upside_down_face):")
_AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?k? ?[$€£¥]")


@dataclass(frozen=True, slots=True)
class Lesson:
    text: str
    """The person's own sentence, as typed."""
    scope: Scope
    kind: Kind


def extract(text: str, *, in_group: bool) -> list[Lesson]:
    lessons = []
    for sentence in dict.fromkeys(own_sentences(text)):
        if len(sentence) > LONGEST_SENTENCE:
            continue
        found = _classify(Reading.of(sentence), in_group=in_group)
        if found and not is_barred(sentence, text, in_group=in_group):
            scope, kind = found
            lessons.append(Lesson(sentence, scope if in_group else Scope.PRIVATE, kind))
    return lessons


def is_barred(sentence: str, message: str, *, in_group: bool) -> bool:
    """Whether this part of a message must not be learned, whoever proposes it."""
    whole = next((own for own in own_sentences(message) if sentence.strip() in own), None)
    if whole is None or _UNFIT.search(fold(whole)) or _quotes(whole):
        return True
    reading = Reading.of(whole)
    if in_group and (reading.has("sensitive") or _AMOUNT.search(reading.text)):
        return True
    if reading.without("allowed").has(*_VETOES):
        return True
    before = message[: message.find(whole) + len(whole)]
    return Reading.of(message).has("joke") or Reading.of(before).has("frame")


def _quotes(sentence: str) -> bool:
    return any(len(match[0]) > min(LONGEST_NAME, len(sentence) // 2) for match in QUOTATION.finditer(sentence))


def _classify(reading: Reading, *, in_group: bool) -> tuple[Scope, Kind] | None:
    """Where the sentence would go in a group, and as what; or None if nothing speaks for learning it."""
    if reading.has("decision"):
        return Scope.GROUP, Kind.RULE if reading.has("rule") else Kind.FACT
    if reading.has("address") and (reading.has("style") and (not in_group or reading.has("me"))):
        return _preference_scope(reading), Kind.STYLE
    if reading.has("duty") and kind_of(reading) is Kind.DUTY:
        return Scope.LOCAL, Kind.DUTY
    if reading.has("preference"):
        return _preference_scope(reading), Kind.PROFILE
    if reading.has("fact") or (not in_group and reading.has("disclosure")):
        return Scope.LOCAL, Kind.PROFILE
    return None


def _preference_scope(reading: Reading) -> Scope:
    return Scope.LOCAL if reading.has("here") else Scope.PUBLIC
