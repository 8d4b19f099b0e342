"""What kind of question a message to the bot is."""

import re
from functools import cache
from typing import Any

from bot.language import grammar, packs
from bot.language.dates import parsing
from bot.language.mentions import mentioned_ids
from bot.language.words import telling
from memory.languages import any_pattern
from memory.text.folding import Folded, fold_characters
from memory.text.sentences import sentences

_LONGEST_FRAGMENT = 60
_MOST_PARTS = 3
_WORDS_OF_A_STATEMENT = 2
_COMMA = re.compile("[,，、]")
_OWN_PART = re.compile(r"(?<!\\)[^\x00-\x7f]+")


def asks(text: str) -> bool:
    """Whether it wants to be told something. People also ask in bare words: "taproom wifi password"."""
    is_fragment = len(text) <= _LONGEST_FRAGMENT and not text.rstrip().endswith((".", "。", "!", "！"))
    is_asking = grammar.is_question(text) or grammar.is_follow_up(text) or shows("asks", text)
    return is_asking or (is_fragment and not grammar.is_clause(text))


def plainly_asks(text: str) -> bool:
    """Whether it is a question beyond doubt. A condition only opens like one: "when the lift sticks, call Otis"."""
    return grammar.is_question(text) and ("?" in text or "？" in text or not _COMMA.search(text))


def tells(text: str) -> bool:
    """Whether it states something, if only before it asks: "the van comes on Friday, can someone let it in?"."""
    if not (grammar.is_question(text) or shows("request", text)):
        return not grammar.is_filler(text)
    clauses = (clause for sentence in sentences(text) for clause in _COMMA.split(sentence))
    stating = (clause for clause in clauses if not (grammar.is_question(clause) or shows("asks", clause)))
    return any(len(telling(clause)) >= _WORDS_OF_A_STATEMENT for clause in stating)


def parts(text: str) -> list[str]:
    """The questions in a message that asks several, or else just the message."""
    found = []
    for sentence in sentences(text):
        joints = [joint.span() for joint in _sign("joint").finditer(fold_characters(sentence))]
        edges = [0, *(edge for joint in joints for edge in joint), len(sentence)]
        found += [sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    found = [part for part in found if mentioned_ids(part) or not grammar.is_filler(part)]
    asking = [part for part in found if shows("asks", part) or grammar.is_question(part)]
    return asking if 1 < len(asking) == len(found) <= _MOST_PARTS else [text]


def points_back(text: str) -> bool:
    """Whether it shows that it takes its subject from what came before: "and on staging?", "when does she start?"."""
    return grammar.is_follow_up(text) or (len(text) <= _LONGEST_FRAGMENT and shows("back", text))


def subject(text: str) -> frozenset[str]:
    """What a question is about, beside a time: nothing, for "what's on next week?" and "what did I say on Monday?"."""
    parse = parsing.parse(text)
    rest = parse.passage.text
    for phrase in reversed(parse.phrases):
        rest = f"{rest[: phrase.start]} {rest[phrase.end :]}"
    framing = Folded.of(rest).text
    for sign in ("soon", "frame", "said", "asks", "mine"):
        framing = _sign(sign).sub(" ", framing)
    return telling(framing)


def status(text: str) -> frozenset[str]:
    """Its words such as "on call" and "away", which narrow a question about days though they are no subject."""
    return frozenset(words.replace("-", " ") for words in _sign("status").findall(Folded.of(text).text))


def calls_off(text: str, plan: str) -> bool:
    """Whether all that it says is that the plan is off: "the pour is cancelled", but not "lunch at the pour is cancelled"."""
    rest, count = _sign("called_off").subn(" ", Folded.of(text).text)
    return bool(count) and not grammar.is_question(text) and frozenset() < subject(rest) <= subject(plan)


def shows(sign: str, text: str) -> bool:
    """Whether a text has one of the signs of `questions.toml`."""
    return _sign(sign).search(Folded.of(text).text) is not None


@cache
def _sign(name: str) -> re.Pattern[str]:
    return re.compile(_OWN_PART.sub(lambda letters: fold_characters(letters[0]), any_pattern(_tables(), name)))


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return packs.each("questions")
