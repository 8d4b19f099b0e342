"""Follows a change that is told or ordered in the speaker's own words: "standup moved to 10:15", "no, make it 4"."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot import commands
from bot.commands import proposed
from bot.commands.phrasing import placed
from bot.commands.refusals import refused
from bot.conversation.tool_calls import Flush
from bot.language.grammar.marked import forgets_nothing
from bot.language.grammar.message import read_message
from bot.language.intents import Command, Intent
from bot.learning.forecast import will_be_learned
from bot.pipeline import affected, earnest
from bot.pipeline.affected import Affected
from bot.turn import IGNORED, Outcome, Proposed, QuestionKind, Request, Response, Turn
from memory import access
from memory.editing.choosing import is_order
from memory.model import Memory, Origin, Role, Scope
from memory.outcomes import Done, NotFound, Refused
from memory.search.corpus import Query
from memory.text.offloading import offload_if_long
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act, Bearing

_JUDGED = (Intent.CORRECT, Intent.FORGET)
_MAY_BE_SENSITIVE = 0.2
_SECOND_THOUGHTS = timedelta(minutes=15)


async def follow(turn: Turn, query: Query, flush: Flush) -> Response | None:
    """Make or offer the change that a message to the bot brings. None if it brings none."""
    act, request = turn.reading, Request(Command(Intent.CORRECT), turn.message.at, quote=turn.message.quote)
    if act is None or not await offload_if_long([turn.message.text], earnest.may_be, turn.message.text, act):
        return None
    if not (found := await affected.find(turn, request, query)):
        return None
    if found[0].proposal.change is Bearing.DROP and forgets_nothing(read_message(turn.message.text)):
        return None
    if found[0].proposal.change is Bearing.SAME:
        return await placed(turn, request, Done(None, found[0].memory)) if _is_sure(found) else None
    if not is_order(act) and all(_was_picked_up(each.memory) for each in found) and await will_be_learned(turn):
        return None
    spreads = not is_order(act) and _would_spread(turn, found[0], act)
    if _is_sure(found) and (spreads or not await earnest.surely_is(turn, as_order=is_order(act))):
        found = [found[0].in_doubt()]
    turn = await _to_change(turn)
    # A statement that is only asked about stays talk, so that after a "no" it is still searched and learned from.
    is_command = _is_sure(found) or is_order(act)
    if not turn.view.grants or (is_command and not await turn.core.recording.recast_as_command(turn.message)):
        if turn.view.cause.event is not None:
            await turn.core.inbox.finish(turn.view.cause.event)
        return IGNORED
    if is_command:
        await flush(turn.view)
    return await _respond(turn, request, found)


async def reconsider(turn: Turn, request: Request, response: Response) -> Response:
    """Return a better response to a command, if its words found no memory or no fact and the judge does."""
    command, question = request.command, response.question
    is_open = command.intent in _JUDGED and not (request.literal or request.chosen or command.target.several)
    if not is_open or command.kind or response.outcome not in (Outcome.NOT_FOUND, Outcome.AMBIGUOUS):
        return response
    removes = command.intent is Intent.FORGET
    found = await affected.find(turn, request, is_command=True)
    found = [
        each for each in found if each.proposal.change is not Bearing.SAME and bool(each.proposal.dropped) is removes
    ]
    if _is_sure(found) and not await earnest.surely_is(turn, as_order=True):
        found = [found[0].in_doubt()]
    is_dead_end = question is None or (question.asking is QuestionKind.PART and not removes)
    if not (_is_sure(found) or (is_dead_end and any(removes or each.proposal.text for each in found))):
        return response
    return await _respond(await _to_change(turn), Request(Command(command.intent), request.said_at), found)


async def taken_back(turn: Turn) -> Request | None:
    """Return an undo, if the message is a "just kidding" and the speaker's last word here was a change."""
    if not await offload_if_long([turn.message.text], earnest.only_jokes, turn.message.text):
        return None
    try:
        last = await turn.core.lifecycle.last_change((await _to_change(turn)).view)
    except (NotFound, Refused):
        return None
    window = await turn.core.history.window(turn.view, turn.topic)
    talk = (each for each in window if each.role is Role.TALK and each.key != turn.message.key)
    has_talked_since = any(each.author == turn.view.asker.key and each.at > last.at for each in talk)
    is_fresh = turn.view.now - last.at <= _SECOND_THOUGHTS
    return Request(Command(Intent.UNDO), turn.message.at) if is_fresh and not has_talked_since else None


async def _to_change(turn: Turn) -> Turn:
    return turn.seeing(await turn.core.gate.again(turn.view, mentions=turn.mentions, to_change=True))


def _was_picked_up(memory: Memory) -> bool:
    """Whether it was learned about the speaker, who never asked for it. Learning keeps such a one up to date."""
    return memory.origin is Origin.LEARNED and memory.scope.traits.has_owner


def _would_spread(turn: Turn, found: Affected, act: Judgement[Act]) -> bool:
    """Whether the new words would reach people beyond the place where they were said, and are not plainly fit to."""
    group, scope = turn.view.group, found.memory.scope
    if scope is Scope.WORKSPACE:
        return True  # What has changed for one team may not have for all.
    if group is None:
        return scope is not Scope.PRIVATE and not found.proposal.dropped
    is_confided = not group.is_open or act.chance(Act.SENSITIVE) >= _MAY_BE_SENSITIVE
    return scope is Scope.PUBLIC and is_confided and not found.proposal.dropped


def _is_sure(found: Sequence[Affected]) -> bool:
    return len(found) == 1 and found[0].proposal.sure


async def _respond(turn: Turn, request: Request, found: Sequence[Affected]) -> Response:
    intent = Intent.FORGET if all(each.proposal.change is Bearing.DROP for each in found) else Intent.CORRECT
    request = replace(request, command=Command(intent), proposed=tuple(map(_proposed, found)))
    if _is_sure(found):
        return replace(await commands.run(turn, replace(request, chosen=found[0].memory.id)), intent=intent)
    try:
        if len(found) == 1:
            access.check_change(turn.view, found[0].memory)
    except Refused as no:
        return replace(refused(turn, no), intent=intent)
    return replace(await proposed.ask(turn, request, [each.memory for each in found]), intent=intent)


def _proposed(found: Affected) -> Proposed:
    memory, proposal = found.memory, found.proposal
    is_cancelled = proposal.change is Bearing.ENDS and memory.period and not proposal.text
    intent = Intent.ARCHIVE if is_cancelled else Intent.FORGET if proposal.dropped else Intent.CORRECT
    return Proposed(memory.id, memory.revision, intent, proposal.text, tuple(str(p.start) for p in proposal.dropped))
