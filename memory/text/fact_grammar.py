"""The patterns by which a sentence comes apart into clauses and list items. `en/facts.toml` explains them."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import regex

from memory.languages import packs
from memory.text.folding import Span, fold_characters
from memory.text.language import likeliest_language
from memory.text.quoting import QUOTATION

LABEL = regex.compile(r"[^:：,，、]{1,60}(?::\s+|：\s*|(?<=[^\x00-\u2e7f]):(?!\d))")
"""Opening words up to a colon."""

_ENCLOSED = regex.compile(rf"(?s:```.*?```)|{QUOTATION.pattern}|[(（][^()（）]{{1,300}}[)）]|(?<=\d),(?=\d)")


@dataclass(frozen=True, slots=True)
class FactGrammar:
    joiner: regex.Pattern[str]
    clause: regex.Pattern[str]
    condition: regex.Pattern[str]
    dependent: regex.Pattern[str]
    subject: regex.Pattern[str]
    subjectless: regex.Pattern[str]
    refers_back: regex.Pattern[str]
    seam: regex.Pattern[str]
    item_joiner: regex.Pattern[str]
    mutual: regex.Pattern[str]
    stem: regex.Pattern[str]
    tail: regex.Pattern[str]
    lead_in: regex.Pattern[str]
    list_words: regex.Pattern[str]
    aside: regex.Pattern[str]


def grammar_for(text: str) -> FactGrammar:
    return _grammar(likeliest_language(text))


def between(joiner: regex.Pattern[str], text: str) -> list[Span]:
    """Return what lies between the joiners."""
    edges = pairwise([(0, 0), *(joint.span() for joint in joiner.finditer(text)), (len(text), len(text))])
    return [(start, end) for (_, start), (end, _) in edges if start < end]


def for_matching(typed: str) -> str:
    """Fold width and script but not letter case, and hide what is quoted or bracketed. Positions hold."""
    hidden = _ENCLOSED.sub(lambda found: "_" * len(found[0]), typed)
    return regex.sub(r"[^\x00-\u2e7f]+", lambda found: fold_characters(found[0]), hidden)


@cache
def _grammar(language: str) -> FactGrammar:
    patterns = dict(packs.load(language, "facts"))
    verb, day = patterns.pop("verb", ""), "|".join(" ".join(patterns.pop("days")).split())
    filled = {name: each.replace("{verb}", verb).replace("{day}", day) for name, each in patterns.items()}
    flags = regex.VERBOSE | regex.IGNORECASE
    return FactGrammar(**{name: regex.compile(each, flags) for name, each in filled.items()})
