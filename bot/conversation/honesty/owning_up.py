"""What the bot says in its own words, in place of the claims that were taken out of a model's reply."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.commands.phrasing import brief, lines
from bot.conversation.honesty.stances import Stance
from bot.conversation.honesty.vetting import Vetted
from bot.conversation.tool_calls import Verified
from bot.language import grammar, questions
from bot.language.words import telling
from bot.turn import Turn
from memory.model import Memory

_MOST_SHOWN = 3


class AtHand(NamedTuple):
    """The memories that a claim may be about."""

    recalled: Sequence[Memory]
    just_named: Sequence[Memory]
    """By the bot's last message, if that was a command's."""


def what_was_not_done(turn: Turn, spoken: Vetted, preamble: str, verified: Verified, at_hand: AtHand) -> str:
    """Commands say themselves what they changed. A promise before a look-up, such as "I'll check", has been kept."""
    t = turn.t
    changes = [claim for claim, stance in spoken.claims.items() if stance is Stance.CHANGE]
    promised = any(stance is Stance.PROMISE and claim not in preamble for claim, stance in spoken.claims.items())
    cannot = t("I cannot send reminders or messages, use other apps, or do anything later.") if promised else ""
    if verified.commands or not (changes or promised or verified.dropped_a_change):
        return cannot
    if changes and not verified.dropped_a_change and (kept := _asked_about(turn, changes, at_hand)):
        listed = (t("#{id}: “{text}”", id=memory.id, text=brief(memory)) for memory in kept)
        return lines(cannot, t("I have changed nothing just now. This is in my memory:"), *listed)
    how = t("To have something kept or dropped, say “remember that…” or “forget…”, and I will confirm it.")
    return lines(cannot, t("I have not changed any memory."), how if changes or verified.dropped_a_change else "")


def _asked_about(turn: Turn, claims: Sequence[str], at_hand: AtHand) -> list[Memory]:
    """After "did you save that?" or "thanks", a claim may be true of an earlier command. What is kept shows whether."""
    said = turn.message.text
    if not (grammar.is_filler(said) or questions.plainly_asks(said)):
        return []
    words = telling(" ".join([said, *claims]))
    named = [each for each in dict.fromkeys((*at_hand.just_named, *at_hand.recalled)) if words & telling(each.text)]
    usable = (memory for memory in named or at_hand.just_named if turn.view.uses(memory, in_season=False))
    return list(usable)[:_MOST_SHOWN]
