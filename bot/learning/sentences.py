"""Cuts a message into the sentences that its sender wrote themself."""

import re
from collections.abc import Iterator

from bot.language.statements import is_log

LONGEST_MESSAGE = 1500
MOST_LINES = 12
"""Past either, a message is taken for a pasted document."""

_BORROWED = re.compile(r"```.*?(?:```|\Z)|^ ?(?:>>>|&gt;&gt;&gt;).*|^ ?(?:[>＞]|&gt;)[^\n]*", re.DOTALL | re.MULTILINE)
_QUOTATION = r"\"[^\"\n]{1,300}\"|“[^”]{1,300}”|«[^»]{1,300}»|「[^」]{1,300}」|『[^』]{1,300}』|`[^`\n]{1,300}`"
_ABBREVIATION = r"\b(?:Mrs?|Ms|Dr|St|Mme|Prof|vs|e\.g|i\.e|[A-Z])\."
_SENTENCE = re.compile(rf"(?:{_QUOTATION}|{_ABBREVIATION}|[.!?](?=[A-Za-z0-9])|[^.!?。！？\n])+[.!?。！？]*")

QUOTATION = re.compile(_QUOTATION)


def own_sentences(message: str) -> Iterator[str]:
    """Each is a span of the message. Code blocks, quoted lines and whatever was pasted are left out."""
    if len(message) > LONGEST_MESSAGE or message.count("\n") > MOST_LINES or is_log(message):
        return
    for passage in _BORROWED.split(message):
        for match in _SENTENCE.finditer(passage):
            if sentence := match[0].strip():
                yield sentence
