"""Putting a store in place never costs the one that was there."""

import itertools
import shutil
from pathlib import Path

import pytest

from memory.recovery import moving
from memory.store.database import StoreError
from tests.support.chat import open_chat
from tests.support.stores import backend

OLD, NEW = ["my bike is green", "I take my tea black"], ["my bike is green"]


class Killed(BaseException):
    pass


@pytest.mark.embedded
async def test_a_restore_that_dies_at_any_step_leaves_the_old_store_or_the_new(tmp_path, embedder, monkeypatch):
    async with open_chat(tmp_path / "live", embedder) as chat:
        await chat.dm("ana", f"remember: {OLD[0]}")
        await chat.core.db.back_up(tmp_path / "backup.db")
        await chat.dm("ana", f"remember: {OLD[1]}")
        shutil.copytree(tmp_path / "live", tmp_path / "killed")  # Its latest changes are only in the log.

    def dying(step, folder, steps_left):
        def take(path, *arguments, **options):
            done = step(path, *arguments, **options)
            changed = arguments[0] if arguments else path
            if changed.parent == folder and changed.name.startswith("omoide.db") and not next(steps_left):
                raise Killed
            return done

        return take

    found = []
    for last in itertools.count():
        folder, steps_left = shutil.copytree(tmp_path / "killed", tmp_path / str(last)), itertools.count(last, -1)
        with monkeypatch.context() as patch:
            for name in ("unlink", "replace"):
                patch.setattr(Path, name, dying(getattr(Path, name), folder, steps_left))
            try:
                await moving.restore(tmp_path / "backup.db", folder, replace=True)
                break
            except Killed:
                pass
        async with open_chat(folder, embedder) as chat:
            found.append(await chat.texts())
    assert [texts for texts, _ in itertools.groupby(found)] == [OLD, NEW]


@pytest.mark.servers
async def test_a_database_with_a_group_and_no_people_is_not_taken_for_empty(chat, tmp_path):
    await chat.core.db.back_up(tmp_path / "backup.db")
    await chat.core.directory.group("replay", "eng")
    url = backend.settings(chat.app.settings.data)["database_url"]
    with pytest.raises(StoreError, match="not empty"):
        await moving.restore(tmp_path / "backup.db", tmp_path / "elsewhere", url)
