from pathlib import Path

import pytest

from memory.editing.correcting import Correction, Unclear, corrected, extended, meant_to_forget
from memory.editing.parts import edited, lost

LINES = Path(__file__).with_name("corrections.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_a_correction_changes_the_one_fact_or_asks(line):
    old, target, text, expected = (cell.strip().replace("⏎", "\n") for cell in line.split("|"))
    former, _, target = target.rpartition(">")

    result = corrected(old, Correction(text, target, former))

    assert ("?" if isinstance(result, Unclear) else "?" * (not result.sure) + result.text) == expected


@pytest.mark.parametrize(
    ("old", "target", "left"),
    [
        ("Uma owns search, Vik owns mail, and lunch is at 1", "Vik owns mail", "Uma owns search, lunch is at 1"),
        ("Uma owns search, Vik owns mail, Bo owns ads", "Uma owns search and Bo owns ads", "Vik owns mail"),
        ("Uma owns search, Vik owns mail", "Uma owns mail", None),
        ("Uma owns search, Vik owns mail", "the org chart", None),
        ("Uma is vegan and drinks tea", "Uma", ""),
        ("I live in Turku and speak Finnish", "where I live", "I speak Finnish"),
        ("I live in Leeds, England", "I live in Leeds", ""),
        ("I am allergic to figs, kiwi and plums", "my plum allergy", "I am allergic to figs and kiwi"),
        ("I am allergic to figs, kiwi and plums", "figs", "I am allergic to kiwi and plums"),
        ("I am allergic to figs and kiwi", "my allergies", ""),
        ("I am allergic to figs and kiwi", "my shrimp allergy", None),
        ("my home fax is 111 and my work fax is 222", "my work fax", "my home fax is 111"),
        ("my home fax is 111 and my work fax is 222", "my fax", None),
        ("Acme's order is 41, their contact is Gwen", "Acme's order", None),
        ("Acme's order is 41, their contact is Gwen", "the Acme contact", "Acme's order is 41"),
        ("rota\nMon - Uma\nTue - Vik", "the rota", ""),
        ("rota\nMon - Uma\nTue - Vik", "Friday on the rota", None),
        ("rota\nMon - Uma\nTue - Vik", "Monday on the rota", "rota\nTue - Vik"),
        ("packing list: tent, stove, map", "stove packing list", "packing list: tent, map"),
        ("je suis végane et je joue du piano", "le piano", "je suis végane"),
        ("je suis allergique aux figues et aux noix", "noix", "je suis allergique aux figues"),
        ("我住在苏州，不喝咖啡，喜欢爬山", "咖啡", "我住在苏州，喜欢爬山"),
        ("我对花生、虾和芒果过敏", "花生过敏", "我对虾和芒果过敏"),
        ("排班：周一小林，周二老何", "周一的排班", "排班：周二老何"),
        ("猫を飼っている。納豆が苦手。朝はパン", "納豆", "猫を飼っている。朝はパン"),
        ("my car is a Jazz, plate AB12 CDE", "my plate", "my car is a Jazz"),
        ("the loft is rented - Bo Lind keeps spare fuses", "spare fuses", None),
        ("我不吃辣也不喝酒", "我不喝酒", "我不吃辣"),
        ("私は大阪に住んでいて猫を飼っています", "猫", "私は大阪に住んでいて"),
        ("定例は火曜10時から、場所は本館", "定例の場所", "定例は火曜10時から"),
        ("I don't eat pork or shellfish", "shellfish", "I don't eat pork"),
        ("je ne bois pas de café ni de bière", "bière", "je ne bois pas de café"),
        ("前台小周 财务小吴 法务小郑", "财务", "前台小周 法务小郑"),
        ("my address is 4 Mill Lane, Upper Leeds", "my address", ""),
        ("エビとカニが苦手", "カニ", "エビが苦手"),
        ("私は牛乳とうどんとパンが好き", "うどん", "私は牛乳とパンが好き"),
        ("私は納豆ときゅうりが苦手です", "納豆が苦手", None),
        ("私はりんごと桃のアレルギーがあります", "桃アレルギー", None),
        ("好物はすしとうどんです", "うどん", None),
        ("我不吃香菜和姜", "我不吃姜", None),
        ("je ne bois ni café ni bière", "bière", None),
        ("the printer is Hale and Sons", "Hale", None),
        ("Uma and Bo juggle payroll", "Bo", None),
        ("小林和老何浇花", "老何", None),
        ("milk, eggs and brown bread", "eggs", "milk and brown bread"),
        ("我在周二和周五跑步", "周五", "我在周二跑步"),
        ("I row on Monday and Friday evenings", "Friday", "I row on Monday evenings"),
        ("je rame lundi et jeudi soir", "jeudi", "je rame lundi soir"),
        ("茶从山记订，米从丰记订", "米从哪订", None),
        ("茶从山记订，米从丰记订", "茶", None),
        ("我喜欢猫咪但讨厌蜘蛛", "我喜欢蜘蛛", None),
        ("紅茶は好きだけどコーラは嫌い", "コーラが好き", None),
        ("紅茶は好きだけどコーラは嫌い", "紅茶", "コーラは嫌い"),
        ("Uma and Bo are married", "Bo", None),
        ("Mon Uma, Tue Vik, Wed Bo", "Tuesday", "Mon Uma, Wed Bo"),
    ],
)
def test_forgetting_takes_what_is_named_or_asks(old, target, left):
    pointed = meant_to_forget(old, target)
    assert (edited(old, dropped=pointed.parts) if pointed.sure else None) == left


@pytest.mark.parametrize(
    ("old", "entry", "target", "expected"),
    [
        ("packing list: tent, stove", "map", "packing list", "packing list: tent, stove, map"),
        ("packing list: tent, stove", "Stove", "packing list", "packing list: tent, stove"),
        ("packing list: tent", "map", "packing list", "packing list: tent, map"),
        ("I avoid figs and kiwi", "plums", "", "I avoid figs, kiwi and plums"),
        (
            "Bring:\n1. tent\n2. stove\nLeave:\n- dog",
            "map",
            "bring",
            "Bring:\n1. tent\n2. stove\n3. map\nLeave:\n- dog",
        ),
        ("采购清单：纸、笔", "胶带", "采购清单", "采购清单：纸、笔、胶带"),
        ("持ち物\n・傘\n・水筒", "帽子", "持ち物", "持ち物\n・傘\n・水筒\n・帽子"),
    ],
)
def test_an_entry_joins_its_list_in_the_lists_own_style(old, entry, target, expected):
    assert extended(old, entry, target).text == expected


def test_only_the_facts_that_went_are_lost():
    assert lost("I live in Turku and speak Finnish", "I live in Turku") == ["I speak Finnish"]
    assert lost("Bring:\n- tent\n- stove", "Bring:\n- tent") == ["Bring: stove"]
    assert lost("Uma owns search", "Uma owns search. Bo owns ads") == []
