"""Keeps how one member wants to be answered from binding their group, or being refused as private."""

from dataclasses import replace

from bot.language.cues import CuedText
from bot.language.statements import HEAD, REMARK, kind_of
from bot.turn import Request, Turn
from memory.model import Kind, Scope
from memory.understanding.labels import Act

_SURE_ENOUGH = {Kind.FACT: 0.35, Kind.RULE: 0.35, Kind.PROFILE: 0.7, Kind.DUTY: 0.7}
"""For the reader to overrule the kind that the rules find. It needs less where theirs would bind everyone."""


async def is_own_style(turn: Turn, text: str, *, for_me: bool = False) -> bool:
    """Whether a text says how its speaker wants to be answered. With `for_me`, other words have said whose it is."""
    cued = CuedText.of(text[:HEAD])
    if len(text.encode(errors="replace")) > REMARK or not (for_me or cued.has("me")):
        return False
    if (kind := kind_of(cued)) not in _SURE_ENOUGH:
        return kind is Kind.STYLE
    readings = await turn.core.understanding.read([text]) or ()
    return any(each.label is Act.STYLE and each.chance(Act.STYLE) >= _SURE_ENOUGH[kind] for each in readings)


async def as_own_style(turn: Turn, request: Request) -> Request:
    """Return a request to remember with the kind and the scope of a personal style, if it is one."""
    command, in_words = request.command, turn.view.group is not None and not request.literal
    for_me = in_words and command.scope is Scope.PRIVATE and CuedText.of(turn.message.text[:HEAD]).has("just_for_me")
    if command.kind not in (None, Kind.STYLE) or not await is_own_style(turn, command.text, for_me=for_me):
        return request
    return replace(request, command=replace(command, kind=Kind.STYLE, scope=Scope.LOCAL if for_me else command.scope))
