import re

from hypothesis import given
from hypothesis import strategies as st

from bot.language.grammar.keywords import keywords_of

REPEATS = st.sampled_from(["", "", "?", "??", "*", "+", "{0,2}", "{2}"])
ATOMS = st.sampled_from(["a", "b", "ab", "bca", "[ac]", "[^a]", "[a-c]", ".", r"\w"])
PATTERNS = st.recursive(
    st.builds("{}{}".format, ATOMS, REPEATS) | st.sampled_from(["(?!b)", "(?<=a)", r"\b", "$"]),
    lambda inner: (
        st.lists(inner, min_size=2, max_size=3).map("".join)
        | st.builds("({}|{}){}".format, inner, inner, st.sampled_from(["", "?", "{1,2}"]))
    ),
    max_leaves=6,
)


def needed(source, **parts):
    return [set(words) for words in keywords_of(source, lambda name: keywords_of(parts[name], None)).needed]


def test_short_choices_are_spelled_out_and_gaps_split_them():
    assert needed("(un|re)do( it)? .{1,9}{where}", where="t?here") == [
        {"undo ", "redo ", "undo it ", "redo it "},
        {"here", "there"},
    ]


def test_a_branch_that_could_be_anything_needs_nothing():
    assert needed("undo|.+") == []


@given(PATTERNS, st.lists(st.text("abc", max_size=8), min_size=20, max_size=20))
def test_whatever_matches_holds_its_keywords(source, texts):
    for text in texts:
        if re.search(source, text):
            assert all(any(word in text for word in words) for words in needed(source))
