"""`persona`: whom a person talks to in their DM."""

import re

from bot.commands.phrasing import lines
from bot.commands.preferences import BAD_VALUE
from bot.commands.refusals import refusal
from bot.config import DEFAULT_PERSONA, Settings
from bot.config.personas import Persona, load_personas
from bot.turn import Outcome, Request, Response, Turn
from memory.outcomes import Reason, Refused
from memory.text.normalize import plain, shorten


async def persona(turn: Turn, request: Request) -> Response:
    if turn.view.group:
        raise Refused(Reason.DM_ONLY)
    t, asker, typed = turn.t, turn.view.asker, request.command.text
    personas = load_personas(turn.settings.conversation.personas)
    choices = t.listing(personas, "or")
    if not typed:
        id, current = in_use(turn)
        text = lines(
            t("You are talking to {name} ({id}).", name=current.name, id=id),
            t("To change, say “/memory persona” and {choices}.", choices=choices),
        )
        return Response(Outcome.DONE, text)
    chosen = next((id for id, each in personas.items() if _is_called(id, each, typed)), None)
    if chosen is None:
        text = lines(t("There is no persona “{name}”.", name=shorten(typed, 80)), t("Try {choices}.", choices=choices))
        return refusal(BAD_VALUE, text)
    await turn.core.directory.set_preferences(asker, persona=chosen)
    text = lines(
        t("You are now talking to {name}. Each persona has its own conversations.", name=personas[chosen].name),
        t("Your private memories are shared among them, unless you say “/memory set sharing off”.")
        if asker.preferences.sharing
        else t("Sharing is off: each persona uses only the private memories formed with it."),
    )
    return Response(Outcome.DONE, text)


def in_use(turn: Turn) -> tuple[str, Persona]:
    """Return the id and the persona: the default in a group, or if the operator has removed the chosen one."""
    personas = load_personas(turn.settings.conversation.personas)
    id = turn.view.persona if turn.view.persona in personas else DEFAULT_PERSONA
    return id, personas[id]


def is_persona(settings: Settings, typed: str) -> bool:
    """Whether these words are just the name of one."""
    return any(plain(typed) in _names(*each) for each in load_personas(settings.conversation.personas).items())


def _is_called(id: str, persona: Persona, typed: str) -> bool:
    """Whether these words are one of its names, or end in one: "the companion"."""
    return any(re.search(rf"(?<![a-z0-9_-]){re.escape(name)}\Z", plain(typed)) for name in _names(id, persona))


def _names(id: str, persona: Persona) -> set[str]:
    return {id, *map(plain, (persona.name, *persona.also_called))}
