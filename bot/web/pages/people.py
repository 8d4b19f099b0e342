"""Who owns what in a group, and who is away."""

from collections.abc import Sequence

from fastapi import APIRouter
from fastapi.responses import Response

from bot.web.asked import asked
from bot.web.cards import sheet
from bot.web.members import Citing, Member
from bot.web.turns import turn_in_group
from bot.web.visit import Glancing, Visit
from memory.model import Person
from memory.team.absences import WEEK
from memory.team.duties import Duty
from memory.team.handover import is_of_this_group
from memory.text.tokens import fold

router = APIRouter(prefix="/{place}/people")

_A_PAGE = 20
_MOST_AWAY = 12
_FEW = 3
"""For so few people each day of the week is looked at, and for more only today."""


@router.get("")
async def people(visit: Glancing, q: str = "", page: int = 1) -> Response:
    """Only those who own something or are away are listed, so the page does not grow with the group."""
    core, view, turn, words = visit.core, visit.view, await turn_in_group(visit), asked(visit, q)
    duties = list(filter(is_of_this_group, await core.duties.in_group(view)))
    owners = await _matching(visit, duties, words) if words else _by_owner(duties)
    shown = sheet(list(owners), page, _A_PAGE)

    left = {person for person in shown.items if await core.members.has_left(view, person)}
    absences = {} if words or shown.number > 1 else await core.absences.this_week(view, most=_MOST_AWAY + 1)
    others = [person for person in shown.items if person not in absences]
    absences |= await core.absences.within(view, others, WEEK if len(shown.items) <= _FEW else 1)

    sources = [duty.source for person in shown.items for duty in owners[person]]
    citing = await Citing.load(visit, turn, [*sources, *(absence.sources[0] for absence in absences.values())])
    soonest = sorted(absences, key=lambda person: (absences[person].period.start, fold(person.name)))
    away = {person: await citing.away(person, absences[person], duties) for person in soonest}
    return visit.page(
        "people",
        "people",
        question=words,
        sheet=shown,
        away=list(away.values())[:_MOST_AWAY],
        more_away=len(away) > _MOST_AWAY,
        members=[
            Member(person, [await citing.duty(duty) for duty in owners[person]], person in left, away.get(person))
            for person in shown.items
        ],
    )


async def members_named(visit: Visit, words: str) -> list[Person]:
    """The present members whom these words may mean."""
    named = {person.key: person for each in await visit.core.members.named(visit.view, words) for person in each.people}
    present = await visit.core.membership.among(visit.view.group, named) if visit.view.group else ()
    return [person for key, person in named.items() if key in present]


def _by_owner(duties: Sequence[Duty]) -> dict[Person, list[Duty]]:
    owners: dict[Person, list[Duty]] = {}
    for duty in sorted(duties, key=lambda duty: (fold(duty.owner.name), duty.owner.key)):
        owners.setdefault(duty.owner, []).append(duty)
    return owners


async def _matching(visit: Visit, duties: Sequence[Duty], words: str) -> dict[Person, list[Duty]]:
    """The members that the words name, whether or not they own anything, and then the duties that hold the words."""
    parts, owners = fold(words).split(), _by_owner(duties)
    held = [duty for duty in duties if all(part in fold(f"{duty.owner.name} {duty.statement}") for part in parts)]
    named = {person: owners.get(person, []) for person in await members_named(visit, words)}
    return named | {person: theirs for person, theirs in _by_owner(held).items() if person not in named}
