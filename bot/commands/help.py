"""`help`, and what to say when a slash command cannot be read."""

from collections.abc import Mapping

from bot.commands.persona import in_use
from bot.commands.phrasing import lines
from bot.commands.refusals import refusal
from bot.commands.spec import CommandSpec
from bot.language.intents import Intent, Misuse
from bot.language.wording import N_
from bot.turn import Outcome, Request, Response, Turn
from memory.model import Kind, PeriodType, Scope
from memory.outcomes import Reason

USAGE = "usage"

EXAMPLES = (  # Each works when they are said in this order.
    N_("remember that the standup is at 9:30"),
    N_("when is the standup?"),
    N_("change the standup time to 10:30"),
    N_("what do you remember about the standup?"),
    N_("forget the standup time"),
    N_("show my settings"),
)

_OPTIONS = {"scope": Scope, "kind": Kind, "type": PeriodType}
_DAYS = ("from", "until", "show", "keep")


def _usage(intent: Intent, spec: CommandSpec) -> str:
    return f"{intent} {spec.arguments}".rstrip()


async def help(turn: Turn, request: Request, commands: Mapping[Intent, CommandSpec]) -> Response:
    t = turn.t
    if request.command.welcome:
        text = t(
            "Hello, I am {name}. Say “remember that…” or forward me a message, and ask me about it whenever you like. “/memory list” shows what I know, and “/memory help” all that I can do.",
            name=in_use(turn)[1].name,
        )
        return Response(Outcome.DONE, text)
    if request.command.identity:
        text = t(
            "I am {name}, a bot with a long-term memory. I keep what you ask me to, and answer from it. Say “help” for more.",
            name=in_use(turn)[1].name,
        )
        return Response(Outcome.DONE, text)
    text = _syntax(turn, request.command.key, commands) if request.command.key else _examples(turn)
    return Response(Outcome.DONE, text, quiet=True)


def _examples(turn: Turn) -> str:
    t = turn.t
    return lines(
        t("Mention me, and say it in your own words. For example:")
        if turn.view.group
        else t("Say it in your own words. For example:"),
        *(f"• {t(example)}" for example in EXAMPLES),
        t("“/memory help all” lists every command."),
    )


def _syntax(turn: Turn, name: str, commands: Mapping[Intent, CommandSpec]) -> str:
    """List how to write the command of that name or, if there is none, every command."""
    t = turn.t
    listed = {intent: spec for intent, spec in commands.items() if spec.purpose}
    listed = {intent: spec for intent, spec in listed.items() if intent.value == name} or listed
    takes_a_target = any("TARGET" in spec.arguments for spec in listed.values())
    return lines(
        t("Use /memory with:"),
        *(f"• {_usage(intent, spec)} — {t(spec.purpose)}" for intent, spec in listed.items()),
        t("A TARGET is a #id, a number from the last list, or words from the memory.") if takes_a_target else "",
    )


def misused(turn: Turn, misuse: Misuse, spec: CommandSpec) -> Response:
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
    form = _usage(misuse.intent, spec)
    if spec.purpose:
        return refusal(USAGE, t("Write it as: /memory {form}", form=form))
    return refusal(USAGE, t("I do not know that command. “/memory help all” lists them."))
