import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.text import split, utf16_length


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("", []),
        ("12345678", ["12345678"]),
        ("ab\ncd ef gh", ["ab", "cd ef gh"]),
        ("abc def ghi", ["abc def", "ghi"]),
        ("😀😀😀😀😀", ["😀😀😀😀", "😀"]),
        ("ab" + "\n" * 20 + "cd", ["ab\n\n\n\n\n\n", "\n\n\n\ncd"]),
    ],
)
def test_a_cut_prefers_a_line_end_and_then_a_space(text, pieces):
    assert split(text, lambda piece: utf16_length(piece) <= 8) == pieces


@settings(derandomize=True, deadline=None)
@given(st.text("ab記😀 \n"), st.integers(2, 12))
def test_pieces_fit_and_only_white_space_is_lost(text, limit):
    pieces = split(text, lambda piece: utf16_length(piece) <= limit)
    assert all(piece.strip() and utf16_length(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
