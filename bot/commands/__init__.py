"""An intent each: call the core, and word the outcome. No confirmation is ever written by a model."""

from collections.abc import Awaitable, Callable

from bot.commands import (
    changes,
    export,
    help,
    index,
    lists,
    persona,
    preferences,
    refusals,
    remember,
    screen,
    tidy,
    token,
)
from bot.commands.phrasing import Stop
from bot.language.dates import BadDates
from bot.language.intents import Intent
from bot.turn import Request, Response, Turn
from memory.outcomes import NotFound, Refused

Handler = Callable[[Turn, Request], Awaitable[Response]]

HANDLERS: dict[Intent, Handler] = {
    Intent.REMEMBER: remember.remember,
    Intent.CORRECT: changes.correct,
    Intent.FORGET: changes.forget,
    Intent.ARCHIVE: changes.archive,
    Intent.ERASE: changes.erase,
    Intent.MOVE: changes.move,
    Intent.RESTORE: changes.restore,
    Intent.UNDO: changes.undo,
    Intent.LIST: lists.list_memories,
    Intent.REMOVED: lists.removed,
    Intent.WHY: lists.why,
    Intent.INDEX: index.index,
    Intent.UNLIST: index.unlist,
    Intent.TIDY: tidy.tidy,
    Intent.NEW: preferences.new_topic,
    Intent.SET: preferences.set_preference,
    Intent.PERSONA: persona.persona,
    Intent.SCREEN: screen.screen,
    Intent.EXPORT: export.export,
    Intent.TOKEN: token.token,
    Intent.HELP: help.help,
}


async def run(turn: Turn, request: Request) -> Response:
    try:
        return await HANDLERS[request.command.intent](turn, request)
    except Stop as stop:
        return stop.response
    except Refused as refused:
        return refusals.refused(turn, refused)
    except BadDates as bad:
        return refusals.bad_dates(turn, bad)
    except NotFound:
        return refusals.not_found(turn, request.command.intent)
