"""The examples in the docs run, and the links in them lead somewhere."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import omoide

ROOT = Path(__file__).parent.parent
MANUAL = sorted(ROOT.glob("docs/*.md"))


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


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *MANUAL], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    contents = (ROOT / "README.md").read_text().partition("## Docs")[2]

    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in contents] == []
