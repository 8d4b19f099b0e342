"""No door shows a memory to someone who may not see it. `make soak` plays many more histories."""

import pytest

from tests.visibility.histories import TOURS, open_steps, play_at_random


@pytest.mark.parametrize("tour", TOURS)
async def test_a_tour_of_the_rules_leaks_nothing(tmp_path, embedder, tour):
    async with open_steps(tmp_path, embedder) as steps:
        await tour(steps)


@pytest.mark.parametrize("seed", range(3))
async def test_a_random_history_leaks_nothing(tmp_path, embedder, seed):
    async with open_steps(tmp_path, embedder) as steps:
        await play_at_random(steps, seed, length=12, doors=2)
