"""What the messages around one make of it: whether it is in earnest, is taken back, or answers a question."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cached_property
from itertools import pairwise

from bot.language.cues import CuedText
from bot.learning import vetoes
from bot.learning.reading import Reader, Sentence
from memory.memories.learning import Neighbour
from memory.model import Message, Role
from memory.text import words
from memory.text.lexicon import LIGHT
from memory.text.quoting import own_words
from memory.understanding.labels import LASTING, Act

BEFORE, AFTER = 80, 8
"""How far a message's context reaches in its topic. The bot's replies count."""

_PAUSE = timedelta(hours=1)
"""A silence this long ends a game, and leaves a question behind."""
_SECOND_THOUGHTS = timedelta(days=1)
_QUESTION_REACH, _BARE_REPLY_REACH = 6, 2
_BARE = 2
_SOON = 16
"""A "just kidding" this near the start of a message is about the one before."""
_SURE_OF_FRAME, _HINT_OF_FRAME = 0.7, 0.05
_LIKELY = 0.5


class OpenQuestion:
    def __init__(self, said: Neighbour, sentences: Sequence[Sentence]) -> None:
        self.message = said.message
        self._learnable = said.learnable
        self._sentences = sentences
        self.is_for_the_team = any(map(_is_for_the_team, sentences))
        """It proposes something or speaks of "us". Most other questions only ask for help."""

    @cached_property
    def words(self) -> str:
        """Those that ask it. Empty if they may not be learned."""
        return _asking(self._sentences) if self._learnable else ""

    @cached_property
    def subject(self) -> set[str]:
        return _subject_words(self.words)


class Neighbourhood:
    """A stretch of one topic. The contexts of its messages share it, so that each question and frame is found once."""

    def __init__(self, reader: Reader, neighbours: Sequence[Neighbour]) -> None:
        self.reader = reader
        self.neighbours = neighbours
        self._asked: dict[int, OpenQuestion | None] = {}
        self._framing: dict[int, list[Sentence]] = {}

    async def questions(self, among: Sequence[Neighbour]) -> list[OpenQuestion]:
        new = [each for each in among if each.message.key not in self._asked]
        for each, sentences in zip(new, await self.reader.sentences([each.message.text for each in new]), strict=True):
            self._asked[each.message.key] = OpenQuestion(each, sentences) if any(map(_asks, sentences)) else None
        return [question for each in among if (question := self._asked[each.message.key])]

    async def framing(self, among: Sequence[Message]) -> list[list[Sentence]]:
        """Each message's sentences that begin or end make-believe."""
        new = [each for each in among if each.key not in self._framing]
        for message, sentences in zip(new, await self.reader.sentences([each.text for each in new]), strict=True):
            self._framing[message.key] = [each for each in sentences if _ends_a_frame(each) or _is_frame(each)]
        return [self._framing[each.key] for each in among]


