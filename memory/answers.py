"""What answers a question: the memories and the talk that a view may read, in one ranking."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from memory.access import View
from memory.memories.reading import Reading
from memory.messages.history import History
from memory.model import Memory, Message, Origin, Topic
from memory.people.directory import Directory
from memory.search import judging
from memory.search.corpus import Document, Query
from memory.search.history import Days, HistoryIndex
from memory.search.ranking import checking, ranker
from memory.search.ranking.line import BOT, Line, Speaker
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import Ranked
from memory.search.ranking.scan import Reach
from memory.search.ranking.sentences import pieces
from memory.search.ranking.updating import updated
from memory.search.ranking.weights import fitted
from memory.text.normalize import plain
from memory.text.offloading import offload_if_long
from memory.understanding import Understanding

Source = Memory | Message

MOST_GIVEN = ranker.LEADING
_MEMORIES_WEIGHED = 24


class Hit(NamedTuple):
    source: Source
    chance: float
    """That it is the answer."""
    asked: Message | None = None
    """The message that it replies to, where it needs that to make sense."""
    outdates: tuple[Source, ...] = ()
    """What would have answered, had this not replaced its value."""
    passage: str = ""
    """Of a long message, the part that is closest to the question in meaning."""
    changes: bool = False
    """Whether it reads like the news of a change."""
    is_guess: bool = False

    def overtakes(self, other: "Hit") -> bool:
        """Whether it tells of a change that came after the other."""
        return self.changes and said_at(self.source) > said_at(other.source)


class Answers:
    def __init__(
        self,
        reading: Reading,
        history: History,
        index: HistoryIndex,
        directory: Directory,
        understanding: Understanding,
    ) -> None:
        self._understanding = understanding
        self._reading = reading
        self._history = history
        self._index = index
        self._directory = directory

    async def search(
        self,
        view: View,
        topic: Topic,
        query: Query,
        limit: int,
        *,
        whole_room: bool = True,
        before: int | None = None,
        days: Days | None = None,
        earlier: Query | None = None,
        answered: Collection[Source] = (),
        members: bool = False,
        only_talk: bool = False,
    ) -> list[Hit]:
        """The likeliest answers, the best first, however unlikely. The bot's own replies are none.

        Of the topic itself, only messages numbered below `before` are read. For a follow-up, `earlier` is the question
        before it and `answered` what that was answered with. With `members`, their memories are searched too.
        """
        if not view.opens(topic):
            return []
        about = earlier.joined(query) if earlier else query
        held = [] if only_talk else await self._reading.candidates(view, about, _MEMORIES_WEIGHED, members=members)
        given = frozenset((isinstance(source, Memory), source.key) for source in answered)
        inquiry = Inquiry(query, view.asker.key, earlier=earlier, answered=given)
        reach = Reach.of(view, topic, before, whole_room=whole_room, replies=False)
        ranking = await self._index.rank(topic, inquiry, reach, 2 * limit, await self._lines(held), days)

        lines = [line for each in ranking for line in (each.line, each.asked, *each.outdates) if line]
        read = await self._history.readable(view, {line.key: line.text for line in lines if not line.is_memory})
        memories, talk = {memory.key: memory for memory, _ in held}, {message.key: message for message in read}
        sources: dict[Line, Source] = {
            line: found for line in lines if (found := (memories if line.is_memory else talk).get(line.key))
        }
        ranking = await self._checked([each for each in ranking if each.line in sources], inquiry, about, days)
        texts = [each.line.text for each in ranking]
        return (await offload_if_long(texts, _without_repeats, (_hit(each, sources) for each in ranking)))[:limit]

    async def _checked(self, ranking: list[Ranked], inquiry: Inquiry, about: Query, days: Days | None) -> list[Ranked]:
        if not ranking:
            return ranking
        inquiry = replace(inquiry, days=days.seconds if days else None)
        texts = [each.line.text for each in ranking[: checking.CHECKED]]
        readings = await offload_if_long(texts, checking.texts, ranking, inquiry)
        if (best := ranking[0].line).is_memory:
            leading = await offload_if_long(texts, checking.texts, checking.with_its_rivals(ranking), inquiry)
            fits = await judging.fits_led_by(best.document, about, leading, readings, self._understanding)
        else:
            fits = await judging.fits(about, readings, self._understanding)
        if not fits:
            return ranking
        checked = await offload_if_long(texts, checking.checked, ranking, inquiry, fits, fitted().checking)
        return await updated(checked, self._understanding)

    async def _lines(self, held: Sequence[tuple[Memory, Document]]) -> list[Line]:
        people = await self._directory.people({key for memory, _ in held if (key := _whose(memory))})
        speakers = {key: Speaker.of(key, person.id, person.name) for key, person in people.items()}
        lines = []
        for memory, document in held:
            speaker, at = speakers.get(_whose(memory), BOT), memory.changed_at.timestamp()
            lines.append(
                Line(memory.key, document.text, at, speaker, topic=-memory.key, is_memory=True, vectors=document.packed)
            )
            lines[-1].document, lines[-1].is_learned = document, memory.origin is Origin.LEARNED
        return lines


def likeliest(hits: Sequence[Hit]) -> list[Hit]:
    """The few hits to answer with, or none where nothing is likely enough.

    One that another replaces is left out. Where that is unsure, the news of a change still comes before what is older.
    """
    close = ranker.likely(hits)
    outdated = [source for hit in close for source in hit.outdates]
    given = [hit for hit in close if hit.source not in outdated]
    return sorted(given, key=lambda hit: not hit.overtakes(given[0]))


def said_at(source: Source) -> datetime:
    return source.at if isinstance(source, Message) else source.changed_at


def _whose(memory: Memory) -> int:
    return memory.shelf.owner or memory.author or 0


def _hit(ranked: Ranked, sources: Mapping[Line, Source]) -> Hit:
    """`sources` has the lines that may be shown."""
    source, asked = sources[ranked.line], sources.get(ranked.asked) if ranked.asked else None
    cut = pieces(source.text) if ranked.piece and isinstance(source, Message) else []
    return Hit(
        source,
        ranked.chance,
        asked if isinstance(asked, Message) else None,
        tuple(sources[line] for line in ranked.outdates if line in sources),
        cut[ranked.piece - 1] if 0 < ranked.piece <= len(cut) else "",
        ranked.changes,
        ranked.is_guess,
    )


def _without_repeats(hits: Iterable[Hit]) -> list[Hit]:
    """Count the same words once, such as a memory and the remark before it. Their chances add up."""
    distinct: dict[str, Hit] = {}
    for hit in hits:
        words = plain(hit.source.text)
        if hit.asked:
            words = f"{plain(hit.asked.text)} {words}"
        if twin := distinct.get(words):
            kept = max(twin, hit, key=lambda each: isinstance(each.source, Memory))
            outdates = tuple(old for old in (*twin.outdates, *hit.outdates) if plain(old.text) != words)
            hit = kept._replace(chance=twin.chance + hit.chance, outdates=outdates)
        distinct[words] = hit
    leading = sorted(distinct.values(), key=lambda hit: -hit.chance)[: ranker.LEADING]
    return leading + [hit for hit in distinct.values() if hit not in leading]
