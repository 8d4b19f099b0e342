"""Several memories named at once: "1 and 3", "2-4", "all of them", "all but the last"."""

import re

from bot.language.grammar.vocabulary import in_any_language, vocabularies
from bot.language.intents import Selection

_LONGEST = 120
_WIDEST_RANGE = 100
_ID = re.compile(r"`?#([a-z][a-z0-9]*)`?")
_BETWEEN_MARKS = re.compile(r"(?<=[0-9])\s+(?=[0-9])|\s+(?=`?#)")


def read_id(folded: str) -> str:
    """The id that the whole text gives, or ""."""
    return match[1] if (match := _ID.fullmatch(folded)) else ""


def read_number(folded: str) -> int | None:
    """The place in a list that the whole text names: "2", "the second one", "第二条". The last is -1."""
    return _counted("target", "numbered", folded)


def read_selection(folded: str) -> Selection | None:
    """The several memories that the whole text names, or None if it names one or says anything else."""
    if len(folded) > _LONGEST:
        return None
    if in_any_language("selection", "all").fullmatch(folded):
        return Selection()
    if in_any_language("selection", "both").fullmatch(folded):
        return Selection(size=2)
    if size := _counted("selection", "all_of", folded):
        return Selection(size=size)
    if (count := _counted("selection", "first", folded) or 0) > 1:
        return Selection(numbers=tuple(range(1, count + 1)))
    for vocabulary in vocabularies():
        if (match := vocabulary.pattern("selection", "but").fullmatch(folded)) and (left := _listed(match["target"])):
            return Selection(numbers=left.numbers, ids=left.ids, inverted=True)
    bare = in_any_language("selection", "opening", r"\A{}").sub("", folded)
    listed = _listed(in_any_language("selection", "closing", r"{}\Z").sub("", bare))
    return listed if listed and len(listed.numbers) + len(listed.ids) > 1 else None


def _listed(folded: str) -> Selection | None:
    numbers: list[int] = []
    ids: list[str] = []
    for part in in_any_language("selection", "and", r"(?:\s*{}\s*)+").split(folded):
        for item in [part] if _numbers(part) else _BETWEEN_MARKS.split(part.strip()):
            if id := read_id(item):
                ids.append(id)
            elif found := _numbers(item):
                numbers += found
            else:
                return None
    return Selection(tuple(numbers), tuple(ids))


def _numbers(item: str) -> list[int]:
    match [read_number(end) for end in in_any_language("selection", "through", r"\s*{}\s*").split(item)]:
        case [int(number)]:
            return [number]
        case [int(first), int(last)] if 0 < first < last < first + _WIDEST_RANGE:
            return list(range(first, last + 1))
    return []


def _counted(table: str, key: str, folded: str) -> int | None:
    for vocabulary in vocabularies():
        if match := vocabulary.pattern(table, key).fullmatch(folded):
            return vocabulary.number(match["nth"])
    return None
