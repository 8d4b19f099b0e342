"""Trying a question: what a reply would draw on, and why. Nothing is recorded or learned."""

from dataclasses import replace
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import Response

from bot.conversation.retrieve import with_members_asked_about
from bot.language import grammar
from bot.web.cards import Card, cards
from bot.web.highlight import TextRun, stretches
from bot.web.visit import Glancing, Visit
from memory.memories.reading import Recollection
from memory.secrets import mask
from memory.text.normalize import clean

router = APIRouter(prefix="/{place}")

_QUESTION_LENGTH = 500


class RecalledCard(NamedTuple):
    card: Card
    stretches: list[TextRun]
    why: str


@router.get("/try")
async def try_question(visit: Glancing, q: str = "") -> Response:
    core, question = visit.core, mask(clean(q)[:_QUESTION_LENGTH]).strip()
    if not question:
        return visit.page("try", "try", question="")
    view = await with_members_asked_about(core, visit.view, question)
    query = None if grammar.is_filler(question) else await core.query(question)
    limit = visit.browser.app.settings.chat.relevant_memories
    found = await core.reading.recall(view, query, limit=limit, members=view is not visit.view)
    visit = replace(visit, view=view)
    return visit.page(
        "try",
        "try",
        question=question,
        relevant=[_explain(visit, card, question, found) for card in await cards(visit, found.in_point)],
        standing=await cards(visit, [memory for memory in found.standing if memory not in found.in_point]),
    )


def _explain(visit: Visit, card: Card, question: str, found: Recollection) -> RecalledCard:
    t, memory, parts = visit.t, card.memory, stretches(card.text, question)
    opposed = any(memory.key == other.contradicts or other.key == memory.contradicts for other in found.in_point)
    if words := dict.fromkeys(part.text for part in parts if part.matched):
        why = t("Words in common: {words}", words=t.listing(words))
    elif opposed:
        why = t("It is one of two memories that disagree, which are shown together.")
    else:
        why = t("It is close in meaning, with no word in common.")
    return RecalledCard(card, parts, why)
