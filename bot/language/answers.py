"""Answers to the bot's own questions."""

from bot.language.grammar.message import read_message
from bot.language.grammar.selections import read_number, read_selection
from bot.language.grammar.vocabulary import in_any_language
from bot.language.intents import Answer, Choice, Selection

_LONGEST = 80
# "Yes, replace it" and "no, keep both" are more than a yes and a no, so those two come last.
_CHOICES = (Choice.KEEP_BOTH, Choice.REPLACE, Choice.ANYWAY, Choice.MORE, Choice.GROUP_ONLY, Choice.NO, Choice.YES)
_GAP = r"[-\s,.!、。]{0,3}"


def read_answer(text: str, *, picking: bool = False) -> Answer | None:
    """The answer that the whole message gives, or None if it says anything else. `picking` allows several."""
    message = read_message(text)
    if message.end - message.start > _LONGEST:
        return None
    whole = message.text.strip(" \n.!~。")
    for words in whole, message.text[message.start : message.end], message.text[message.verb : message.end]:
        if (answer := _read(words, picking=picking)) is not None:
            # "Replace?" wonders aloud, but "more?" asks for more.
            return answer if answer is Choice.MORE or not message.asked else None
    return None


def _read(words: str, *, picking: bool) -> Answer | None:
    if len(words) > _LONGEST:
        return None
    lead = in_any_language("answers", "lead", "{}" + _GAP).match(words)
    for rest in (words, words[lead.end() :]) if lead else (words,):
        if picking and in_any_language("answers", "all").fullmatch(rest):
            return Selection()
        if picking and (several := read_selection(rest)):
            return several
        if (number := read_number(rest)) is not None:
            return number
        for choice in _CHOICES if rest is words else _CHOICES[:-2]:
            if in_any_language("answers", choice.value, f"(?:{{}}{_GAP}){{1,3}}").fullmatch(rest):
                return choice
    return None
