from datetime import UTC, date, datetime, time, timedelta

import pytest
from icalendar import Calendar

from bot.formats.calendar import calendar_file
from bot.language.dates import Span

NOW = datetime(2026, 3, 2, 9, tzinfo=UTC)
DAY = date(2026, 3, 12)


def event(span, summary="Dentist", zone="Europe/Paris", now=NOW, **options):
    [only] = Calendar.from_ical(calendar_file(summary, [span], zone, now, **options)).walk("VEVENT")
    return only


def test_an_all_day_event_ends_on_the_day_after_its_last():
    trip = event(Span(DAY, date(2026, 3, 14)), location="Lyon")
    assert (trip.start, trip.end, trip["location"]) == (DAY, date(2026, 3, 15), "Lyon")


@pytest.mark.parametrize(("day", "utc_hour"), [(date(2026, 3, 28), 14), (date(2026, 3, 29), 13)])
def test_a_time_follows_daylight_saving(day, utc_hour):
    visit = event(Span(day, day, time(15)))
    assert visit.start == datetime.combine(day, time(utc_hour), UTC)
    assert visit.end - visit.start == timedelta(hours=1)


def test_a_timed_event_of_several_days_runs_to_the_end_of_the_last():
    assert event(Span(DAY, date(2026, 3, 13), time(9))).end == datetime(2026, 3, 13, 23, tzinfo=UTC)


@pytest.mark.parametrize(("at", "trigger"), [(None, timedelta(hours=9)), (time(0), timedelta(minutes=-30))])
def test_the_alarm_rings_in_the_morning_or_ahead_of_the_time(at, trigger):
    [alarm] = event(Span(DAY, DAY, at)).walk("VALARM")
    assert alarm["trigger"].dt == trigger


def test_the_uid_depends_on_the_event_and_not_on_when_it_was_written():
    span = Span(DAY, DAY)
    assert event(span)["uid"] == event(span, now=NOW + timedelta(days=1))["uid"] != event(span, "Vet")["uid"]


def test_text_cannot_add_properties_or_events():
    text = "歯医者; a, b\nEND:VEVENT\nBEGIN:VEVENT\nATTENDEE:mailto:x@example.org" + "長" * 80
    written = event(Span(DAY, DAY), text + "\r\0\ud800", location=text)
    assert (written["summary"], written["location"]) == (text + "   ", text)
    assert "attendee" not in written


def test_a_backslash_before_an_n_is_no_line_break():
    lines = calendar_file(r"Clear C:\New\notes", [Span(DAY, DAY)], "UTC", NOW, location=r"\\NAS").splitlines()
    assert {rb"SUMMARY:Clear C:\\New\\notes", rb"DESCRIPTION:Clear C:\\New\\notes", rb"LOCATION:\\\\NAS"} <= set(lines)
