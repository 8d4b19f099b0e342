"""Finding the right earlier messages in LoCoMo's conversations, and finding none for another conversation's questions.

LoCoMo is by Maharana et al. (2024), who labelled its evidence: https://github.com/snap-research/locomo (CC BY-NC 4.0).
The rankers were fitted on its first five conversations, so only the last five are scored.
"""

import json
import re
import urllib.request
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.peers.client import PEERS, ROOT, Peer, open_peer
from memory.core import Core, open_core
from memory.embedding.embedder import Embedder
from memory.model import Place, Role
from memory.search.corpus import Query

_URL = (
    "https://raw.githubusercontent.com/snap-research/locomo/3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376/data/locomo10.json"
)
_FALSE_PREMISE = 5
_STRANGERS = 100
_COLUMNS = {
    "top10": "Evidence in the top 10",
    "top20": "In the top 20",
    "all": "Top 10, all five categories",
    "quiet": "Nothing found for an unrelated question",
}

Search = Callable[[Query, int, bool], Awaitable[list[str]]]
"""Takes a question, how many messages to find, and whether to keep to its own cut-off."""


class Said(NamedTuple):
    id: str
    speaker: str
    text: str
    at: datetime


def load(path: Path | None) -> list[Any]:
    if path is None:
        path = ROOT / ".cache/locomo10.json"
        if not path.exists():
            with urllib.request.urlopen(_URL, timeout=60) as response:
                path.write_bytes(response.read())
    samples: list[Any] = json.loads(path.read_bytes())
    return samples[len(samples) // 2 :]


async def measure(folder: Path, embedder: Embedder, samples: list[Any]) -> AsyncIterator[str]:
    """The lines of a table."""
    marks: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number, sample in enumerate(samples):
        async with AsyncExitStack() as stack:
            core = await stack.enter_async_context(open_core(folder / f"omoide{number}", embedder=embedder))
            said = list(_messages(sample["conversation"]))
            systems = {"Omoide": await _ours(core, said)}
            texts = [f"{message.speaker}: {message.text}" for message in said]
            vectors = await embedder.embed(texts)
            for name in PEERS:
                peer = await stack.enter_async_context(open_peer(name, folder / f"{name}{number}"))
                await peer.add(texts, ["all"] * len(texts), vectors)
                systems[name] = partial(_theirs, peer, said)
            await _score(
                core, systems, marks, sample["qa"], samples[number - 1]["qa"], {message.id for message in said}
            )
    yield f"| LoCoMo, last five conversations (%) | {' | '.join(_COLUMNS.values())} |\n{'|---' * (len(_COLUMNS) + 1)}|"
    for name, scored in marks.items():
        yield f"| {name} | {' | '.join(f'{100 * fmean(scored[column]):.1f}' for column in _COLUMNS)} |"


async def _score(
    core: Core,
    systems: dict[str, Search],
    marks: dict[str, dict[str, list[float]]],
    own: list[Any],
    others: list[Any],
    ids: set[str],
) -> None:
    for qa in own:
        if evidence := ids & set(re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))):
            query = await core.query(qa["question"])
            for name, search in systems.items():
                found = await search(query, 20, False)
                top10, top20 = (len(evidence.intersection(found[:count])) / len(evidence) for count in (10, 20))
                marks[name]["all"].append(top10)
                if qa["category"] != _FALSE_PREMISE:
                    marks[name]["top10"].append(top10)
                    marks[name]["top20"].append(top20)
    for qa in others[:_STRANGERS]:
        query = await core.query(qa["question"])
        for name, search in systems.items():
            marks[name]["quiet"].append(not await search(query, 4, True))


async def _ours(core: Core, said: list[Said]) -> Search:
    group = await core.directory.group("locomo", "talk")
    for message in said:
        person = await core.directory.person("locomo", message.speaker, message.speaker)
        topic, _ = await core.recording.record(Place(person, group), Role.TALK, message.text, message.at, id=message.id)
    while await core.upkeep.embed():
        pass
    view = await core.gate.group(person, group, spoke=True)

    async def search(query: Query, count: int, cutoff: bool) -> list[str]:
        return [
            message.id or "" for message in await core.history.search(view, topic, query, limit=count, cutoff=cutoff)
        ]

    return search


async def _theirs(peer: Peer, said: list[Said], query: Query, count: int, cutoff: bool) -> list[str]:
    """A peer always keeps to its default cut-off, if it has one."""
    rows, _ = await peer.search(query.text, query.vector, "all", count)
    return [said[row].id for row in rows]


def _messages(conversation: dict[str, Any]) -> Iterator[Said]:
    for session in filter(re.compile(r"session_\d+").fullmatch, conversation):
        at = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in conversation[session]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield Said(turn["dia_id"], turn["speaker"], turn["text"] + photo, at)


def made_up() -> list[Any]:
    """Two tiny conversations in LoCoMo's form, to keep this code working without the data."""
    return [
        {
            "conversation": {
                "session_1_date_time": "9:00 am on 1 May, 2023",
                "session_1": [
                    {"dia_id": "D1:1", "speaker": "Ana", "text": "Morning! Any news?"},
                    {"dia_id": "D1:2", "speaker": "Ben", "text": said},
                ],
            },
            "qa": [{"question": question, "evidence": ["D1:2"], "category": 1}],
        }
        for said, question in (
            ("I adopted a greyhound.", "What kind of dog did Ben adopt?"),
            ("I passed my welding exam.", "Which exam did Ben pass?"),
        )
    ]
