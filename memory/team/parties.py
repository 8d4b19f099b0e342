"""Who hands over to whom, in a request that is put in free words. No I/O."""

from collections.abc import Sequence

import regex

from memory.languages import any_pattern, packs
from memory.people.names import Naming

_TABLES = packs.each("parties")
_TERM = regex.compile(any_pattern(_TABLES, "term"), regex.IGNORECASE)
_GIVER, _RECEIVER = (
    regex.compile(any_pattern(_TABLES, key).replace("{name}", "\ue000"), regex.IGNORECASE)
    for key in ("giver", "receiver")
)


def speaks_of_a_handover(text: str) -> bool:
    return bool(_TERM.search(text))


def parties(text: str, namings: Sequence[Naming]) -> tuple[Naming | None, Naming | None]:
    """Return the giver and the receiver. The "me" of "show me what Ana must hand over" is neither."""

    def marked(pattern: regex.Pattern[str]) -> list[Naming]:
        return [each for each in namings if pattern.search(f"{text[: each.start]}\ue000{text[each.end :]}")]

    givers, receivers = marked(_GIVER), marked(_RECEIVER)
    unmarked = sorted((each for each in namings if each not in receivers), key=lambda each: each.is_speaker)
    if not (giver := next(iter([*givers, *unmarked, *reversed(receivers)]), None)):
        return None, None
    successors = [each for each in unmarked if each.start < giver.start] if givers else []
    candidates = [*(each for each in receivers if each.start > giver.start), *successors]
    return giver, next((each for each in candidates if each.people != giver.people), None)
