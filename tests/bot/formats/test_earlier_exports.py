"""The exports in tests/fixtures were written by earlier versions, are never rewritten, and must import whole."""

import json
from pathlib import Path

import pytest

from tests.bot.formats.exports import account, contents, take
from tests.support.chat import open_chat

EXPORTS = sorted((Path(__file__).parents[2] / "fixtures" / "exports").glob("*.json"))


def holds(found, written):
    """Whether all that was written is there. A later version may add fields."""
    if isinstance(written, dict):
        return all(key in found and holds(found[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(found) == len(written) and all(map(holds, found, written))
    return found == written


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.stem)
async def test_an_earlier_export_imports_whole(export, tmp_path, embedder):
    written = json.loads(export.read_bytes())
    async with open_chat(tmp_path / "data", embedder) as chat:
        chat.clock.advance(days=1)
        assert "Skipped" not in account(await take(chat, export))
        found = await contents(chat, tmp_path)
        for section in ("people", "groups", "memories", "messages"):
            assert written[section]
            assert holds(found[section], written[section]), section
        await chat.settle()
        assert "kiwi" in (await chat.dm("ana", "what am I allergic to?")).text
