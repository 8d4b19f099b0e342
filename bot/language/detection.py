"""Which language a message is in: by its script, then by its commonest words, and only then by statistics."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from bot.language.grammar.folding import fold_characters
from bot.language.grammar.vocabulary import Vocabulary, vocabularies, vocabularies_for

_SAMPLE = 1000
"""The opening tells as much as the whole."""
_SLASH = re.compile(
    r"\A\s*/(?:memory(?:@\w+)?\s*(?:(?:set|persona|export|token)\b.*|erase all|index(?: +[a-z]+\b)?|[a-z]+)?|\w+(?:@\w+)?)"
    r"|\b(?:scope|kind|type|from|until|show|keep|page|group):\S+",
    re.DOTALL | re.IGNORECASE,
)
_NO_LANGUAGE = re.compile(
    r"```.*?(?:```|\Z)|`[^`]*`|^>[^\n]*|<[@#!][^<>]*>|https?://[!-~]+|:[a-z0-9_+-]+:"
    r"|[@#][A-Za-z0-9_.-]+|(?<![A-Za-z])[A-Za-z]*[0-9_/\\][!-~]*",
    re.DOTALL | re.MULTILINE,
)
_QUOTED = re.compile(r'"[^"]{1,80}"|“[^”]{1,80}”|«[^»]{1,80}»|「[^」]{1,80}」')
_HAN = re.compile("[\u3400-\u9fff]")
_UNSPACED_RUN = re.compile("[\u3400-\u9fff]{1,4}|[ァ-ー]+|[ぁ-ゖ]{1,2}")
_SPACED_WORD = re.compile(r"[^\W\d_\u3040-\u9fff]{2,}")
_CUE_WEIGHT = 1.5
"""A word such as "the" or "est" says more about the sentence than a run of characters, which may be a name."""
_FEW_WORDS = 3
_FEW_CHARACTERS = 4
_SURE = 0.9


def detect(text: str) -> str | None:
    """A language's code, with its script where that shows ("zh_Hant"). None if the text is too short to tell."""
    words = _own_words(text)
    folded = fold_characters(words)
    cues = {each: len(each.pattern("detection", "cues").findall(folded)) for each in vocabularies_for(folded)}
    unspaced = {each: count for each, count in cues.items() if "encodings" in each.data["detection"]}
    spaced = {each: count + _accents(each, words) for each, count in cues.items() if each not in unspaced}
    if unspaced:
        weight = len(_UNSPACED_RUN.findall(words)) + max(unspaced.values())
        if weight >= _CUE_WEIGHT * max(spaced.values(), default=0):
            return _by_characters(words, unspaced)
    return _by_words(words, spaced) if spaced else None


def _own_words(text: str) -> str:
    words = unicodedata.normalize("NFKC", text[:_SAMPLE])
    if words.lstrip().startswith("/"):
        words = _SLASH.sub(" ", words)
    words = _NO_LANGUAGE.sub(" ", words)
    unquoted = _QUOTED.sub(" ", words)
    return unquoted if any(map(str.isalpha, unquoted)) else words


def _accents(vocabulary: Vocabulary, words: str) -> int:
    """Counted outside capitalized words, since a name keeps its accents in any language."""
    accents = vocabulary.data["detection"].get("accents")
    if not accents or words.isascii():
        return 0
    return int(any(word.islower() and not set(accents).isdisjoint(word) for word in words.split()))


def _by_characters(words: str, cues: dict[Vocabulary, int]) -> str | None:
    """Chinese and Japanese share characters, but each national character set lacks some forms of the others."""
    han = "".join(_HAN.findall(words))
    fits: dict[str, tuple[int, Vocabulary]] = {}
    for vocabulary, count in cues.items():
        detection = vocabulary.data["detection"]
        own = len(vocabulary.pattern("detection", "own_letters").findall(words))
        for code, encoding in detection["encodings"].items():
            foreign = len(han) - len(han.encode(encoding, "ignore").decode(encoding))
            foreign += sum(map(han.count, detection.get("disused", {}).get(code, "")))
            fits[code] = count + own - 2 * foreign, vocabulary
    best = max(score for score, _ in fits.values())
    codes = [code for code, (score, _) in fits.items() if score == best]
    languages = {fits[code][1] for code in codes}
    if len(languages) > 1:
        if len(han) <= _FEW_CHARACTERS:
            return None
        # A long text with none of a language's own letters is not in that language.
        languages = {each for each in languages if "own_letters" not in each.data["detection"]} or languages
        codes = [code for code in codes if fits[code][1] in languages]
    return codes[0] if len(codes) == 1 else fits[codes[0]][1].language


def _by_words(words: str, cues: dict[Vocabulary, int]) -> str | None:
    best = max(cues.values())
    leaders = [vocabulary.language for vocabulary, count in cues.items() if count == best]
    if len(leaders) == 1 and best:
        return leaders[0]
    if len(_SPACED_WORD.findall(words)) < _FEW_WORDS:
        return None
    return _by_statistics(words) if len(leaders) > 1 else leaders[0]


def _by_statistics(words: str) -> str | None:
    from langdetect import LangDetectException

    detector = _profiles().create()
    detector.append(words)
    try:
        guesses = detector.get_probabilities()
    except LangDetectException:
        return None
    return str(guesses[0].lang) if guesses and guesses[0].prob >= _SURE else None


@cache
def _profiles() -> Any:
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    files = [
        Path(PROFILES_DIRECTORY, each.language) for each in vocabularies() if "encodings" not in each.data["detection"]
    ]
    factory = DetectorFactory()
    factory.load_json_profile([file.read_text(encoding="utf-8") for file in files if file.exists()])
    factory.set_seed(0)
    return factory
