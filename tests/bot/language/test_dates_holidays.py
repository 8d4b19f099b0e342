"""Holidays, quarters and working days. Every case is said on Wednesday 4 March 2026."""

from datetime import UTC, date, datetime

import pytest

from bot.language.dates import BadDates, Conventions, DateFault, Span, days_asked, find_span, read_period
from bot.language.grammar import catchup, understand
from bot.language.intents import Intent
from tests.bot.language.test_dates import TODAY, span

NOW = datetime(2026, 3, 4, 12, tzinfo=UTC)

# A statement, its days, and the zone of whoever says it, if that is known.
DATED = """
I'm in Leeds over Easter | 04-05
I'm away for the Easter weekend | 04-03 04-06 | Europe/London
I'm off Good Friday | 04-03
Bo takes Easter Monday off | 04-06
on monte à Lille à Pâques | 04-05
こどもの日は息子の試合です | 05-05
I'm flying home for Thanksgiving | 11-26
I'm flying home for Thanksgiving | 10-12 | America/Toronto
I'm away over Thanksgiving break | 11-26 11-29
I'm off on Labor Day | 09-07
I'm off on Labour Day | 05-01 | Europe/Paris
I'm on leave from Christmas Eve to New Year's Day | 12-24 2027-01-01
I'm staying with Bo until Easter | 03-04 04-05
I'm on leave in Q3 | 07-01 09-30
I'm on call next quarter | 04-01 06-30
I'm on sabbatical until the end of Q2 | 03-04 06-30
I'm away in week 14 | 03-30 04-05
I'm back on the first working day after Easter | 04-07 | Europe/London
my exam is on the last working day of May | 05-29
je fais le pont de l'Ascension | 05-14 05-17
je pars à Brest le week-end de Pâques | 04-04 04-06
je serai chez ma mère à Noël | 12-25
je suis absent le lundi de Pentecôte | 05-25
je serai à Mons pour la fête nationale | 07-21 | Europe/Brussels
je suis en mission au troisième trimestre | 07-01 09-30
je suis en congé la semaine 12 | 03-16 03-22
我国庆假期去成都 | 10-01 10-07
我国庆节去成都 | 10-01 | Europe/Paris
我國慶日回台南 | 10-10 | Asia/Taipei
五一假期我在杭州 | 05-01 05-05
端午节回老家 | 06-19
我大年初三去外婆家 | 2027-02-08
我第三季度在深圳出差 | 07-01 09-30
我国庆后第一个工作日面试 | 10-08
お盆は実家に帰ります | 08-13 08-16
GWは北海道に行きます | 04-29 05-06
年末年始は帰省します | 12-29 2027-01-03
海の日に鎌倉へ行く予定 | 07-20
シルバーウィークは旅行します | 09-19 09-23
GW明けに面接があります | 05-07
we're out July 4th weekend | 07-03 07-05
I'm off the day after Thanksgiving | 11-27
I'm off the Thursday before Easter | 04-02
I'm away the week before Christmas | 12-14 12-20
I'm away for the long weekend | 04-03 04-06 | Europe/London
I'm away in weeks 32 and 33 | 08-03 08-16
I'm on leave for the first half of Q3 | 07-01 08-15
je suis absent le lendemain de Noël | 12-26
je suis en congé la semaine de Noël | 12-21 12-27
je pars aux vacances de la Toussaint | 10-17 11-01
je serai à Gap pendant les vacances de Noël | 12-19 2027-01-03
je fais le pont du 14 juillet | 07-11 07-14
je suis en congé semaines 52 à 1 | 12-21 2027-01-10
中秋前一天我请假 | 09-24
我第20到22周在深圳出差 | 05-11 05-31
我农历八月初十回家 | 09-20
我腊月二十三回老家，也就是1月30日 | 2027-01-30
我从下个工作日开始休假两天 | 03-05 03-06
我七夕去杭州 | 08-19
クリスマスの前日は休みます | 12-24
次の三連休は帰省します | 03-20 03-22
年内は在宅です | 03-04 12-31
第3四半期は大阪に出張です | 07-01 09-30
""".strip().splitlines()

