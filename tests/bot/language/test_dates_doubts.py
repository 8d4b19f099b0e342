"""No day is guessed. Every case is said on Wednesday 4 March 2026."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.language.dates import Conventions, DayInDoubt, ZoneUnknown, read_delay, sure_period
from memory.model import PeriodType
from tests.bot.language.test_dates import TODAY, span


def read(text, at="10:00", zone="Etc/GMT", **conventions):
    now = datetime.combine(TODAY, time.fromisoformat(at), ZoneInfo(zone))
    return sure_period(text, now, zone, Conventions.of(zone, **conventions))


@pytest.mark.parametrize(
    ("text", "at", "choices"),
    [
        ("I'm off tomorrow", "01:30", ["03-04", "03-05"]),
        ("je suis en congé jusqu'à après-demain", "03:59", ["03-04 03-05", "03-04 03-06"]),
        ("我周三请假", "00:20", ["03-04", "03-11"]),
        ("I have a meeting at 9", "10:00", ["03-04 21:00", "03-05 09:00", "03-04 09:00"]),
        ("I've got a vet visit at 8am", "10:00", ["03-05 08:00", "03-04 08:00"]),
        ("j'ai rendez-vous à 8h", "10:00", ["03-05 08:00", "03-04 08:00"]),
        ("15時に歯医者の予約があります", "18:00", ["03-05 15:00", "03-04 15:00"]),
        ("physio at 8:30am", "10:00", ["03-05 08:30", "03-04 08:30"]),
        ("j'ai coiffeur à 9h", "10:00", ["03-05 09:00", "03-04 09:00"]),
        ("my flight is tonight at 2am", "00:30", ["03-04 02:00", "03-05 02:00"]),
        ("my interview is on 9 March at 9am Canada time", "10:00", ["03-09 13:00", "03-09 16:00"]),
        ("my flight is on 05/06", "10:00", ["05-06", "06-05"]),
        ("my interview is on 9 March at 9am CST", "10:00", ["03-09 14:00", "03-09 01:00"]),
    ],
)
def test_words_that_can_mean_several_days_give_them_all(text, at, choices):
    with pytest.raises(DayInDoubt) as caught:
        read(text, at)
    assert list(caught.value.choices) == list(map(span, choices))


@pytest.mark.parametrize(
    ("text", "at", "days"),
    [
        ("I'm off tomorrow", "04:00", "03-05"),
        ("I'm off on Friday", "01:00", "03-06"),
        ("I'm off today", "01:00", "03-04"),
        ("我下午3点约了牙医", "10:00", "03-04 15:00"),
        ("my flight is on Friday 05/06", "10:00", "06-05"),
        ("my flight is on 05/05", "10:00", "05-05"),
        ("I'm away 05/06 to 05/20", "10:00", "05-06 05-20"),
        ("mon vol est le 05/06", "10:00", "06-05"),
        ("I'm in Ghent on the 19th", "10:00", "03-19"),
        ("point budget le 12 mars à 14h", "10:00", "03-12 14:00"),
        ("I'm cat-sitting until the end of the month", "10:00", "03-04 03-31"),
        ("dentist on 27.03.", "10:00", "03-27"),
        ("I have a call on 12 March at 8am Tokyo time", "10:00", "03-11 23:00"),
        ("I have a call on Monday at 3pm New York time", "10:00", "03-09 19:00"),
        ("I have a call on Monday at 15:00 UTC+8", "10:00", "03-09 07:00"),
        ("j'ai une réunion lundi à 15h, heure de Montréal", "10:00", "03-09 19:00"),
        ("我下周一北京时间上午7点面试", "10:00", "03-08 23:00"),
        ("来週の月曜、日本時間の18時に面接", "10:00", "03-09 09:00"),
        ("I have a call on Monday at 1pm, around lunch time", "10:00", "03-09 13:00"),
        ("the workshop is on ~10 March~ 17 March", "10:00", "03-17"),
        ("my exam is on Friday, not Thursday", "10:00", "03-06"),
        ("出張は10日ではなく12日です", "10:00", "03-12"),
        ("締切は「3月12日」です", "10:00", "03-12"),
        ("I'm seeing “Tomorrow Never Dies” on Friday", "10:00", "03-06"),
        ("I have a chess lesson on Saturday", "10:00", "03-07"),
        ("my leg is in a cast for four weeks", "10:00", "03-04 03-31"),
        ("je ne bois pas d'alcool pendant un mois", "10:00", "03-04 04-03"),
        ("我要戒糖两周", "10:00", "03-04 03-17"),
        ("5日間休みます", "10:00", "03-04 03-08"),
        ("je suis absente 4 jours", "10:00", "03-04 03-07"),
        ("I'm away for a month and a half", "10:00", "03-04 04-18"),
        ("my flight is tonight at 1am", "10:00", "03-05 01:00"),
        ("mon vol est ce soir à 1h", "10:00", "03-05 01:00"),
        ("我今晚12点的航班", "10:00", "03-05 00:00"),
        ("我明天凌晨1点的航班", "10:00", "03-05 01:00"),
        ("金曜の25時のフライト", "10:00", "03-07 01:00"),
        ("I have a call on Monday at 3pm my time, 11am ET", "10:00", "03-09 15:00"),
        ("I have a call on Monday at 4pm Paris time, 11am ET", "10:00", "03-09 15:00"),
        ("product demo on the 18th at 10 Pacific", "10:00", "03-18 17:00"),
        ("we're watching Tomorrow Never Dies on Friday", "10:00", "03-06"),
        ("a drawing class on Saturday", "10:00", "03-07"),
        ("coffee with Mina on Friday at 11", "10:00", "03-06 11:00"),
        ("the electrician is coming on Monday", "10:00", "03-09"),
        ("tyre change on 9 April", "10:00", "04-09"),
        ("je récupère les clés samedi", "10:00", "03-07"),
        ("ramonage de la cheminée le 09/04", "10:00", "04-09"),
        ("周六有书法课", "10:00", "03-07"),
        ("周五跟供应商见面", "10:00", "03-06"),
        ("土曜に料理教室へ行きます", "10:00", "03-07"),
        ("金曜に鈴木さんと会食", "10:00", "03-06"),
        ("10日間は安静にする", "10:00", "03-04 03-13"),
    ],
)
def test_words_that_settle_their_days_are_not_asked_about(text, at, days):
    assert read(text, at).span == span(days)


@pytest.mark.parametrize(
    "text",
    [
        'the book club is reading "See You Next Tuesday"',
        "notre film préféré est « Demain »",
        "合唱の曲は『明日があるさ』",
        "the standup is at 9:30",
        "appointment slots open at 9am",
        "予約の受付は9時から",
        "we're retaining backups for 90 days",
        "戒指保修6个月",
        "I've been on a diet for three weeks",
        "j'ai suivi un traitement pendant six mois",
        "我戒烟三个月了",
        "禁煙して3か月になる",
        "our servers run on 22.04.",
        "spin class is on Saturday",
        "spin class on Saturday, as usual",
        "on est fermés dimanche et lundi",
        "we're keeping Friday clear",
        "I'm using a 3/4 socket",
        "the quarter ends on 30 June",
        "je sors les poubelles mardi et vendredi",
        "周三有课的同学不用来",
        "水曜にプールに行くのが習慣です",
    ],
)
def test_what_gives_no_day_raises_no_doubt(text):
    assert read(text, "01:00") is None


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("I have physio appointments booked on March 10, 17 and 24", ["03-10", "03-17", "03-24"]),
        ("I have a meeting on 10 March at 9am and on 2 April at 2pm", ["03-10 09:00", "04-02 14:00"]),
        ("je suis en congé les 10 et 24 avril", ["04-10", "04-24"]),
        ("我下周二和周四请假", ["03-10", "03-12"]),
        ("I have an exam on Monday at 9 and Friday at 2", ["03-09 09:00", "03-13 14:00"]),
        ("我周四早上8点和周五晚上8点有面试", ["03-05 08:00", "03-06 20:00"]),
        ("je suis à Metz du 3 au 7 août, puis du 24 au 28", ["08-03 08-07", "08-24 08-28"]),
        ("I'm away August 3-7 and again from the 24th to the 28th", ["08-03 08-07", "08-24 08-28"]),
        ("I'm off Tuesday and Friday", ["03-10", "03-13"]),
        ("4月10日、24日に出張します", ["04-10", "04-24"]),
        ("my trip is on April 10 and 12 people are coming", ["04-10"]),
    ],
)
def test_separate_days_are_all_kept(text, days):
    reading = read(text)
    assert list(reading.occasions) == list(map(span, days))
    assert (reading.span.start, reading.span.until) == (span(days[0]).start, span(days[-1]).until)


@pytest.mark.parametrize(
    ("zone", "locale", "day"),
    [("America/Chicago", "", "05-06"), ("Europe/London", "en", "06-05"), ("UTC", "en-GB", "06-05")],
)
def test_the_zone_or_the_locale_orders_a_date_in_english(zone, locale, day):
    assert read("my flight is on 05/06", zone=zone, locale=locale).span == span(day)


def test_a_zone_and_a_locale_that_disagree_settle_nothing():
    with pytest.raises(DayInDoubt):
        read("my flight is on 05/06", zone="Europe/London", locale="en-US")


def test_an_unknown_zone_matters_only_to_what_depends_on_it():
    assert read("my flight is on 6 May", zone_known=False).span == span("05-06")
    for text in ("my flight is tomorrow", "my flight is on 6 May at 9am"):
        with pytest.raises(ZoneUnknown):
            read(text, "18:00", zone_known=False)


@pytest.mark.parametrize(
    "text",
    [
        "I'm on sick leave until Friday, staying at my sister's",
        "je suis en arrêt de travail jusqu'à vendredi",
        "我请病假到周五",
        "金曜まで病欠します",
    ],
)
def test_sick_leave_is_a_matter_of_health(text):
    assert read(text).type is PeriodType.HEALTH


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("in 20 minutes to drain the pasta", 20),
        ("in an hour and a half", 90),
        ("in two hours", 120),
        ("dans 1h30 de partir", 90),
        ("dans une demi-heure", 30),
        ("半小时后关火", 30),
        ("两个半小时后出发", 150),
        ("1時間半後に電話", 90),
        ("15分後に会議室へ", 15),
    ],
)
def test_a_to_do_may_be_counted_in_hours_and_minutes(text, minutes):
    assert read_delay(text) == timedelta(minutes=minutes)
