"""The order in which settling does the chores."""

import asyncio

import pytest

from bot.pipeline.background import Background
from memory.store.database import StoreError

pytestmark = pytest.mark.any_store


def chore(name, done, batches, fails=False):
    left = list(range(batches))

    async def step():
        await asyncio.sleep(0)
        if fails:
            raise StoreError("the disk is full")
        if not left:
            return False
        left.pop()
        done.append(name)
        return True

    return step


async def test_the_chores_of_a_stage_run_side_by_side_and_end_before_the_next_begins(chat):
    done = []
    stages = [{"a": chore("a", done, 2), "b": chore("b", done, 3)}, {"c": chore("c", done, 1)}]

    await Background(chat.core, [], {}, stages).settle(timed=False)

    assert "".join(done) == "ababbc"


async def test_a_failure_is_raised_once_the_rest_of_its_stage_has_ended(chat):
    done = []
    stages = [{"a": chore("a", done, 1, fails=True), "b": chore("b", done, 5)}, {"c": chore("c", done, 1)}]

    with pytest.raises(StoreError):
        await Background(chat.core, [], {}, stages).settle(timed=False)

    assert "".join(done) == "bbbbb"
