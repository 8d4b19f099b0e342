"""The commands that show and arrange the index."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.lists import paged
from bot.commands.phrasing import labels_for, lines
from bot.commands.targets import target
from bot.language.grammar.targets import read_target
from bot.language.intents import IndexAction
from bot.language.labels import Labels
from bot.turn import Outcome, Request, Response, Turn
from memory.model import Memory


async def index(turn: Turn, request: Request) -> Response:
    if request.command.action is IndexAction.SHOW:
        return await _show(turn, request)
    return await _ACTIONS[request.command.action](turn, request)


async def unlist(turn: Turn, request: Request) -> Response:
    turn, memory = await target(turn, request)
    done = await turn.core.index.unlist(turn.view, memory.id)
    return _done(
        turn.t("#{id} is off the index. It is still in use, and I recall it when it is relevant.", id=memory.id),
        done.memory,
    )


async def _show(turn: Turn, request: Request) -> Response:
    """Show the index, and renew this topic's snapshot of it."""
    core, t = turn.core, turn.t
    await core.index.snapshot(turn.view, turn.topic, renew=True)
    wanted = request.command.scope
    if entries := [memory for memory in await core.index.entries(turn.view) if wanted in (None, memory.scope)]:
        return await paged(turn, request, t("The index:"), entries, _layout)
    return Response(Outcome.LISTED, t("The index is empty."), listed=())


async def _tidy(turn: Turn, request: Request) -> Response:
    await turn.core.index.tidy(turn.view)
    shown = await _show(turn, replace(request, command=replace(request.command, action=IndexAction.SHOW)))
    text = lines(turn.t("Rules and the most used memories now come first."), shown.text)
    return replace(shown, outcome=Outcome.DONE, text=text, quiet=False)


async def _add(turn: Turn, request: Request) -> Response:
    core, words = turn.core, request.command.text or request.command.target.words
    if words and not words.startswith("#"):
        matching = await core.reading.listing(turn.view, about=await core.query(words))
    else:
        wanted = replace(request.command, target=read_target(words)) if words else request.command
        turn, memory = await target(turn, replace(request, command=wanted))
        matching = [memory]
    added = tuple(await core.index.add(turn.view, matching))
    text = lines(turn.t("On the index:"), _layout(await labels_for(turn, added), added, 1))
    return Response(Outcome.DONE, text, shown=added, listed=tuple(memory.id for memory in added))


async def _move(turn: Turn, request: Request) -> Response:
    turn, memory = await target(turn, request)
    done = await turn.core.index.place(turn.view, memory.id, request.command.position or 1)
    return _done(turn.t("Moved “{name}” in the index.", name=memory.name), done.memory)


async def _name(turn: Turn, request: Request) -> Response:
    turn, memory = await target(turn, request)
    done = await turn.core.index.rename(turn.view, memory.id, request.command.text, request.command.hint)
    return _done(turn.t("#{id} is now called “{name}” in the index.", id=memory.id, name=done.memory.name), done.memory)


_ACTIONS = {IndexAction.TIDY: _tidy, IndexAction.ADD: _add, IndexAction.MOVE: _move, IndexAction.NAME: _name}


def _done(text: str, memory: Memory) -> Response:
    return Response(Outcome.DONE, text, shown=(memory,), touched=memory)


def _layout(labels: Labels, entries: Sequence[Memory], first: int) -> str:
    return lines(
        *(
            " · ".join(filter(None, (f"{number}. {memory.name}", memory.hint, labels.scope(memory), f"#{memory.id}")))
            for number, memory in enumerate(entries, first)
        )
    )
