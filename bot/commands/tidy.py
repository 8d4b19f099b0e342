"""`tidy`: propose merges of memories that say the same, and apply them once confirmed."""

from dataclasses import replace

from bot.commands.phrasing import brief, lines
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn


async def tidy(turn: Turn, request: Request) -> Response:
    t, tidying = turn.t, turn.core.tidying
    if request.confirmed:
        merged = await tidying.merge(turn.view, request.merges)
        text = t.plural(
            "Merged {count} pair. “Undo” takes it back.", "Merged {count} pairs. “Undo” takes it back.", len(merged)
        )
        return Response(Outcome.UPDATED, text, shown=tuple(merge.keep for merge in merged))
    merges = await tidying.propose(turn.view)
    if not merges:
        return Response(Outcome.UNCHANGED, t("I found no two memories here that say the same."))
    text = lines(
        t("These say the same:"),
        *(
            lines(
                f"{number}. " + t("Keep #{id}: “{text}”", id=merge.keep.id, text=brief(merge.keep)),
                "    " + t("Drop #{id}: “{text}”", id=merge.drop.id, text=brief(merge.drop)),
            )
            for number, merge in enumerate(merges, 1)
        ),
        t("Say “yes” to merge them all, or a number for one pair."),
    )
    pairs = tuple((m.keep.id, m.keep.revision, m.drop.id, m.drop.revision) for m in merges)
    shown = tuple(memory for merge in merges for memory in (merge.keep, merge.drop))
    return Response(
        Outcome.AMBIGUOUS, text, shown=shown, question=Question(QuestionKind.CONFIRM, replace(request, merges=pairs))
    )
