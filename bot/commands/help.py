"""`help`, and what to say when a slash command cannot be read."""

from bot.commands.phrasing import lines
from bot.commands.refusals import refusal
from bot.language.intents import Intent, Misuse
from bot.language.wording import N_
from bot.turn import Outcome, Request, Response, Turn
from memory.model import Kind, PeriodType, Scope
from memory.outcomes import Reason

USAGE = "usage"

_FORMS = {
    Intent.REMEMBER: ("remember [scope:S] [kind:K] [type:T] [from:D] [until:D] TEXT", N_("save something")),
    Intent.CORRECT: ("correct TARGET => TEXT", N_("change what a memory says")),
    Intent.FORGET: ("forget TARGET", N_("stop using it")),
    Intent.LIST: ("list [scope:S] [@member] [WORDS]", N_("see what I know")),
    Intent.MOVE: ("move TARGET scope:S", N_("change who can see it")),
    Intent.REMOVED: ("removed", N_("see what was forgotten")),
    Intent.RESTORE: ("restore TARGET [scope:S]", N_("bring it back")),
    Intent.ARCHIVE: ("archive TARGET", N_("keep it, out of use")),
    Intent.ERASE: ("erase TARGET | erase all", N_("wipe it for good")),
    Intent.INDEX: (
        "index [tidy] | index add WORDS | index move TARGET N | name TARGET => NAME [: HINT]",
        N_("arrange the index"),
    ),
    Intent.UNLIST: ("unlist TARGET", N_("take it off the index")),
    Intent.TIDY: ("tidy", N_("merge similar memories")),
    Intent.WHY: ("why", N_("see what my last answer drew on")),
    Intent.UNDO: ("undo", N_("take back your last change")),
    Intent.NEW: ("new", N_("start a new topic")),
    Intent.PERSONA: ("persona [NAME]", N_("choose whom you talk to in your DM")),
    Intent.SET: ("set language|gender|timezone|learning|history|sharing VALUE", N_("change your settings")),
    Intent.EXPORT: ("export [json|markdown|csv]", N_("get your memories as a file")),
    Intent.SCREEN: ("screen", N_("see and edit them in a browser")),
    Intent.TOKEN: ("token [revoke]", N_("reach them from your editor")),
}
_OPTIONS = {"scope": Scope, "kind": Kind, "type": PeriodType}
_DAYS = ("from", "until", "show", "keep")


async def help(turn: Turn, request: Request) -> Response:
    t = turn.t
    text = lines(
        t(
            "Tell me in your own words: “remember that…”, “forget…”, “what do you remember about…?”. Or use /memory with:"
        ),
        *(f"• {form} — {t(purpose)}" for form, purpose in _FORMS.values()),
        t("A TARGET is a #id, a number from the last list, or words from the memory."),
    )
    return Response(Outcome.DONE, text, quiet=True)


def misused(turn: Turn, misuse: Misuse) -> Response:
    t, field, value = turn.t, misuse.field, misuse.value[:80]
    if field in _DAYS:
        return refusal(
            Reason.BAD_DATES.value, t("“{value}” is no day. Write {option}:2026-08-12.", value=value, option=field)
        )
    if field in _OPTIONS:
        choices = t.listing(_OPTIONS[field], "or")
        return refusal(
            USAGE, t("There is no {option} “{value}”. Try {choices}.", option=field, value=value, choices=choices)
        )
    if misuse.guessed:
        form = _FORMS[misuse.intent][0]
        return refusal(
            USAGE, t("I have changed nothing. If that was a command, write it as: /memory {form}", form=form)
        )
    if misuse.intent in _FORMS:
        return refusal(USAGE, t("Write it as: /memory {form}", form=_FORMS[misuse.intent][0]))
    return refusal(USAGE, t("I do not know that command. “/memory help” lists them."))
