"""Events are played to a bot that is killed again and again, and nothing may be lost or doubled.

EVENTS and KILLS set the size. With SOAKED the run is kept in that folder, and one that is there is only checked again.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

import pytest

from memory.store import audit
from memory.store.sqlite import FILE_NAME, Sqlite
from tests.soak import checking, playing
from tests.soak.traffic import ROUNDS

pytestmark = pytest.mark.soak

EVENTS = int(os.environ.get("EVENTS", 1_000_000))
KILLS = int(os.environ.get("KILLS", 48))

_TALK = "(SELECT max(key) FROM messages WHERE role = 'talk' AND searchable)"
_FORGOTTEN = "(SELECT max(key) FROM memories WHERE state = 'forgotten')"
DAMAGE = {
    "messages lost": f"DELETE FROM messages WHERE key = {_TALK}",
    "messages doubled": f"""
        INSERT INTO messages (topic_key, number, role, author_key, id, text, quote, at, withheld, searchable, fleeting)
        SELECT topic_key, 0, role, author_key, id, text, quote, at, 0, 0, 0 FROM messages WHERE key = {_TALK}""",
    "messages with the wrong words or place": f"UPDATE messages SET text = 'not edited' WHERE key = {_TALK}",
    "talk that is wrongly withheld or shown": f"UPDATE messages SET withheld = 1 WHERE key = {_TALK}",
    "messages never embedded": f"UPDATE messages SET embedder = '' WHERE key = {_TALK}",
    "memories lost, doubled or changed": "DELETE FROM memories WHERE state = 'active'",
    "memories not forgotten just once": f"UPDATE memories SET state = 'active' WHERE key = {_FORGOTTEN}",
    "forgotten facts that are back": f"UPDATE summaries SET text = (SELECT text FROM memories WHERE key = {_FORGOTTEN})",
}


@pytest.fixture(scope="module")
def soaked(tmp_path_factory):
    folder = Path(os.environ.get("SOAKED") or tmp_path_factory.mktemp("soak"))
    if not (folder / "ledger").exists():
        playing.play(folder, EVENTS, KILLS)
    return folder


def test_nothing_is_lost_doubled_or_brought_back(soaked):
    found = {}
    for copy, expected in checking.rounds(soaked):
        found[copy.name] = checking.faults(copy, expected)
        print(f"\n{copy.name}: {expected}; faults: { {kind: len(each) for kind, each in found[copy.name].items()} }")
    assert list(found.values()) == [{}] * ROUNDS


async def test_every_copy_passes_the_audit(soaked):
    for copy in soaked.glob("after-*"):
        db = await Sqlite.open_unchanged(copy / FILE_NAME)
        try:
            assert await audit.problems(db) == []
        finally:
            await db.close()


def test_no_error_is_logged(soaked):
    lines = (soaked / "log").read_text().splitlines()
    assert [line for line in lines if '"level": "error"' in line] == []


def test_memory_and_descriptors_level_off(soaked):
    """In the life after the last kill, when as many messages expire as come."""
    samples = [json.loads(line) for line in (soaked / "samples").read_text().splitlines()]
    life = [sample for sample in samples if sample["kills"] == samples[-1]["kills"]]
    earlier, later = life[: len(life) // 2], life[len(life) // 2 :]
    print(f"\n{samples[-1]}")
    for measure in ("bot", "chroma", "descriptors"):
        halves = [[sample[measure] for sample in half] for half in (earlier, later)]
        before, after = map(median, halves)  # A rebuild of Chroma makes a peak, if a sample happens to fall in it.
        print(f"{measure}: {before:.0f} and then {after:.0f} at the median, {max(map(max, halves))} at most")
        assert after <= 1.1 * before


def test_the_check_notices_damage(soaked, tmp_path):
    *_, (copy, expected) = checking.rounds(soaked)
    for number, (fault, sql) in enumerate(DAMAGE.items()):
        damaged = shutil.copytree(copy, tmp_path / str(number))
        with closing(sqlite3.connect(damaged / FILE_NAME)) as db:
            db.executescript(sql)
        assert fault in checking.faults(damaged, expected)
        shutil.rmtree(damaged)
