import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memory.search.meant import is_plainly_meant

LINES = Path(__file__).with_name("test_meant_pairs.txt").read_text("utf-8").splitlines()
PAIRS = [re.split(" ([=!]) ", line, maxsplit=1) for line in LINES if not line.startswith("#")]
NAMES = ["Dana", "Daniel", "Danielle", "Martin", "Martine", "Louis", "Louise", "Piet", "Jean", "Jeanne"]
DUTIES = ["{} reviews the releases", "{} has the spare key", "{} gère la paie", "{}负责后端", "{}さんがレビュー担当"]


def test_targets_mean_their_memories_and_no_near_miss():
    assert [(target, text) for target, sign, text in PAIRS if is_plainly_meant(target, text) != (sign == "=")] == []


@given(st.sampled_from(DUTIES), st.sampled_from(NAMES), st.sampled_from(NAMES))
def test_a_target_about_one_person_never_means_another(duty, asked, kept):
    assert is_plainly_meant(duty.format(asked), duty.format(kept) + ".") == (asked == kept)
