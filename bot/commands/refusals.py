"""Saying no, with the cause and what to do instead."""

from bot.commands.phrasing import lines
from bot.language.dates import BadDates, DateFault
from bot.language.intents import Intent
from bot.language.wording import N_
from bot.turn import Outcome, Response, Turn
from memory.outcomes import Reason, Refused

REASONS = {
    Reason.BAD_DATES: N_("Those days are out of order: nothing can end before it starts. I have saved nothing."),
    Reason.CONFLICT: N_("That memory has changed since, so I have left it as it is."),
    Reason.DM_ONLY: N_("That is private, so it can only be done in your DM with me."),
    Reason.EMPTY: N_("Tell me the whole statement, as in “remember that the standup is at 9:30”."),
    Reason.FULL: N_(
        "There is no room left for that (the limit is {limit}). Say “tidy” to merge similar memories, or forget some."
    ),
    Reason.GROUP_ONLY: N_(
        "A group's memories are changed in that group. To keep something of your own for one, name it: “remember this for the atlas group: …”."
    ),
    Reason.NOT_MEMBER: N_("I cannot confirm that you and I are both in that group."),
    Reason.NOT_OWNER: N_("That is not yours to change."),
    Reason.NO_WORKSPACE: N_(
        "I cannot tell which workspace that is for, so I have changed nothing. Say it in a group that belongs to one."
    ),
    Reason.OUTSIDERS: N_(
        "The workspace's memories are not open here, because someone here is, or may be, a guest or from another organization."
    ),
    Reason.SECRET: N_(
        "I never keep passwords, keys, codes or card numbers. A password manager is the place for those."
    ),
    Reason.TOO_LONG: N_("That is too long: the limit is {limit} characters."),
}
_MISSING = {
    Intent.UNDO: N_("There is nothing of yours to undo here."),
    Intent.TIDY: N_("Those memories have changed since, so I have merged nothing."),
}


def refusal(reason: str, text: str) -> Response:
    return Response(Outcome.REFUSED, text, reason)


def refused(turn: Turn, refused: Refused) -> Response:
    exposed = refused.reason is Reason.SECRET and turn.view.group
    advice = turn.t("Others here may have seen it, so replace it.") if exposed else ""
    return refusal(refused.reason.value, lines(turn.t(REASONS[refused.reason], limit=refused.limit), advice))


def bad_dates(turn: Turn, bad: BadDates) -> Response:
    if bad.cause is DateFault.IMPOSSIBLE:
        text = turn.t("There is no such day as “{phrase}”. I have saved nothing.", phrase=bad.phrase)
    elif bad.cause is DateFault.UNANNOUNCED:
        text = turn.t(
            "I cannot tell when “{phrase}” falls that year, so I have saved nothing. Give the dates.", phrase=bad.phrase
        )
    else:
        text = turn.t("“{phrase}” ends before it starts. I have saved nothing.", phrase=bad.phrase)
    return refusal(Reason.BAD_DATES.value, text)


def missing_days(turn: Turn) -> Response:
    text = turn.t("Which days? Say them in the text, or add from:2026-08-12 until:2026-08-19.")
    return refusal(Reason.BAD_DATES.value, text)


def not_found(turn: Turn, intent: Intent) -> Response:
    """Say that nothing was found, in the same words for a missing memory and a hidden one."""
    t = turn.t
    text = t(_MISSING[intent]) if intent in _MISSING else t("I found no such memory here, and have changed nothing.")
    in_dm = intent is Intent.RESTORE and turn.view.group
    return Response(
        Outcome.NOT_FOUND, lines(text, t("Your own memories are restored in your DM with me.") if in_dm else "")
    )