class Context:
    def __init__(self, message: Message, talk: Neighbourhood) -> None:
        self._talk = talk
        self._reader = talk.reader
        self.message = message
        self._before = [each for each in talk.neighbours if 0 < message.number - each.message.number <= BEFORE]
        self._after = [each.message for each in talk.neighbours if 0 < each.message.number - message.number <= AFTER]

    async def in_earnest(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The message's sentences that are neither make-believe nor taken back."""
        later = next((each for each in self._after if each.author == self.message.author), None)
        if later and await self._takes_back(later, self.message):
            return []
        earnest: list[Sentence] = []
        framed = await self._is_framed()
        for sentence in sentences:
            if _ends_a_frame(sentence):
                framed, earnest = False, []
            elif _is_frame(sentence):
                framed = True
                earnest = [] if _hands_over_one_text(sentence) else earnest
            elif sentence.chance(Act.RETRACT) >= _LIKELY:
                earnest = []
            elif not framed:
                earnest.append(sentence)
        return earnest

    async def taken_back(self) -> Message | None:
        """The speaker's previous message, if this one takes it back."""
        theirs = [each for each in self._before if each.message.author == self.message.author]
        if theirs and theirs[-1].learnable and await self._takes_back(self.message, theirs[-1].message):
            return theirs[-1].message
        return None

    async def question(self, may_settle: Callable[[OpenQuestion], bool]) -> OpenQuestion | None:
        """The question or proposal that the message replies to, is about, or closely follows, if it may settle that."""
        reply_to = self.message.reply_to
        target = [each for each in self._before if each.message.id == reply_to] if reply_to else []
        near = target or self._sitting()[-_QUESTION_REACH:]
        asked = await self._talk.questions(near)
        if not any(map(may_settle, asked)):
            return None  # So it is with most talk, whose words then need not be compared.
        meant = asked if target else self._likeliest(asked, [each.message for each in near[-_BARE_REPLY_REACH:]])
        return meant[-1] if meant and meant[-1].words and may_settle(meant[-1]) else None

    def _likeliest(self, asked: Sequence[OpenQuestion], latest: Sequence[Message]) -> list[OpenQuestion]:
        about = list(filter(self.is_about, asked))
        # A view that was offered in answer to a question does not say what it was about.
        meant = [each for each in about if each.words.endswith(("?", "？"))] or about
        return meant or [each for each in asked if each.message in latest]

    def is_about(self, question: OpenQuestion) -> bool:
        """Whether the message shares a word with a question."""
        return bool(question.subject) and not question.subject.isdisjoint(self._subject)

    @cached_property
    def _subject(self) -> set[str]:
        return _subject_words(self.message.text)

    def _sitting(self) -> list[Neighbour]:
        """The messages before this one, back to the last pause."""
        times = [*(each.message.at for each in self._before), self.message.at]
        pauses = [at for at, (one, following) in enumerate(pairwise(times), 1) if following - one >= _PAUSE]
        return self._before[max(pauses, default=0) :]

    async def _is_framed(self) -> bool:
        """Whether a game or a story is under way, or this is a text that was announced."""
        earlier = [each.message for each in reversed(self._sitting())]
        previous = next((each for each in earlier if each.author == self.message.author), None)
        for message, sentences in zip(earlier, await self._talk.framing(earlier), strict=True):
            for sentence in reversed(sentences):
                if _ends_a_frame(sentence):
                    return False
                if self._is_within(sentence, message, previous):
                    return True
        return False

    def _is_within(self, frame: Sentence, message: Message, previous: Message | None) -> bool:
        """One text is the speaker's next. Only a game that is called one takes in others, since the reader errs."""
        if _hands_over_one_text(frame):
            return message is previous and _ends_its_message(frame)
        return message.author == self.message.author or frame.cued.has("fiction")

    async def _takes_back(self, later: Message, earlier: Message) -> bool:
        if later.at - earlier.at > _SECOND_THOUGHTS or later.role is not Role.TALK:
            return False
        [sentences] = await self._reader.sentences([later.text])
        is_retraction = bool(sentences) and sentences[0].chance(Act.RETRACT) >= _LIKELY
        is_laugh = later.number == earlier.number + 1 and _only_laughs(later.text)
        if later.at - earlier.at < _PAUSE and (is_retraction or is_laugh):
            return True
        return bool(sentences) and _disclaims(sentences[0])


def shares_a_word(one: str, other: str) -> bool:
    return not _subject_words(one).isdisjoint(_subject_words(other))


def is_bare_reply(text: str, *, seems_clear: bool) -> bool:
    """Whether it opens with a yes or a no, or says too little to have a subject of its own."""
    cued = CuedText.of(text)
    weight = words.read(cued.without("settling").text).weight
    if seems_clear:
        return weight <= 1 and not cued.has("us", "me")
    return cued.has("aside") or weight <= _BARE


def _subject_words(text: str) -> set[str]:
    said = words.read(CuedText.of(text).without("settling").text).words
    return {form for word in said if word.weight > LIGHT for form in word.forms if len(form) > 1}


def _is_frame(sentence: Sentence) -> bool:
    """The reader often takes one for a request, so words for fiction or for work on a text lower the bar."""
    if _hands_over_one_text(sentence) and sentence.chance(*LASTING) < _LIKELY:
        return True
    is_named = sentence.chance(Act.FRAME, Act.UNFRAME) >= _HINT_OF_FRAME and sentence.cued.has("fiction", "one_text")
    return is_named or sentence.chance(Act.FRAME) >= _SURE_OF_FRAME


def _ends_a_frame(sentence: Sentence) -> bool:
    chance, cued = sentence.chance(Act.UNFRAME), sentence.cued
    return chance >= _LIKELY or (chance >= _HINT_OF_FRAME and cued.has("fiction") and cued.has("stopping"))


def _hands_over_one_text(frame: Sentence) -> bool:
    return frame.cued.has("one_text") and not frame.cued.has("many_texts")


def _ends_its_message(frame: Sentence) -> bool:
    """Whether the text that it announces is still to come."""
    rest = CuedText.of(frame.message[frame.span.start :]).text.partition(":")[2] or frame.message[frame.span.stop :]
    return not words.read(rest).weight


def _disclaims(sentence: Sentence) -> bool:
    """Whether it is a "jk" or a "don't store that" with no statement of its own before it."""
    at = vetoes.first_cue(sentence.text, "joke", "off_record")
    return at is not None and "?" not in sentence.cued.text and len(sentence.text[:at].encode()) <= _SOON


def _only_laughs(text: str) -> bool:
    return vetoes.laughs(text) and not any(map(str.isalnum, CuedText.of(text).without("laughter").text))


def _asks(sentence: Sentence) -> bool:
    return sentence.chance(Act.QUESTION, Act.PROPOSAL) >= _LIKELY or sentence.cued.text.endswith("?")


def _is_for_the_team(sentence: Sentence) -> bool:
    return _asks(sentence) and (sentence.chance(Act.PROPOSAL) >= _LIKELY or sentence.cued.has("us"))


def _asking(sentences: Sequence[Sentence]) -> str:
    """Return the words with which a message puts something to the team. Advice for oneself decides nothing."""
    asks = list(filter(_asks, sentences))
    if any(vetoes.is_unfit(each, in_group=True) or each.cued.has("trifle") for each in sentences):
        return ""
    last, message = asks[-1], asks[-1].message.strip()
    if last.cued.has("me") and not _is_for_the_team(last):
        return ""
    if words.read(message).weight <= 1:
        return ""
    is_short = len(message) <= vetoes.LONGEST_SENTENCE and "\n" not in message and own_words(message) == message
    return message if is_short else last.text
