"""Each pass sees the examples a little differently, and some that follow from them."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.understanding.labels import Act, Bearing, Fit
from training.models.examples import Example

_JOINED = 0.12
_UNRELATED = 0.05
_APPLIED = 0.15
_REVERSED = 0.4
_STOP_CHANGED = 0.3
_AFTER_ANOTHER = 0.06
_SEPARATORS = {"zh": "，；。\n", "ja": "、。\n"}
_STOPS = ".。!！?？"


def of_changes(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    others = _by_language(examples)
    for example in examples:
        other = chance.choice(others[example.language])
        if other.first == example.first:
            continue
        varied = _with_other_stop(example, chance)
        if example.label is not Bearing.MORE and chance.random() < _JOINED:
            varied = _joined(varied, other.first, chance)
        yield varied
        if chance.random() < _UNRELATED:
            yield Example(Bearing.OTHER, other.first, example.second)
        if example.label is Bearing.NEW and all(example.spans) and chance.random() < _APPLIED:
            yield chance.choice(_applied(example))
        if (
            example.label is Bearing.SAME
            and len(example.first) < 1.3 * len(example.second)
            and chance.random() < _REVERSED
        ):
            yield Example(Bearing.SAME, example.second, example.first)


def of_questions(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    others = _by_language(examples)
    for example in examples:
        other = chance.choice(others[example.language])
        varied = _with_other_stop(example, chance)
        yield _joined(varied, other.first, chance) if chance.random() < _JOINED / 3 else varied
        if other.first != example.first and chance.random() < 2 * _UNRELATED:
            yield Example(Fit.MISSES, other.first, example.second)


def of_messages(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    others = _by_language([each for each in examples if each.label in (Act.QUESTION, Act.PROPOSAL)])
    for example in examples:
        if not example.first and chance.random() < _AFTER_ANOTHER:
            example = replace(example, first=chance.choice(others[example.language]).second)
        yield _with_other_stop(example, chance)


def _by_language(examples: Sequence[Example]) -> dict[str, list[Example]]:
    found = defaultdict(list)
    for example in examples:
        found[example.language].append(example)
    return found


def _with_other_stop(example: Example, chance: random.Random) -> Example:
    """A full stop or none says nothing. A question mark may be all that makes a question, unless it is put to a text."""
    text, stop = example.second, "。" if example.language in _SEPARATORS else "."
    if chance.random() >= _STOP_CHANGED:
        return example
    if text[-1] in _STOPS[:2] or (text[-1] in _STOPS and isinstance(example.label, Fit)):
        return replace(example, second=text[:-1])
    return (
        replace(example, second=text + stop) if text[-1].isalnum() and not isinstance(example.label, Fit) else example
    )


def _joined(example: Example, fact: str, chance: random.Random) -> Example:
    """The example with one more fact in its memory."""
    separator = chance.choice(_SEPARATORS.get(example.language, (", ", "; ", ". ", "\n")))
    if chance.random() < 0.5:
        return replace(example, first=example.first + separator + fact)
    part, value = example.spans
    shift = len(fact + separator)
    return replace(
        example, first=fact + separator + example.first, spans=(part and (part[0] + shift, part[1] + shift), value)
    )


def _applied(example: Example) -> list[Example]:
    """Once the change is made, its message is no news, and the memory as it has become is news to the old one."""
    (start, end), span = example.spans
    value = example.second[slice(*span)]
    changed = example.first[:start] + value + example.first[end:]
    return [
        Example(Bearing.SAME, changed, example.second),
        Example(Bearing.NEW, example.first, changed, ((start, end), (start, start + len(value)))),
    ]
