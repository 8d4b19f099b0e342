"""Finds the memories that a message changes, whatever its wording: the nearest few are each put to the judge."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.commands.targets import just_now, visible
from bot.language.cues import CuedText
from bot.language.dates import date_words
from bot.learning.vetoes import tells_of_a_mishap
from bot.turn import Request, Turn
from memory.editing.choosing import choose
from memory.editing.judging import judged
from memory.editing.proposals import Proposal, shared_words
from memory.editing.succession import succession_in
from memory.model import Memory, State
from memory.search.corpus import Query
from memory.search.meant import is_about_speaker
from memory.text.normalize import plain
from memory.text.quoting import QUOTATION, mask_borrowed, own_words
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act, Bearing

_LONGEST = 300
"""Characters. A longer message is about more than one change."""
_NEAREST = 4
_MOST_RECENT = 3
_MAY_BE_A_DUTY = 0.3
_DUTIES = Act.OWNER, Act.RULE
"""A rule that names a person gives them a duty: "Noor approves the expenses"."""


@dataclass(frozen=True, slots=True)
class Affected:
    memory: Memory
    proposal: Proposal

    def in_doubt(self) -> "Affected":
        return replace(self, proposal=replace(self.proposal, sure=False))


async def find(turn: Turn, request: Request, query: Query | None = None, *, is_command: bool = False) -> list[Affected]:
    """Return the memories that the turn's message may change, the likeliest first.

    Only a short message is judged, and only on the sender's own words. `query` saves embedding it again.
    """
    core, typed = turn.core, turn.message.text
    if len(typed) > _LONGEST or not any(map(str.isalnum, QUOTATION.sub("", own_words(typed)))):
        return []
    message = mask_borrowed(typed, inline_code=False).strip()
    query = query if query and query.text == message else await core.query(message)
    recent = await visible(turn, (await just_now(turn, request))[:_MOST_RECENT])
    nearest = [memory for memory, _ in await core.reading.candidates(turn.view, query, _NEAREST, members=False)]
    memories = list({m.key: m for m in (*recent, *nearest) if _may_mean(turn, m, message)}.values())
    texts = [memory.text for memory in memories]
    if not texts or not (judgements := await judged(core.understanding, texts, message)):
        return []
    shown = [index for index, memory in enumerate(memories) if memory in recent]
    chosen = await asyncio.to_thread(choose, texts, message, judgements, turn.reading, shown, is_command=is_command)
    if not is_command and not any(proposal.sure for proposal in chosen.values()):
        chosen = await _handed_over(turn, texts, message, judgements) or chosen
    return [_checked(turn, memories[index], proposal, message) for index, proposal in chosen.items()]


async def _handed_over(
    turn: Turn, texts: Sequence[str], message: str, judgements: Sequence[Judgement[Bearing]]
) -> dict[int, Proposal]:
    """Return, by its index, what a successor takes over: the duty that is named, or else all of the other's."""
    if not (succession := succession_in(message)):
        return {}
    if is_about_speaker(succession.new):
        succession = succession._replace(new=turn.view.asker.name)
    every = (succession.in_text(text, judgement.part) for text, judgement in zip(texts, judgements, strict=True))
    found = {index: proposal for index, proposal in enumerate(every) if proposal}
    if named := {index: proposal for index, proposal in found.items() if shared_words(texts[index], succession.rest)}:
        return named
    acts = await turn.core.understanding.read([texts[index] for index in found]) if found else None
    return {i: found[i] for i, act in zip(found, acts or (), strict=False) if act.chance(*_DUTIES) >= _MAY_BE_A_DUTY}


def _may_mean(turn: Turn, memory: Memory, message: str) -> bool:
    """Whether it is in use, and nobody else's. "My" in a group's memory is whoever saved it."""
    is_theirs = memory.shelf.owner in (None, turn.view.asker.key)
    is_about_another = _is_in_anothers_voice(turn, memory) and is_about_speaker(message)
    return memory.state is State.ACTIVE and is_theirs and not is_about_another


def _is_in_anothers_voice(turn: Turn, memory: Memory) -> bool:
    return (memory.shelf.owner or memory.author) != turn.view.asker.key and is_about_speaker(memory.text)


def _checked(turn: Turn, memory: Memory, proposal: Proposal, message: str) -> Affected:
    """Ask first if the change may be for one day only, rests on quoted words, or mixes up whose "I" is whose."""
    texts = plain(f"{memory.text} {proposal.text}")
    asides = [*date_words(message), *(quoted[1:-1] for quoted in QUOTATION.findall(message))]
    changes_voice = not proposal.dropped and is_about_speaker(proposal.text) != is_about_speaker(memory.text)
    found = Affected(memory, proposal)
    if proposal.change is Bearing.ENDS and tells_of_a_mishap(CuedText.of(message)):
        return found.in_doubt()
    if any(plain(aside) not in texts for aside in asides) or changes_voice or _is_in_anothers_voice(turn, memory):
        return found.in_doubt()
    return found
