"""Finding what answers a question: each of its parts, read alone or with the exchange before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from bot.conversation import overviews, timely
from bot.conversation.passages import what_it_asks
from bot.language import questions
from bot.language.dates import days_asked
from bot.language.words import telling
from bot.turn import Turn
from memory.access import View
from memory.answers import MOST_GIVEN, Hit, Source, likeliest
from memory.model import RECALLED, Memory, Message, Role
from memory.search.corpus import Query
from memory.search.history import Days
from memory.search.ranking.question import phrases
from memory.text.normalize import shorten

_WEIGHED = 16
_FEW_WORDS = 3
"""A question with no more telling words may lean on the one before it, without showing that it does."""
_SURE, _SURE_OF_ONE = 0.9, 0.7
_NAMING = 80
_SAME_EXCHANGE = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class Answer:
    given: Sequence[Hit] = ()
    """What to answer with, in order."""
    weighed: Sequence[Hit] = ()
    """All that came near, the best first."""
    self_contained: bool = True
    """False where the words alone would find something else: a follow-up, or a question about days."""

    @property
    def confidence(self) -> float:
        return sum(hit.chance for hit in self.given)

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _SURE or any(hit.chance >= _SURE_OF_ONE for hit in self.given)


@dataclass(frozen=True, slots=True)
class _Exchange:
    question: Query
    sources: Collection[Source]


@dataclass(frozen=True, slots=True)
class Answering:
    turn: Turn
    view: View
    """The turn's view, opened to the members that the question asks about."""

    async def answer(self, query: Query) -> Answer:
        parts = questions.parts(query.text)
        answer = await (self._in_parts(parts) if len(parts) > 1 else self._after(None, query))
        if answer.given or self._days(query.text):
            return answer
        told = overviews.told_by_the_asker(self.view, query.text, answer.weighed)
        lately = told or await overviews.said_lately(self.turn, self.view, query.text)
        return _listing(lately) if lately else answer

    async def _in_parts(self, parts: Sequence[str]) -> Answer:
        answers: list[Answer] = []
        before = None
        for part in parts:
            asked = await self.turn.core.query(part)
            answers.append(await self._after(before, asked))
            before = _Exchange(asked, [hit.source for hit in answers[-1].given[:1]])
        return _together(answers)

    async def _after(self, before: _Exchange | None, query: Query) -> Answer:
        """Answer a question that may follow up on an exchange: the one given, or else the last one here."""
        text, points_back = query.text, questions.points_back(query.text)
        if questions.shows("source", text):
            before = before or await self._last_exchange(text)
            return Answer([Hit(source, 1) for source in (before.sources if before else ())], self_contained=False)
        alone, words = await self._alone(query), len(phrases(text))
        stands_alone = words > _FEW_WORDS or (words > 1 and alone.is_sure)
        if (stands_alone and not points_back) or not (before := before or await self._last_exchange(text)):
            return alone
        if points_back and self._days(text) and not await overviews.has_subject(self.turn, self.view, text):
            return await self._on_other_days(before, query)
        following = await self._ranked(query, before)
        if not points_back and _names_something_else(query.text, following):
            return alone
        if not points_back and [hit.source for hit in following.given[:1]] == list(before.sources)[:1]:
            return alone if alone.given or not self._goes_on() else following
        return following if following.given and following.confidence + 0.25 * points_back > alone.confidence else alone

    async def _on_other_days(self, before: _Exchange, query: Query) -> Answer:
        """For "and tomorrow?": the question before, asked again of those days."""
        if not await overviews.has_subject(self.turn, self.view, before.question.text):
            return await self._alone(query, before.question.text)
        following = await self._ranked(query, before)
        return following if following.given else await self._alone(query)

    async def _alone(self, query: Query, earlier: str = "") -> Answer:
        if questions.shows("family", query.text):
            kin, ranked = await overviews.family(self.turn, self.view), await self._ranked(query)
            return _listing(_distinct([*kin, *ranked.given])[: overviews.MOST_LISTED]) if kin else ranked
        overview = await overviews.asked_for(self.turn, self.view, query.text, self._days(query.text), earlier)
        return await self._ranked(query) if overview is None else _listing(overview)

    async def _ranked(self, query: Query, before: _Exchange | None = None) -> Answer:
        turn, days = self.turn, self._days(query.text)
        hits = await turn.core.answers.search(
            self.view,
            turn.topic,
            query,
            _WEIGHED,
            whole_room=turn.settings.conversation.whole_room,
            before=turn.message.number,
            days=days,
            earlier=before.question if before else None,
            answered=before.sources if before else (),
            members=self.view is not turn.view,
        )
        hits = [hit for hit in hits if not _only_asks(hit.source)]
        question = f"{before.question.text} {query.text}" if before else query.text
        kept = timely.keeping_to(days, hits, question, turn.conventions) if days else hits
        return Answer(likeliest(kept), kept, self_contained=before is None and len(kept) == len(hits))

    async def _last_exchange(self, text: str) -> _Exchange | None:
        """The question that the bot has just answered here, with those that it followed up on."""
        turn = self.turn
        if turn.message.number < 3:
            return None
        window = await turn.core.history.window(turn.view, turn.topic)
        answered = [
            what_it_asks(asked.text)
            for asked, reply in pairwise(window)
            if asked.role is Role.TALK
            and reply.role in (Role.ANSWER, Role.REPLY)
            and turn.message.at - reply.at < _SAME_EXCHANGE
        ]
        if not answered:
            return None
        opening = next((each for each in reversed(answered) if not questions.points_back(each)), answered[-1])
        memories, messages = await turn.core.history.behind_last_answer(turn.view, turn.topic)
        sources: list[Source] = [*messages, *filter(_is_recalled, memories)]
        if sources and questions.shows("someone", text):  # They may be named only in the answer.
            opening = f"{opening} {shorten(sources[-1].text, _NAMING)}"
        return _Exchange(await turn.core.query(opening), sources)

    def _goes_on(self) -> bool:
        """In a thread, a short question is about the same thing as the last. In a long flow it need not be."""
        return bool(self.turn.address.chat.thread)

    def _days(self, text: str) -> Days | None:
        asked = days_asked(text, self.view.now, self.turn.zone, self.turn.conventions)
        return Days(*asked, self.turn.zone) if asked else None


def _listing(hits: Sequence[Hit]) -> Answer:
    return Answer(hits, hits, self_contained=False)


def _only_asks(source: Source) -> bool:
    """Whether it is a question that reads like a statement: "tell me about the kitchen"."""
    return isinstance(source, Message) and questions.shows("request", source.text) and not questions.tells(source.text)


def _names_something_else(question: str, answer: Answer) -> bool:
    """Whether it has a subject of several words, none of which is in the answer."""
    words = telling(question)
    return len(phrases(question)) > 1 and not any(words & telling(hit.source.text) for hit in answer.given)


def _is_recalled(memory: Memory) -> bool:
    return memory.kind in RECALLED


def _together(answers: Sequence[Answer]) -> Answer:
    """The best for each part comes before the second best for any."""
    given = [answer.given[rank] for rank in range(MOST_GIVEN) for answer in answers if rank < len(answer.given)]
    weighed = sorted((hit for answer in answers for hit in answer.weighed), key=lambda hit: -hit.chance)
    return Answer(_distinct(given)[:MOST_GIVEN], _distinct(weighed), self_contained=False)


def _distinct(hits: Sequence[Hit]) -> list[Hit]:
    first: dict[Source, Hit] = {}
    for hit in hits:
        first.setdefault(hit.source, hit)
    return list(first.values())
