"""The words that people put around a secret, from each language's `secrets.toml`.

The languages are pooled, because people mix them: "wifi password 是…".
"""

from dataclasses import dataclass
from enum import StrEnum

from memory.languages import packs
from memory.text.patterns import lazy_re

_LANGUAGES = packs.each("secrets")
_LETTER = "[a-zà-ÿ]"

HINT = lazy_re("|".join(entry for language in _LANGUAGES.values() for entry in language["hints"]))
"""Matches wherever a label might be. Plain alternatives scan many times faster than whole-word ones."""


class Label(StrEnum):
    """The kinds of word that announce a secret, each with its list. Where two match, the first wins."""

    PAIR = "pair"
    PHRASE = "phrase"
    CODE = "code"
    CARD = "card"
    PASSWORD = "password"
    KEY = "key"
    TOKEN = "token"
    COMMAND = "command"
    VAGUE = "vague"
    ACCESS = "access"
    ACCOUNT = "account"


def any_of(*lists: str) -> str:
    """A pattern for any entry of those lists, as a whole word in the languages that put spaces between words."""
    spaced = "|".join(_entries(lists, spaced=True)) or "(?!)"
    unspaced = "|".join(_entries(lists, spaced=False)) or "(?!)"
    return f"(?:(?<!{_LETTER})(?:{spaced})(?:(?<=')|(?!{_LETTER}))|{unspaced})"


def _entries(lists: tuple[str, ...], *, spaced: bool) -> list[str]:
    languages = (language for language in _LANGUAGES.values() if language["spaced"] == spaced)
    return [entry for language in languages for name in lists for entry in language.get(name, ())]


LABEL = lazy_re("|".join([any_of("harmless"), *(f"(?P<{label}>{any_of(label)})" for label in Label)]))
"""Matches a label, in the group named for its kind, or in no group a phrase that only looks like one."""

_ABOUT = lazy_re(rf"[ _-]?{any_of('about')}")
_ERROR_CODE = lazy_re(
    rf"{any_of('failure')}(?:(?!{any_of('offer')}).){{0,16}}?{any_of('bare_code')}[^\n\d]{{0,12}}\d{{6}}(?![a-z\d])"
)
_CAMEL_CASE = lazy_re(r"[a-z](?=Password|Secret|Token|ApiKey)")
_RANDOM_RUN = lazy_re(r"[a-z\d+/]{32,}")
_WORD_BREAK = lazy_re(r"[_. -]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=PASSWORD|SECRET|TOKEN)")
_VARIANT = lazy_re(rf"(?: ?(?:{any_of('variant')}|\d|\([^()]*\)))*+$")
_FIELD_ONLY = lazy_re(rf"{any_of('password_field')}$")
_ID_BEFORE = lazy_re(rf"{any_of('identifier')}[^,;。、\n]{{0,16}}$")
_ID_AFTER = lazy_re(rf"[!-~]{{0,200}}+ ?{any_of('back_link')}[^,;。、\n]{{0,16}}{any_of('identifier')}[.。]?(?:$|\n)")


@dataclass(frozen=True, slots=True)
class FoundLabel:
    """A label in a text."""

    label: Label
    start: int
    end: int
    is_topic: bool
    """It is only what the talk is about: "password policy"."""


def mentions_in(text: str) -> list[FoundLabel]:
    lower = _CAMEL_CASE.sub("_", text).lower()  # Lets the label in `dbPassword` start a word, without moving it.
    lower = _RANDOM_RUN.sub(lambda run: "_" * len(run[0]), lower)  # Any short label turns up in these by chance.
    found = [
        FoundLabel(Label(word.lastgroup), *word.span(), is_topic=bool(_ABOUT.match(lower, word.end())))
        for word in LABEL.finditer(lower)
        if word.lastgroup
    ]
    return [] if len(found) == 1 and _is_error_code(found[0], lower) else found


def _is_error_code(label: FoundLabel, lower: str) -> bool:
    """Whether it is the bare "code" of something that went wrong: "the upload failed, code is 500123"."""
    error = _ERROR_CODE.search(lower, max(0, label.start - 60), label.end + 20)
    return label.label is Label.VAGUE and error is not None and error.start() <= label.start < error.end()


def label_of_name(name: str) -> Label | None:
    """What a field or a column of this name holds. Its last word tells: `db_password`, but not `password_file`."""
    words = _VARIANT.sub("", _WORD_BREAK.sub(" ", name[-60:]).lower().strip())
    if _FIELD_ONLY.search(words):
        return Label.PASSWORD
    for label in LABEL.finditer(words):
        if label.end() == len(words):
            return Label(label.lastgroup) if label.lastgroup else None
    return None


def means_password(value: str) -> bool:
    """Whether it is just the word, as in a template or a translation."""
    words = value.lower().replace("_", " ")
    label = LABEL.fullmatch(words)
    return bool(_FIELD_ONLY.fullmatch(words) or (label and label.lastgroup == Label.PASSWORD))


def is_called_an_id(text: str, position: int) -> bool:
    """Whether the words next to the value that starts here call it a hash, an id or something else that is public."""
    before, after = text[max(0, position - 40) : position].lower(), text[position : position + 240].lower()
    phrases = (found[0] for found in (_ID_BEFORE.search(before), _ID_AFTER.match(after)) if found)
    return any(not any(word.lastgroup for word in LABEL.finditer(phrase)) for phrase in phrases)
