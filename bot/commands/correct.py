"""The `correct` command: changes one fact of a memory, adds to its list, or sets its options."""

import asyncio
from dataclasses import replace

from bot.commands.facts import picked, which_fact
from bot.commands.phrasing import Stop, brief, lines, placed
from bot.commands.remember import doubted, save_options
from bot.commands.targets import target
from bot.drafts import prepare, rewritten, with_options
from bot.language.intents import Target
from bot.language.statements import Doubt
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.editing.correcting import Correction, Unclear, extended
from memory.model import Draft, Memory
from memory.text.tokens import tokenize


async def correct(turn: Turn, request: Request) -> Response:
    if not request.command.text and (request.literal or request.command.kind):
        return await _set_options(turn, request)
    said = turn.core.writing.vet(Draft(request.command.text)).text
    is_unnamed = request.command.target == Target() and not request.chosen
    turn, old = await target(turn, request)
    access.check_change(turn.view, old)
    request = replace(request, chosen=old.id)
    text = await asyncio.to_thread(_new_text, turn, request, old, said, is_unnamed)  # A long list takes a while.
    draft = prepare(text, old.scope, replace(save_options(turn, request), old=old.draft))
    if isinstance(draft, Doubt):
        return doubted(turn, request, draft)
    return await placed(turn, request, await turn.core.writing.correct(turn.view, old.id, draft, revision=old.revision))


async def _set_options(turn: Turn, request: Request) -> Response:
    turn, old = await target(turn, request)
    draft = with_options(old.draft, save_options(turn, request))
    return await placed(turn, request, await turn.core.writing.correct(turn.view, old.id, draft, revision=old.revision))


def _new_text(turn: Turn, request: Request, old: Memory, said: str, is_unnamed: bool) -> str:
    """Return the memory's text as corrected, or else stop and ask."""
    t, command = turn.t, request.command
    if command.adds:
        result = extended(old.text, said, command.target.words)
    else:
        correction = Correction(said, command.target.words, command.old, maybe_whole=not command.fragment)
        result = rewritten(old.draft, correction, picked(request, old))
    if isinstance(result, Unclear):
        if result.candidates and not request.parts:
            raise Stop(which_fact(turn, request, old, result.candidates))
        text = t("I cannot tell which part of #{id} to change. Say it whole: /memory correct #{id} => …", id=old.id)
        text = lines(text, t("“{text}”", text=brief(old)))
        raise Stop(Response(Outcome.AMBIGUOUS, text, shown=(old,), touched=old))
    is_sure = result.sure and not (is_unnamed and _has_little_of(result.text, old.text))
    if not is_sure and result.text != request.approved:
        text = lines(
            t("#{id}: “{text}”", id=old.id, text=brief(old)),
            t("Shall I change it to this? “{text}”", text=result.text),
        )
        question = Question(QuestionKind.CONFIRM, replace(request, approved=result.text))
        raise Stop(Response(Outcome.AMBIGUOUS, text, shown=(old,), question=question, touched=old))
    return result.text


def _has_little_of(text: str, old: str) -> bool:
    """A correction that names no memory goes to the latest, and may be meant for another."""
    words = set(tokenize(old))
    return 3 * len(words.intersection(tokenize(text))) < len(words)
