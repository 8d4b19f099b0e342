"""A killed backup, export or replay leaves no text behind."""

import os
import subprocess
import sys

import pytest

from memory.store import drafts, folder

KILLED = """
import os, pathlib, sys
from memory.store import drafts
data, place = map(pathlib.Path, sys.argv[1:])
with drafts.noted(data, place), drafts.folder(place) as draft, drafts.replacing(place / "export.json") as file:
    (draft / "draft").write_text("heron")
    file.write(b"stork")
    file.flush()
    os._exit(0)
"""


def texts(place):
    return {file.read_text() for file in place.rglob("*") if file.is_file()} - {""}


def test_the_next_start_clears_what_a_kill_left_anywhere(tmp_path):
    for name in ("data", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere/export.json").write_text("the last good one")
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "data", tmp_path / "elsewhere"], check=True)
    assert "heron" in texts(tmp_path)
    with folder.hold(tmp_path / "data"):
        assert [file.name for file in (tmp_path / "elsewhere").iterdir()] == ["export.json"]
        assert texts(tmp_path / "elsewhere") == {"the last good one"}


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs Linux")
def test_an_export_has_no_name_until_it_is_whole(tmp_path):
    with drafts.replacing(tmp_path / "export.json") as file:
        file.write(b"heron")
        assert list(tmp_path.iterdir()) == []
    assert texts(tmp_path) == {"heron"}


def test_an_export_is_private_where_files_must_have_names(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with drafts.replacing(target := tmp_path / "export.json") as file:
        file.write(b"heron")
    assert (list(tmp_path.iterdir()), target.read_text(), target.stat().st_mode & 0o777) == ([target], "heron", 0o600)


def test_a_draft_that_is_in_use_is_left_alone(tmp_path):
    with drafts.folder(tmp_path) as first:
        (first / "draft").write_text("heron")
        with drafts.folder(tmp_path):
            assert texts(tmp_path) == {"heron"}


async def test_only_whole_backups_are_counted_and_an_earlier_versions_parts_are_cleared(tmp_path, operator, embedder):
    (home := tmp_path / "data-backups").mkdir()
    for ending in ("part", "part-journal"):
        (home / f".20270101-backup.db.k3j2.{ending}").write_text("heron")
    (notes := tmp_path / "notes.md").write_text("- The wiki runs on Outline")
    await operator("import", notes, "--platform", "terminal", "--group", "team")
    await operator("backup")
    assert "Backups:   1," in (await operator("status")).output
    assert not list(home.glob("*part*"))
