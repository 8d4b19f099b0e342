"""A long chat is imported, killed halfway and imported again. IMPORTED sets how many messages it has.

An import embeds and learns nothing. That is left waiting for the bot, which does not run here.
"""

import os
import resource
import signal
import subprocess
import time

import pytest

from benchmarks import footprint, importing
from tests.support import peeking
from tests.support.process import OMOIDE, environment, omoide

pytestmark = pytest.mark.soak

COUNT = int(os.environ.get("IMPORTED", 1_000_000))
STORED = (
    "SELECT messages.id, people.id, text FROM messages JOIN people ON people.key = author_key ORDER BY number, position"
)


def test_a_killed_import_is_resumed_with_nothing_lost_or_doubled(tmp_path):
    export, data = tmp_path / "result.json", tmp_path / "data"
    importing.write_chat(export, COUNT)

    status, _, killed = watch_import(export, data, kill_at=COUNT // 2)
    taken = stored(data)
    assert status == -signal.SIGKILL
    assert COUNT // 2 <= taken < COUNT

    status, report, resumed = watch_import(export, data)
    assert status == 0
    assert f"and {COUNT - taken:,} messages." in report

    in_the_file = enumerate(importing.chat(COUNT), 1)
    for row, (id, (sender, text)) in zip(peeking.rows(data, STORED), in_the_file, strict=True):
        assert row == (str(id), sender.removeprefix("user"), text)
    assert peeking.value(data, "SELECT count(*) FROM messages WHERE embedder = ''") == COUNT
    assert omoide("check", "--data", data).returncode == 0
    assert max(resumed) <= 1.25 * max(killed)


def watch_import(export, data, kill_at=None):
    """Returns its exit status, its report, and its megabytes over time."""
    began, cpu_before, peaks = time.monotonic(), children_cpu(), {}
    command = [OMOIDE, "import", export, "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment()) as process:
        while process.poll() is None:
            count, megabytes = stored(data), footprint.megabytes(process.pid)
            peaks[10 * count // COUNT] = max(megabytes, peaks.get(10 * count // COUNT, 0))
            if kill_at and count >= kill_at:
                process.kill()
            time.sleep(0.5)
        report = process.stdout.read().decode()
    print(
        f"\n{stored(data):,} stored, in {time.monotonic() - began:.0f} s and {children_cpu() - cpu_before:.0f} s of CPU"
    )
    print(", ".join(f"{megabytes} MB at {tenth}0%" for tenth, megabytes in peaks.items()))
    return process.returncode, report, peaks.values()


def stored(data):
    has_store = (data / "has-a-store").exists()
    return peeking.value(data, "SELECT coalesce(max(key), 0) FROM messages") if has_store else 0


def children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
