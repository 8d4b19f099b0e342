"""Guessing a text's language: by its script, its commonest words and its spelling."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import regex

from memory.languages import packs
from memory.text.folding import fold_characters
from memory.text.latin import OTHER, latin_language
from memory.text.memo import by_hash
from memory.text.quoting import QUOTATION, mask_borrowed

_SAMPLE = 1000
"""The opening tells as much as the whole."""
_NO_LANGUAGE = re.compile(
    r"<[@#!][^<>]*>|https?://[!-~]+|:[a-z0-9_+-]+:|[@#][A-Za-z0-9_.-]+|(?<![A-Za-z])[A-Za-z]*[0-9_/\\][!-~]*"
)
_HAN = re.compile("[\u3400-\u9fff]")
_UNSPACED_RUN = re.compile("[\u3400-\u9fff]{1,4}|[ァ-ー]+|[ぁ-ゖ]{1,2}")
_OUR_LETTER = regex.compile(r"[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}]")
_OTHER_WORD = regex.compile(r"(?:[^\P{L}\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Common}]\p{M}*){2,}")
_NAME = re.compile(r"\b[A-Z]{2,}\b|(?<=\w )[A-Z]\w{1,30}(?: (?:de|du|des|[lL][ae])){1,2}(?= [A-Z])")
"""The "EST" of "3pm EST" and the "de la" of "on Rue de la Paix" are no French words."""
_CUE_WEIGHT = 1.5
"""A word such as "the" or "est" says more about the sentence than a run of characters, which may be a name."""
_FEW_CHARACTERS = 4
_SIGNS = packs.each("detection")
_UNSPACED = frozenset(language for language, signs in _SIGNS.items() if "encodings" in signs)
_DEFAULT = "en"
_HAN_DEFAULT = "zh"


@by_hash
def guess_language(text: str) -> str | None:
    """Return a language's code, with its script where that shows ("zh_Hant"), or `OTHER`. None if it is too short to tell."""
    words = _own_words(text)
    if 2 * sum(map(len, _OTHER_WORD.findall(words))) > len(_OUR_LETTER.findall(words)):
        return OTHER
    leaders = _leaders(words)
    languages = {_language(code) for code in leaders}
    if languages and languages.isdisjoint(_UNSPACED):
        words = words.lower() if words.isupper() and " " in words.strip() else _NAME.sub(" ", words)
        folded = fold_characters(words)
        spaced = [code for code in _SIGNS if code not in _UNSPACED]
        return latin_language(words, {code: count_common_words(code, folded) for code in spaced})
    if len(languages) == 1:
        return leaders[0] if len(leaders) == 1 else languages.pop()
    return None


def likeliest_language(text: str, tiebreak: Callable[[str], int] = lambda _: 0) -> str:
    """Return a language's code for any text. `tiebreak` scores equals, as statistics are too slow for every memory."""
    languages = _likeliest(text)
    return max(languages, key=lambda each: (each not in _UNSPACED and tiebreak(each), each in (_DEFAULT, _HAN_DEFAULT)))


def count_common_words(language: str, folded: str) -> int:
    """Count the language's commonest words in folded text."""
    return len(_pattern(language, "cues").findall(folded))


@by_hash
def _likeliest(text: str) -> Sequence[str]:
    return [_language(code) for code in _leaders(_own_words(text)) or _leaders(text[:_SAMPLE])] or [_DEFAULT]


@cache
def _pattern(language: str, name: str) -> re.Pattern[str]:
    source = _SIGNS[language].get(name, "(?!)")
    return re.compile("".join(each if each.isascii() else fold_characters(each) for each in source))


def _language(code: str) -> str:
    return code.partition("_")[0]


def _own_words(text: str) -> str:
    words = _NO_LANGUAGE.sub(" ", mask_borrowed(unicodedata.normalize("NFKC", text[:_SAMPLE])))
    unquoted = QUOTATION.sub(" ", words)
    return unquoted if any(map(str.isalpha, unquoted)) else words


def _leaders(words: str) -> list[str]:
    """Return the codes that fit best, by script and commonest words."""
    folded = fold_characters(words)
    cues = {each: count_common_words(each, folded) for each in _SIGNS if _pattern(each, "letters").search(folded)}
    unspaced = {each: count for each, count in cues.items() if each in _UNSPACED}
    spaced = {each: count + _has_accents(each, words) for each, count in cues.items() if each not in _UNSPACED}
    if unspaced:
        weight = len(_UNSPACED_RUN.findall(words)) + max(unspaced.values())
        if weight >= _CUE_WEIGHT * max(spaced.values(), default=0):
            return _by_characters(words, unspaced)
    return _best(spaced)


def _best(scores: dict[str, int]) -> list[str]:
    return [code for code, score in scores.items() if score == max(scores.values())]


def _has_accents(language: str, words: str) -> bool:
    """Whether a lower-case word has one of the language's accents. A name keeps its accents in any language."""
    accents = set(_SIGNS[language].get("accents", ""))
    return not words.isascii() and any(word.islower() and not accents.isdisjoint(word) for word in words.split())


def _by_characters(words: str, cues: dict[str, int]) -> list[str]:
    """Return the codes whose national character set fits best. Each set lacks some forms of the others."""
    han = "".join(_HAN.findall(words))
    scores: dict[str, int] = {}
    for language, count in cues.items():
        own = len(_pattern(language, "own_letters").findall(words))
        for code, encoding in _SIGNS[language]["encodings"].items():
            foreign = len(han) - len(han.encode(encoding, "ignore").decode(encoding))
            foreign += sum(map(han.count, _SIGNS[language].get("disused", {}).get(code, "")))
            scores[code] = count + own - 2 * foreign
    codes = _best(scores)
    if len(han) <= _FEW_CHARACTERS:
        return codes
    # A long text with none of a language's own letters is not in that language.
    return [code for code in codes if "own_letters" not in _SIGNS[_language(code)]] or codes
