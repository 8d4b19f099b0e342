import time

import pytest

from memory.people.names import Names, find


@pytest.mark.parametrize("unit", ["x", "a@", ">a", "a.", "a:/"])
def test_one_very_long_word_is_searched_in_a_moment(unit):
    began = time.thread_time()

    assert find(unit * (40_000 // len(unit)), Names()) == []
    assert time.thread_time() - began < 1
