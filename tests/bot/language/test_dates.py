"""Which days a phrase means. Every case is said on Wednesday 4 March 2026."""

from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.dates import BadDates, DateFault, Span, find_span, read_period

TODAY = date(2026, 3, 4)

# The text, then its first day, its last if that differs, and its time. A day with no year is in 2026.
ENGLISH = """
back on the 9th | 03-09
back on the 2nd | 04-02
away 12-19 August | 08-12 08-19
away Aug 12–19 | 08-12 08-19
away from the 28th to the 3rd | 03-28 04-03
away from 28 to 3 May | 04-28 05-03
off Dec 28 - Jan 4 | 12-28 2027-01-04
off from March 1 to March 10 | 03-01 03-10
off Mon-Wed next week | 03-09 03-11
off next Monday through Thursday | 03-09 03-12
off Thursday and Friday | 03-05 03-06
off until Friday | 03-04 03-06
off till the end of the month | 03-04 03-31
off until the end of April | 03-04 04-30
off for the rest of the week | 03-04 03-08
off for the next two weeks | 03-04 03-17
off for ten days from April 1 | 04-01 04-10
starting Monday I am off for 3 days | 03-09 03-11
the day after tomorrow | 03-06
a week from Friday | 03-13
in a fortnight | 03-18
in 2 months | 05-04
3 days ago | 03-01
this weekend | 03-07 03-08
next weekend | 03-14 03-15
the week of April 15 | 04-13 04-19
the first week of June | 06-01 06-07
the last Friday of March | 03-27
mid-April | 04-11 04-20
early next week | 03-09 03-10
from June to August | 06-01 08-31
in February | 2027-02-01 2027-02-28
on Wednesday | 03-11
last Monday | 02-23
Friday the 13th | 03-13
Thu, Apr 2nd, 2026 | 04-02
on 4/5 | 04-05
on 25/12/26 | 12-25
on the twenty-first of May | 05-21
I fly out on 3 May and come back on 9 May | 05-03 05-09
the demo moved from Tuesday to Thursday | 03-05
I booked it today for 3 May | 05-03
tomorrow at 3 | 03-05 15:00
tonight at 8 | 03-04 20:00
Friday 9:30am | 03-06 09:30
March 12 at 12 am | 03-12 00:00
Monday 2-4pm | 03-09 14:00
at noon on May 5 | 05-05 12:00
Monday 9am to Wednesday 5pm | 03-09 03-11 09:00
call the bank at 4:15 pm | 03-04 16:15
out between September 3 and 12 | 09-03 09-12
out the 10th through the 14th | 03-10 03-14
out 10-14 March 2027 | 2027-03-10 2027-03-14
out March 10-14, 2027 | 2027-03-10 2027-03-14
out from Dec 28 to Jan 3, 2028 | 2027-12-28 2028-01-03
out 3/10-14 | 03-10 03-14
out from 2026-04-06 to 2026-04-10 | 04-06 04-10
back on April the 2nd | 04-02
back the first of June | 06-01
back on the fourth of july | 07-04
back 5.12.2026 | 05-12
back on 12-Apr | 04-12
back Sept. 5 | 09-05
back on Tues. | 03-10
back on Friday next week | 03-13
back next week on Friday | 03-13
back this week Friday | 03-06
back this coming Monday | 03-09
back two days from now | 03-06
back two days after tomorrow | 03-07
back 2 weeks from today | 03-18
back the day after next | 03-06
back in about two weeks | 03-18
back on the 15th of next month | 04-15
back next month on the 20th | 04-20
back on May 5 next year | 2027-05-05
back next year in May | 2027-05-01 2027-05-31
back next May | 05-01 05-31
away this September | 09-01 09-30
away in 2027 | 2027-01-01 2027-12-31
away next year | 2027-01-01 2027-12-31
away 2026 June | 06-01 06-30
away the week of the 16th | 03-16 03-22
away w/c 16 March | 03-16 03-22
away the week beginning March 16 | 03-16 03-22
away the weekend of April 11 | 04-11 04-12
away the second half of April | 04-16 04-30
away during the month of June | 06-01 06-30
away from today to next Friday | 03-04 03-13
away from tomorrow until the 12th | 03-05 03-12
away from Friday to Monday | 03-06 03-09
away for 2 weeks starting May 20th | 05-20 06-02
away for a week from tomorrow | 03-05 03-11
a 3-day trip starting Friday | 03-06 03-08
away this work week | 03-02 03-06
away over the weekend | 03-07 03-08
away tomorrow morning to Friday evening | 03-05 03-06
lunch on Friday 12:30 | 03-06 12:30
dentist Friday 3pm | 03-06 15:00
dentist on the 12th at 10 | 03-12 10:00
a 1:1 at 10.30 tomorrow | 03-05 10:30
tomorrow 10am-11am | 03-05 10:00
tomorrow from 2 to 4 pm | 03-05 14:00
on the 3rd floor tomorrow | 03-05
"""
FRENCH = """
du 3 au 9 juillet | 07-03 07-09
du 1er au 15 aout | 08-01 08-15
du 28 décembre au 3 janvier | 12-28 2027-01-03
du lundi 9 au vendredi 13 mars | 03-09 03-13
du 10 au 14 | 03-10 03-14
entre le 5 et le 8 mai | 05-05 05-08
les 14 et 15 avril | 04-14 04-15
du 05/04 au 12/04 | 04-05 04-12
le 12.05.2026 | 05-12
le premier mai | 05-01
le vingt et un juin | 06-21
le dix-sept sept. | 09-17
je reviens le 2 | 04-02
jusqu’à vendredi | 03-04 03-06
jusqu'au 20 | 03-04 03-20
jusqu'à la fin du mois | 03-04 03-31
jusqu'à fin avril | 03-04 04-30
de lundi à jeudi | 03-09 03-12
après-demain | 03-06
avant-hier | 03-02
vendredi prochain | 03-06
lundi dernier | 03-02
mardi de la semaine prochaine | 03-10
jeudi en huit | 03-12
ce week-end | 03-07 03-08
le week-end prochain | 03-14 03-15
toute la semaine | 03-02 03-08
le mois prochain | 04-01 04-30
le 5 du mois prochain | 04-05
en juillet | 07-01 07-31
au mois d'août | 08-01 08-31
de juin à septembre | 06-01 09-30
début avril | 04-01 04-10
à la mi-mai | 05-11 05-20
la semaine du 15 avril | 04-13 04-19
la première semaine de juin | 06-01 06-07
dans trois jours | 03-07
dans 2 semaines | 03-18
pendant 5 jours à partir de lundi | 03-09 03-13
à partir du 6 avril pour deux semaines | 04-06 04-19
je pars le 3 mai et je rentre le 9 mai | 05-03 05-09
mon vol est demain à 14h30 | 03-05 14:30
jeudi à 9 h | 03-05 09:00
ce soir à 8 heures | 03-04 20:00
le 12 mars à midi | 03-12 12:00
Je serai absent du 4 au 22 ce mois-ci | 03-04 03-22
absent du 4 au 23 du mois prochain | 04-04 04-23
absent 12-19 août | 08-12 08-19
absent entre aujourd'hui et vendredi | 03-04 03-06
absent de demain à lundi | 03-05 03-09
absent lundi et mardi | 03-09 03-10
absent ce vendredi | 03-06
absent vendredi de cette semaine | 03-06
absent la semaine prochaine, mardi | 03-10
absent le vendredi 13 | 03-13
absent le mardi 10 mars | 03-10
absent le 1er | 04-01
absent ven. 13 mars | 03-13
absent du ven. 13 au lun. 16 mars | 03-13 03-16
absent l'année prochaine | 2027-01-01 2027-12-31
absent en mai 2027 | 2027-05-01 2027-05-31
absent la deuxième quinzaine d'août | 08-16 08-31
absent demain de 14h à 16h | 03-05 14:00
absent pour les 3 prochains jours | 03-04 03-06
absent le dernier vendredi de mars | 03-27
absent jusqu'à lundi inclus | 03-04 03-09
"""
CHINESE = """
4月3日到8日 | 04-03 04-08
4月3号至4月8号 | 04-03 04-08
4月3-8日 | 04-03 04-08
10到14号 | 03-10 03-14
十二月二十八日到一月三日 | 12-28 2027-01-03
３月１５日 | 03-15
二〇二七年五月一日 | 2027-05-01
明年3月5号 | 2027-03-05
下个月5号 | 04-05
下個月5號到10號 | 04-05 04-10
下周三 | 03-11
下週一到週三 | 03-09 03-11
下周一到下周五 | 03-09 03-13
下周一至五 | 03-09 03-13
这周五 | 03-06
礼拜天 | 03-08
下个星期二 | 03-10
周四周五请假 | 03-05 03-06
这周末 | 03-07 03-08
下周末 | 03-14 03-15
下周 | 03-09 03-15
大后天 | 03-07
明后天 | 03-05 03-06
三天后 | 03-07
两周后 | 03-18
一个月以后 | 04-04
从明天起休假五天 | 03-05 03-09
下周一开始出差两周 | 03-09 03-22
未来三天 | 03-04 03-06
我休假到3月20日 | 03-04 03-20
到月底为止 | 03-04 03-31
周五之前都不在 | 03-04 03-06
4月中旬 | 04-11 04-20
五月初 | 05-01 05-10
7月份 | 07-01 07-31
6月到8月 | 06-01 08-31
6月的第一周 | 06-01 06-07
5月3日出发，5月9日回来 | 05-03 05-09
会议从周二改到周四 | 03-05
明天在3号楼 | 03-05
明天下午三点半 | 03-05 15:30
今晚8点 | 03-04 20:00
周五十点 | 03-06 10:00
3月12日上午9点15分 | 03-12 09:15
下周三14:00 | 03-11 14:00
1月19号 | 2027-01-19
2026年4月 | 04-01 04-30
26年4月5日 | 04-05
4.5到4.8去出差 | 04-05 04-08
本月十号到二十号 | 03-10 03-20
这个月 | 03-01 03-31
上个月 | 02-01 02-28
下月初 | 04-01 04-10
3月底 | 03-31
今年上半年 | 01-01 06-30
明年 | 2027-01-01 2027-12-31
星期三 | 03-11
本周日 | 03-08
上周五 | 02-27
下下周一 | 03-16
下周三到周五 | 03-11 03-13
从今天到周五 | 03-04 03-06
明天到下周二 | 03-05 03-10
在4月3日和4月8日之间 | 04-03 04-08
3天之后 | 03-07
半个月后 | 03-19
我请三天假，从明天开始 | 03-05 03-07
4月6日起一周 | 04-06 04-12
明天早上八点 | 03-05 08:00
明天下午两点到四点 | 03-05 14:00
周三下午3点 | 03-11 15:00
下周一三点 | 03-09 15:00
明天中午12点 | 03-05 12:00
明天中午1点 | 03-05 13:00
4月5日前交 | 04-05
"""
JAPANESE = """
4月3日から8日まで | 04-03 04-08
4月3日〜4月8日 | 04-03 04-08
４／３～４／８は休み | 04-03 04-08
4月3日(金)から4月8日(水)まで | 04-03 04-08
12月28日から1月3日まで | 12-28 2027-01-03
3月28日から3日まで | 03-28 04-03
三月二十日に | 03-20
令和8年5月1日 | 05-01
来年の2月10日 | 2027-02-10
来月5日 | 04-05
来月の5日から10日まで | 04-05 04-10
来週の火曜 | 03-10
来週月曜から水曜まで | 03-09 03-11
再来週の金曜日 | 03-20
今度の土曜 | 03-07
木曜と金曜は休み | 03-05 03-06
今週末は | 03-07 03-08
来週末 | 03-14 03-15
来週いっぱい休み | 03-04 03-15
明後日 | 03-06
あさって | 03-06
3日後 | 03-07
2週間後に | 03-18
1ヶ月後 | 04-04
明日から3日間 | 03-05 03-07
4月6日から1週間 | 04-06 04-12
来週月曜から2週間の出張 | 03-09 03-22
これから2週間 | 03-04 03-17
金曜まで休み | 03-04 03-06
3月20日まで | 03-04 03-20
今月末まで | 03-04 03-31
金曜までに出す | 03-06
4月中旬に | 04-11 04-20
5月上旬 | 05-01 05-10
6月から8月まで | 06-01 08-31
4月の第2火曜日 | 04-14
5月3日に出発して5月9日に戻ります | 05-03 05-09
会議は火曜から木曜に変更 | 03-05
明日の午後3時半 | 03-05 15:30
今夜8時 | 03-04 20:00
3月12日10時から会議 | 03-12 10:00
金曜の9:30に | 03-06 09:30
2026年4月5日に | 04-05
今月の4日から22日まで | 03-04 03-22
来月の4日から23日の間 | 04-04 04-23
4月3日から4月8日にかけて | 04-03 04-08
4月3〜8日 | 04-03 04-08
10〜14日は不在 | 03-10 03-14
今日から金曜日まで | 03-04 03-06
今日と明日の間 | 03-04 03-05
明日から3週間後 | 03-26
昨日の2日前 | 03-01
先週の火曜日 | 02-24
次の金曜日 | 03-06
来週の週末 | 03-14 03-15
今週 | 03-02 03-08
来年の5月 | 2027-05-01 2027-05-31
2026年12月 | 12-01 12-31
5月中は | 05-01 05-31
4月末 | 04-30
4月の最終金曜日 | 04-24
4月の第1週 | 03-30 04-05
15日(日)に | 03-15
明日から2泊3日で | 03-05 03-07
20日から23日 | 03-20 03-23
20日から23日は休み | 03-20 03-23
3月20日から23日、京都へ | 03-20 03-23
12日お休みします | 03-12
4月1日付で | 04-01
明日の朝9時に | 03-05 09:00
明日14時〜15時 | 03-05 14:00
一週間後 | 03-11
来週の月曜日から金曜日 | 03-09 03-13
"""
CASES = [line.split(" | ") for table in (ENGLISH, FRENCH, CHINESE, JAPANESE) for line in table.strip().splitlines()]


