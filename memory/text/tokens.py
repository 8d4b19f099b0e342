"""Search keys for English, French, Chinese and Japanese, made without knowing which a text is in."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

from memory.languages import packs
from memory.text.folding import to_simplified

MENTION = re.compile(r"<@[^<>\s]+>")

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u3096"
KATAKANA = "\u30a1-\u30fa\u30fc"
_HAS_HAN = re.compile(f"[{HAN}]")
_RUNS = re.compile(
    f"({MENTION.pattern})|([{HAN}]+)|([{KATAKANA}]+)|([{HIRAGANA}]+)|([^\\W_{HAN}{KATAKANA}{HIRAGANA}]+)"
)
_UNITS = re.compile(f"{MENTION.pattern}|[^\\W_{HAN}{KATAKANA}{HIRAGANA}]+|[^\\s_'’-]")
_INVISIBLE = re.compile("[\x00\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")

WORDS = packs.each("words")


def listed(name: str) -> list[str]:
    """Return the words of one list in `words.toml`, from every language."""
    return [word for table in WORDS.values() for word in table.get(name, "").split()]


STOP_WORDS = frozenset(listed("stop_words"))
_ENGLISH_STOP_WORDS = STOP_WORDS.difference(listed("english_too"))
_PLAINLY_ENGLISH = frozenset(listed("plainly_english"))
STOP_CHARACTERS = frozenset(listed("stop_characters"))
STOP_PHRASES = re.compile("|".join(sorted(listed("stop_phrases"), key=len, reverse=True)))
_STOP_KANA = frozenset(listed("stop_kana"))

_ENGLISH, _FRENCH = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("french", 0)
_STEMMING = threading.Lock()  # A stemmer keeps state while it works.
_LONGEST_WORD = 64
_SHORTEST_STEM = 4


def fold(text: str) -> str:
    """Remove differences of width, case, accents and Chinese script. For search keys, never for display."""
    return _unaccented(simplified(text))


def tokenize(text: str) -> list[str]:
    """Return a text's search keys in order: stems, and for Chinese and Japanese, characters and pairs."""
    tokens: list[str] = []
    runs = _RUNS.findall(simplified(text))
    stop_words = stop_words_among([run[-1] for run in runs if run[-1]])
    for mention, han, katakana, hiragana, word in runs:
        if word:
            if word not in stop_words:
                tokens.append(stem(word))
        elif han:
            for run in STOP_PHRASES.split(han):
                tokens += [character for character in run if character not in STOP_CHARACTERS]
                tokens += [pair for pair in _pairs(run) if not STOP_CHARACTERS.issuperset(pair)]
        elif katakana:
            tokens += _pairs(katakana.rstrip("ー"))  # サーバー and サーバ are one word.
        elif hiragana:
            tokens += _hiragana(hiragana[:_LONGEST_WORD])
        else:
            tokens.append(mention)
    return tokens


def stop_words_among(words: Sequence[str]) -> frozenset[str]:
    """Return the stop words that apply to a text of these words. In English, a "pour" or a "comment" is none."""
    return _ENGLISH_STOP_WORDS if len(words) == 1 or not _PLAINLY_ENGLISH.isdisjoint(words) else STOP_WORDS


def units(text: str) -> list[str]:
    """Split simplified text into mentions, words, single Chinese or Japanese characters, and punctuation."""
    return _UNITS.findall(text)


def stem(word: str) -> str:
    """Stem a word with both stemmers in turn, so that its forms meet whichever language it is in."""
    return word if len(word) == 1 else _stem(word[:_LONGEST_WORD])


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _STEMMING:
        root: str = _ENGLISH.stemWord(_unaccented(word))
        # The English pass leaves French forms at different stages, so the French one runs until they meet.
        while _SHORTEST_STEM <= len(shorter := _FRENCH.stemWord(root)) < len(root):
            root = shorter
    return root


def simplified(text: str) -> str:
    """Fold the text but keep its accents, which tell "thé" from "the"."""
    text = _INVISIBLE.sub("", text)
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).casefold()
    return to_simplified(text) if _HAS_HAN.search(text) else text


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).replace("œ", "oe").replace("æ", "ae")


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def _hiragana(run: str) -> list[str]:
    """Return the pairs in a run of hiragana, less the particles and endings at its edges."""
    while size := next((size for size in (4, 3, 2, 1) if run[-size:] in _STOP_KANA), 0):
        run = run[:-size]
    while size := next((size for size in (4, 3, 2, 1) if run[:size] in _STOP_KANA and len(run) > size + 1), 0):
        run = run[size:]
    return [pair for pair in _pairs(run) if pair not in _STOP_KANA]
