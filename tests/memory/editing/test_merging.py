import pytest

from memory.editing.merging import compare
from memory.search.compare import Comparer, Relation


@pytest.mark.parametrize(
    ("old", "new", "merged"),
    [
        ("I live in Turku and work as a nurse", "I live in Oulu", "I live in Oulu and work as a nurse"),
        ("I like tea, coffee and cocoa", "I don't like coffee", "I like tea and cocoa. I don't like coffee"),
        (
            "claims need two approvals and a receipt",
            "claims need three approvals",
            "claims need three approvals and a receipt",
        ),
        ("we ship on Tuesdays, never on Fridays", "we ship on Mondays", "we ship on Mondays, never on Fridays"),
        ("le loyer est de 900 €, Zoé a les clés", "le loyer est de 950 €", "le loyer est de 950 €, Zoé a les clés"),
        ("房租是3000元，钥匙在小林那里", "房租是3200元", "房租是3200元，钥匙在小林那里"),
        ("家賃は8万円、鍵は森さんが持っている", "家賃は9万円", "家賃は9万円、鍵は森さんが持っている"),
    ],
)
async def test_a_new_value_takes_the_place_of_one_fact(old, new, merged):
    comparison = await compare(new, old, Comparer())
    assert comparison.relation in {Relation.REPLACES, Relation.UNSURE}
    assert comparison.merged() == merged


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Turku", "I live alone"),
        ("I live in Turku", "I live with Bo"),
        ("I live in Turku", "I lived in Oulu"),
        ("j'habite à Metz", "autrefois j'habitais à Lille"),
        ("我住在苏州", "我之前住在无锡"),
        ("京都に住んでいます", "以前は奈良に住んでいました"),
        ("Bring:\n- tent: 1\n- stove: 2", "Leave:\n- tent: 3\n- map: 1"),
    ],
)
async def test_what_only_looks_like_a_new_value_is_kept_beside(old, new):
    assert (await compare(new, old, Comparer())).relation is Relation.DIFFERENT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("kiln one fires stoneware, set to 1240 degrees", "kiln two fires porcelain, set to 1300 degrees"),
        ("东仓放面粉，湿度40%", "西仓放茶叶，湿度55%"),
    ],
)
async def test_a_detail_of_another_subject_does_not_replace_unasked(old, new):
    assert (await compare(new, old, Comparer())).relation in {Relation.UNSURE, Relation.DIFFERENT}
