"""Input past a limit is refused by name, before any of it is taken."""

import json
import zipfile

import pytest

from bot.formats import bundles
from bot.formats.items import Unreadable
from tests.bot.formats.exports import take, write

pytestmark = pytest.mark.any_store

PAST = {
    "deep.md": (lambda: "- fine\n\n" + ">" * 500 + " lost", "line 3: it is nested more than 32 levels"),
    "levels.md": (lambda: ("- " * 30 + "a\n") * 30_000, "levels.md: it has too many items"),
    "quotes.md": (lambda: (">" * 30 + " a\n\n") * 20_000, "quotes.md: it has too many items"),
    "long.md": (lambda: "- a\n" * 50_001, "at most 50,000 lines"),
    "large.md": (lambda: "word " * 500_000, "at most 2 MiB"),
    "comment.md": (lambda: "- fine\n<!-- open\n- lost", "line 2: a comment opens"),
    "cells.md": (lambda: "| text |\n|---|\n| a | b |", "line 3: it has more cells"),
    "value.json": (lambda: json.dumps(["a" * (2 << 20)]), "one value is longer than 1 MiB"),
    "many.json": (lambda: json.dumps(["a"] * 100_001), "at most 100,000 entries"),
    "large.json": (lambda: json.dumps({"results": ["a" * 1000] * 17_000}), "at most 16 MiB"),
}


@pytest.mark.parametrize("name", PAST)
async def test_a_list_past_a_limit(chat, tmp_path, name):
    content, cause = PAST[name]
    with pytest.raises(Unreadable, match=cause):
        await take(chat, write(tmp_path / name, content()), group="eng")
    assert await chat.texts() == []


async def test_an_archive_of_too_many_files(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(bundles, "MOST_FILES", 3)
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(4):
            archive.writestr(f"{number}.json", "[]")
    with pytest.raises(Unreadable, match="more than 3 files"):
        await take(chat, tmp_path / "many.zip")


async def test_the_database_is_not_opened_as_a_list(chat, tmp_path):
    with pytest.raises(Unreadable, match="part of a store"):
        await take(chat, tmp_path / "omoide.db", group="eng")
