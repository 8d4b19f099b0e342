"""Cuts a message into the sentences that its sender wrote themself."""

from collections.abc import Sequence

from bot.language.statements import is_log
from memory.text.memo import by_hash
from memory.text.quoting import mask_borrowed
from memory.text.sentences import sentence_spans

LONGEST_MESSAGE = 1500
MOST_LINES = 12
"""Past either, a message is taken for a pasted document."""


@by_hash
def own_sentences(message: str) -> Sequence[slice]:
    """Return the spans of a message's sentences, less code blocks, quoted lines and whatever was pasted."""
    if len(message) > LONGEST_MESSAGE or message.count("\n") > MOST_LINES or is_log(message):
        return []
    return sentence_spans(mask_borrowed(message, "\n", inline_code=False))
