"""What sort of talk a message is."""

import re

from bot.language.grammar.message import read_message, without_emphasis
from bot.language.grammar.vocabulary import in_any_language, vocabularies_for
from memory.text.folding import Folded

_NOISE = re.compile(r"<@[^<>\s]{1,60}>|:[a-z0-9_+-]{2,30}:|[^\w'<:]+|[_<:]")
_LONGEST_FILLER = 80
_LONGEST_FOLLOW_UP = 60


def is_unmistakable(text: str) -> bool:
    """Whether it begins with a form such as `remember:`, which counts in a group without being addressed to the bot."""
    opening = Folded.of(without_emphasis(text[:200])).text
    before_colon = in_any_language("cues", "unmistakable", r"\s?{}\s?:(?![)(/])\s?\S")
    before_space = in_any_language("cues", "unmistakable_alone", r"\s?{}\s\w")
    return bool(before_colon.match(opening) or before_space.match(opening))


def is_filler(text: str) -> bool:
    """Whether it is only greetings, thanks, filler words and emoji."""
    words = " ".join(_NOISE.sub(" ", Folded.of(text).text).split())
    if len(words) > _LONGEST_FILLER:
        return False
    fillers = [vocabulary.pattern("cues", "filler") for vocabulary in vocabularies_for(words)]
    # The places that a run of fillers can reach. One repeated pattern would backtrack exponentially on "hahaha…".
    reached = {0}
    for start in range(len(words)):
        for filler in fillers:
            if start in reached and filler.match(words, start):
                ends = (end for end in range(start + 1, len(words) + 1) if filler.fullmatch(words, start, end))
                reached.update(end + words.startswith(" ", end) for end in ends if not _splits_word(words, end))
    return len(words) in reached


def is_question(text: str) -> bool:
    return _has("question", _own_words(text))


def is_clause(text: str) -> bool:
    """Whether it seems to have a verb, and so to be more than the name of something."""
    return _has("clause", _own_words(text))


def asks_about_members(text: str) -> bool:
    """Whether it looks for a person: "who should I ask about billing?"."""
    return _has("members", _own_words(text))


def is_follow_up(text: str) -> bool:
    """Whether it is a question that leans on the one before: "and on staging?"."""
    words = Folded.of(text).text.strip()
    return len(words) <= _LONGEST_FOLLOW_UP and _has("follow_up", words) and not is_filler(text)


def _own_words(text: str) -> str:
    message = read_message(text)
    return message.text[message.start :].strip()


def _has(cue: str, words: str) -> bool:
    return any(vocabulary.pattern("cues", cue).search(words) for vocabulary in vocabularies_for(words))


def _splits_word(words: str, at: int) -> bool:
    pair = words[at - 1 : at + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalpha()


def names_an_entry(text: str) -> bool:
    """Whether an order to delete speaks of a note or a detail, rather than of the thing itself."""
    return bool(in_any_language("cues", "entry").search(read_message(text).text))


def says_you(text: str) -> bool:
    return _has("second_person", _own_words(text))


def speaks_of_memory(text: str) -> bool:
    """Whether it has a word for remembering, saving or what is saved."""
    return _has("memory", _own_words(text))
