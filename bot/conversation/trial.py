"""A made-up conversation of two turns, on which a model can be tried. It holds nothing from the store."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from bot.config import DEFAULT_PERSONA, Settings
from bot.config.personas import load_personas
from bot.conversation.bundle import Bundle, Material, build
from bot.conversation.look_ups import LOOK_UP
from bot.llm.budget import tokens
from memory import access
from memory.model import Group, Message, Person, Role

_ANA = Person(1, "trial", "ana", "Ana")
_QUESTION = "Where is the ladder kept? Look it up."
_FILLER = "the old cat sat all day and did not see the red fox run off "
"""Every tokenizer makes a token of each word, as the bot's estimate does."""
_STRETCHES = 10


class TrialLookUps:
    tool = LOOK_UP

    def __init__(self) -> None:
        self.spent = False

    async def run(self, arguments: Mapping[str, Any]) -> str:
        self.spent = True
        return "The ladder is kept in the shed."


def first_turn(settings: Settings) -> Bundle:
    return _bundle(settings, [(Role.TALK, _QUESTION)])


def second_turn(settings: Settings, reply: str) -> Bundle:
    """Return a bundle as large as the config allows, with the model's first reply in it."""
    stretch = _FILLER * (settings.conversation.bundle_tokens // _STRETCHES // tokens(_FILLER))
    talk = [(Role.TALK, stretch), (Role.REPLY, "I see.")] * _STRETCHES
    return _bundle(settings, [*talk, (Role.TALK, _QUESTION), (Role.REPLY, reply), (Role.TALK, "Say only: ready.")])


def _bundle(settings: Settings, said: Sequence[tuple[Role, str]]) -> Bundle:
    now = datetime.now(UTC)
    *window, last = (
        Message(number, 1, number, role, _ANA.key if role is Role.TALK else None, text, now)
        for number, (role, text) in enumerate(said, 1)
    )
    material = Material(
        access.in_group(_ANA, Group(1, "trial", "team", "team"), now),
        load_personas()[DEFAULT_PERSONA],
        "en",
        last,
        window=window,
        people={_ANA.key: _ANA.name},
        can_look_up=bool(settings.model and settings.model.tools),
    )
    return build(material, settings.conversation.bundle_tokens)
