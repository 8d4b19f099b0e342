"""What is compared exactly as written: signs, operators, versions, leading zeros, links, paths and code."""

import unicodedata

import regex

from memory.search.compare.relation import Relation
from memory.text.normalize import plain, verbatim
from memory.text.patterns import lazy_regex
from memory.text.tokens import MENTION

_SIGN = r"""
    [<>!=]=+ | [≤≥≠±] | (?<![-=])[<>](?=\s?[-+$€£¥]?\d|\s) | [\^~](?<!\d\s?.)(?=\d+\.\d)
    | (?<![\da-z年月日号时時点]\s?)-(?=\d) | (?<=[a-z]\s)-(?=\d) | (?<=utc|gmt)\s?[-+](?=\d)
    | (?<=(?<![a-z\d])[a-z]{1,2})[-+]+(?![a-z\d])  # O-, C++
    | (?<!\S)--?(?=[a-z])  # A command's flag.
    | (?<=(?:\bis|\best|[:=是は])\s?)[*%?#@&|^~/\\_+-]{1,3}(?=[\s.。]|です|$)  # A value that is a symbol.
"""
_SIGNS = lazy_regex(_SIGN, regex.VERBOSE)
_NUMBER = lazy_regex(r"(?<![\d:/.,-])\d+(?:\.\d+)*(?![\d:/h时時点月日]|[.,-]\d)")
_VERSION = r"\d+(?:\.\d+){2,}"
_NOTATION = lazy_regex(rf"(?:{_SIGN})(?:\s?[\d.]+)? | {_VERSION} | \d+\.\d+ | \b0\d+", regex.VERBOSE)


def exactly(relation: Relation, new: str, old: str) -> Relation:
    """Return the relation of two statements, given what it would be if notation did not count."""
    ours, theirs = _folded(new), _folded(old)
    if relation is Relation.SAME and (_recased(new, old) or _signs(ours) != _signs(theirs) or _respelled(ours, theirs)):
        return Relation.REPLACES if _frame(ours) == _frame(theirs) else Relation.UNSURE
    if relation is Relation.DIFFERENT and _frame(ours) == _frame(theirs) and _marks(ours) != _marks(theirs):
        return Relation.UNSURE
    return relation


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", MENTION.sub(lambda found: found[0][1:-1], text)).replace("−", "-").casefold()


def _signs(folded: str) -> set[str]:
    return {sign.strip().replace(">=", "≥").replace("<=", "≤").replace("!=", "≠") for sign in _SIGNS.findall(folded)}


def _marks(folded: str) -> list[str]:
    """The signs and versions. Another plain number may well make another subject: "room 1.2" and "room 1.3"."""
    return [mark for mark in _NOTATION.findall(folded) if not regex.fullmatch(r"\d+(?:\.\d+)?", mark)]


def _frame(folded: str) -> str:
    """The words and plain numbers around the notation."""
    return regex.sub(r"\W", "", _NOTATION.sub("", folded))


def _recased(new: str, old: str) -> bool:
    """Whether a link, a path or a piece of code is in both, with other capitals or spaces."""
    theirs = verbatim(old)
    return any(plain(ours) == plain(other) for ours in set(verbatim(new)) - set(theirs) for other in theirs)


def _respelled(ours: str, theirs: str) -> bool:
    """Whether two numbers differ only by zeros, which count in a version or a code: 3.10 and 3.1, 0042 and 42."""
    first, second = set(_NUMBER.findall(ours)), set(_NUMBER.findall(theirs))
    return not {_without_zeros(each) for each in first - second}.isdisjoint(map(_without_zeros, second - first))


def _without_zeros(number: str) -> str:
    return (number.rstrip("0").rstrip(".") if "." in number else number).lstrip("0")
