"""Whether a statement is dated, and what it is about."""

from datetime import date

import pytest

from bot.language.dates import read_period
from memory.model import PeriodType

TODAY = date(2026, 3, 4)

LASTING = """
Mina's birthday is 30 February, she jokes
our wedding anniversary is on June 9
the retro is on Thursday
we deploy every Tuesday
I work Monday to Thursday
I'm off on Fridays
invoices are due on the 25th
rent is due by the 3rd of each month
the office is closed from Dec 24 to Jan 2 every year
I have lived here since May 2019
from tomorrow the standup is at 10
starting next week Ana owns billing
we launched on April 3
I joined on 2021-09-01
today we decided to use Postgres
we are switching to Linear next month
my passport expires on 3 May 2031
the split is 3/4 to 1/4
we use Ubuntu 22.04
the office is at 12 May Street
April owns the roadmap
logs are kept for 30 days
reviews must be done within 2 days
the standup is at 9:30
the trial ends after 14 days
le point d'équipe est le mardi
je travaille du lundi au jeudi
mon anniversaire est le 9 juin
les factures partent le 5 du mois
la paie tombe le 28
je suis à Lyon depuis mars 2020
à partir de lundi, Léa gère le support
nous avons lancé le produit le 3 avril
le bureau est rue du 4 Septembre
on garde les journaux pendant 30 jours
je suis en télétravail le vendredi
周会在周二
我周一到周四上班
每月25号报销
工资15号发
我的生日是6月9日
公司成立于2015年4月3日
从下周起由小林负责支付
我们在5号楼办公
日志保留30天
我今年30岁
我是去年3月入职的
周五不发布
我周三在家办公
朝会は月曜です
月曜から木曜まで勤務しています
経費精算は毎月25日まで
給料は25日に振り込まれる
結婚記念日は6月9日
2019年4月から東京に住んでいます
来週から田中さんが担当です
ログは30日間保存する
4月3日にリリースしました
金曜はリリースしない
月末締めです
""".strip().splitlines()

DATED = """
I'm on a trip to New York from May 4 to May 8 | travel | trip to New York | New York
I'll be in Lyon next week | travel | Lyon | Lyon
I am staying at the Alder Inn until Friday | stay | staying at the Alder Inn | Alder Inn
I have a dentist appointment on Monday at 4pm | appointment | dentist appointment |
I'm on antibiotics for the next ten days | health | antibiotics |
my sister's wedding is on June 6 | family | my sister's wedding |
no deploys until March 20 | work | no deploys |
I'm avoiding sugar this month | preference | avoiding sugar |
the parcel comes tomorrow | commitment | parcel comes |
je pars à Rome du 4 au 8 mai | travel | pars à Rome | Rome
j'ai rendez-vous chez le dentiste lundi | appointment | rendez-vous chez le dentiste | chez le dentiste
je suis en congé jusqu'à vendredi | work | congé |
le mariage de ma sœur est le 6 juin | family | le mariage de ma sœur |
我5月4日到8日去成都出差 | travel | 去成都出差 | 成都
下週三下午預約了牙醫 | appointment | 預約了牙醫 |
我这周在家办公 | work | 在家办公 | 
5月4日から8日まで福岡へ出張します | travel | 福岡へ出張 | 福岡
来週の火曜に歯医者の予約があります | appointment | 歯医者の予約 |
3月20日まで入院します | health | 入院 |
""".strip().splitlines()

ALSO_DATED = """
I'm off on Friday
I'm working from home today
Ana is away for two weeks
the launch is on April 14
I moved the review to next Tuesday
I work from home every day next week
Tom's birthday party is this Saturday
I'm in Berlin March 10-12
I was told the office is closed tomorrow
the office will be closed on April 3
I'm going to Japan in May
je suis absent vendredi
je suis en télétravail aujourd'hui
la démo a lieu le 14 avril
le bureau sera fermé le 3 avril
j'ai posé des congés du 4 au 8 mai
je suis en vacances en août
我周五请假
我今天在家办公
4月14日产品发布
我订了5月4日去东京的机票
3月20日之前暂停发布
我8月去日本旅游
金曜は有給を取ります
今日は在宅です
4月14日にリリース予定
5月4日のフライトを予約しました
来週は休みです
""".strip().splitlines()


@pytest.mark.parametrize("text", LASTING)
def test_a_date_in_a_lasting_fact_does_not_date_it(text):
    assert read_period(text, TODAY) is None


@pytest.mark.parametrize("case", DATED)
def test_a_dated_statement_has_a_type_a_title_and_a_place(case):
    text, *expected = (part.strip() for part in case.split("|"))
    reading = read_period(text, TODAY)
    assert [reading.type, reading.title, reading.location] == expected


@pytest.mark.parametrize("text", ALSO_DATED)
def test_a_single_occasion_is_dated(text):
    assert read_period(text, TODAY).span.until >= TODAY


def test_giving_a_type_dates_what_would_otherwise_last():
    reading = read_period("the retro is on Thursday", TODAY, type=PeriodType.FAMILY)
    assert (reading.type, reading.span.start) == (PeriodType.FAMILY, date(2026, 3, 5))


def test_a_long_note_does_not_expire_with_one_date_in_it():
    assert read_period("The printer is by the stairs. " * 20 + "I'm away tomorrow.", TODAY) is None
