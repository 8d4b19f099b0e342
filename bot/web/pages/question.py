"""Trying a question: the answer that chat would give, and why. Nothing is recorded or learned."""

from fastapi import APIRouter
from fastapi.responses import Response

from bot.commands import WouldChange
from bot.web.asked import safe
from bot.web.reasons import Reasons
from bot.web.visit import Glancing

router = APIRouter(prefix="/{place}")

_QUESTION_LENGTH = 500


@router.get("/try")
async def try_question(visit: Glancing, q: str = "") -> Response:
    app, t, question = visit.browser.app, visit.t, safe(q, _QUESTION_LENGTH)

    def page(answer: str = "", reasons: Reasons | None = None, instead: str = "") -> Response:
        return visit.page("try", "try", question=question, answer=answer, reasons=reasons, instead=instead)

    if not question or visit.browser.is_cross_site:  # A link from elsewhere must not spend a model's replies.
        return page()
    if visit.view.asker.platform not in app.platforms.adapters:
        return page(instead=t("I cannot answer that now. Try again in a moment."))
    try:
        trial = await app.dry_run.ask(visit.view, question, t.locale)
    except WouldChange:
        return page(instead=t("In the chat I would take that as a command. Here it does nothing."))
    if not trial.response.text:
        return page(instead=t("I cannot answer that now. Try again in a moment."))
    return page(trial.response.text, await Reasons.of(visit, question, trial))
