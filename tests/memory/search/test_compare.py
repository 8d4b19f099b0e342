import asyncio
from collections import defaultdict
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.editing.merging import compare
from memory.embedding.embedder import VectorsDown
from memory.search.compare import Relation, relate

SAME, REPLACES, DIFFERENT, UNSURE = Relation.SAME, Relation.REPLACES, Relation.DIFFERENT, Relation.UNSURE
seeded = settings(derandomize=True, max_examples=60, deadline=None)


class DownEmbedder:
    def __init__(self):
        self.calls = 0

    async def embed(self, texts, *, urgent=True):
        self.calls += 1
        raise VectorsDown("switched off")


def by_rules(old, new):
    return asyncio.run(compare(new, old, None, DownEmbedder())).relation


def labelled_pairs():
    pairs = defaultdict(list)
    for line in Path(__file__).with_name("test_compare_pairs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            label, old, new = line.split(" | ")
            pairs[section].append((Relation(label), old, new))
    return pairs


PAIRS = labelled_pairs()


def is_right(label, found):
    """Replacing a statement with its restatement loses nothing."""
    return found is label or (label, found) == (SAME, REPLACES)


@pytest.mark.parametrize(
    ("section", "floor"), [("zh", 0.92), ("en", 0.92), ("ja", 0.92), ("fr", 0.92), ("across", 0.8)]
)
async def test_labelled_pairs_are_told_apart_or_asked_about(embedder, section, floor):
    pairs = PAIRS[section]
    vectors = await embedder.embed([text for _, *texts in pairs for text in texts])
    judged = [
        (label, await relate(new, old, float(first @ second), embedder), old, new)
        for (label, old, new), first, second in zip(pairs, vectors[::2], vectors[1::2], strict=True)
    ]
    missed = [row for row in judged if not is_right(*row[:2])]
    unasked = [row for row in missed if row[1] is not UNSURE]
    assert len(missed) <= (1 - floor) * len(pairs), missed
    assert len(unasked) <= 0.015 * len(pairs), unasked
    assert [row for row in missed if row[1] is SAME] == []  # No new fact is taken for a restatement.


@pytest.mark.parametrize("language", ["zh", "en", "ja", "fr"])
def test_the_rules_carry_on_while_vectors_are_down(language):
    missed = [(old, new) for label, old, new in PAIRS[language] if not is_right(label, by_rules(old, new))]
    assert len(missed) <= 0.12 * len(PAIRS[language]), missed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The gate locks at 21:00", "The gate locks at 9 pm"),
        ("The loan lasts 14 days", "The loan lasts two weeks"),
        ("The quota is 1,250", "The quota is one thousand two hundred fifty"),
        ("Le quota est de 1 075", "Le quota est de mille soixante-quinze"),
        ("押金是一万三千五百元", "押金是13500元"),
        ("敷金は１万３千円", "敷金は13,000円です"),
        ("閘門晚上九點半上鎖", "闸门21:30上锁"),
        ("Je suis à Nice du 4 au 9 mai", "Je suis à Nice du 4 mai au 9 mai"),
        ("我5月4日到5月9日去青岛培训", "5月4日至9日我在青岛培训"),
        ("I have a ferret named Pim", "My ferret is named Pim"),
        ("The standup is at 9 in the Atlas room", "The standup is at 9"),
    ],
)
def test_another_spelling_of_the_same_value_adds_nothing(old, new):
    assert by_rules(old, new) is SAME


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ana reports to Bo", "Bo reports to Ana"),
        ("张三向李四汇报", "李四向张三汇报"),
        ("I prefer tabs over spaces", "I prefer spaces over tabs"),
        ("I have a ferret named Pim", "I have a ferret named Moss"),
        ("Logs are kept for 7 days", "Billing logs are kept for 90 days"),
        ("I like tea", "I like mint tea"),
        ("Bob reviews the API", "Carol reviews the API"),
        ("Tom is my brother", "Bill is my brother"),
        ("Tom est notre client", "Luc est notre client"),
        ("田中さんの席は3階", "中田さんの席は5階"),
        ("The retro is on Zoom", "The retro is in English"),
        ("リリースには承認が必要", "リリースには変更履歴が必要"),
    ],
)
def test_what_could_be_read_both_ways_is_asked_about(old, new):
    assert by_rules(old, new) is UNSURE


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tom's cat is called Miso", "Ann's cat is called Pepper"),
        ("My cat is called Miso", "Ann's cat is called Pepper"),
        ("My cat is called Miso", "Her cat is called Pepper"),
        ("His cat is called Miso", "Her cat is called Pepper"),
        ("Will's cat is called Miso", "May's cat is called Pepper"),
        ("Mon chat s'appelle Miso", "Son chat s'appelle Poivre"),
        ("Le bureau de Martin est au 2e étage", "Le bureau de Martine est au 3e étage"),
        ("François parle japonais", "Françoise parle japonais"),
        ("我的猫叫豆包", "小李的猫叫汤圆"),
        ("私の猫の名前はミケ", "佐藤さんの猫の名前はタマ"),
        ("はるかさんは横浜に住んでいる", "はるなさんは大宮に住んでいる"),
    ],
)
def test_each_person_keeps_what_is_theirs(one, other):
    assert by_rules(one, other) is by_rules(other, one) is DIFFERENT


