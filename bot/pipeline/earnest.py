"""Whether a message is meant to change a memory, and is no question, rumour, joke or line of a game."""

from bot.language import grammar
from bot.language.cues import CuedText
from bot.language.grammar.commands import asks_for_another_answer, read_command
from bot.language.grammar.message import read_message
from bot.turn import Turn
from memory.editing.choosing import is_order, may_change
from memory.model import Role
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act

_FRAME_REACH = 6
"""Messages."""


def may_be(text: str, act: Judgement[Act]) -> bool:
    """Whether it is worth putting to the judge. An order may be put as a question: "can you make it 4pm?"."""
    is_question = grammar.is_question(text) and not is_order(act)
    return may_change(act) and not is_question and not asks_for_another_answer(read_command(text))


async def surely_is(turn: Turn) -> bool:
    """Whether nothing in its words, or in the talk before it, says otherwise. These vetoes rest on no score."""
    return not (is_hedged(turn.message.text) or await _is_framed(turn))


def is_hedged(text: str) -> bool:
    cued = CuedText.of(text).without("allowed")
    return cued.has("hearsay", "hedge", "joke", "laughter", "frame") or read_message(text).asked


async def _is_framed(turn: Turn) -> bool:
    """Whether someone has just said that what follows is role-play, fiction or a text to work on."""
    window = await turn.core.history.window(turn.view, turn.topic)
    said = [each.text for each in window if each.author and each.role is Role.TALK and each.key != turn.message.key]
    acts = await turn.core.understanding.read(said[-_FRAME_REACH:]) if said else None
    frames = [act.label for act in acts or () if act.label in (Act.FRAME, Act.UNFRAME)]
    return frames[-1:] == [Act.FRAME]
