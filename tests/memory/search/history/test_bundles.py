"""Which messages share a vector in Chroma."""

import numpy as np
import pytest

from memory.embedding.vectors import normalized
from memory.search.history.bundles import MOST_VECTORS, bundle, size_for


@pytest.mark.parametrize("size", [1, 2, 4, 8])
@pytest.mark.parametrize("count", [1, 2, 7, 100, 256])
def test_each_message_is_in_one_bundle_even_among_copies(count, size):
    chance = np.random.default_rng(count)
    vectors = normalized(chance.normal(size=(20, 16)))[chance.integers(20, size=count)]
    bundles, means = bundle(vectors, size)
    assert sorted(row for rows in bundles for row in rows) == list(range(count))
    assert len(bundles) == len(means) == -(-count // size)


def test_messages_on_one_subject_are_bundled_together():
    chance = np.random.default_rng(0)
    subjects, about = normalized(chance.normal(size=(5, 64))), chance.permutation(40) % 5
    bundles, means = bundle(normalized(subjects[about] + chance.normal(0, 0.03, (40, 64))), 8)
    assert [set(about[rows]) for rows in bundles] == [{nearest} for nearest in (means @ subjects.T).argmax(axis=1)]


def test_vectors_are_shared_no_more_than_is_needed():
    assert [size_for(count) for count in (0, MOST_VECTORS, MOST_VECTORS + 1, 1_000_000, 10**8)] == [1, 1, 2, 8, 8]
