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
every day but Sunday | 03-04 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA
every day except Wednesday and Thursday | 03-06 | FREQ=WEEKLY;BYDAY=MO,TU,FR,SA,SU
chaque jour sauf le week-end | 03-04 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
除了周三每天跑步 | 03-05 | FREQ=WEEKLY;BYDAY=MO,TU,TH,FR,SA,SU
土日以外は毎朝9時に日報 | 03-05 09:00 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
Mon-Fri at 8am | 03-05 08:00 | FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
le mardi de sortir le verre | 03-10 | FREQ=WEEKLY;BYDAY=TU
la semaine prochaine, du lundi au mercredi | 03-09 | FREQ=WEEKLY;UNTIL=20260315;BYDAY=MO,TU,WE
每周二、四下午3点 | 03-05 15:00 | FREQ=WEEKLY;BYDAY=TU,TH
every first and third Monday | 03-16 | FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1,3
毎月第2・第4金曜に点検 | 03-13 | FREQ=MONTHLY;BYDAY=FR;BYSETPOS=2,4
每月31号对账 | 03-31 | FREQ=MONTHLY;BYMONTHDAY=-1
every October to bleed the radiators | 10-01 | FREQ=YEARLY;BYMONTHDAY=1;BYMONTH=10
chaque année à Noël | 12-25 | FREQ=YEARLY;BYMONTHDAY=25;BYMONTH=12
every Monday for 3 weeks | 03-09 | FREQ=WEEKLY;UNTIL=20260324;BYDAY=MO
every day in May | 05-01 | FREQ=DAILY;UNTIL=20260531
every Friday to save up for July | 03-06 | FREQ=WEEKLY;BYDAY=FR
every day to prepare for Friday | 03-04 | FREQ=DAILY
every day from Friday to Monday | 03-06 | FREQ=WEEKLY;BYDAY=MO,FR,SA,SU
每个工作日，周三除外 | 03-05 | FREQ=WEEKLY;BYDAY=MO,TU,TH,FR
每隔一天浇花 | 03-04 | FREQ=DAILY;INTERVAL=2
每隔一周的周五 | 03-06 | FREQ=WEEKLY;INTERVAL=2;BYDAY=FR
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
        "le vendredi 13 mars d'appeler Léa",
    ],
)
def test_a_single_to_do_does_not_repeat(text):
    assert calendar(text) is None


@pytest.mark.parametrize("text", ["every year at Easter", "每年中秋给妈妈打电话", "每年农历五月初二", "每月初一上香"])
def test_a_day_that_moves_is_not_repeated_on_a_fixed_one(text):
    assert calendar(text) is None


@pytest.mark.parametrize(
    "text",
    ["twice a day at 8am and 8pm", "tous les jours à 8h et à 20h", "每天早上8点和晚上8点", "毎日朝8時と夜8時に薬"],
)
def test_each_hour_of_the_day_has_its_event(text):
    assert [str(event.start)[5:16] for event in calendar(text).events] == ["03-04 20:00", "03-05 08:00"]


@pytest.mark.parametrize(("said", "zone"), [("", "Europe/Paris"), ("New York time", "America/New_York")])
def test_the_hour_keeps_to_its_zone_when_the_clocks_change(said, zone):
    written = calendar(f"every Monday at 9am {said}")
    assert written.events[0]["dtstart"].params["TZID"] == zone
    assert [each.tz_name for each in written.timezones] == [zone]
