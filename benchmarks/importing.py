"""What importing a long chat history costs: `python -m benchmarks.importing 100000 1000000`.

Each size is a Telegram supergroup in one file, imported by `omoide import` into an empty store, and then once more.
"""

import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_VOCABULARY = (
    "the build release review staging is was on for with Friday ticket deploy broke fixed 周报 发布 会議 demain"
)
_WORDS = _VOCABULARY.split()


def chat(count: int) -> Iterator[tuple[str, str]]:
    """Each message's sender and text, the same in every run."""
    chance = random.Random(0)
    for _ in range(count):
        yield f"user{chance.randrange(200)}", " ".join(chance.choices(_WORDS, k=12))


def write_chat(path: Path, count: int) -> None:
    start = int(time.time()) - count
    with path.open("w", encoding="utf-8") as file:
        file.write('{"name": "Long", "type": "private_supergroup", "id": 1, "messages": [')
        for number, (sender, text) in enumerate(chat(count)):
            said = {"from": "Someone", "from_id": sender, "text": text, "date_unixtime": str(start + number)}
            file.write("," * bool(number) + json.dumps({"id": number + 1, "type": "message"} | said))
        file.write("]}")


def measure(export: Path, data: Path) -> str:
    command = [sys.executable, "-c", "from bot.cli import main; main()", "import", str(export), "--data", str(data)]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    if status:
        raise SystemExit("the import failed")
    return f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss >> 10} MB at most"


def main() -> None:
    for count in map(int, sys.argv[1:] or ["100000"]):
        with tempfile.TemporaryDirectory() as folder:
            export, data = Path(folder, "result.json"), Path(folder, "data")
            write_chat(export, count)
            print(f"{count:,} messages: {measure(export, data)}; again: {measure(export, data)}", flush=True)


if __name__ == "__main__":
    main()
