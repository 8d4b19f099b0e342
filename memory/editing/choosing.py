"""Which of some memories a message changes, given what the reader and the judge made of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from memory.editing.proposals import CHANGING, REMOVING, Proposal, propose, shared_words
from memory.understanding.judgement import Judgement
from memory.understanding.labels import COMMANDS, LASTING, Act, Bearing

_ORDERS = (Act.CORRECT, Act.FORGET, Act.ARCHIVE)

_BIDDING = (*_ORDERS, Act.REQUEST)
_UNSETTLED = (Act.QUESTION, Act.GUESS, Act.PROPOSAL, Act.PAST, Act.FRAME, Act.UNFRAME)
_OTHER_COMMANDS = tuple(act for act in (*COMMANDS, Act.TODO) if act not in (*_ORDERS, Act.REMEMBER))
_PLAINLY = 0.8
_DOUBTED_FROM = 0.4
_SURELY = 0.95
_RIVAL = 0.3
"""The chance from which a memory that is named as well as another may be the one that is meant."""


@dataclass(frozen=True, slots=True)
class _Candidate:
    index: int
    proposal: Proposal | None
    chance: float
    named_by: frozenset[str]
    """The message's words that the memory has."""

    @property
    def may_be_another(self) -> bool:
        return bool(self.proposal and self.proposal.may_be_another)


def may_change(act: Judgement[Act]) -> bool:
    """Whether a message is worth putting to the judge: it is not plainly a question, a rumour or an idea."""
    return act.chance(*_UNSETTLED) < _PLAINLY


def is_order(act: Judgement[Act]) -> bool:
    """Whether a message asks for a memory to be changed, rather than telling of a change."""
    return act.chance(*_ORDERS) > 0.5


def choose(
    texts: Sequence[str],
    message: str,
    judgements: Sequence[Judgement[Bearing]],
    act: Judgement[Act] | None = None,
    recent: Collection[int] = (),
    *,
    is_command: bool = False,
) -> dict[int, Proposal]:
    """Return a proposal for each text that may be meant, by its index, the likeliest first. Only a lone one is sure.

    `recent` are the texts that have just been saved or shown. `is_command` says that the message has the form of one.
    """
    is_bidden = is_command or bool(act and (is_order(act) or act.chance(*_BIDDING) >= _PLAINLY))
    every = []
    for index, (text, judgement) in enumerate(zip(texts, judgements, strict=True)):
        proposal = propose(text, message, judgement, is_order=is_bidden, is_recent=list(recent) == [index])
        if proposal and act:
            proposal = None if not is_command and _only_mentions(proposal, judgement, act) else _as_meant(proposal, act)
        every.append(_Candidate(index, proposal, judgement.chance(*CHANGING), shared_words(text, message)))
    found, others = _best_named(every, recent)
    is_lone = len(found) == 1 and not any(_rivals(other, found[0]) for other in others if other != found[0])
    return {each.index: replace(it, sure=it.sure and is_lone) for each in found if (it := each.proposal)}


def _only_mentions(proposal: Proposal, judgement: Judgement[Bearing], act: Judgement[Act]) -> bool:
    """Whether it is some other sort of message about the subject: "staging is down", "draft an invite for 10:00"."""
    match proposal.change:
        case Bearing.SAME:
            return act.chance(*LASTING, *_ORDERS) <= 0.5
        case Bearing.ENDS:
            return act.chance(Act.PASSING, Act.CHATTER) >= _PLAINLY
        case Bearing.DROP:
            is_plain = is_order(act) or proposal.text or proposal.is_announced
            return not is_plain and judgement.chance(*REMOVING) < _SURELY
        case Bearing.ADD:
            return False
    # The reader takes some orders to change a value for other requests.
    others = (Act.PASSING, Act.REMIND, Act.TODO, *([Act.REQUEST] if judgement.chance(Bearing.NEW) < _SURELY else []))
    return not proposal.is_announced and act.chance(*others) >= _PLAINLY


def _as_meant(proposal: Proposal, act: Judgement[Act]) -> Proposal:
    """Doubt a proposal that does not suit the sort of message that it is."""
    if proposal.change is Bearing.SAME:
        return proposal
    # People have several homes, tastes and habits, so one that is merely stated may stand beside another.
    if not proposal.is_announced and act.chance(Act.PROFILE, Act.TASTE, Act.SENSITIVE) >= _DOUBTED_FROM:
        return replace(proposal, sure=False)
    if proposal.change is Bearing.NEW and not proposal.is_announced and act.chance(Act.REQUEST) >= _PLAINLY:
        return replace(proposal, sure=False)
    # The reader takes many a plain "it is X now" for a joke, so that counts only where it is sure.
    may_be_unmeant = act.chance(*_UNSETTLED, *_OTHER_COMMANDS, Act.UNREAL, Act.PASSING) >= _PLAINLY
    is_doubted = may_be_unmeant or act.chance(*_UNSETTLED) >= _DOUBTED_FROM or not _may_remove(proposal, act)
    return replace(proposal, sure=False) if is_doubted else proposal


def _may_remove(proposal: Proposal, act: Judgement[Act]) -> bool:
    """A request may take an item off a list. "Delete the staging database" may not take a whole memory."""
    if proposal.change is Bearing.ENDS:
        return act.chance(Act.REVERSAL, Act.DECISION, *_ORDERS) >= _PLAINLY
    return proposal.change is not Bearing.DROP or bool(proposal.text) or act.chance(*_ORDERS) >= _PLAINLY


def _best_named(every: list[_Candidate], recent: Collection[int]) -> tuple[list[_Candidate], list[_Candidate]]:
    """Return those that no other outdoes in the message's words, and those that could still be their rivals."""
    found = sorted((each for each in every if each.proposal), key=lambda each: -each.chance)
    found = [each for each in found if not any(each.named_by < other.named_by for other in found)]
    found = [each for each in found if 2 * each.chance >= found[0].chance]
    if found and not found[0].may_be_another:
        found = [each for each in found if not each.may_be_another]
    if known := [each for each in found if each.proposal and each.proposal.change is Bearing.SAME]:
        return known[:1], []
    if not any(each.named_by for each in every) and (just_shown := [each for each in found if each.index in recent]):
        return just_shown, []
    return found, every


def _rivals(other: _Candidate, meant: _Candidate) -> bool:
    """Whether another memory is named better, or as well and may be meant. Before a removal, any may be."""
    removes = bool(meant.proposal and meant.proposal.dropped)
    is_as_likely = not other.may_be_another and (removes or other.chance >= _RIVAL)
    return other.named_by > meant.named_by or (other.named_by == meant.named_by and is_as_likely)
