from datetime import UTC, date, datetime, timedelta

import pytest
from icalendar import Calendar

from bot.turn import Outcome
from memory.search.history import Days
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store

SMALL_HOURS = datetime(2026, 3, 4, 1, 30, tzinfo=UTC)


def go_to(chat, moment):
    chat.clock.advance(seconds=(moment - chat.clock()).total_seconds())


@pytest.mark.parametrize(("answer", "day"), [("1", 4), ("the second one", 5), ("Wednesday", 4), ("I mean 5 March", 5)])
async def test_a_day_in_doubt_is_saved_only_once_it_is_picked(chat, answer, day):
    await chat.dm("ana", "/memory set timezone Europe/London")
    go_to(chat, SMALL_HOURS)
    asked = await chat.dm("ana", "remember: I'm flying to Oslo tomorrow")
    assert (asked.outcome, len(asked.buttons), await chat.memories()) == (Outcome.AMBIGUOUS, 2, [])

    await chat.dm("ana", answer)
    [memory] = await chat.memories()
    assert memory.period.start == date(2026, 3, day)


async def test_the_small_hours_of_utc_are_nobodys_night(chat):
    go_to(chat, SMALL_HOURS)
    await chat.dm("ana", "remember: I'm flying to Oslo tomorrow")

    [memory] = await chat.memories()
    assert memory.period.start == date(2026, 3, 5)


async def test_a_bare_remember_keeps_its_statement_through_the_question(chat):
    await chat.dm("ana", "/memory set timezone Europe/London")
    go_to(chat, SMALL_HOURS)
    await chat.talk("ana", "eng", "the auditors come tomorrow")
    asked = await chat.mention("ana", "eng", "remember that")
    await chat.press("ana", asked.buttons[1], "eng")

    [memory] = await chat.memories()
    assert (memory.text, memory.period.start) == ("the auditors come tomorrow", date(2026, 3, 5))


async def test_with_no_zone_the_bot_asks_once_and_keeps_the_answer(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, timezone=None) as chat:
        go_to(chat, datetime(2026, 3, 4, 23, tzinfo=UTC))
        assert (await chat.dm("ana", "remember: I'm flying to Oslo tomorrow")).outcome is Outcome.AMBIGUOUS
        saved = await chat.dm("ana", "I'm in Tokyo")
        assert (saved.shown[0].period.start, saved.shown[0].period.zone) == (date(2026, 3, 6), "Asia/Tokyo")
        assert (await chat.dm("ana", "remind me to pack at 9pm")).files


async def test_two_appointments_in_one_statement_are_two_events(chat):
    response = await chat.dm("ana", "remember: I have a dentist appointment on 10 June and 24 June")
    events = Calendar.from_ical(response.files[0].content).events
    assert [(event.start.day, event.end.day) for event in events] == [(10, 11), (24, 25)]


@pytest.mark.parametrize(
    "said",
    [
        "remind me to stretch every Friday",
        "每周五提醒我交周报",
        "毎週金曜に週報をリマインドして",
        "rappelle-moi de pointer tous les vendredis",
    ],
)
async def test_a_to_do_that_repeats_gets_a_file_that_repeats(chat, said):
    assert b"RRULE:FREQ=WEEKLY;BYDAY=FR" in (await chat.dm("ana", said)).files[0].content


async def test_a_to_do_rings_at_its_time(chat):
    go_to(chat, SMALL_HOURS)
    response = await chat.dm("ana", "remind me in 20 minutes to drain the pasta")
    [event] = Calendar.from_ical(response.files[0].content).events
    assert event.alarms.times[0].trigger == SMALL_HOURS + timedelta(minutes=20)


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 29), 23), (date(2026, 10, 25), 25)])
def test_a_day_runs_from_midnight_to_midnight_when_the_clocks_change(day, hours):
    start, end = Days(day, day, "Europe/Paris").seconds
    assert end - start == hours * 3600


async def test_an_hour_in_a_named_zone_stays_converted_through_a_correction(chat):
    saved = await chat.dm("ana", "remember: I have a call with Ito on 12 June at 6pm Tokyo time")
    changed = await chat.dm(
        "ana", f"/memory correct #{saved.shown[0].id} => I have a call with Abe on 12 June at 6pm Tokyo time"
    )
    assert (changed.outcome, changed.shown[0].period.time_of_day.hour) == (Outcome.UPDATED, 9)


async def test_a_catch_up_takes_a_holiday_for_its_period(chat):
    go_to(chat, datetime(2026, 4, 4, 9, tzinfo=UTC))
    await chat.talk("ben", "eng", "we decided to move the archive to cold storage")
    go_to(chat, datetime(2026, 4, 8, 9, tzinfo=UTC))
    await chat.talk("ben", "eng", "we decided to drop the fax line")
    text = (await chat.mention("ana", "eng", "/memory catchup Easter weekend")).text
    assert ("cold storage" in text, "fax line" in text) == (True, False)
