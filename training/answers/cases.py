"""Plays a story as the store would hold it, under one set of conditions, and makes a case of each question."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from memory.search.corpus import Query
from memory.search.ranking.cues import named_days
from memory.search.ranking.excerpt import Excerpt
from memory.search.ranking.line import Floats, Line, Speaker
from memory.search.ranking.match import Match
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import SHORTLIST
from memory.search.ranking.roles import RoleModel
from memory.search.ranking.scan import Reach, Scan
from memory.search.ranking.transcript import Transcript
from memory.text.tokens import fold
from training.answers.story import Asked, Said, Story
from training.answers.vectors import EMBEDDER, stored, vector_of

_GUEST = Speaker.of(999, "guest", "Guest")
_DIMENSIONS = 384


@dataclass(frozen=True)
class Conditions:
    noise: int = 0
    """Lines of other teams' banter for each of the story's."""
    threads: bool = True
    replies: float = 0
    """The share of answers that the platform marks as replies."""
    saved: float = 0
    """The share of lone facts that are memories instead of talk."""
    vectors: bool = True
    other_embedder: bool = False
    share: float = 1
    """Of the questions."""


@dataclass
class Case:
    asked: Asked
    match: Match
    said: list[Said | None]
    """What each line of the excerpt is in the story."""

    def among(self, wanted: Sequence[Said]) -> Floats:
        """1 for each shortlisted line that is one of these."""
        return np.array([said in wanted for said in self.said[: self.match.excerpt.size]], np.float32)

    @property
    def targets(self) -> Floats:
        """They add up to 1, or to 0 where nothing on the shortlist answers. The first answer counts for most."""
        worth = self.among(self.asked.right) + self.among(self.asked.right[:1]) / 2
        return worth / max(float(worth.sum()), 1.0)


@dataclass(frozen=True)
class _Until(Reach):
    """All that had been said by a position."""

    def covers(self, facts: np.ndarray) -> np.ndarray:
        return facts["position"] < self.before


def cases(story: Story, conditions: Conditions, roles: RoleModel, banter: Sequence[str]) -> Iterator[Case]:
    play = _Play(story, conditions, banter)
    talk = Transcript(play.talk, _DIMENSIONS)
    said = {id(line): event for event, line in play.lines.items() if isinstance(event, Said)}
    for asked, position, saved in play.questions:
        if play.random.random() < conditions.share:
            memories = Transcript(play.memories[:saved], _DIMENSIONS)
            if len(scan := Scan(play.inquiry(asked), [talk], memories, _Until(0, position))):
                excerpt = Excerpt(scan, SHORTLIST, roles)
                yield Case(asked, Match(excerpt), [said.get(id(line)) for line in excerpt.lines])


class _Play:
    def __init__(self, story: Story, conditions: Conditions, banter: Sequence[str]) -> None:
        self.random = random.Random(f"{story.name} {conditions}")
        self.talk: list[Line] = []
        self.memories: list[Line] = []
        self.lines: dict[Said | Asked, Line] = {}
        self.questions: list[tuple[Asked, int, int]] = []
        self._conditions = conditions
        self._speakers = {id: Speaker.of(key, id, name) for key, (id, name) in enumerate(story.people.items(), 1)}
        self._topics = {"": 0}
        lone = {said for asked in story.asked for said in asked.right if not (said.thread or said.answers)}
        in_a_team = len(story.people) > 2
        for number, event in enumerate(story.events):
            if isinstance(event, Asked):
                self.questions.append((event, len(self.talk) + 1, len(self.memories)))
                if story.events[-1] is not event and not _asked_at_the_end(story, number):
                    self._add(event, f"question {id(event.follows or event)}")
            elif event.saved or (in_a_team and event in lone and self.random.random() < conditions.saved):
                self._save(event)
            else:
                self._add(event, event.thread)
                for _ in range(conditions.noise * in_a_team):
                    self._say(self.random.choice(banter), event.at, _GUEST, f"banter {number // 10}")

    def inquiry(self, asked: Asked) -> Inquiry:
        conditions, before = self._conditions, asked.follows

        def query(text: str) -> Query:
            return Query(text, vector_of[text] if conditions.vectors else None)

        given = [self.lines[said] for said in before.right[:1]] if before else []
        inquiry = Inquiry(
            query(asked.text),
            self._speakers[asked.by].key,
            named_days(fold(asked.text), asked.at),
            query(before.text) if before else None,
            frozenset((line.is_memory, line.key) for line in given),
            "another" if conditions.other_embedder else EMBEDDER,
        )
        inquiry.meanings.update({phrase.text: vector_of[phrase.text] for phrase in inquiry.phrases})
        return inquiry

    def _add(self, event: Said | Asked, thread: str) -> None:
        line = self.lines[event] = self._say(event.text, event.at, self._speakers[event.by], thread)
        if isinstance(event, Said) and event.answers and self.random.random() < self._conditions.replies:
            line.reply_to = self.lines[event.answers[0]].id

    def _say(self, text: str, at: float, speaker: Speaker, thread: str) -> Line:
        thread, key = thread * self._conditions.threads, len(self.talk) + 1
        topic = self._topics.setdefault(thread, len(self._topics))
        self.talk.append(
            Line(key, text, at, speaker, key, topic, key, bool(thread), str(key), vectors=self._vectors(text))
        )
        return self.talk[-1]

    def _save(self, said: Said) -> None:
        key, speaker = len(self.memories) + 1, self._speakers[said.by]
        self.lines[said] = Line(
            key, said.text, said.at, speaker, topic=-key, is_memory=True, vectors=self._vectors(said.text)
        )
        self.memories.append(self.lines[said])

    def _vectors(self, text: str) -> bytes:
        return stored(text) if self._conditions.vectors else b""


def _asked_at_the_end(story: Story, number: int) -> bool:
    """A long run of closing questions is an examination, and no part of the talk."""
    return all(isinstance(event, Asked) for event in story.events[number:])
