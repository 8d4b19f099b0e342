"""What is never learned, whichever model would have it. The cues are broad, since a wrong memory costs most."""

import re

from bot.language.cues import CuedText, languages
from bot.language.distress import is_distress
from bot.language.statements import is_sensitive
from bot.language.tastes import is_everyday
from bot.learning.reading import Sentence
from memory.text.folding import fold_characters
from memory.text.quoting import QUOTATION
from memory.understanding.labels import Act

LONGEST_SENTENCE = 240

_LONGEST_NAME = 24
"""Quotation marks around no more than this may only mark a name or a title."""
_AFTERTHOUGHT = 6
"""A laugh that begins this soon after a sentence belongs to it."""
_MAY_CONFIDE = 0.25
"""The reader's chance that a sentence tells of something private, from which it stays out of a group's memory."""

_UNFIT = re.compile(r"\[secret\]|https?://|^/")
_LAUGHING_FACE = re.compile(r"[😂🤣😜😝🤪🙃😏🤡😆]|:(?:joy|rofl|laughing|upside_down_face):")
_ENDS_IN_A_NAME = re.compile(r"(?:\s[A-ZÉ][a-zà-ÿ]{1,20}|<@\S{1,40}>)\W{0,6}$")


def is_barred(sentence: Sentence, *, in_group: bool) -> bool:
    """Whether it asks, guesses, reports what others say, or may not be repeated."""
    plain = sentence.cued.without("allowed")
    return "?" in plain.text or plain.has("question", "hearsay", "hedge") or is_unfit(sentence, in_group=in_group)


def is_unfit(sentence: Sentence, *, in_group: bool) -> bool:
    """Whether its words may be in no learned memory, not even as the question that a decision answers."""
    text, cued = sentence.text, sentence.cued
    if len(text) > LONGEST_SENTENCE or _UNFIT.search(cued.text) or _quotes(text) or cued.has("opinion"):
        return True
    if in_group and (is_sensitive(cued) or cued.has("private") or _may_confide(sentence)):
        return True
    if _ENDS_IN_A_NAME.search(text) and cued.has("dislike"):
        return True  # It may be a product's name, but it may as well be a colleague's.
    span = sentence.span
    return laughs(sentence.message[span.start : span.stop + _AFTERTHOUGHT]) or sentence.span.stop > earnest_length(
        sentence.message
    )


def is_doubtful(sentence: Sentence) -> bool:
    """Whether it has words that more often go with what is supposed, passing, or said to someone else."""
    plain = sentence.cued.without("allowed")
    return plain.has("unreal", "reaction") or (plain.has("passing") and not plain.has("moved"))


def is_supposed(sentence: Sentence) -> bool:
    return sentence.cued.without("allowed").has("unreal")


def tells_of_a_deed(cued: CuedText) -> bool:
    """Whether it only says that someone did a piece of work. The models take whoever fixed a thing for its owner."""
    return cued.has("deed") and not cued.without("deed").has("ruling", "duty") and not cued.has("handing")


def tells_of_a_mishap(cued: CuedText) -> bool:
    """Whether something is down or broken. The models take that for its end."""
    return cued.has("mishap")


def leans_on_context(sentence: Sentence) -> bool:
    """Whether it points at something that was said before, or trails off, and so would mean nothing alone."""
    return sentence.cued.without("allowed").has("dangling") or sentence.cued.text.endswith("...")


def laughs(text: str) -> bool:
    cued = CuedText.of(text)
    return bool(_LAUGHING_FACE.search(cued.text)) or cued.has("laughter")


def earnest_length(message: str) -> int:
    """How much of a message may be learned: none with a "just kidding" or in distress, and none after an "imagine"."""
    if is_distress(message) or first_cue(message, "joke", "off_record") is not None:
        return 0
    frame = first_cue(message, "frame")
    return len(message) if frame is None else frame


def first_cue(message: str, *names: str) -> int | None:
    """Where one of these cues first is, in any language: such words are often not in that of what they frame."""
    folded = fold_characters(message)
    found = (cues[name].search(folded) for cues in languages().values() for name in names)
    return min((match.start() for match in found if match), default=None)


def _may_confide(sentence: Sentence) -> bool:
    chance, cued = sentence.chance(Act.SENSITIVE, Act.PRIVATE, Act.OPINION), sentence.cued
    return chance >= _MAY_CONFIDE and not is_everyday(cued)


def _quotes(sentence: str) -> bool:
    return any(len(match[0]) > min(_LONGEST_NAME, len(sentence) // 2) for match in QUOTATION.finditer(sentence))
