from base64 import b64decode
from datetime import UTC, date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.search.ranking.analysis import Analysis
from memory.search.ranking.cues import named_days, named_speakers
from memory.search.ranking.sentences import pieces, split_questions
from memory.text.tokens import fold

LATEST = datetime(2025, 4, 10, tzinfo=UTC).timestamp()
PROSE = st.lists(st.sampled_from(["word", " ", ". ", "?", "！", "。", "\n", "字", "é", "x" * 300, "may", "2024", "31"]))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what broke on May 3, 2023?", "2023-05-03", "2023-05-03"),
        ("on the 2nd of March", "2025-03-02", "2025-03-02"),
        ("what did we decide in May?", "2024-05-01", "2024-05-31"),
        ("le 1er août 2024", "2024-08-01", "2024-08-01"),
        ("en février", "2025-02-01", "2025-02-28"),
        ("２０２４年１２月の件", "2024-12-01", "2024-12-31"),
        ("3月8号说了什么", "2025-03-08", "2025-03-08"),
        ("三月说了什么", "2025-03-01", "2025-03-31"),
        ("the 2024-06-30 outage", "2024-06-30", "2024-06-30"),
        ("trips in 2022", "2022-01-01", "2022-12-31"),
    ],
)
def test_named_days(text, first, last):
    start, end = named_days(fold(text), LATEST)
    days = datetime.fromtimestamp(start, UTC).date(), datetime.fromtimestamp(end - 1, UTC).date()
    assert days == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize("text", ["may I ask?", "the marching band", "ticket 120245", "30 February", "13月"])
def test_what_names_no_day(text):
    assert named_days(fold(text), LATEST) is None


def test_a_name_inside_another_word_is_not_that_speaker():
    speakers = {1: ("ana",), 2: ("ben",), 3: ("田中",)}
    assert named_speakers("did ben's banana reach 田中さん?", speakers) == {2: "ben", 3: "田中"}


@pytest.mark.parametrize(
    "text",
    [
        "It is?!",
        "<@U1> who took it",
        "does anyone know",
        "这个怎么用",
        "明天开会吗。",
        "鍵はどこだっけ",
        "c'est quoi le code",
    ],
)
def test_questions(text):
    assert split_questions(text) == ("", text)


@pytest.mark.parametrize(
    "text",
    [
        "what a day",
        "When it rains we stay in",
        "see https://x.test/?a=1",
        "我什么都吃",
        "いつも通りです",
        "ou alors demain",
    ],
)
def test_statements(text):
    assert split_questions(text) == (text, "")


@settings(derandomize=True, deadline=None)
@given(PROSE.map("".join))
def test_pieces_lose_nothing_and_any_text_can_be_read_for_days(text):
    assert "".join("".join(pieces(text)).split()) == "".join(text.split())
    span = named_days(fold(text), LATEST)
    assert span is None or span.start < span.end


@pytest.mark.parametrize("text", ["Yes. " * 3200, "字" * 16_000, "x" * 16_000])
def test_the_longest_message_makes_few_pieces(text):
    assert 10 < len(pieces(text)) <= 50


def reading(analysis):
    plain = ("told", "asked", "asking", "numbers", "units", "names", "language")
    keys = sorted(np.frombuffer(analysis.keys, np.int64))
    return [getattr(analysis, name) for name in plain], analysis.traits.tolist(), analysis.grams.tolist(), keys


SAID = st.sampled_from(
    ["Is ", "Lena", "'s cat ", "<@U1>", "$5 ", "3 kg", "サーバー", "牙医", "?", "\t", "\n", "\0", "\ud800"]
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(SAID | st.text(max_size=3)).map("".join))
def test_a_stored_analysis_is_what_reading_afresh_gives(text):
    assert reading(Analysis.unpack(text, Analysis(text).pack())) == reading(Analysis(text))


STORED = b64decode(
    "MC4xMzYzNjM2MzYzNjM2MzYzNQplbgpsZW5hCWNhdAkzCWtnCueJmQnljLsJ54mZ5Yy7CjMKa2cKCueJmeWMuwlzZW5zZSBjYXQJdG9waWMgcGV0"
    "cwlzZW5zZSBkZW50aXN0CWNhdAlraW5kIHBldHMJbGVuYQlrZwnniZkJdG9waWMgZGVudGlzdAnljLsJMwCSFQVAAAAAAOmiCz4AAAAAAAAAAAAA"
    "AAAYcjE/AAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAAAAAOkDgQeLCVMN1ReSJVEmyidfLrcxzDuwQqhDoEcLT2hUhljmWtZbIV9CYpdiGnY="
)


def test_the_analyses_that_stores_already_hold_still_mean_the_same():
    """If this fails, have a migration file the long rooms again before renewing `STORED`."""
    text = "Lena's cat is 3 kg. 牙医?"
    assert reading(Analysis.unpack(text, STORED)) == reading(Analysis(text))
