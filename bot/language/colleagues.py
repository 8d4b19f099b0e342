"""What is said of another person, and is not the team's to keep: an opinion of them, or a private detail."""

from bot.language.cues import CuedText
from memory.text.words import read


def is_opinion(reading: CuedText) -> bool:
    appraisals = reading.cues["appraisal"].finditer(reading.text)
    return reading.has("opinion") or any(_may_be_a_name(each[0].split()[0]) for each in appraisals)


def is_private_detail(reading: CuedText, *, of_speaker: bool) -> bool:
    """Whether it tells of someone else's pay, health, home address or phone number."""
    return reading.has("private") or (not of_speaker and reading.has("personal") and not reading.has("impersonal"))


def _may_be_a_name(word: str) -> bool:
    """Case does not tell "Greg" from "Staging", so a name is a word that the lexicon lacks."""
    return not any(each.entry.topics or each.entry.hints for each in read(word.removesuffix("'s")).words)
