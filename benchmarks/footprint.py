"""What a running bot takes from the machine, with its children, one of which is Chroma. It needs Linux."""

import os
import re
from contextlib import suppress
from pathlib import Path


def megabytes(pid: int, *, peak: bool = False) -> int:
    """Resident memory. The `peak` is the sum of each process's own."""
    field = "VmHWM" if peak else "VmRSS"
    statuses = "".join((process / "status").read_text() for process in family(pid))
    return sum(map(int, re.findall(rf"{field}:\s*(\d+)", statuses))) >> 10


def cpu_seconds(pid: int) -> float:
    ticks = sum(int(spent) for process in family(pid) for spent in _stat(process)[11:13])
    return ticks / os.sysconf("SC_CLK_TCK")


def descriptors(pid: int) -> int:
    return sum(len(list((process / "fd").iterdir())) for process in family(pid))


def family(pid: int) -> list[Path]:
    found = [Path(f"/proc/{pid}")]
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # Some other process, which has just ended.
            if int(_stat(process)[1]) == pid:
                found.append(process)
    return found


def _stat(process: Path) -> list[str]:
    """The fields that follow the program's name."""
    return (process / "stat").read_text().rpartition(")")[2].split()
