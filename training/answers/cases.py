"""Plays a story as the store would hold it, under one set of conditions, and makes a case of each question."""

import random
import zlib
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache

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
_MOST_BESIDE = 30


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
    young: bool = False
    """Little else has been said beside the lines that the question is about."""
    unsaid: float = 0
    """The share of questions whose answers are taken out of the talk."""
    echoes: bool = False
    """The questions are those that people asked each other, asked again of the bot."""
    share: float = 1
    """Of the questions."""


@dataclass
class Case:
    asked: Asked
    match: Match
    said: list[Said | None]
    """What each line of the excerpt is in the story."""
    half: int
    """Its story is in one of two halves."""

    def among(self, wanted: Sequence[Said]) -> Floats:
        """1 for each shortlisted line that is one of these."""
        return np.array([said in wanted for said in self.said[: self.match.excerpt.size]], np.float32)

    @property
    def targets(self) -> Floats:
        """They add up to 1, or to 0 where nothing on the shortlist answers. The first answer counts for most."""
        worth = self.among(self.asked.right) + self.among(self.asked.right[:1]) / 2
        return worth / max(float(worth.sum()), 1.0)


def cases(story: Story, conditions: Conditions, roles: RoleModel, banter: Sequence[str]) -> Iterator[Case]:
    play = _Play(story, conditions, banter)
    questions = [(asked, len(play.lines)) for asked in story.echoes] if conditions.echoes else play.questions
    for asked, so_far in questions:
        if play.random.random() >= conditions.share:
            continue
        there = play.lines[:so_far]
        if conditions.young:
            there = play.just_enough(there, asked)
        if asked.right and not asked.follows and play.random.random() < conditions.unsaid:
            gone = _versions(asked.right, story)
            there, asked = [(line, said) for line, said in there if said not in gone], replace(asked, right=[])
        # A transcript links its lines to each other, so each needs its own.
        said = {copy(line): event for line, event in there}
        talk, memories = (Transcript([x for x in said if x.is_memory is kept], _DIMENSIONS) for kept in (False, True))
        if len(scan := Scan(play.inquiry(asked), [talk], memories, Reach(0, whole_room=True))):
            excerpt = Excerpt(scan, SHORTLIST, roles)
            yield Case(
                asked, Match(excerpt), [said[line] for line in excerpt.lines], zlib.crc32(story.name.encode()) % 2
            )


def _versions(answers: Sequence[Said], story: Story) -> set[Said]:
    """The answers with their earlier and later values."""
    earlier = {old for said in answers for old in said.replaces}.union(answers)
    return earlier | {said for said in story.said if not earlier.isdisjoint(said.replaces)}


@cache
def _analysed(text: str) -> Line:
    line = Line(0, text, 0)
    _ = line.analysis  # Its copies share it.
    return line


class _Play:
    def __init__(self, story: Story, conditions: Conditions, banter: Sequence[str]) -> None:
        self.random = random.Random(f"{story.name} {conditions}")
        self.lines: list[tuple[Line, Said | None]] = []
        self.questions: list[tuple[Asked, int]] = []
        self._line_of: dict[Said | Asked, Line] = {}
        self._conditions = conditions
        self._speakers = {id: Speaker.of(key, id, name) for key, (id, name) in enumerate(story.people.items(), 1)}
        self._topics = {"": 0}
        lone = {said for asked in story.asked for said in asked.right if not (said.thread or said.answers)}
        in_a_team = len(story.people) > 2
        for number, event in enumerate(story.events):
            if isinstance(event, Asked):
                self.questions.append((event, len(self.lines)))
                if not _asked_at_the_end(story, number):
                    self._add(event, f"question {id(event.follows or event)}")
            elif event.saved or (in_a_team and event in lone and self.random.random() < conditions.saved):
                line = self._add(event, "")
                line.is_memory, line.topic = True, -line.key
            else:
                self._add(event, event.thread)
                for _ in range(conditions.noise * in_a_team):
                    self._say(self.random.choice(banter), event.at, _GUEST, f"banter {number // 10}", None)

    def just_enough(self, there: list[tuple[Line, Said | None]], asked: Asked) -> list[tuple[Line, Said | None]]:
        needed = {*asked.right, *asked.wrong, *(asked.follows.right if asked.follows else ())}
        needed.update(old for said in list(needed) for old in said.replaces)
        needed.update(question for said in list(needed) for question in said.answers)
        threads = {said.thread for said in asked.right} - {""}
        others = self.random.sample(range(len(there)), min(len(there), int(_MOST_BESIDE ** self.random.random()) - 1))
        return [
            (line, said)
            for place, (line, said) in enumerate(there)
            if place in others or said in needed or (said and said.thread in threads)
        ]

    def inquiry(self, asked: Asked) -> Inquiry:
        conditions, before = self._conditions, asked.follows

        def query(text: str) -> Query:
            return Query(text, vector_of[text] if conditions.vectors else None)

        given = [self._line_of[said] for said in before.right[:1]] if before else []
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

    def _add(self, event: Said | Asked, thread: str) -> Line:
        said = event if isinstance(event, Said) else None
        line = self._line_of[event] = self._say(event.text, event.at, self._speakers[event.by], thread, said)
        if said and said.answers and self.random.random() < self._conditions.replies:
            line.reply_to = self._line_of[said.answers[0]].id
        return line

    def _say(self, text: str, at: float, speaker: Speaker, thread: str, said: Said | None) -> Line:
        thread, line = thread * self._conditions.threads, copy(_analysed(text))
        line.key = line.position = line.number = len(self.lines) + 1
        line.at, line.speaker, line.threaded, line.id = at, speaker, bool(thread), str(line.key)
        line.topic = self._topics.setdefault(thread, len(self._topics))
        line.vectors = stored(text) if self._conditions.vectors else b""
        self.lines.append((line, said))
        return line


def _asked_at_the_end(story: Story, number: int) -> bool:
    """A long run of closing questions is an examination, and no part of the talk."""
    return all(isinstance(event, Asked) for event in story.events[number:])
