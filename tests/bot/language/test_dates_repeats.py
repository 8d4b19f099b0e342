"""A to-do that repeats, as its calendar file has it. Every case is said at noon on Wednesday 4 March 2026, in Paris."""

from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from bot.formats.calendar import repeating_file
from bot.language.dates import Conventions, read_repeat

NOW = datetime(2026, 3, 4, 11, tzinfo=UTC)

CASES = """
every Wednesday at 9am to send the report | 03-11 09:00 | FREQ=WEEKLY;BYDAY=WE
every Wednesday at 5pm to send the report | 03-04 17:00 | FREQ=WEEKLY;BYDAY=WE
to stretch every morning | 03-04 | FREQ=DAILY
every weekday at 8:30 | 03-05 08:30 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
on Mondays and Thursdays to water the fig | 03-05 | FREQ=WEEKLY;BYDAY=MO,TH
every Monday to Wednesday | 03-04 | FREQ=WEEKLY;BYDAY=MO,TU,WE
every Tue and Fri | 03-06 | FREQ=WEEKLY;BYDAY=TU,FR
every other Friday | 03-06 | FREQ=WEEKLY;INTERVAL=2;BYDAY=FR
on the 1st of every month to pay the rent | 04-01 | FREQ=MONTHLY;BYMONTHDAY=1
on the last Friday of each month | 03-27 | FREQ=MONTHLY;BYDAY=FR;BYSETPOS=-1
every year on 3 May | 05-03 | FREQ=YEARLY;BYMONTHDAY=3;BYMONTH=5
every day until Friday | 03-04 | FREQ=DAILY;UNTIL=20260306
every Tuesday starting in April | 04-07 | FREQ=WEEKLY;BYDAY=TU
tous les lundis à 9h de sortir les poubelles | 03-09 09:00 | FREQ=WEEKLY;BYDAY=MO
un jeudi sur deux | 03-05 | FREQ=WEEKLY;INTERVAL=2;BYDAY=TH
le 5 de chaque mois | 03-05 | FREQ=MONTHLY;BYMONTHDAY=5
tous les soirs à 20h jusqu'au 10 mars | 03-04 20:00 | FREQ=DAILY;UNTIL=20260310T190000Z
每周一三五早上7点跑步 | 03-06 07:00 | FREQ=WEEKLY;BYDAY=MO,WE,FR
每周一到周五打卡 | 03-04 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
每个月25号报销 | 03-25 | FREQ=MONTHLY;BYMONTHDAY=25
每月底对账 | 03-31 | FREQ=MONTHLY;BYMONTHDAY=-1
每三天浇花 | 03-04 | FREQ=DAILY;INTERVAL=3
毎週月曜と木曜の8時にゴミ出し | 03-05 08:00 | FREQ=WEEKLY;BYDAY=MO,TH
毎月第2火曜に点検 | 03-10 | FREQ=MONTHLY;BYDAY=TU;BYSETPOS=2
毎朝7時に薬を飲む | 03-05 07:00 | FREQ=DAILY
隔週金曜に日報 | 03-06 | FREQ=WEEKLY;INTERVAL=2;BYDAY=FR
""".strip().splitlines()


def calendar(text):
    repeat = read_repeat(text, NOW, "Europe/Paris", Conventions())
    return repeat and Calendar.from_ical(repeating_file(text, repeat, NOW))


@pytest.mark.parametrize("case", CASES)
def test_the_file_repeats_as_the_words_say(case):
    text, first, rule = case.split(" | ")
    [event] = calendar(text).events
    assert (str(event.start)[5:16], event["rrule"].to_ical().decode()) == (first, rule)


@pytest.mark.parametrize(
    "text",
    [
        "on Friday to send the weekly report",
        "tomorrow to tell Bo that we meet every Monday",
        "明天交每日报告",
        "金曜に平日の予定を確認",
        "on Friday to ask about Mondays",
    ],
)
def test_a_single_to_do_does_not_repeat(text):
    assert calendar(text) is None


@pytest.mark.parametrize(("said", "zone"), [("", "Europe/Paris"), ("New York time", "America/New_York")])
def test_the_hour_keeps_to_its_zone_when_the_clocks_change(said, zone):
    written = calendar(f"every Monday at 9am {said}")
    assert written.events[0]["dtstart"].params["TZID"] == zone
    assert [each.tz_name for each in written.timezones] == [zone]
