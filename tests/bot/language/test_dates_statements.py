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
Noor handles refunds until the 25th of each month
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
录像保存14天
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
録画は14日間残す
4月3日にリリースしました
金曜はリリースしない
月末締めです
Sprint planning is Monday at 10
Releases go out on Thursday
Deploy freeze runs from Friday 5pm to Monday 9am
No deploys from Friday to Monday
The code freeze is from the 25th to the 30th
Our support hours are Monday to Friday, 9 to 5
Timesheets can be edited until Friday
I start work at 9 and leave at 5
I have Pilates on Tuesday evening
The gym is closed on Sunday
The cleaner comes on Wednesday
Our fiscal year ends on March 31
Q1 ends on March 31
Christmas party is in December
I got married on June 9
My daughter turns 5 on June 9
Tax returns are due April 15
The company day is May 5
My name is June
Talk to May about flights
Trips must be booked 2 weeks in advance
Book flights at least 14 days before the trip
Vacation requests go in by Friday
Interviews are on Tuesday
Interview feedback is due in 2 days
The conference room is booked on Monday for standup
PTO resets on January 1
Backups will be kept for 30 days
The API version is 2026-06-01
We use the model gpt-4o-2026-08-06
The release branch is release/2026-04-01
The meeting room is 4/12
I'm allergic to nuts, found out today
Today's standup notes live in Notion
Python 3.9 is supported until October 2026
Les mises en prod se font le jeudi
Les congés se posent 2 semaines avant
Le support est ouvert du lundi au vendredi
Gel des déploiements du vendredi au lundi
Les notes de frais sont à rendre avant le 5
Réunion d'équipe lundi 10h
Je me suis marié le 9 juin
Ma fille est née un 9 juin
Les entretiens ont lieu le mardi
Aujourd'hui on utilise Postgres
Ma fête est le 24 juin
La clôture est fin mars
周五下午不开会
周一到周五9点上班
请假要提前3天
出差报销在月底前提交
面试安排在周二
发版时间是周四晚上8点
今天起改用飞书
我女儿6月9日生日
报销5号之前交
周末不要打扰我
我住在8号
我的工位是12号
我们用2号方案
年假1月1日清零
本周报由小林写
线上周会在周一
这个月饼很好吃
以后周五不发版
リリースは木曜です
営業時間は月曜から金曜の9時から18時
有給は3日前までに申請する
出張の精算は月末まで
面接は火曜に行う
日報は今日中に出すルール
ゴミ出しは水曜
週末は連絡しないでほしい
請求書は20日までに送る
娘は6月9日で5歳
私は1日8時間働く
来週からリモート勤務になります
今日からPostgresを使う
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
Noor covers the front desk until Friday
Noor is on call in April
Gaël reprend la caisse jusqu'à vendredi
仓库孙悦先顶到周五
金曜まで経理は林さんが担当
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
I'm on leave next week
I'll be away 10-14 August
Bob is out sick today
My parents are visiting this weekend
I'm in Tokyo until the 20th
I'm at a conference Monday to Wednesday
Code freeze from March 20 to March 27
Flight to Oslo on Friday
Doctor on March 12 at 3pm
Fire drill on 2026-04-17
I'm moving house on April 4
Please reply in French this week
I never drink coffee this month, doctor's orders
I'm on call this week
I have a meeting with Ana on Friday
The report is due next Friday
I should be in Paris from May 3 to May 5
Je suis d'astreinte cette semaine
Mes parents viennent ce week-end
Je déménage le 4 avril
Je serai à Nantes lundi
Je suis à Lille du 10 au 14
J'ai une réunion avec Ana vendredi
Je dois aller à Lille le 12 mars
Dentiste le 12 mars à 15h
Inventaire le 2026-04-17
我下周休假
我爸妈这周末来
我10号到14号在上海
我周五要去医院
我约了周五看牙
3月12日下午3点面试
这周我值班
我4月4日搬家
我三天后去北京出差
今週は当番です
10日から14日まで大阪にいます
両親が今週末に来ます
4月4日に引っ越します
3月12日の15時に面接があります
8月に北海道へ旅行します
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
