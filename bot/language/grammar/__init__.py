"""Commands in people's own words, understood without a model.

The words are data, in each language's `commands.toml` and `intents/`; `vocabulary` explains their notation. Every function here is
pure, takes time linear in the message, and accepts any string.
"""

from bot.language.grammar.commands import lead, switches_to, tentative_commands, understand
from bot.language.grammar.cues import (
    asks_about_members,
    is_clause,
    is_filler,
    is_follow_up,
    is_question,
    is_unmistakable,
    names_an_entry,
    says_you,
    speaks_of_memory,
)

__all__ = [
    "asks_about_members",
    "is_clause",
    "is_filler",
    "is_follow_up",
    "is_question",
    "is_unmistakable",
    "lead",
    "names_an_entry",
    "says_you",
    "speaks_of_memory",
    "switches_to",
    "tentative_commands",
    "understand",
]
