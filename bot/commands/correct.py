"""The `correct` command: changes what a memory says."""

from dataclasses import replace

from bot.commands.phrasing import Stop, placed
from bot.commands.refusals import refusal
from bot.commands.remember import doubted, save_options
from bot.commands.targets import target
from bot.drafts import period_for, prepare, with_options
from bot.language.statements import Doubt
from bot.turn import Request, Response, Turn
from memory import access
from memory.model import Draft, Memory
from memory.outcomes import Reason
from memory.search.compare import amend
from memory.text.tokens import tokenize


async def correct(turn: Turn, request: Request) -> Response:
    command = request.command
    if request.literal and not command.text:
        return await _set_options(turn, request)
    text = turn.core.writing.vet(Draft(command.text)).text
    turn, old = await target(turn, request)
    access.check_change(turn.view, old)
    options = replace(save_options(turn, request), old=old.draft, fragment=text if command.fragment else "")
    if command.fragment:
        text = _amended(turn, request, old, new_days=period_for(text, options) != old.period)
    draft = prepare(text, old.scope, options)
    if isinstance(draft, Doubt):
        return doubted(turn, replace(request, chosen=old.id), draft)
    return await placed(turn, request, await turn.core.writing.correct(turn.view, old.id, draft))


async def _set_options(turn: Turn, request: Request) -> Response:
    turn, old = await target(turn, request)
    draft = with_options(old.draft, save_options(turn, request))
    return await placed(turn, request, await turn.core.writing.correct(turn.view, old.id, draft, revision=old.revision))


def _amended(turn: Turn, request: Request, old: Memory, *, new_days: bool) -> str:
    """The old statement with its new value. A value alone would be a memory that means nothing."""
    command = request.command
    if amended := amend(old.text, command.text, command.old or command.target.words):
        return amended
    if new_days:
        return f"{old.period.title if old.period and old.period.title else old.text} ({command.text})"
    if set(tokenize(command.text)) & set(tokenize(old.text)):
        return command.text
    text = turn.t("I cannot tell which part of #{id} to change. Say it whole: /memory correct #{id} => …", id=old.id)
    raise Stop(replace(refusal(Reason.EMPTY.value, text), touched=old))
