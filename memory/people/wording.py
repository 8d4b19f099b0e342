"""The patterns of every language's `people.toml`, compiled for folded text in which names are masked."""

from functools import cache

import regex

from memory.languages import packs
from memory.text.folding import fold_characters

NAME, NAME_GOES_ON = "\ue000", "\ue001"
"""What masks the first character of a member's name, and each of the others."""

_TABLES = packs.each("people")
_ONE = f"{NAME}{NAME_GOES_ON}*+"
_OWN_LETTERS = regex.compile(r"[^\x00-\x7f]+")
_PART = regex.compile(r"(?<!\\p)\{([a-z_]+)\}")
_LAST_WHAT = regex.compile(r"\{what\}(?=\??(?:$|\|))")
"""At the end of a pattern it takes all that is left."""
_FIRST_WHAT = regex.compile(r"^\{what\}(?!\?)")
"""At the start it is tried once, and not from every letter."""
_JOINER = "|".join(table["joiner"] for table in _TABLES.values())
_SLOTS = {
    "who": f"(?P<who>{_ONE}(?: ?(?:{_JOINER}) ?{_ONE})*)",
    "other": _ONE,
    "what": r"(?P<what>.{1,160}?)",
    "gap": f"[^{NAME}]{{0,30}}?",
    "nickname": rf"(?P<nickname>[^\s\"“”«»「」,:={NAME}]{{1,20}}?(?: [^\s\"“”«»「」,:={NAME}]{{1,20}}?)?)",
    "quote": "(?: ?[\"'“”«»「」] ?)?",
}


@cache
def patterns(key: str) -> tuple[regex.Pattern[str], ...]:
    """Return the patterns under a key, language by language and in the order written."""
    return tuple(
        regex.compile(_filled(source, table.get("parts", {})))
        for table in _TABLES.values()
        for source in ([table[key]] if isinstance(table.get(key), str) else table.get(key, ()))
    )


def found_in(key: str, text: str) -> bool:
    return any(pattern.search(text) for pattern in patterns(key))


@cache
def words(key: str) -> frozenset[str]:
    """Return the entries of a list, folded."""
    lists = (table.get(key, ()) for table in _TABLES.values())
    return frozenset(
        fold_characters(word) for each in lists for word in (each.split() if isinstance(each, str) else each)
    )


def _filled(source: str, parts: dict[str, str]) -> str:
    known = parts | _SLOTS
    source = _LAST_WHAT.sub("(?P<what>.+)", source.replace("\n", ""))
    source = _FIRST_WHAT.sub("^{what}", source)
    source = _PART.sub(lambda part: known[part[1]], source)
    return _OWN_LETTERS.sub(lambda letters: fold_characters(letters[0]), source)