def span(written):
    days = [date.fromisoformat(part if len(part) == 10 else f"2026-{part}") for part in written.split() if "-" in part]
    at = next((time.fromisoformat(part) for part in written.split() if ":" in part), None)
    return Span(days[0], days[-1], at)


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_a_phrase_means_its_days(text, expected):
    assert find_span(text, TODAY) == span(expected)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "you may go",
        "we run 3.11.2",
        "call 06 12 03 20 26",
        "open 24/7",
        "the second option",
        "il y a sept personnes",
        "mon chat",
        "坐3号线",
        "快一点",
        "1日2回飲む",
    ],
)
def test_other_words_and_numbers_are_no_date(text):
    assert find_span(text, TODAY) is None


@pytest.mark.parametrize(
    ("text", "cause", "phrase"),
    [
        ("my trip is on 30 February", DateFault.IMPOSSIBLE, "30 February"),
        ("rendez-vous le 31 avril", DateFault.IMPOSSIBLE, "le 31 avril"),
        ("2027年2月29日に出張", DateFault.IMPOSSIBLE, "2027年2月29日"),
        ("13月5日去出差", DateFault.IMPOSSIBLE, "13月5日"),
        ("away from April 10 to April 6", DateFault.BACKWARDS, "April 10 to April 6"),
        ("absent du 19 au 12 août", DateFault.BACKWARDS, "19 au 12 août"),
        ("2026年5月9日到2026年5月3日休假", DateFault.BACKWARDS, "2026年5月9日到2026年5月3日"),
    ],
)
def test_bad_dates_name_their_cause(text, cause, phrase):
    with pytest.raises(BadDates) as caught:
        read_period(text, TODAY)
    assert (caught.value.cause, caught.value.phrase) == (cause, phrase)


def test_a_month_later_stops_at_the_end_of_a_shorter_month():
    assert find_span("in a month", date(2028, 1, 31)).start == date(2028, 2, 29)


PIECES = sorted({text[cut] for text, _ in CASES for cut in (slice(None), slice(4), slice(-4, None))})
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2) | st.integers(0, 9999).map(str), max_size=5)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, st.sampled_from(["", " ", " to ", "到", "から"]), st.dates(date(2000, 1, 1), date(2100, 1, 1)))
def test_any_text_gives_an_ordered_span_or_nothing_or_bad_dates(pieces, joint, today):
    text = joint.join(pieces)
    try:
        found, reading = find_span(text, today), read_period(text, today)
    except BadDates as bad:
        phrases = [bad.phrase]
    else:
        assert found is None or found.start <= found.until
        assert reading is None or (found and max(today, reading.span.start) <= reading.span.until)
        phrases = [reading.title, reading.location] if reading else []
    assert all(phrase in text for phrase in phrases)
