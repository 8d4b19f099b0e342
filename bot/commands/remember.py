"""The `remember` command: chooses a statement's scope, saves it and words the outcome."""

from dataclasses import replace
from typing import NamedTuple

from bot.commands import remember_this, to_do, which_day
from bot.commands.own_style import as_own_style
from bot.commands.phrasing import lines, placed
from bot.commands.refusals import refusal
from bot.commands.remember_this import PointedWords
from bot.commands.shelves import for_everyone, shelf_for
from bot.drafts import SaveOptions, is_appointment, period_for, prepare, quoted
from bot.language.intents import Command
from bot.language.statements import Doubt, assess
from bot.language.wording import N_
from bot.turn import Gesture, Outcome, Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.access import View
from memory.model import Draft, Kind, Memory, Scope, Shelf
from memory.outcomes import Done

DOUBTS = {
    Doubt.OPINION: N_("That sounds like an opinion of someone, which I would rather not keep."),
    Doubt.TRANSIENT: N_("That sounds like something that will soon be out of date, so I have not saved it."),
    Doubt.GUESS: N_("That sounds like a guess, and I would later repeat it as a fact. I have not saved it."),
    Doubt.PERSONAL: N_("That is someone else's personal information, which others could look up. I have not saved it."),
}


class Saving(NamedTuple):
    """What a request would save, and where."""

    request: Request
    view: View
    shelf: Shelf
    draft: Draft | Doubt


async def remember(turn: Turn, request: Request) -> Response:
    if not remember_this.points(request.command):
        if request.command.task:
            turn.core.writing.vet(Draft(request.command.text))
            return to_do.declined(turn, request)
        return await _save(turn, await _saving(turn, request))
    words = await remember_this.pointed_words(turn, request)
    request = words.pinned(request)
    if copy := await remember_this.saved_before(turn, request, words):
        known = await placed(turn, request, Done(None, copy))
        return replace(known, text="") if request.gesture is Gesture.REACTION else known  # They only joined in.
    with which_day.asking(turn, request):
        response = await _save(turn, await saving_of(turn, request, words))
    question = response.question and replace(response.question, request=request)
    link = await turn.link(words.message) if request.gesture and words.message else None
    return replace(response, text=lines(response.text, link or ""), question=question, quoted=request.messages)


async def saving_of(turn: Turn, request: Request, words: PointedWords) -> Saving:
    """Return what the words that a request points at would be saved as."""
    turn = turn.seeing(replace(turn.view, cause=replace(turn.view.cause, source=words.source)))
    command = replace(request.command, text=words.text)
    if turn.view.group and not words.own and (command.scope is None or command.scope.traits.has_owner):
        command = replace(command, scope=Scope.GROUP)  # Nobody's words make a personal memory for someone else.
    return await _saving(turn, replace(request, command=command), None if words.own else words.speaker)


async def _saving(turn: Turn, request: Request, speaker: str | None = None) -> Saving:
    """Where the text is someone else's words, `speaker` is their name, or empty if that is unknown."""
    command = request.command
    text = turn.core.writing.vet(Draft(command.text)).text
    request = await as_own_style(turn, request) if speaker is None else request
    options = save_options(turn, request)
    scope = _scope(turn, request, text, options)
    if speaker is not None and command.scope is Scope.WORKSPACE:
        scope = Scope.WORKSPACE  # Their "I" is not the asker.
    view, shelf = await shelf_for(turn, request, scope)
    access.check_add(view, shelf)
    draft = prepare(text, shelf.scope, options) if speaker is None else quoted(text, speaker, shelf.scope, options)
    return Saving(request, view, shelf, draft)


async def _save(turn: Turn, saving: Saving) -> Response:
    request, view, shelf, draft = saving
    if isinstance(draft, Doubt):
        return doubted(turn, request, draft)
    result = await turn.core.writing.remember(view, shelf, draft, request.resolution)
    if isinstance(result, Done) and result.change is None and (chosen := _with_options(result.memory, request.command)):
        result = await turn.core.writing.correct(view, result.memory.id, chosen)
    response = await placed(turn, request, result)
    if (period := draft.period) and response.outcome is not Outcome.AMBIGUOUS and is_appointment(period):
        return to_do.with_appointment(turn, request, response, period)
    return response


def save_options(turn: Turn, request: Request) -> SaveOptions:
    command = request.command
    return SaveOptions(
        request.said_at,
        turn.zone,
        turn.core.limits,
        kind=command.kind,
        type=command.type,
        start=command.start,
        until=command.until,
        show_from=command.show_from,
        keep_until=command.keep_until,
        insist=request.insisted,
        conventions=turn.conventions,
        picked=request.day,
    )


def doubted(turn: Turn, request: Request, doubt: Doubt) -> Response:
    """Decline a statement, and wait for "save it anyway"."""
    declined = to_do.declined(turn, request) if doubt is Doubt.TASK else refusal(doubt.value, turn.t(DOUBTS[doubt]))
    text = lines(declined.text, turn.t("If you do want it kept, say “save it anyway”."))
    return replace(declined, text=text, question=Question(QuestionKind.INSIST, request))


def _with_options(known: Memory, command: Command) -> Draft | None:
    """Return a known dated memory with the command's new type or days of use, if they differ."""
    if (was := known.period) is None:
        return None
    show_from, keep_until = command.show_from or was.show_from, command.keep_until or was.keep_until
    period = replace(was, type=command.type or was.type, show_from=show_from, keep_until=keep_until)
    return None if period == was else replace(known.draft, period=period)


def _scope(turn: Turn, request: Request, text: str, options: SaveOptions) -> Scope:
    named = request.command.scope
    if named is Scope.WORKSPACE:
        return for_everyone(turn, request, text, options.kind)
    if turn.view.group is None:
        return named or Scope.PRIVATE
    usual = assess(text, in_group=True, closed=not turn.view.group.is_open, is_style=options.kind is Kind.STYLE).scope
    about_the_team = usual is Scope.GROUP
    if named is Scope.LOCAL and about_the_team and not (request.literal or options.kind is Kind.STYLE):
        return Scope.GROUP  # "Only here" does not make the team's business the speaker's own.
    if request.command.everywhere and about_the_team and turn.view.workspaces and options.kind is not Kind.STYLE:
        return Scope.WORKSPACE  # Nor does "everywhere".
    if named:
        return named
    if about_the_team or not turn.view.grant(turn.view.shelf(Scope.PUBLIC)).change:
        return Scope.GROUP
    return Scope.LOCAL if period_for(text, options) else usual
