"""The examples in the docs run, and the links in them lead somewhere."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import omoide

ROOT = Path(__file__).parent.parent


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_the_library_example_runs(tmp_path):
    script = example("docs/library.md", "python")

    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)

    assert printed.stdout.splitlines()[-1] == "['My bicycle is in the north yard']"


def test_the_replay_example_runs(tmp_path):
    played = omoide("replay", "--data", tmp_path, input=example("docs/replay.md", "jsonl"))

    joined, saved, answered = map(json.loads, played.stdout.splitlines())
    assert (joined, saved["outcome"], answered["language"]) == ({"ok": True}, "saved", "fr")
    assert answered["used"] == saved["shown"]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())

    assert [target for target in targets if not (page.parent / target).exists()] == []
