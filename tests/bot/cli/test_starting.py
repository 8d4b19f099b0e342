import json
import subprocess
import sys

NOT_NEEDED = {
    *("slack_bolt", "discord", "telegram", "aiohttp", "httpx", "fastapi", "mcp", "pydantic_ai", "openai"),
    *("chromadb", "asyncpg", "sqlalchemy.orm", "huggingface_hub", "onnx", "tokenizers"),
    *("rich", "stamina", "holidays", "icalendar", "detect_secrets"),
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


def test_a_first_question_loads_only_what_it_needs(tmp_path):
    question = {"do": "say", "user": "ana", "group": "team", "text": "Where is the printer?"}
    command = [sys.executable, "-c", SCRIPT, "replay", "--data", tmp_path]

    done = subprocess.run(command, input=json.dumps(question), capture_output=True, text=True, check=True)

    answer, (modules, share_compiled, collects_garbage) = map(json.loads, done.stdout.splitlines())
    assert answer["reply"]
    assert "onnxruntime" in modules
    assert not NOT_NEEDED.intersection(modules)
    assert share_compiled < 1 / 3
    assert collects_garbage
