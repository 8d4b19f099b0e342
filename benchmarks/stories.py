"""A team's questions, put to a whole bot and to the peers. Each has only the talk that was said before the question."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Protocol

from benchmarks.peers.client import PEERS, Peer, open_peer
from benchmarks.player import PRESENT, Player, open_player
from benchmarks.story_file import Question, Said, Story
from bot.language.wording import LOCALES, wording
from memory.embedding.embedder import Embedder

_TOP = 3
FOUND, FIRST = "The answer is in the top three", "The answer is first"
STALE, QUIET = "The stale value comes first, after a change", "Nothing is given, where there is no answer"

Answer = tuple[str, Question, list[str]]
"""A system's name, a question, and what it gave."""


class System(Protocol):
    async def hear(self, event: datetime | Said) -> None: ...

    async def answer(self, question: Question) -> list[str]:
        """What it gives, best first."""


async def measure(folder: Path, embedder: Embedder, stories: Sequence[Story]) -> AsyncIterator[str]:
    """The lines of a table."""
    rows: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for number, story in enumerate(stories):
        for name, question, given in await _play(folder / str(number), embedder, story):
            for row, mark in marks(question, given):
                rows[row][name].append(mark)
                if row == FOUND:
                    rows[f"Top three, language `{story.language}`"][name].append(mark)
                    rows[f"Top three, kind `{question.kind}`"][name].append(mark)
    names = ("Omoide", *PEERS)
    yield f"| A team's questions (%) | Questions | {' | '.join(names)} |\n{'|---' * (len(names) + 2)}|"
    leading = [row for row in (FOUND, FIRST, STALE, QUIET) if row in rows]
    for row in [*leading, *sorted(rows.keys() - leading)]:
        count = len(rows[row]["Omoide"])
        yield f"| {row} | {count} | {' | '.join(f'{100 * sum(rows[row][name]) / count:.1f}' for name in names)} |"


def marks(question: Question, given: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """The rows of the table that a question counts in, each with whether it holds."""
    if question.kind == "none":
        yield QUIET, not given
        return
    top = given[:_TOP]
    right = [value for part in question.right for value in part]
    yield FOUND, all(_holds("\n".join(top), part) for part in question.right)
    yield FIRST, bool(top) and _holds(top[0], right)
    if question.kind == "changed":
        telling = [line for line in top if _holds(line, [*right, *question.wrong])]
        yield STALE, bool(telling) and not _holds(telling[0], right)


def _holds(text: str, values: Sequence[str]) -> bool:
    return any(value.casefold() in text.casefold() for value in values)


async def _play(folder: Path, embedder: Embedder, story: Story) -> list[Answer]:
    """Nothing is timed, so the systems go through the story side by side."""

    async def ours() -> list[Answer]:
        async with open_player(PRESENT, folder / "Omoide") as player:
            for group, members in story.groups.items():
                for member in members:
                    await player.play("join", group=group, user=member, name=story.names.get(member))
            return await _answers("Omoide", _Ours(player), story)

    async def theirs(name: str) -> list[Answer]:
        async with open_peer(name, folder / name, story.language) as peer:
            return await _answers(name, _Theirs(peer, embedder, story.names), story)

    return [answer for answers in await asyncio.gather(ours(), *map(theirs, PEERS)) for answer in answers]


async def _answers(name: str, system: System, story: Story) -> list[Answer]:
    answers = []
    for event in story.events:
        if not isinstance(event, Question):
            await system.hear(event)
        elif event.kind != "catchup":  # A catch-up is no search, so the peers have none.
            answers.append((name, event, await system.answer(event)))
    return answers


class _Ours:
    """Its results are the lines of its reply."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._nothing = tuple(wording(locale)("I have nothing on that.") for locale in LOCALES)

    async def hear(self, event: datetime | Said) -> None:
        if isinstance(event, Said):
            await self._say(event)
        else:
            await self._player.play("clock", at=event.isoformat())
            await self._player.play("settle")

    async def answer(self, question: Question) -> list[str]:
        await self._player.play("settle")
        reply = await self._say(question.said)
        return [] if reply.startswith(self._nothing) else reply.splitlines()

    async def _say(self, said: Said) -> str:
        answer = await self._player.play(
            "say", user=said.by, group=said.group, thread=said.thread, addressed=said.addressed, text=said.text
        )
        return answer["reply"] or ""


class _Theirs:
    """It holds each line under its speaker's name, and searches the group or DM of the question.

    A follow-up is searched for together with the question before it.
    """

    def __init__(self, peer: Peer, embedder: Embedder, names: dict[str, str]) -> None:
        self._peer = peer
        self._embedder = embedder
        self._names = names
        self._lines: list[str] = []

    async def hear(self, event: datetime | Said) -> None:
        if isinstance(event, Said):
            self._lines.append(line := f"{self._names.get(event.by, event.by)}: {event.text}")
            await self._peer.add([line], [event.room], await self._embedder.embed([line]))

    async def answer(self, question: Question) -> list[str]:
        text = " ".join(each.said.text for each in (question.follows, question) if each)
        [vector] = await self._embedder.embed([text])
        rows, _ = await self._peer.search(text, vector, question.said.room, _TOP)
        return [self._lines[row] for row in rows]
