"""The leak test at length, and the proof that it can fail. HISTORIES sets how many it plays."""

import os

import pytest

from tests.visibility.histories import open_steps, play_at_random
from tests.visibility.mutations import MUTATIONS
from tests.visibility.oracle import Leak

pytestmark = pytest.mark.soak

SEEDS = range(1000, 1000 + int(os.environ.get("HISTORIES", "100")))


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_long_history_leaks_nothing(tmp_path, embedder, seed):
    async with open_steps(tmp_path, embedder) as steps:
        await play_at_random(steps, seed, length=40, doors=5)


@pytest.mark.parametrize(("mutate", "tour"), MUTATIONS.items(), ids=lambda function: function.__name__)
async def test_a_broken_rule_is_noticed(tmp_path, embedder, monkeypatch, mutate, tour):
    mutate(monkeypatch)

    async with open_steps(tmp_path, embedder) as steps:
        with pytest.raises(Leak) as leak:
            await tour(steps)

    print(leak.value)