LASTING = """
the office is closed on Christmas Day
Thanksgiving is my favourite holiday
Ana will own the Q3 roadmap
the Easter campaign will use the blue logo
we answer tickets by the next working day
my birthday is on Christmas Eve
Noël sera responsable du support
le cadeau de Noël sera un livre
j'adore Noël
hotel prices double over Easter
the travel budget for Q4 is 5k
les vols sont chers à Noël
春节机票很贵
お盆は新幹線が混む
我喜欢吃中秋月饼
我妈的生日是农历三月初八
三連休は道が混む
Q3目标将由小林负责
公司春节不发版
クリスマスケーキは駅前の店で予約する
第2四半期の目標は新規100件
問い合わせには翌営業日に返信する
""".strip().splitlines()


@pytest.mark.parametrize("case", DATED)
def test_a_named_time_dates_a_plan(case):
    text, days, *zone = case.split(" | ")
    reading = read_period(text, TODAY, Conventions.of(*zone or ["UTC"]))
    assert reading is not None
    assert reading.span == span(days)


@pytest.mark.parametrize("text", LASTING)
def test_a_named_time_in_a_lasting_fact_does_not_date_it(text):
    assert read_period(text, TODAY) is None


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("in Q1", "04-01 06-30"),
        ("in Q4", "01-01 03-31"),
        ("this quarter", "01-01 03-31"),
        ("in Q4 2026", "2027-01-01 2027-03-31"),
    ],
)
def test_quarters_start_where_the_operator_says(text, days):
    assert find_span(text, TODAY, Conventions(quarters_from=4)) == span(days)


def test_working_days_follow_the_country_and_its_moved_weekends():
    friday = date(2026, 2, 13)
    assert find_span("下一个工作日", friday).start == date(2026, 2, 14)
    assert find_span("the next working day", friday).start == date(2026, 2, 17)
    assert find_span("dans 2 jours ouvrés", friday).start == date(2026, 2, 17)


def test_days_off_that_are_not_announced_yet_are_not_guessed():
    today = date(2040, 9, 1)
    assert find_span("国庆节", today) == Span(date(2040, 10, 1), date(2040, 10, 1))
    with pytest.raises(BadDates) as caught:
        find_span("国庆假期", today)
    assert caught.value.cause is DateFault.UNANNOUNCED


@pytest.mark.parametrize(
    ("text", "year"),
    [("中秋节", 2101), ("at Easter", 2101), ("七夕", 2036), ("腊月二十三", 2026), ("vacances de Pâques", 2026)],
)
def test_a_day_that_the_calendars_lack_is_not_guessed(text, year):
    with pytest.raises(BadDates) as caught:
        find_span(text, date(year, 1, 1))
    assert caught.value.cause is DateFault.UNANNOUNCED


@pytest.mark.parametrize("year", range(2025, 2036))
def test_the_listed_seventh_month_is_one_moon_before_the_librarys_eighth(year):
    seventh, eighth = (find_span(f"农历{month}月初一", date(year, 1, 1)).start for month in "七八")
    assert (eighth - seventh).days in (29, 30)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("who is away over Easter?", "04-05"),
        ("what did we decide last quarter?", "2025-10-01 2025-12-31"),
        ("what happened at Christmas?", "2025-12-25"),
        ("春节期间大家说了什么？", "02-15 02-23"),
        ("清明假期谁值班？", "04-04 04-06"),
        ("ゴールデンウィークの予定は？", "04-29 05-06"),
        ("qui est absent à la Toussaint ?", "11-01"),
        ("qu'est-ce qui se passe mardi prochain ?", "03-10"),
        ("qu'a-t-on dit pour ce mardi soir prochain ?", "03-10"),
        ("qu'est-ce qui se passe semaine prochaine ?", "03-09 03-15"),
        ("qu'est-ce qui s'est dit mardi passé ?", "03-03"),
    ],
)
def test_a_question_selects_their_days(text, days):
    assert days_asked(text, NOW, "UTC") == (span(days).start, span(days).until)


@pytest.mark.parametrize(
    ("text", "first", "after"),
    [
        ("what did I miss over the Labor Day weekend?", "09-05", "09-08"),
        ("what changed last quarter?", "07-01", "10-01"),
        ("résume ce qui s'est passé depuis Pâques", "04-05", "10-10"),
        ("总结一下国庆期间的讨论", "10-01", "10-08"),
        ("GW中に何が決まった？", "04-29", "05-07"),
    ],
)
def test_a_catch_up_covers_them(text, first, after):
    command = understand(text)
    period = catchup.period(command.text, datetime(2026, 10, 9, tzinfo=UTC), "UTC", Conventions())
    assert (command.intent, *(f"{end:%m-%d}" for end in period)) == (Intent.CATCHUP, first, after)
