"""Whether someone is saying that they want to die or to hurt themself."""

from bot.language.cues import languages
from memory.text.folding import Folded
from memory.text.quoting import mask_borrowed


def is_distress(text: str) -> bool:
    """Judge the sender's own words. Every language is tried, since a few words may not show which they are in."""
    folded = Folded.of(text).text
    suspected = [cues for cues in languages().values() if cues["grave"].search(folded)]
    if not suspected:
        return False
    own = Folded.of(mask_borrowed(text, "\n")).text.replace("\n", ". ")
    return any(cues["distress"].search(cues["figurative"].sub("_", own)) for cues in suspected)
