import json
import subprocess
import sys

import pytest

from tests.support.process import environment

NOT_NEEDED = {
    *("slack_bolt", "discord", "telegram", "aiohttp", "httpx", "fastapi", "mcp", "pydantic_ai", "openai"),
    *("chromadb", "asyncpg", "sqlalchemy.orm", "huggingface_hub", "onnx", "tokenizers"),
    *("stamina", "holidays", "icalendar", "detect_secrets"),
}

SCRIPT = """
import gc, json, sys
from bot.cli import cli
cli(sys.argv[1:], standalone_mode=False)
from memory.text.patterns import LazyPattern
gc.unfreeze()
compiled = ["compiled" in vars(each) for each in gc.get_objects() if type(each) is LazyPattern]
print(json.dumps([list(sys.modules), sum(compiled) / len(compiled), gc.isenabled()]))
"""


QUESTION = "Where is the printer?"


@pytest.mark.parametrize(
    ("command", "said", "needed"),
    [
        ("replay", json.dumps({"do": "say", "user": "ana", "group": "team", "text": QUESTION}), {"onnxruntime"}),
        ("chat", QUESTION, {"onnxruntime", "uvicorn"}),
    ],
    ids=["replay", "chat"],
)
def test_a_first_question_loads_only_what_it_needs(tmp_path, command, said, needed):
    script = [sys.executable, "-c", SCRIPT, command, "--data", tmp_path]

    done = subprocess.run(script, input=said, env=environment(), capture_output=True, text=True, check=True)

    modules, share_compiled, collects_garbage = json.loads(done.stdout.splitlines()[-1])
    assert (NOT_NEEDED | needed).intersection(modules) == needed
    assert share_compiled < 1 / 3
    assert collects_garbage
