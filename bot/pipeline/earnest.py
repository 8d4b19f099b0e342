"""Whether a message is meant to change a memory, and is no question, rumour, joke or line of a game."""

from bot.language import grammar
from bot.language.cues import CuedText
from bot.language.grammar.commands import asks_for_another_answer, read_command
from bot.language.grammar.message import read_message
from bot.language.grammar.vocabulary import in_any_language
from bot.learning.vetoes import laughs
from bot.turn import Turn
from memory.editing.choosing import is_order, may_change
from memory.model import Role
from memory.text import words
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act

_LIKELY = 0.5
_FRAME_REACH = 6
"""Messages."""


def may_be(text: str, act: Judgement[Act]) -> bool:
    """Whether it is worth putting to the judge. An order may be put as a question: "can you make it 4pm?"."""
    message = read_message(text)
    is_request = is_order(act) or (message.verb > message.start and not message.asked)
    is_question = grammar.is_question(text) and not is_request
    is_idle = is_hedged(text, as_order=False) and act.chance(Act.GUESS, Act.UNREAL, Act.PROPOSAL) >= _LIKELY
    return may_change(act) and not (is_question or is_idle or asks_for_another_answer(read_command(text)))


async def surely_is(turn: Turn, *, as_order: bool) -> bool:
    """Whether nothing in its words, or in the talk before it, says otherwise."""
    return not (is_hedged(turn.message.text, as_order=as_order) or await _is_framed(turn))


def is_joking(text: str) -> bool:
    """Whether it says so. The grammar would take "11, just kidding" for a new value."""
    return CuedText.of(text).has("joke")


def only_jokes(text: str) -> bool:
    """Whether it is a "just kidding" with no statement of its own, and so is about the message before."""
    cued = CuedText.of(text)
    rest = cued.without("joke").without("laughter").without("filler").text
    return cued.has("joke") and "?" not in rest and words.read(rest).weight < 1


def is_hedged(text: str, *, as_order: bool) -> bool:
    """Whether it has the words of a question, hearsay, a condition or a joke. An order may be softened like a guess."""
    message = read_message(text)
    # The "could" of "could you" and the "should" of "it should be 10" set no condition.
    bidden = in_any_language("correction", "preamble").sub("", message.text[message.verb : message.end])
    supposes = CuedText.of(bidden if as_order else text).without("allowed").has("unreal")
    cued = CuedText.of(text).without("allowed")
    if message.asked or cued.has("hearsay", "joke", "frame") or laughs(text) or supposes:
        return True
    return not as_order and (cued.has("hedge") or grammar.is_question(text))


async def _is_framed(turn: Turn) -> bool:
    """Whether someone has just said that what follows is role-play, fiction or a text to work on."""
    window = await turn.core.history.window(turn.view, turn.topic)
    said = [each.text for each in window if each.author and each.role is Role.TALK and each.key != turn.message.key]
    acts = await turn.core.understanding.read(said[-_FRAME_REACH:]) if said else None
    frames = [act.label for act in acts or () if act.label in (Act.FRAME, Act.UNFRAME)]
    return frames[-1:] == [Act.FRAME]
