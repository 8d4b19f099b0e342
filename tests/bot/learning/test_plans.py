"""Trips, appointments and deadlines are learned with their days, or not at all."""

from datetime import date

import pytest

from memory.model import Scope
from tests.bot.learning.test_context import say

pytestmark = pytest.mark.any_store


@pytest.mark.parametrize(
    ("text", "scope", "first", "last"),
    [
        ("I'm on holiday from 8 to 12 February", Scope.LOCAL, 8, 12),
        ("Je suis en déplacement à Lille du 9 au 11 février", Scope.LOCAL, 9, 11),
        ("我2月15日到17日去深圳出差", Scope.LOCAL, 15, 17),
        ("2月10日はお休みをいただきます", Scope.LOCAL, 10, 10),
        ("The grant report is due on 26 February", Scope.GROUP, 26, 26),
    ],
)
async def test_it_is_dated(chat, text, scope, first, last):
    await say(chat, text, group="eng")
    [memory] = await chat.memories()
    assert (memory.scope, memory.period.start, memory.period.until) == (
        scope,
        date(2027, 2, first),
        date(2027, 2, last),
    )


@pytest.mark.parametrize(
    "text",
    [
        "I'm flying to Riga on 03/04",
        "I'm off to Riga for a bit",
        "I'm out today",
        "I'm on sick leave until 12 February",
    ],
)
async def test_nothing_is_kept_of_a_day_in_doubt_of_today_or_of_an_illness(chat, text):
    assert await say(chat, text, group="eng") == []
