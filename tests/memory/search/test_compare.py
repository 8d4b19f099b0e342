import asyncio
from collections import Counter, defaultdict
from itertools import chain, pairwise, permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.editing.merging import compare, may_restate
from memory.search.compare import Comparer, Relation
from memory.understanding import Understanding
from tests.support.embedder import SharedEmbedder

SAME, REPLACES, DIFFERENT, UNSURE = Relation.SAME, Relation.REPLACES, Relation.DIFFERENT, Relation.UNSURE
LANGUAGES = ["zh", "en", "ja", "fr"]
seeded = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.fixture(scope="module")
def judged(encoder):
    """Relate pairs with the judge's help."""
    understanding, embedder = Understanding(), SharedEmbedder(encoder)

    async def relate(old, new):
        return (await compare(new, old, Comparer(understanding, embedder))).relation

    with asyncio.Runner() as runner:
        runner.run(understanding.prepare())
        yield lambda old, new: runner.run(relate(old, new))
        runner.run(understanding.close())
        runner.run(embedder.close())


def by_rules(old, new):
    return asyncio.run(compare(new, old, Comparer())).relation


def labelled_pairs(name):
    pairs = defaultdict(list)
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            label, old, new = line.split(" | ")
            pairs[section].append((Relation(label), old, new))
    return pairs


PAIRS = labelled_pairs("test_compare_pairs.txt")
FREELY_WORDED = labelled_pairs("freely_worded_pairs.txt")


def is_right(label, found):
    """Replacing a statement with its restatement loses nothing."""
    return found is label or (label, found) == (SAME, REPLACES)


@pytest.mark.parametrize(
    ("section", "floor", "unasked"),
    [*((language, 0.86, 0.03) for language in LANGUAGES), ("neighbours", 0.82, 0), ("across", 0.5, 0.1)],
)
def test_freely_worded_pairs_are_told_apart_or_asked_about(judged, section, floor, unasked):
    pairs = FREELY_WORDED[section]
    missed = [(old, new, found) for label, old, new in pairs if not is_right(label, found := judged(old, new))]
    assert len(missed) <= (1 - floor) * len(pairs), missed
    assert sum(found is not UNSURE for *_, found in missed) <= unasked * len(pairs), missed
    assert section == "across" or SAME not in {found for *_, found in missed}, missed


def test_the_judge_seldom_takes_a_look_alike_for_a_new_value(judged):
    pairs = [row[1:] for language in LANGUAGES for row in PAIRS[language] if row[0] is DIFFERENT][::2]
    found = {pair: judged(*pair) for pair in pairs}
    assert SAME not in found.values()
    assert len(replaced := [pair for pair in pairs if found[pair] is REPLACES]) <= 0.02 * len(pairs), replaced


def test_with_no_models_no_fact_is_lost():
    for label, old, new in chain(*FREELY_WORDED.values()):
        assert is_right(label, found := by_rules(old, new)) or found in {UNSURE, DIFFERENT}, (old, new)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_carry_on_alone(language):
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
def test_each_person_keeps_what_is_theirs(judged, one, other):
    assert by_rules(one, other) is by_rules(other, one) is DIFFERENT
    assert {judged(one, other), judged(other, one)} <= {DIFFERENT, UNSURE}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Tartu", "I'm from Turku"),
        ("I live in Tartu", "I grew up in Turku"),
        ("I live in Tartu", "I used to live in Turku"),
        ("Ana owns billing", "Ana is in charge of the offsite budget"),
    ],
)
def test_the_rules_overrule_the_judge_where_both_are_true(judged, old, new):
    assert judged(old, new) is DIFFERENT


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


def test_unrelated_facts_are_kept_and_seldom_asked_about(judged):
    unrelated = [pair for pair in permutations(FACTS, 2) if set(pair) != {FACTS[0], FACTS[5]}]
    for language in LANGUAGES:
        olds = list(dict.fromkeys(old for label, old, _ in FREELY_WORDED[language] if label is SAME))
        unrelated += pairwise(olds)
    found = Counter(judged(*pair) for pair in unrelated)

    assert set(found) <= {DIFFERENT, UNSURE}
    assert found[UNSURE] <= 0.04 * len(unrelated)


async def test_the_rules_decide_while_the_judge_cannot_be_had():
    understanding = Understanding()
    await understanding.close()
    relate = Comparer(understanding).relate

    assert await relate("The attic key is at the desk", "The cellar key is at the desk") is DIFFERENT
    assert await relate("The gate locks at 22:00", "The gate locks at 21:00") is REPLACES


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
def test_several_sentences_are_compared_one_by_one(judged, new, expected):
    assert by_rules(HANDBOOK, new) is judged(HANDBOOK, new) is expected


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
def test_a_number_replaces_only_its_own_subjects(judged, template, first, second):
    old = template.format("Kestrel", first)
    assert by_rules(old, template.format("Kestrel", second)) is (SAME if first == second else REPLACES)
    assert by_rules(old, template.format("Plover", second)) is DIFFERENT
    assert judged(old, template.format("Kestrel", second)) is (SAME if first == second else REPLACES)
    assert judged(old, template.format("Plover", second)) in {DIFFERENT, UNSURE}


@seeded
@given(
    st.sampled_from(["{} sits on floor {}", "{} a {} enfants", "{}的分机是{}", "{}の内線は{}です"]), numbers, numbers
)
def test_what_is_said_of_one_person_leaves_another_alone(judged, template, first, second):
    pair = template.format("<@U1>", first), template.format("<@U2>", second)
    assert by_rules(*pair) is judged(*pair) is DIFFERENT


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
def test_notation_is_compared_exactly(judged, old, new):
    assert {by_rules(old, new), judged(old, new)} <= {REPLACES, UNSURE}
    assert by_rules(old, old) is SAME


@pytest.mark.parametrize("language", LANGUAGES)
async def test_no_restatement_is_ruled_out_unheard(understanding, embedder, language):
    comparer = Comparer(understanding, embedder)
    pairs = [(new, old) for label, old, new in FREELY_WORDED[language] if label is SAME]
    ruled_out = [pair for pair in pairs if not await may_restate(*pair, comparer)]
    assert [pair for pair in ruled_out if (await compare(*pair, comparer)).relation is SAME] == []


async def test_another_name_is_ruled_out_as_a_restatement():
    assert not await may_restate("The wiki is run by Odile", "The forum is run by Marek", Comparer())
