"""`omoide people` and `omoide groups`."""

import json

import pytest

from bot.app import control
from tests.support.chat import open_chat


async def test_ids_counts_and_last_activity_are_listed_beside_a_running_bot(chat, operator):
    await chat.dm("ana", "remember: my cat is called Quillon", name="Anaïs Roy")
    await chat.mention("dev", "ops", "remember: the pager rotates on Mondays")
    chat.clock.advance(days=2)
    await chat.talk("ben", "eng", "somebody took my stapler")
    await chat.talk("ben", "eng", "never mind")

    async def listed(*arguments, fields=("id",)):
        return [tuple(map(row.get, fields)) for row in json.loads((await operator(*arguments, "--json")).stdout)]

    async with control.listen(chat.app):
        people = await listed("people", fields=("id", "groups", "memories", "messages"))
        assert people == [("ben", 1, 0, 2), ("ana", 2, 1, 1), ("dev", 1, 0, 1), ("cho", 1, 0, 0)]
        assert await listed("groups", fields=("id", "members", "memories", "messages")) == [
            ("eng", 3, 0, 2),
            ("ops", 2, 1, 2),
        ]
        assert await listed("people", "ROY") == [("ana",)]
        assert await listed("groups", "#ops", "--platform", "test") == [("ops",)]
        assert await listed("groups", "--platform", "slack") == []
        table = (await operator("people")).stdout
        assert f"{chat.clock():%Y-%m-%d %H:%M} UTC" in table.splitlines()[1]
        assert "Quillon" not in table
        for arguments, listing in [
            (["erase", "--platform", "test", "--person", "Anaïs", "--yes"], "people"),
            (["erase", "--platform", "test", "--group", "#eng", "--yes"], "groups"),
            (["export", "--person", "Anaïs"], "people"),
            (["export", "--workspace", "acme"], "groups"),
        ]:
            assert f"`omoide {listing}`" in (await operator(*arguments)).output


@pytest.mark.any_store
async def test_a_name_cannot_steer_the_terminal_or_pass_for_a_row(tmp_path, embedder, operator):
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.dm("eve", "hello", name="Eve\x1b[2J\x9b\u202e\ntest  boss  1 \u2028王芳" + "!" * 500)

    _, row = (await operator("people")).stdout.splitlines()

    assert row.isprintable()
    assert ("王芳" in row, "test  boss" in row, len(row) < 200) == (True, False, True)
