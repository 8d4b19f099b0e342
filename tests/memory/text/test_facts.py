import pytest

from memory.text.facts import facts, without


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Uma owns search, Vik reviews billing, and lunch is at 1.",
            "Uma owns search|Vik reviews billing|lunch is at 1",
        ),
        ("I live in Turku and speak Finnish", "I live in Turku|I speak Finnish"),
        ("The fee is $1,200. It is due in May; Bo pays it", "The fee is $1,200|It is due in May|Bo pays it"),
        ("rota\nMon - Uma\nTue - Vik", "rota Mon - Uma|rota Tue - Vik"),
        ("Bring:\n1. a tent\n2. a stove", "Bring: a tent|Bring: a stove"),
        ("owners: Uma has search, Vik has mail", "owners: Uma has search|owners: Vik has mail"),
        ("gate: 41, shed: 77", "gate: 41|shed: 77"),
        ("Zoé gère la paie et Luc relit les devis", "Zoé gère la paie|Luc relit les devis"),
        ("je vis à Metz et parle russe", "je vis à Metz|je parle russe"),
        ("我住在苏州，不喝咖啡；小林负责采购", "我住在苏州|我不喝咖啡|小林负责采购"),
        ("小林負責採購，老何負責報銷", "小林負責採購|老何負責報銷"),
        ("経理は森さんで、採用は林さん。朝会は9時", "経理は森さん|採用は林さん|朝会は9時"),
        ("新刊は締切が3日、発売が9日", "新刊は締切が3日|新刊は発売が9日"),
    ],
)
def test_a_text_comes_apart_into_facts(text, expected):
    found = facts(text)
    assert [fact.whole for fact in found] == expected.split("|")
    assert all(text[fact.start : fact.end] == fact.text for fact in found)


@pytest.mark.parametrize(
    "text",
    [
        "I am allergic to figs, dates and plums",
        "If the build is red, Uma is paged and the deploy is held",
        "On Fridays, the office closes at 3",
        "the wiki is on Notion, which Uma runs",
        'the motto is "we ship, we learn"',
        "Uma and Vik own search",
        "si le build est rouge, on ne déploie pas",
        "如果构建失败，要通知小林",
        "障害が起きたら、森さんに連絡する",
        "run ```\nmake a\nmake b\n``` first",
    ],
)
def test_words_that_lean_on_each_other_are_one_fact(text):
    assert [fact.text for fact in facts(text)] == [text]


@pytest.mark.parametrize(
    ("text", "dropped", "left"),
    [
        ("Uma owns search, Vik owns mail and Bo owns ads.", [1], "Uma owns search, Bo owns ads."),
        ("Uma owns search, Vik owns mail and Bo owns ads.", [1, 2], "Uma owns search."),
        ("I live in Turku and speak Finnish", [0], "I speak Finnish"),
        ("It is red. It is big. It is old.", [0, 2], "It is big."),
        ("It is red; it is big", [1], "It is red"),
        ("Bring:\n- a tent\n- a stove\n- a map", [1], "Bring:\n- a tent\n- a map"),
        ("Bring:\n- a tent\nLeave:\n- the dog", [0], "Leave:\n- the dog"),
        ("我住在苏州，不喝咖啡", [0], "我不喝咖啡"),
        ("経理は森さんで、採用は林さん", [1], "経理は森さん"),
        ("Uma owns search", [0], ""),
    ],
)
def test_the_rest_stays_as_typed(text, dropped, left):
    assert without(text, [facts(text)[index] for index in dropped]) == left
