"""Parses and runs commands. A handler calls the core and words the outcome: no model writes a confirmation."""

from dataclasses import replace

from bot.commands import namesakes, proposed, refusals, remember_this, several, which_day
from bot.commands.phrasing import Stop
from bot.commands.spec import CommandSpec
from bot.commands.table import COMMANDS
from bot.drafts import MissingDays
from bot.language import slash
from bot.language.dates import BadDates
from bot.language.intents import Command, IndexAction, Intent, Misuse
from bot.turn import Request, Response, Turn
from memory.outcomes import NotFound, Refused

_READERS = {
    name: (intent, read)
    for intent, spec in COMMANDS.items()
    for name, read in {intent.value: spec.read, **spec.other_names}.items()
}


class WouldChange(Exception):
    """A dry run came to a command that does more than show something."""


def parse_slash(text: str) -> Command | Misuse | None:
    """Read a slash command. None means that the text is not one of ours."""
    if not (parts := slash.split(text)):
        return None
    name, arguments = parts
    if name not in _READERS:
        return Misuse(Intent.HELP, "command", name)
    intent, read = _READERS[name]
    try:
        return read(Command(intent), arguments)
    except slash.BadArguments as fault:
        return Misuse(intent, fault.field, fault.value)


def only_shows(command: Command) -> bool:
    """Whether it changes nothing by itself."""
    if command.intent in (Intent.SET, Intent.PERSONA):
        return not command.text
    is_read_only = COMMANDS[command.intent].read_only and command.action is IndexAction.SHOW
    return is_read_only or command.task or command.intent in (Intent.SEARCH, Intent.TIDY, Intent.HELP)


async def run(turn: Turn, request: Request) -> Response:
    if turn.view.cause.dry_run and (request.confirmed or request.merges or not only_shows(request.command)):
        raise WouldChange
    spec = _spec(request)
    if several.names_several(request):
        return await several.run_on_each(turn, request, spec, _run_once)
    return remember_this.discreet(request, several.with_hint(turn, await _run_once(turn, request), spec))


def _spec(request: Request) -> CommandSpec:
    spec = COMMANDS[request.command.intent]
    return replace(spec, handler=proposed.apply, takes_several=True) if request.proposed else spec


async def _run_once(turn: Turn, request: Request) -> Response:
    if asking := await namesakes.which_one(turn, request):
        return asking
    turn = await which_day.in_their_zone(turn, request)
    try:
        with which_day.asking(turn, request):
            response = await _spec(request).handler(turn, request)
    except Stop as stop:
        return stop.response
    except Refused as refused:
        return refusals.refused(turn, refused)
    except BadDates as bad:
        return refusals.bad_dates(turn, bad)
    except MissingDays:
        return refusals.missing_days(turn)
    except NotFound:
        return refusals.not_found(turn, request.command.intent)
    await namesakes.note_who_was_meant(turn, request, response)
    return response
