"""Handing what a member owns to another: the changes are shown first, and only those that were ticked are made."""

import hashlib
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, Path
from fastapi.responses import Response

from bot.web import outcomes
from bot.web.asked import asked
from bot.web.highlight import TextRun, stretches
from bot.web.members import Citing
from bot.web.pages.people import members_named
from bot.web.turns import turn_in_group
from bot.web.visit import Visit, Visiting
from memory.model import Person
from memory.outcomes import NotFound, Refused
from memory.team.duties import Duty
from memory.team.handover import Transfer, is_the_groups, stays

router = APIRouter(prefix="/{place}/people/{key}/handover")

Key = Annotated[int, Path(ge=1, lt=2**31)]

_TICKED = "_give-"
_MOST_QUOTED = 5
_MOST_NAMESAKES = 12


class Offer(NamedTuple):
    field: str
    old: str
    new: list[TextRun]
    adds: bool
    """The old words are not the group's to change, so they stay beside the new."""


@router.get("")
async def show(visit: Visiting, key: Key, q: str = "") -> Response:
    duties = await _owned(visit, key)
    return await _page(visit, duties, asked(visit, q)) if duties else visit.go("people")


@router.post("")
async def give(visit: Visiting, key: Key, to: Annotated[str, Form(alias="_to")]) -> Response:
    t, handover, view = visit.t, visit.core.handover, visit.view
    if not (duties := await _owned(visit, key)):
        return await visit.back([t("There is nothing left to hand over.")], changed=False)
    giver, receivers = duties[0].owner, await members_named(visit, to)
    ticked = {name for name in visit.typed if name.startswith(_TICKED)}
    if not ticked:
        return await _page(visit, duties, to, t("Tick what is to be handed over."))
    try:
        plan = await handover.plan(view, giver, receivers[0]) if len(receivers) == 1 else []
        chosen = [transfer for transfer in plan if _field(transfer) in ticked]
        if len(chosen) < len(ticked):
            return await _page(visit, duties, to, t("Some of this has changed meanwhile, so I have changed nothing."))
        given = await handover.give(view, chosen)
    except Refused as refused:
        return await _page(visit, duties, to, outcomes.refusal(t, refused))
    left, unquoted = len(await handover.owned(view, giver)), len(given[_MOST_QUOTED:])
    notice = [
        t("Handed from {giver} to {receiver}:", giver=giver.name, receiver=receivers[0].name),
        *[t("#{id}: “{text}”", id=m.id, text=await outcomes.quote(visit, m)) for _, m in given[:_MOST_QUOTED]],
        t("and {count} more", count=unquoted) if unquoted else "",
        t.plural("{name} still has {count} item here.", "{name} still has {count} items here.", left, name=giver.name)
        if left
        else "",
    ]
    return visit.go("people", notice, undoable=True)


async def _owned(visit: Visit, key: int) -> list[Duty]:
    """A key opens no name: someone who owns nothing here looks like nobody."""
    if visit.view.group is None:
        raise NotFound
    giver = (await visit.core.directory.people([key])).get(key)
    return await visit.core.handover.owned(visit.view, giver) if giver else []


async def _page(visit: Visit, duties: list[Duty], words: str, hitch: str = "") -> Response:
    t, giver, status = visit.t, duties[0].owner, 409 if hitch else 200
    words = words or visit.typed.get("_to", "")
    meant = [person for person in await members_named(visit, words) if person.key != giver.key] if words else []
    settled = [person for person in meant if _mention(person) == visit.typed.get("_to")]
    receiver = next(iter(settled), meant[0] if len(meant) == 1 else None)
    if words and not meant:
        hitch = t("I know no other member here called “{name}”.", name=words)
    try:
        plan = await visit.core.handover.plan(visit.view, giver, receiver) if receiver else []
    except Refused as refused:
        plan, receiver, hitch = [], None, outcomes.refusal(t, refused)
    citing = await Citing.load(visit, await turn_in_group(visit), [duty.source for duty in duties])
    return visit.page(
        "handover",
        "people",
        status,
        question=receiver.name if receiver and words == _mention(receiver) else words,
        hitch=hitch,
        giver=giver,
        receiver=receiver,
        namesakes=meant[:_MOST_NAMESAKES] if len(meant) > 1 and not receiver else [],
        offers=[await _offer(visit, transfer, receiver) for transfer in plan] if receiver else [],
        staying=[await citing.duty(duty) for duty in duties if stays(duty, plan)],
        resumed=bool(settled),
    )


async def _offer(visit: Visit, transfer: Transfer, receiver: Person) -> Offer:
    new = stretches(await visit.named(transfer.new), receiver.name)
    return Offer(_field(transfer), await visit.named(transfer.old), new, not is_the_groups(transfer.source))


def _field(transfer: Transfer) -> str:
    """A checkbox's name, which stands for the change exactly as it was shown."""
    return _TICKED + hashlib.sha256(ascii((transfer.id, transfer.old, transfer.new)).encode()).hexdigest()[:24]


def _mention(person: Person) -> str:
    return f"<@{person.id}>"
