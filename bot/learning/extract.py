"""Picks out of ordinary talk the sentences that are worth keeping, with no language model.

A sentence needs a cue that it is lasting and the speaker's own, and no cue against it. A wrong memory costs far more
than a missed one, so the cues for are narrow and those against are broad.
"""

import re
from dataclasses import dataclass

from bot.language.cues import CuedText, languages
from bot.language.distress import is_distress
from bot.language.sentences import own_sentences
from bot.language.statements import is_sensitive, kind_of
from bot.language.tastes import is_manner, is_taste
from memory.model import Kind, Scope
from memory.text.folding import Folded, fold_characters
from memory.text.quoting import QUOTATION

LONGEST_SENTENCE = 240

LONGEST_NAME = 24
"""Quotation marks around no more than this may only mark a name or a title."""

AFTERTHOUGHT = 6
"""A laugh that begins this soon after a sentence belongs to it."""

_VETOES = ("hearsay", "hedge", "opinion")
_VETOES_UNLESS_RULING = ("unreal", "passing")
"""What is announced as a rule or a decision may well hold an "if" or a "tomorrow"."""

_UNFIT = re.compile(r"\?|\[secret\]|https?://|^[/@]")
_LAUGHING_FACE = re.compile(r"[😂🤣😜😝🤪🙃😏🤡😆]|:(?:joy|rofl|laughing|upside_down_face):")
_ENDS_IN_A_NAME = re.compile(r"(?:\s[A-ZÉ][a-zà-ÿ]{1,20}|<@\S{1,40}>)\W{0,6}$")
_VOCATIVE = re.compile(r"^(?!(?i:omoide|bot|please|svp|stp))\w{2,12}[,，、]|, (?!Omoide)[A-ZÉ][a-zà-ÿ]{1,20}\W*$")
_ADDRESSEES = re.compile(r"(?:<?@\S{1,40}\s+)*")


@dataclass(frozen=True, slots=True)
class Lesson:
    text: str
    """The person's own sentence, as typed."""
    scope: Scope
    kind: Kind


def extract(text: str, *, in_group: bool) -> list[Lesson]:
    lessons = []
    for span in own_sentences(text):
        sentence = _words(text, span)
        if len(sentence) > LONGEST_SENTENCE:
            continue
        reading = CuedText.of(sentence)
        found = not _is_small_talk(reading) and _classify(reading, in_group=in_group)
        if found and not _vetoed(text, span, reading, in_group=in_group):
            scope, kind = found
            lessons.append((span, Lesson(_without_aside(sentence), scope if in_group else Scope.PRIVATE, kind)))
    earnest = _earnest_length(text) if lessons else 0
    return list(dict.fromkeys(lesson for span, lesson in lessons if span.stop <= earnest))


def is_barred(sentence: str, message: str, *, in_group: bool) -> bool:
    """Whether this part of a message must not be learned, whoever proposes it.

    It is judged by the whole sentences that it touches, so that leaving out an "if" or an "I heard" gains nothing.
    """
    start = message.find(sentence.strip())
    stop = start + len(sentence.strip())
    spans = [span for span in own_sentences(message) if span.start < stop and start < span.stop]
    if start < 0 or start == stop or not spans or spans[-1].stop > _earnest_length(message):
        return True
    own = {at for span in spans for at in range(span.start, span.stop)}
    if any(at not in own and not message[at].isspace() for at in range(start, stop)):
        return True
    readings = ((span, CuedText.of(_words(message, span))) for span in spans)
    return any(_is_small_talk(each) or _vetoed(message, span, each, in_group=in_group) for span, each in readings)


def _words(message: str, span: slice) -> str:
    """The sentence, less the mentions with which it opens."""
    return _ADDRESSEES.sub("", message[span], count=1)


def _without_aside(sentence: str) -> str:
    """An opening "yes, and" or "by the way" ties the sentence to a conversation that will be gone."""
    folded = Folded.of(sentence)
    aside = CuedText.of(sentence).cues["aside"].match(folded.text)
    return folded.original((aside.end(), len(folded.text))) if aside else sentence


def _classify(reading: CuedText, *, in_group: bool) -> tuple[Scope, Kind] | None:
    """Where the sentence would go in an open group, and as what; or None if nothing speaks for learning it."""
    if reading.has("decision") and not reading.has("report") and (reading.has("rule") or not reading.has("outing")):
        return Scope.GROUP, Kind.RULE if reading.has("rule") else Kind.FACT
    asks = reading.has("address") and reading.has("style") and (not in_group or reading.has("me"))
    if asks or reading.has("nickname"):
        return Scope.PUBLIC if is_manner(reading) and not reading.has("here") else Scope.LOCAL, Kind.STYLE
    if (reading.has("duty") and kind_of(reading) is Kind.DUTY) or reading.has("charge"):
        return Scope.LOCAL, Kind.DUTY
    if reading.has("preference"):
        # The reason for a preference is often one's health or faith, in words that no list foresees.
        if in_group and reading.has("cause"):
            return None
        return Scope.PUBLIC if is_taste(reading) and not reading.has("here") else Scope.LOCAL, Kind.PROFILE
    if reading.has("fact") or (not in_group and reading.has("disclosure")):
        return Scope.LOCAL, Kind.PROFILE
    return None


def _is_small_talk(reading: CuedText) -> bool:
    """Whether it asks, answers someone or leans on what was said before. Most talk does, and this is quick to tell."""
    if _UNFIT.search(reading.text):
        return True
    plain = reading.without("allowed")
    return (plain.has("reaction") and not reading.has("ruling")) or plain.has("question", "dangling")


def _vetoed(message: str, span: slice, reading: CuedText, *, in_group: bool) -> bool:
    sentence = _words(message, span)
    if _quotes(sentence):
        return True
    if in_group and (is_sensitive(reading) or reading.has("private")):
        return True
    if in_group and reading.has("address") and reading.has("style") and _calls_someone(message[span]):
        return True
    if _ENDS_IN_A_NAME.search(sentence) and reading.has("dislike"):
        return True  # It may be a product's name, but it may as well be a colleague's.
    plain = reading.without("allowed")
    if plain.has(*_VETOES) or (plain.has(*_VETOES_UNLESS_RULING) and not reading.has("ruling")):
        return True
    nearby = CuedText.of(message[span.start : span.stop + AFTERTHOUGHT])
    return bool(_LAUGHING_FACE.search(nearby.text)) or nearby.has("laughter")


def _calls_someone(sentence: str) -> bool:
    """Whether it is said to a colleague: "Tom, answer me in English"."""
    return sentence.lstrip().startswith(("<@", "@")) or bool(_VOCATIVE.search(_without_aside(sentence)))


def _quotes(sentence: str) -> bool:
    return any(len(match[0]) > min(LONGEST_NAME, len(sentence) // 2) for match in QUOTATION.finditer(sentence))


def _earnest_length(message: str) -> int:
    """How much of the message may be learned: none with a "just kidding" or in distress, and nothing after an "imagine".

    Every language is tried, since such words are often not in that of what they frame.
    """
    folded = fold_characters(message)
    if is_distress(message) or any(cues["joke"].search(folded) for cues in languages().values()):
        return 0
    frames = (cues["frame"].search(folded) for cues in languages().values())
    return min((frame.start() for frame in frames if frame), default=len(message))