def test_a_shared_duty_changes_hands_when_that_is_said():
    assert by_rules("Bob reviews the API", "Carol now reviews the API") is REPLACES


FACTS = [
    "The scanner is in the mail room",
    "The scanner was bought in 2019",
    "Our accountant is Ines Varga",
    "Ines Varga speaks Hungarian",
    "I am allergic to walnuts",
    "扫描仪在收发室",
    "我哥哥养了一只鹦鹉",
    "郵便物は総務が受け取る",
    "Le chauffage est coupé la nuit",
]


async def test_unrelated_facts_are_kept_without_the_embedder():
    embedder = DownEmbedder()
    unrelated = [pair for pair in permutations(FACTS, 2) if set(pair) != {FACTS[0], FACTS[5]}]
    assert {await relate(new, old, 0.3, embedder) for new, old in unrelated} == {DIFFERENT}
    assert embedder.calls == 0


async def test_an_embedder_that_fails_midway_leaves_the_rules_to_decide():
    embedder = DownEmbedder()
    assert await relate("The attic key is at the desk", "The cellar key is at the desk", 0.8, embedder) is DIFFERENT
    assert embedder.calls == 1


HANDBOOK = "Visitors sign in at reception. The gate locks at 21:00. Bikes belong in the shed."


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("Bikes belong in the shed", SAME),
        (HANDBOOK + " Dogs wait outside.", REPLACES),
        (HANDBOOK.replace("21:00", "22:00"), REPLACES),
        ("The gate locks at 22:00", REPLACES),
        ("The gate locks at 22:00. Parcels go to the porter.", REPLACES),
        ("Parcels go to the porter. Smoking is banned.", DIFFERENT),
    ],
)
def test_several_sentences_are_compared_one_by_one(new, expected):
    assert by_rules(HANDBOOK, new) is expected


def test_a_long_text_with_one_word_changed_is_asked_about():
    old = " ".join(f"item{number}" for number in range(450))
    assert by_rules(old, old.replace("item300", "other")) is UNSURE


WEEKDAYS = {
    "The review is on {}": "Monday Tuesday Wednesday Thursday Friday",
    "La revue a lieu le {}": "lundi mardi mercredi jeudi vendredi",
    "评审在{}": "周一 星期二 週三 礼拜四 周五",
    "レビューは{}です": "月曜 火曜日 水曜 木曜日 金曜",
}
QUANTITIES = ["The {} quota is {}", "Le quota {} est de {}", "{}的配额是{}", "{}の割り当ては{}です"]
numbers = st.integers(0, 10**9)
texts = st.one_of(
    st.text(max_size=80),
    st.text("0123456789一二十万半点時月日号:.,-$ h'aのはに的是不", max_size=30),
    st.lists(st.sampled_from(" ".join(text for row in PAIRS["across"] for text in row[1:]).split()), max_size=9).map(
        " ".join
    ),
)


@seeded
@given(st.sampled_from(sorted(WEEKDAYS)), st.integers(0, 4), st.integers(0, 4))
def test_another_weekday_replaces(template, first, second):
    days = WEEKDAYS[template].split()
    expected = SAME if first == second else REPLACES
    assert by_rules(template.format(days[first]), template.format(days[second])) is expected


@seeded
@given(st.sampled_from(QUANTITIES), numbers, numbers)
def test_a_number_replaces_only_its_own_subjects(template, first, second):
    old = template.format("Kestrel", first)
    assert by_rules(old, template.format("Kestrel", second)) is (SAME if first == second else REPLACES)
    assert by_rules(old, template.format("Plover", second)) is DIFFERENT


@seeded
@given(
    st.sampled_from(["{} sits on floor {}", "{} a {} enfants", "{}的分机是{}", "{}の内線は{}です"]), numbers, numbers
)
def test_what_is_said_of_one_person_leaves_another_alone(template, first, second):
    assert by_rules(template.format("<@U1>", first), template.format("<@U2>", second)) is DIFFERENT


@settings(seeded, max_examples=300)
@given(texts, texts)
def test_any_text_can_be_compared_and_restates_itself(one, other):
    assert by_rules(one, other) in Relation
    assert by_rules(one, f" {one} ") is SAME


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("the worker runs on Ruby 2.1", "the worker runs on Ruby 2.10"),
        ("we run node 18.1.0", "we run node 18.10.0"),
        ("we page when lag > 5 s", "we page when lag >= 5 s"),
        ("we page when lag > 5 s", "we page when lag < 5 s"),
        ("my zone is GMT+3", "my zone is GMT-3"),
        ("my blood type is B", "my blood type is B-"),
        ("the separator is %", "the separator is *"),
        ("the timeout is 20s", "the timeout is 20ms"),
        ("the gate code is 42", "the gate code is 0042"),
        ("logs are in /var/app", "logs are in /var/App"),
        ("the form is at https://x.example/aB", "the form is at https://x.example/Ab"),
        ("run `tar -c`", "run `tar -C`"),
        ("冷库温度是18度", "冷库温度是-18度"),
        ("接口用Python 3.1", "接口用Python 3.10"),
        ("la version est 4.2", "la version est 4.20"),
        ("血液型はAB+です", "血液型はAB-です"),
    ],
)
def test_notation_is_compared_exactly(old, new):
    assert by_rules(old, new) in {REPLACES, UNSURE}
    assert by_rules(old, old) is SAME
