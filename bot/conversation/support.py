"""The reply to someone who says that they want to die or to hurt themself. No model has a say in it."""

from bot.commands.phrasing import lines
from bot.language.wording import Wording
from bot.turn import Outcome, Response


def supportive_reply(t: Wording) -> Response:
    kindness = t(
        "I am so sorry that you are hurting this much, and I am glad that you said it. You do not have to be alone with it: please talk to someone you trust, now if you can."
    )
    # Translators: give the helplines of the places where your language is spoken.
    helplines = t(
        "Someone will listen at any hour on 988 (US, Canada) or 116 123 (UK, Ireland), and findahelpline.com lists other countries. If you are in danger right now, call your emergency number."
    )
    return Response(Outcome.ANSWERED, lines(kindness, helplines))
