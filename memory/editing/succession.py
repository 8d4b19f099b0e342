"""One person taking another's place: "Noor takes over from Vik". The judge misses it where no duty is named."""

from typing import NamedTuple

import regex

from memory.editing.parts import parts
from memory.editing.pointing import point
from memory.editing.proposals import Proposal, shared_words
from memory.editing.swapping import WordSpan
from memory.languages import packs
from memory.text.facts import spliced
from memory.text.patterns import lazy_regex
from memory.understanding.judgement import Marked
from memory.understanding.labels import Bearing

_PATTERNS = [
    lazy_regex(
        source.replace("{old}", f"(?P<old>{table['name']})").replace("{new}", f"(?P<new>{table['name']})"),
        regex.IGNORECASE,
    )
    for table in packs.each("handover").values()
    for source in table.get("succeeds", ())
]


class Succession(NamedTuple):
    new: str
    old: str
    """Empty where the message names only the duty."""
    rest: str
    """The message without the two names."""

    def in_text(self, text: str, marked: Marked) -> Proposal | None:
        """Return the text with the new name in the facts that are meant. `marked` is the judge's guess at the old."""
        every, names_a_duty = parts(text), bool(shared_words(text, self.rest))
        meant = point(every, self.rest).parts if names_a_duty else every
        if self.old:
            named = (
                WordSpan.at(text, *found.span()) for found in regex.finditer(f"(?i){regex.escape(self.old)}", text)
            )
            spans = [words.span for words in named if len(words.text) == len(self.old)]
        else:
            words = WordSpan.at(text, marked.start, marked.end)
            is_a_name = words.text and not (words.types or shared_words(words.text, self.rest))
            spans = [words.span] if names_a_duty and is_a_name else []
        edits = [(span, self.new) for span in spans if any(part.start <= span[0] < part.end for part in meant)]
        result = spliced(text, edits)
        return Proposal(Bearing.NEW, result, sure=False) if result != text else None


def succession_in(message: str) -> Succession | None:
    if not (found := next(filter(None, (pattern.search(message) for pattern in _PATTERNS)), None)):
        return None
    names = {name: words for name, words in found.groupdict().items() if words}
    return Succession(names["new"], names.get("old", ""), spliced(message, [(found.span(n), " ") for n in names]))
