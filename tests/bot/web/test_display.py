from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.language.wording import wording
from bot.web.highlight import stretches
from bot.web.timeline import Timeline
from memory.model import Period, PeriodType


@given(st.text(), st.text(), st.booleans())
def test_highlighting_keeps_the_text_whole(text, words, unfinished):
    assert "".join(part.text for part in stretches(text, words, unfinished=unfinished)) == text


@pytest.mark.parametrize(
    ("text", "words", "unfinished", "marked"),
    [
        ("We release on the Tuesday", "when are the releases?", False, ["release"]),
        ("Je déjeune au café", "cafe", False, ["café"]),
        ("周报每天发", "週報", False, ["周报"]),
        ("サーバーとサンドイッチ", "サーバ", False, ["サーバー"]),
        ("Lisbon is pleasant", "lis", True, ["Lisbon"]),
        ("Lisbon is pleasant", "lis", False, []),
    ],
)
def test_what_is_highlighted(text, words, unfinished, marked):
    assert [part.text for part in stretches(text, words, unfinished=unfinished) if part.matched] == marked


@given(st.integers(-3, 5), st.integers(0, 5), st.integers(0, 5))
def test_today_only_moves_forward_along_a_timeline(lead, length, tail):
    start = date(2027, 3, 10)
    until = start + timedelta(length)
    period = Period(PeriodType.TRAVEL, start, until, min(until, start - timedelta(lead)), until + timedelta(tail))
    days = [datetime(2027, 3, day, tzinfo=UTC) for day in range(1, 25)]
    positions = [Timeline.of(period, now, wording("en")).today for now in days]
    assert positions == sorted(positions)
    assert 0 < positions[0] < 12.5 < 87.5 < positions[-1] < 100
