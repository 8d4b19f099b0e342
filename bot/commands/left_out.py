"""Says whose memories an answer did not draw on though they were mentioned, so that silence is not taken for "none"."""

from collections.abc import Sequence
from dataclasses import replace

from bot.language.wording import Wording
from bot.turn import Outcome, Response, Turn


def naming_left_out(turn: Turn, response: Response) -> Response:
    view, t, limit = turn.view, turn.t, turn.core.limits.mentions
    read = {shelf.owner for shelf in view.grants} | {memory.shelf.owner for memory in response.used}
    others = [person for person in turn.mentions if person.key != view.asker.key]
    missed = [person.id for person in others if person.key not in read]
    if response.outcome is not Outcome.ANSWERED or not missed:
        return response
    if len(others) - len(missed) >= limit > 0:
        note = too_many(t, missed)
    else:
        note = t("I left out {names}, as I cannot look them up here.", names=_names(t, missed))
    return replace(response, text=f"{response.text}\n{note}")


def too_many(t: Wording, ids: Sequence[str]) -> str:
    return t(
        "I left out {names}, as I look up only so many people at a time. Ask about them separately.",
        names=_names(t, ids),
    )


def _names(t: Wording, ids: Sequence[str]) -> str:
    return t.listing(f"<@{id}>" for id in ids)
