from datetime import UTC, date, datetime

import pytest

from bot.language.dates import days_asked, days_named

NOW = datetime(2026, 3, 11, 12, tzinfo=UTC)  # A Wednesday.


def days(written):
    """Read "03-02 03-08", or one day, in 2026 unless a year is given."""
    ends = [date.fromisoformat(day if len(day) > 5 else f"2026-{day}") for day in written.split()]
    return (ends[0], ends[-1]) if ends else None


ASKED = {
    "03-10": ["what did Tom say yesterday?", "昨天小王说了什么", "昨日何を話した？", "qu'a dit Léa hier ?"],
    "03-02 03-08": [
        "what did we decide last week?",
        "上週決定了什麼",
        "先週決まったことは？",
        "et la semaine dernière ?",
    ],
    "03-16 03-22": ["what's on next week?", "下周有什么安排", "来週の予定は？", "qu'y a-t-il la semaine prochaine ?"],
    "03-09": [
        "what did Ana say on Monday?",
        "who called this Monday?",
        "周一小王说了什么？",
        "月曜日に何を話しましたか",
        "月曜に田中さんは何て言ってた？",
        "qu'a dit Léa lundi ?",
        "qu'est-ce qu'on a décidé lundi dernier ?",
    ],
    "03-16": [
        "who is in on Monday?",
        "what did we plan for Monday?",
        "周一谁值班？",
        "月曜日は誰が当番？",
        "qui sera là lundi ?",
        "qu'a-t-on prévu pour lundi ?",
    ],
    "03-04": ["what happened on Wednesday?", "what did she say on the 4th?", "4号发生了什么"],
    "06-01 06-30": ["what's happening in June?", "六月有什么安排", "6月の予定は？", "qui est absent en juin ?"],
    "2025-06-01 2025-06-30": [
        "what happened in June?",
        "六月发生了什么",
        "6月に何があった？",
        "que s'est-il passé en juin ?",
    ],
    "03-01 03-31": ["what did we ship in March?", "who is away this month?"],
    "02-01 02-28": ["二月的会议纪要在哪", "where are the notes for February?"],
    "03-09 03-11": [
        "what's new since Monday?",
        "周一以来有什么变化",
        "月曜から何があった？",
        "quoi de neuf depuis lundi ?",
    ],
    "03-08 03-11": [
        "news in the last 3 days?",
        "最近三天聊了什么",
        "ここ3日で何があった？",
        "et ces trois derniers jours ?",
    ],
    "03-04 03-11": [
        "what broke in the past week?",
        "过去一周发生了什么",
        "この1週間の動きは？",
        "quoi de neuf depuis une semaine ?",
    ],
    "03-07 03-08": ["what happened over the weekend?", "周末发生了什么", "que s'est-il passé ce week-end ?"],
    "03-14 03-15": ["who is on call this weekend?", "週末の当番は？"],
    "03-11 03-13": ["what is due before Friday?", "周五之前要交什么"],
    "03-02 03-05": ["what was said between 2 and 5 March?", "qu'a-t-on dit du 2 au 5 mars ?"],
    "": [
        "when is the launch?",
        "may I deploy?",
        "what do we do every Friday?",
        "毎週金曜日は何をする？",
        "is 3/4 enough?",
        "can we keep it for two weeks?",
        "what happened on 31 February?",
        "发布是哪天？",
    ],
}
NAMED = {
    "03-10": ["the boiler broke yesterday", "昨天服务器挂了", "昨日リリースしました", "livré hier"],
    "03-13": [
        "we moved the demo to Friday",
        "moved from Thursday to Friday",
        "Tom called. Demo on Friday",
        "演示改到周五了",
        "デモは金曜に変更しました",
        "on a décalé la démo à vendredi",
    ],
    "03-06": ["we shipped it on Friday", "周五已经上线了", "金曜にリリースしました", "on a livré vendredi"],
    "03-18": ["scrap that, slab goes in weds 18th", "3/18に納品です", "livraison le 18"],
    "06-15": ["we agreed on 15 June", "发布定在6月15日", "on a choisi le 15 juin"],
    "03-03": ["the invoice of 3 March is unpaid"],
    "03-12 03-20": ["draft tomorrow, final on 20 March"],
    "08-12 08-19": ["je serai à Lisbonne du 12 au 19 août"],
    "": ["lgtm", "PR 4123 is green", "upgrade to 3.10.2", "standup is every Monday", "好的没问题", "了解です", ""],
}


@pytest.mark.parametrize(("text", "expected"), [(text, span) for span, texts in ASKED.items() for text in texts])
def test_the_days_that_a_question_asks_about(text, expected):
    assert days_asked(text, NOW, "UTC") == days(expected)


@pytest.mark.parametrize(("text", "expected"), [(text, span) for span, texts in NAMED.items() for text in texts])
def test_the_days_that_a_message_names(text, expected):
    assert days_named(text, NOW, "UTC") == days(expected)


def test_today_is_the_day_in_the_zone():
    assert days_asked("what's on today?", NOW, "Pacific/Auckland") == days("03-12")


def test_a_period_with_no_tense_can_be_made_to_look_back():
    assert days_asked("monday", NOW, "UTC", past=True) == days("03-09")
    assert days_asked("3 days", NOW, "UTC", past=True) == days("03-08 03-11")
