import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.editing.amend import Rewrite, amend


@pytest.mark.parametrize(
    ("old", "value", "subject", "expected"),
    [
        ("The sync is at 8:45 in room 4", "10am", "the sync time", "The sync is at 10am in room 4"),
        ("Drafts are kept for 20 days", "90", "", "Drafts are kept for 90 days"),
        ("Drafts are kept for 20 days", "two weeks", "", "Drafts are kept for two weeks"),
        ("Room 1 seats 6", "8", "", "Room 1 seats 8"),
        ("The launch is on March 3", "April 14", "", "The launch is on April 14"),
        ("The build box is called wren.", "osprey", "build box", "The build box is called osprey."),
        ("We use Tally for polls with Zed", "Formly", "tally", "We use Formly for polls with Zed"),
        ("Omar is the treasurer", "Greta", "treasurer", "Greta is the treasurer"),
        ("The stamps are in the top drawer", "the safe", "", "The stamps are in the safe"),
        ("The stamps are in the top drawer", "on the shelf", "", "The stamps are on the shelf"),
        ("簡報每週二交！", "週五", "簡報", "簡報每週五交！"),
        ("简报周二下午三点交", "周五上午十点", "", "简报周五上午十点交"),
        ("面试在朱雀会议室举行", "玄武", "朱雀", "面试在玄武会议室举行"),
        ("ＱＡ会は火曜日です", "水曜日", "", "ＱＡ会は水曜日です"),
        ("社用車の名前はハヤテです", "コダマ", "", "社用車の名前はコダマです"),
        ("La démo a lieu le mardi à 9h30", "au vendredi", "", "La démo a lieu le vendredi à 9h30"),
    ],
)
def test_only_the_value_is_swapped(old, value, subject, expected):
    assert amend(old, value, subject) == Rewrite(expected)


@pytest.mark.parametrize(
    ("old", "value"),
    [
        ("The desk is staffed from 9:00 to 17:00", "10:00"),
        ("The sync is at 8:45", "Friday"),
        ("The build box is called wren", "The build box is called osprey"),
        ("The scanner is in the hall", "Bo owns billing"),
        ("简报周二交", "月报周五交"),
        ("The sync is at 8:45", " "),
    ],
)
def test_an_unclear_swap_or_a_whole_statement_gives_nothing(old, value):
    assert amend(old, value) is None


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["The  ＶＰＮ resets at {}.", "Ça ferme à {} !", "閘門{}上鎖。", "ｹﾞｰﾄは{}に閉まる"]),
    st.times(),
    st.times(),
)
def test_everything_around_the_value_stays_as_typed(template, before, after):
    assert amend(template.format(f"{before:%H:%M}"), f"{after:%H:%M}").text == template.format(f"{after:%H:%M}")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    *[st.text("0123456789一十半点月日:.-$ aAisのは是在\u200b\u0301½", max_size=16)] * 2, st.text("a1是 ", max_size=2)
)
def test_an_amended_text_holds_part_of_the_value(old, value, subject):
    amended = amend(old, value, subject)
    assert amended is None or set(value) & set(amended.text)
