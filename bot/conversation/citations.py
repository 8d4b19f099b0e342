"""The sources under a reply that was looked up. The model only points at them: the bot quotes them."""

import re
from collections.abc import Mapping, Sequence

from bot.commands.phrasing import labels_for, lines
from bot.conversation.passages import telling_part
from bot.conversation.quoted_reply import with_its_source
from bot.language.wording import LOCALES, N_, wording
from bot.language.words import telling
from bot.turn import Turn
from memory.answers import Source
from memory.model import Memory
from memory.text.quoting import remove_outside_code

_HEADING = N_("Sources:")
_MARK = re.compile(r" ?[\[【] ?s\d+(?: ?[,、，;] ?s\d+)* ?[\]】]")
_MOST_CITED, _MOST_GUESSED = 5, 2
_LENGTH = 80


def ref(number: int) -> str:
    return f"s{number}"


def unmarked(written: str) -> str:
    """A model's words without its marks, and without a list of sources that it wrote itself."""
    return remove_outside_code(_MARK, unlisted(written))


def unlisted(reply: str) -> str:
    """A reply without its list of sources. A model that saw one as its own words would make up the next."""
    headings = "|".join(re.escape(wording(locale)(_HEADING)) for locale in LOCALES)
    return re.split(rf"\n(?:{headings})\n", reply, maxsplit=1)[0]


def cited(turn: Turn, written: str, read: Mapping[str, Source]) -> list[Source]:
    """What the model marked among all that it looked up. If it marked nothing, what it repeats most."""
    marked = [each for mark in _MARK.findall(written) for each in re.findall(r"s\d+", mark) if each in read]
    return [read[each] for each in dict.fromkeys(marked)][:_MOST_CITED] or _repeated(turn, written, read)


async def listed(turn: Turn, written: str, sources: Sequence[Source]) -> str:
    if not sources:
        return ""
    memories = [source for source in sources if isinstance(source, Memory)]
    labels = await labels_for(turn, memories, (source.author for source in sources))
    quoted = [await with_its_source(turn, labels, each, telling_part(each.text, written, _LENGTH)) for each in sources]
    return lines(turn.t(_HEADING), *quoted)


def _repeated(turn: Turn, written: str, read: Mapping[str, Source]) -> list[Source]:
    words = telling(written) - telling(turn.message.text) if read else frozenset()
    shared = {source: len(words & telling(source.text)) for source in read.values()}
    most = max(shared.values(), default=0)
    if most == 0 or (most == 1 and len(words) > 4):  # One word of many is a coincidence.
        return []
    return [source for source, count in shared.items() if count == most][:_MOST_GUESSED]
