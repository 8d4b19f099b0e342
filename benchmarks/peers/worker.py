"""Holds one peer, and answers one JSON line with another: `python -m benchmarks.peers.worker NAME FOLDER LANGUAGE`.

It times the peer itself, so the pipe counts for nothing. A question with no vector is embedded here, as at a real start.
"""

import functools
import json
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.peers.systems import SYSTEMS
from memory.embedding import EmbedderSettings, files
from memory.embedding.encoder import Encoder


@functools.cache
def _encoder() -> Encoder:
    return Encoder(files.model_folder(EmbedderSettings()), threads=1)


def main(name: str, folder: Path, language: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # Whatever a peer prints is kept out of the pipe.
    system = SYSTEMS[name](folder, language)
    for line in sys.stdin:
        request, rows = json.loads(line), []
        began = time.perf_counter()
        if "texts" in request:
            system.add(request["texts"], request["owners"], np.load(request["vectors"]))
        else:
            vector = request["vector"] or _encoder().encode([_encoder().tokenize(request["text"])])[0].tolist()
            rows = system.search(request["text"], vector, request["owner"], request["count"])
        print(json.dumps({"rows": rows, "seconds": time.perf_counter() - began}), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
