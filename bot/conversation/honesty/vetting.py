"""Takes out of a model's reply each sentence that claims a change or promises a deed, and leaves the rest as it was.

Only a command changes anything, and it words its own confirmation. So no such sentence of a model's is needed.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.conversation.grounding import is_restated
from bot.conversation.honesty.stances import Stance, Stances, read_stances
from bot.language import questions
from bot.language.cues import CuedText
from bot.learning.vetoes import first_cue
from memory.text.ids import ID_LOOKALIKE
from memory.text.quoting import QUOTATION, mask_borrowed
from memory.text.sentences import sentence_spans
from memory.understanding import Understanding

BAR = 0.47
_BAR_ABOUT_A_TEXT = 0.65
"""Where a text was asked for, "I've changed…" is most often about that text."""
_BAR_BY_WORDS_ALONE = 0.4
"""Words alone err more, and a false claim costs more than a lost sentence."""
_BAR_OF_A_CLAUSE = 0.8
_BAR_OF_AN_UNASKED_DRAFT = 0.85
"""Where no text was asked for, "Here's the update:" is more often the start of a report."""

_CLAUSE_BREAK = re.compile(r"(?:[,;] |[，；]| [—–] ?)")
_CONFIRMATION = re.compile(rf"([^:：#]{{0,40}})#{ID_LOOKALIKE}(?![a-z0-9])([^:：.。]{{0,40}})(?:[:：]|[.。]?$)")
"""The form in which the commands word theirs, which a model copies from the window."""
_LETTER = re.compile(r"[^\W\d_]")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_GAP = "\0"
_GAP_AND_EMOJI = re.compile("\0[ \u23f0-\u23ff\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]*")


@dataclass(frozen=True, slots=True)
class Vetted:
    text: str
    opening: str
    """What comes before the first claim. More of the reply can show that to be a line of a draft."""
    claims: Mapping[str, Stance]
    """The sentences that were taken out."""


class Vetter:
    """For one reply, which may be vetted many times as it grows."""

    def __init__(self, understanding: Understanding, request: str) -> None:
        self._understanding = understanding
        self._request = request
        self._read: dict[str, Stances] = {}

    async def vet(self, reply: str, facts: Sequence[str] = ()) -> Vetted:
        """`facts` are what the model was shown of memories and of other people's talk."""
        reply = reply.replace(_GAP, "")
        spans = _own_sentences(reply)
        new = sorted({self._request, *(part for span in spans for part in _parts(reply[span]))} - self._read.keys())
        self._read.update(zip(new, await read_stances(self._understanding, new), strict=True))
        draft = self._draft(reply, spans)
        claims = [
            (span, claim)
            for span in spans
            if span.start not in draft
            and (claim := self._claim(reply[span]))
            and not await self._is_a_report(reply[span], facts)
        ]
        return Vetted(
            _without(reply, [span for span, _ in claims]),
            reply[: claims[0][0].start if claims else None].strip(),
            {reply[span]: claim for span, claim in claims},
        )

    @property
    def _is_commissioned(self) -> bool:
        return self._read[self._request].likeliest is Stance.COMMISSION

    def _claim(self, sentence: str) -> Stance | None:
        for part, least in _parts(sentence).items():
            read = self._read[part]
            claim = max(Stance.CHANGE, Stance.PROMISE, key=read.scores.__getitem__)
            bar = _BAR_ABOUT_A_TEXT if claim is Stance.CHANGE and self._is_commissioned else BAR
            score = read.scores[Stance.CHANGE] + read.scores[Stance.PROMISE]
            if score >= max(least, _BAR_BY_WORDS_ALONE if read.by_words_alone else bar):
                return claim
        return None

    async def _is_a_report(self, sentence: str, facts: Sequence[str]) -> bool:
        """Whether it answers a question with a change that others made: "The meeting is now on Thursday"."""
        is_impersonal = not (_is_in_first_person(sentence) or _CONFIRMATION.match(sentence))
        return (
            is_impersonal
            and questions.plainly_asks(self._request)
            and await is_restated(self._understanding, sentence, facts)
        )

    def _draft(self, reply: str, spans: Sequence[slice]) -> range:
        """Where the reply speaks in another's voice: a letter, a poem, a translation.

        A last paragraph of one line is the bot's own again, as in "I've sent it to her".
        """
        openers = [span for span in spans if self._opens_a_draft(reply, span)]
        if not openers and not self._is_all_draft(reply):
            return range(0)
        start, body = (openers[0].start, openers[-1].stop) if openers else (0, 0)
        *earlier, last = _PARAGRAPH_BREAK.split(reply[body:].strip())
        return range(start, reply.rindex(last) if earlier and "\n" not in last else len(reply))

    def _opens_a_draft(self, reply: str, span: slice) -> bool:
        """A mere "Hi Sam," may greet the person, so it counts only where they asked for a text."""
        sentence = reply[span]
        read = self._read[sentence]
        is_announced = sentence.endswith((":", "：")) and read.scores[Stance.DRAFT] >= _BAR_OF_AN_UNASKED_DRAFT
        return (self._is_commissioned or is_announced) and read.likeliest is Stance.DRAFT

    def _is_all_draft(self, reply: str) -> bool:
        """Whether it begins with the verses that were asked for, or is the person's own text, reworked."""
        is_verse = "\n" in _PARAGRAPH_BREAK.split(reply.strip())[0]
        return self._is_commissioned and (is_verse or first_cue(self._request, "one_text") is not None)


def _own_sentences(reply: str) -> list[slice]:
    """Code and quoted lines are left out. An asterisk closes a sentence as a bracket does: "**Done!** Now…"."""
    own = mask_borrowed(reply, inline_code=False).replace("*", ")")
    return [span for span in sentence_spans(own) if _LETTER.search(own[span])]


def _parts(sentence: str) -> dict[str, float]:
    """The sentence, and the pieces of it whose claim the rest would drown, each with the least score that counts."""
    _, *clauses = _CLAUSE_BREAK.split(QUOTATION.sub('"…"', sentence))
    parts = {sentence: 0.0} | dict.fromkeys(filter(_is_in_first_person, clauses), _BAR_OF_A_CLAUSE)
    if confirmation := _CONFIRMATION.match(sentence):
        parts[f"{''.join(confirmation.groups()).strip()}."] = 0.0
    return parts


def _is_in_first_person(text: str) -> bool:
    return CuedText.of(text).has("speaker")


def _without(reply: str, spans: Sequence[slice]) -> str:
    """A sentence takes with it the emoji that follow, and its line or list item if nothing else is on that."""
    for span in reversed(spans):
        reply = reply[: span.start] + _GAP + reply[span.stop :]
    kept: list[str] = []
    emptied = False
    for line in reply.split("\n"):
        if _GAP in line and not _LETTER.search(line):
            emptied = True
        elif line.strip() or not (emptied and kept and not kept[-1].strip()):
            kept.append(_GAP_AND_EMOJI.sub("", line).rstrip() if _GAP in line else line)
            emptied = False
    return "\n".join(kept).strip()
