"""Cuts a message into the sentences that its sender wrote themself."""

import re

from bot.language.statements import is_log

LONGEST_MESSAGE = 1500
MOST_LINES = 12
"""Past either, a message is taken for a pasted document."""

QUOTATION = re.compile(
    r"\"[^\"\n]{1,300}\"|“[^”]{1,300}”|«[^»]{1,300}»|「[^」]{1,300}」|『[^』]{1,300}』|`[^`\n]{1,300}`"
)

_BORROWED = re.compile(r"```.*?(?:```|\Z)|^ ?(?:>>>|&gt;&gt;&gt;).*|^ ?(?:[>＞]|&gt;)[^\n]*", re.DOTALL | re.MULTILINE)
_ABBREVIATION = r"\b(?:Mrs?|Ms|Dr|St|Mme|Prof|vs|e\.g|i\.e|[A-Z])\."
_INSIDE = rf"{QUOTATION.pattern}|{_ABBREVIATION}|[.!?](?=[A-Za-z0-9])|[^.!?。！？\n]"
_SENTENCE = re.compile(rf"(?=\S)(?:{_INSIDE})+[.!?。！？]*(?<=\S)")


def own_sentences(message: str) -> list[slice]:
    """Where each is in the message. Code blocks, quoted lines and whatever was pasted are left out."""
    if len(message) > LONGEST_MESSAGE or message.count("\n") > MOST_LINES or is_log(message):
        return []
    own = _BORROWED.sub(lambda borrowed: "\n" * len(borrowed[0]), message)
    return [slice(*match.span()) for match in _SENTENCE.finditer(own)]
