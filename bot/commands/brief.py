"""`brief`: what a newcomer should know of a group, each item with its source."""

from collections.abc import Sequence

from bot.commands.citing import Cited, cite_memory, cite_owners, labels_of, response_citing
from bot.commands.phrasing import lines
from bot.commands.quotations import lead_up, quotation
from bot.commands.refusals import refusal
from bot.language.labels import Labels
from bot.turn import Outcome, Request, Response, Turn
from memory.catchup import Highlight
from memory.model import Kind
from memory.outcomes import Reason
from memory.team.duties import Duty
from memory.text.normalize import shorten

_RULES, _DUTIES, _OTHERS = 8, 12, 5
"""How many items a part has at most."""
_ALL_DUTIES = 40
_LINE = 170


async def brief(turn: Turn, request: Request) -> Response:
    t, group = turn.t, turn.view.group
    if group is None:
        return refusal(Reason.GROUP_ONLY.value, t("A brief is about one group. Ask me for it in that group."))
    found = await turn.core.briefing.read(turn.view, turn.topic, whole_room=turn.settings.conversation.whole_room)
    if request.command.kind is Kind.DUTY:
        return await _owners(turn, found.duties)
    rules, duties = found.rules[:_RULES], found.duties[:_DUTIES]
    coming, decisions, facts = found.coming[:_OTHERS], found.decisions[:_OTHERS], found.facts[:_OTHERS]
    sources = [*rules, *(duty.source for duty in duties), *coming, *(each.message for each in decisions), *facts]
    if not sources:
        text = t("I have nothing for a newcomer here yet. Tell me a rule or who owns what with “remember that…”.")
        return Response(Outcome.LISTED, text, listed=(), quiet=True)
    labels = await labels_of(turn, sources)
    owners = await cite_owners(turn, labels, duties)
    parts = [
        (t("Rules:"), [cite_memory(turn, labels, memory) for memory in rules], len(found.rules)),
        (t("Who owns what:"), owners, len(owners) + len(found.duties[_DUTIES:])),
        (t("Coming up:"), [cite_memory(turn, labels, memory) for memory in coming], len(found.coming)),
        (t("Decided lately:"), [await _decision(turn, labels, each) for each in decisions], len(found.decisions)),
        (t("Worth knowing:"), [cite_memory(turn, labels, memory) for memory in facts], len(found.facts)),
    ]
    is_cut = any(total > len(items) for _, items, total in parts)
    text = lines(
        t("What to know in {group}:", group=group.name),
        *(_part(turn, title, items, total) for title, items, total in parts if items),
        t("Ask me about any subject, or see all the memories with “/memory list”.") if is_cut else "",
    )
    return response_citing(Outcome.LISTED, text, [item for _, items, _ in parts for item in items])


async def _owners(turn: Turn, duties: Sequence[Duty]) -> Response:
    """Answer "who owns what?", which asks for that part alone."""
    if not duties:
        return Response(Outcome.LISTED, turn.t("I have nothing on that."), listed=(), quiet=True)
    labels = await labels_of(turn, [duty.source for duty in duties[:_ALL_DUTIES]])
    items = await cite_owners(turn, labels, duties[:_ALL_DUTIES])
    text = _part(turn, turn.t("Who owns what:"), items, len(items) + len(duties[_ALL_DUTIES:]))
    return response_citing(Outcome.LISTED, text, items)


def _part(turn: Turn, title: str, items: Sequence[Cited], total: int) -> str:
    more = total - len(items)
    return lines(
        title, *(f"• {item.line}" for item in items), "• " + turn.t("and {count} more", count=more) if more else ""
    )


async def _decision(turn: Turn, labels: Labels, item: Highlight) -> Cited:
    said = await quotation(turn, labels, item.message, shorten(item.message.text, _LINE))
    return Cited(" → ".join([*lead_up(turn, item.lead_up), said]), (*item.lead_up, item.message))
