"""The few forms of words that are worth keeping whatever the reader makes of them, and even without it."""

from bot.language.cues import CuedText
from bot.language.tastes import is_everyday, is_manner
from memory.understanding.labels import Act

_FORMS = {"plain_decision": Act.DECISION, "plain_duty": Act.DUTY, "plain_profile": Act.PROFILE}


def plain_act(cued: CuedText) -> Act | None:
    """What a sentence is, going by its form alone. The vetoes still apply."""
    if cued.has("plain_taste") and is_everyday(cued.without("here")):
        return Act.TASTE
    if cued.has("style") and is_manner(cued):
        return Act.STYLE
    return next((act for form, act in _FORMS.items() if cued.has(form)), None)
