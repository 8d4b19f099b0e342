"""`handover`: lists what a member owns in a group, and gives it to another."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import buttons
from bot.commands.citing import Cited, cite_duty, labels_of, name_of, response_citing
from bot.commands.phrasing import Stop, brief, lines
from bot.commands.refusals import refusal
from bot.language.intents import Command, Target
from bot.language.wording import N_
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.model import Person
from memory.outcomes import Reason, Refused
from memory.team.duties import Duty
from memory.team.handover import Transfer, is_the_groups, stays
from memory.text.normalize import shorten

_MOST = 40
"""The most items in one reply. The rest come up when the handover is asked for again."""
_TANGLED = N_("A new name alone would not do for these. Change them with “/memory correct”:")
_NOT_THE_GROUPS = N_("I cannot word these for someone else. Name a new owner with “remember that…”:")
_LINE = 200


async def handover(turn: Turn, request: Request) -> Response:
    t = turn.t
    if turn.view.group is None:
        return refusal(Reason.GROUP_ONLY.value, t("A handover is made in one group. Ask me for it in that group."))
    giver, receiver = await _between(turn, request.command)
    duties = await turn.core.handover.owned(turn.view, giver)
    if not duties:
        return Response(Outcome.LISTED, t("I know of nothing that {name} owns here.", name=giver.name), listed=())
    if receiver is None or receiver.key == giver.key:
        return await _listed(turn, request, giver, duties)
    try:
        transfers = await turn.core.handover.plan(turn.view, giver, receiver)
    except Refused as refused:
        if refused.reason is not Reason.NOT_MEMBER:
            raise
        text = t("I cannot confirm that {name} is in this group, so I have changed nothing.", name=receiver.name)
        return refusal(Reason.NOT_MEMBER.value, text)
    if request.parts:
        return await _give(turn, giver, receiver, [each for each in transfers if each.id in request.parts])
    return await _offer(turn, request, giver, receiver, transfers, duties)


async def _between(turn: Turn, command: Command) -> tuple[Person, Person | None]:
    """Return who hands over, by default the asker, and to whom, if that was said."""
    giver, *others = await _named(turn, command.target.words) if command.target.words else [turn.view.asker]
    others += await _named(turn, command.text) if command.text else []
    return giver, others[-1] if others else None


async def _named(turn: Turn, words: str) -> list[Person]:
    """Namesakes have been asked about by now."""
    if people := [naming.person for naming in await turn.core.members.named(turn.view, words) if naming.person]:
        return people
    text = turn.t("I know nobody here called “{name}”. Mention them, and ask again.", name=shorten(words, 80))
    raise Stop(Response(Outcome.NOT_FOUND, text))


async def _listed(turn: Turn, request: Request, giver: Person, duties: Sequence[Duty]) -> Response:
    t, items = turn.t, await _cited(turn, duties)
    text = lines(
        t("What {name} owns here:", name=await name_of(turn, giver)),
        *(f"• {item.line}" for item in items),
        "• " + t("and {count} more", count=len(duties) - len(items)) if len(duties) > len(items) else "",
        t("To hand any of it over, tell me who takes it. You can then pick."),
    )
    question = Question(QuestionKind.RECEIVER, _settled(request, giver, None), (giver.id,))
    return replace(response_citing(Outcome.LISTED, text, items), question=question, quiet=False)


async def _offer(
    turn: Turn, request: Request, giver: Person, receiver: Person, transfers: Sequence[Transfer], duties: Sequence[Duty]
) -> Response:
    t, offered = turn.t, transfers[:_MOST]
    rest, staying = await _staying(turn, [duty for duty in duties if stays(duty, transfers)])
    if not offered:
        return replace(response_citing(Outcome.LISTED, rest, staying), quiet=False)
    text = lines(
        t("From {giver} to {receiver}:", giver=giver.name, receiver=receiver.name),
        *(f"{n}. {_change(turn, each)}" for n, each in enumerate(offered, 1)),
        t("and {count} more", count=len(transfers) - len(offered)) if len(transfers) > len(offered) else "",
        rest,
        t("Say “yes” for all, or pick some, as in “1 and 3”. I have changed nothing yet.")
        if len(offered) > 1
        else t("Say “yes” or “no”. I have changed nothing yet."),
    )
    items = [*(Cited("", (each.source,)) for each in offered), *staying]
    ids = tuple(each.id for each in offered)
    asking = QuestionKind.PART if len(ids) > 1 else QuestionKind.CONFIRM
    question = Question(asking, replace(_settled(request, giver, receiver), parts=ids), ids)
    return replace(response_citing(Outcome.AMBIGUOUS, text, items), question=question, quiet=False)


def _settled(request: Request, giver: Person, receiver: Person | None) -> Request:
    """Mentions keep an answer to these people, whoever joins or is renamed meanwhile."""
    giving, receiving = f"<@{giver.id}>", f"<@{receiver.id}>" if receiver else ""
    return replace(request, command=replace(request.command, target=Target(words=giving), text=receiving))


async def _give(turn: Turn, giver: Person, receiver: Person, transfers: Sequence[Transfer]) -> Response:
    t, shown = turn.t, tuple(memory for _, memory in await turn.core.handover.give(turn.view, transfers))
    left = await turn.core.handover.owned(turn.view, giver)
    text = lines(
        t("Handed from {giver} to {receiver}:", giver=giver.name, receiver=receiver.name),
        *(t("#{id}: “{text}”", id=memory.id, text=brief(memory)) for memory in shown),
        t.plural(
            "{name} still has {count} item here.", "{name} still has {count} items here.", len(left), name=giver.name
        )
        if left
        else "",
    )
    return Response(Outcome.UPDATED, text, shown=shown, buttons=(buttons.undo(turn, shown[0]),), listed=())


async def _staying(turn: Turn, duties: Sequence[Duty]) -> tuple[str, list[Cited]]:
    """Word what a handover cannot change, with the way to pass it on."""
    shared = [duty for duty in duties if is_the_groups(duty.source)]
    paragraphs, items = [], []
    for title, some in ((_TANGLED, shared), (_NOT_THE_GROUPS, [duty for duty in duties if duty not in shared])):
        if cited := await _cited(turn, some):
            paragraphs += [turn.t(title), *(f"• {item.line}" for item in cited)]
            items += cited
    return lines(*paragraphs), items


async def _cited(turn: Turn, duties: Sequence[Duty]) -> list[Cited]:
    labels = await labels_of(turn, [duty.source for duty in duties[:_MOST]])
    return [await cite_duty(turn, labels, duty) for duty in duties[:_MOST]]


def _change(turn: Turn, transfer: Transfer) -> str:
    old, new = shorten(transfer.old, _LINE), shorten(transfer.new, _LINE)
    if is_the_groups(transfer.source):
        return turn.t("“{old}” → “{new}”", old=old, new=new)
    return turn.t("“{old}” stays as it is, and I add “{new}”", old=old, new=new)
