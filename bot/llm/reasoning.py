"""How hard a model is asked to think, and the room that it gets for it. Thinking counts against the cap on a reply."""

from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings as RequestSettings

from bot.config.conversation import ModelSettings

_ROOM = {"low": 8_192, "medium": 16_384, "high": 32_768}
_THINK_UNANNOUNCED = ("azure", "gemini", "ollama")
"""Their models may think though the name does not say so, and a high cap does them no harm. Some other servers refuse
a cap that their context cannot hold."""


def limits(settings: ModelSettings, profile: ModelProfile) -> RequestSettings:
    """Return the effort and the cap on tokens for every request."""
    always = profile.get("thinking_always_enabled", False)
    by_default = always or profile.get("thinking_enabled_by_default", False)
    effort = settings.reasoning
    if effort is None and by_default and settings.service not in (None, "ollama"):  # These may refuse any effort.
        effort = "low"
    if effort is None:
        may_think = by_default or settings.service in _THINK_UNANNOUNCED
        return RequestSettings(max_tokens=settings.reply_tokens + (_ROOM["low"] if may_think else 0))
    if effort == "off":
        return RequestSettings(max_tokens=settings.reply_tokens + (_ROOM["low"] if always else 0), thinking=False)
    return RequestSettings(max_tokens=settings.reply_tokens + _ROOM[effort], thinking=effort)
