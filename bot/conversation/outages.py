"""Telling a person why the answer is not the model's."""

from dataclasses import replace

from bot.commands.phrasing import lines
from bot.llm.failures import Failure
from bot.turn import Response, Turn


def explained(turn: Turn, response: Response, failure: Failure) -> Response:
    """Add the cause to an answer that was made without the model. Its text is empty if nothing was found."""
    t, cause = turn.t, _cause(turn, failure)
    if not response.text:
        text = lines(cause, t("Without it I can only quote what I know, and I found nothing to quote."))
    elif response.question:  # A question stays last.
        text = lines(cause, response.text)
    else:
        text = lines(response.text, cause)
    return replace(response, text=text)


def _cause(turn: Turn, failure: Failure) -> str:
    t = turn.t
    match failure:
        case Failure.BUDGET_SPENT:
            return t("Today's budget for my language model is spent.")
        case Failure.NO_CREDIT:
            return t("My language model's account is out of credit. Please tell whoever runs me.")
        case Failure.BAD_KEY:
            return t("My language model's provider refused my key. Please tell whoever runs me.")
        case Failure.TIMEOUT | Failure.UNREACHABLE | Failure.RATE_LIMITED | Failure.SERVER_ERROR | Failure.RESTING:
            return t("My language model is not answering just now.")
        case Failure.NO_SUCH_MODEL | Failure.WRONG_URL | Failure.WRONG_API | Failure.NO_TOOLS | Failure.BAD_REASONING:
            return t("My language model is not set up correctly. Please tell whoever runs me.")
    return t("My language model gave no usable answer to that.")
