import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language import cues
from bot.language.statements import Assessment, Doubt, assess
from memory.model import Kind, Scope

CASES = tomllib.loads(Path(__file__).with_name("statements.toml").read_text(encoding="utf-8"))
GROUPS = [
    pytest.param(section, label, texts, id=f"{language}-{section}-{label}")
    for language, sections in CASES.items()
    for section, labels in sections.items()
    for label, texts in labels.items()
]
STATEMENTS = [text for group in GROUPS for text in group.values[2]]

seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize(("section", "label", "texts"), GROUPS)
def test_statements_are_judged_as_labelled(section, label, texts):
    judged = {text: assess(text, in_group=True) for text in texts}
    if section == "doubted":
        assert {text: got.doubt for text, got in judged.items()} == dict.fromkeys(texts, Doubt(label))
    else:
        assert judged == dict.fromkeys(texts, Assessment(Scope(section), Kind(label), None))


@pytest.mark.parametrize("language", CASES)
def test_another_persons_details_may_be_kept_in_a_dm(language):
    assert {assess(text, in_group=False).doubt for text in CASES[language]["doubted"]["personal"]} == {None}


def test_a_pasted_log_is_transient_but_a_fact_about_an_error_is_not():
    log = 'Traceback (most recent call last):\n  File "app.py", line 3, in main\nKeyError: 7'
    assert assess(log, in_group=False).doubt is Doubt.TRANSIENT
    assert assess("KeyError: this means that the tenant is missing", in_group=False).doubt is None


@pytest.mark.parametrize(
    "faq",
    [
        "Can I change my seat? Yes, until the doors open.",
        "FAQ\nQ: Where do I park?\nA: Behind the hall.\nQ: I lost my badge, what now?\nA: I reprint them, always at the desk.",
        "Comment je change mon mot de passe ? Dans Réglages.\nOù est ma facture ? Sous Abonnement.",
        "我的订单在哪里看？在个人中心。\n我可以开发票吗？可以。",
        "私の注文はどこで見られますか？マイページです。\n返品できますか？7日以内なら可能です。",
    ],
)
def test_questions_with_their_answers_are_the_groups(faq):
    assert assess(faq, in_group=True) == Assessment(Scope.GROUP, Kind.FACT, None)


def test_the_answer_to_ones_own_question_is_still_about_oneself():
    assert assess("My diet? I am vegetarian.", in_group=True).kind is Kind.PROFILE


def test_a_roster_that_starts_on_monday_is_the_groups():
    assert assess("Mon Uma, Tue Vik", in_group=True) == Assessment(Scope.GROUP, Kind.FACT, None)
    assert assess("Mon prénom est Uma", in_group=True).kind is Kind.PROFILE


def test_a_hedge_inside_a_long_account_is_no_guess():
    hedged = "The bridge was probably begun in 1340."
    assert assess(hedged, in_group=True).doubt is Doubt.GUESS
    assert assess(hedged + " Its nine arches carry the old road over the river." * 4, in_group=True).doubt is None


def test_every_language_has_cases_and_its_cues_compile():
    assert set(CASES) == set(cues.languages())
    assert not any(each[name].groups for each in cues.languages().values() for name in each)


@seeded
@given(st.sampled_from(STATEMENTS), st.sampled_from([str.upper, " {} ".format, lambda text: text.replace(" ", "  ")]))
def test_case_and_spacing_change_nothing(text, retype):
    assert assess(retype(text), in_group=True) == assess(text, in_group=True)


@seeded
@given(st.lists(st.sampled_from(STATEMENTS) | st.text(st.characters(), max_size=8), max_size=3).map("".join))
def test_the_place_decides_only_whether_something_is_too_personal(text):
    in_group, in_dm = assess(text, in_group=True), assess(text, in_group=False)
    assert in_group.scope is not Scope.PRIVATE
    assert in_dm.doubt is not Doubt.PERSONAL
    assert in_group == in_dm or in_group.doubt is Doubt.PERSONAL


@pytest.mark.parametrize(
    ("scope", "texts"),
    [
        (Scope.LOCAL, ["I am expecting twins", "I get paid $7,000 a month", "I have fibromyalgia", "I am Catholic"]),
        (
            Scope.LOCAL,
            ["je suis enceinte", "mon salaire est de 48k", "我怀孕了", "我有阅读障碍", "我信佛", "私の年収は600万です"],
        ),
        (Scope.LOCAL, ["I am allergic to nuts and I have epilepsy"]),
        (Scope.PUBLIC, ["I am allergic to sesame", "I only eat halal", "I don't eat pork", "I am lactose intolerant"]),
        (Scope.PUBLIC, ["je suis allergique aux noix", "我对花生过敏", "我不吃猪肉", "私はそばアレルギーです"]),
    ],
)
def test_a_sensitive_subject_stays_in_its_group_but_for_diet_and_allergies(scope, texts):
    assert {text: assess(text, in_group=True).scope for text in texts} == dict.fromkeys(texts, scope)


@pytest.mark.parametrize(
    ("scope", "texts"),
    [
        (Scope.LOCAL, ["I have vitiligo", "I take Vyvanse", "I'm on Humira", "I have a glioma", "I live with POTS"]),
        (Scope.LOCAL, ["I was treated for shingles", "I make 4,200 a month", "I am a Lutheran", "I am demisexual"]),
        (Scope.LOCAL, ["je suis sous Levothyrox", "j'ai une spondylarthrite", "je prends du Lexomil"]),
        (
            Scope.LOCAL,
            [
                "我患有白癜风",
                "我每天吃舍曲林",
                "我一个月挣八千",
                "私はレクサプロを飲んでいます",
                "私は橋本氏甲状腺炎です",
            ],
        ),
        (Scope.PUBLIC, ["I have two cats", "I take my tea black", "I'm on Linux", "I have a driving licence"]),
        (
            Scope.PUBLIC,
            ["I take the train", "je suis sous Linux", "j'ai un chat", "我每天吃素", "私はコーヒーを飲んでいます"],
        ),
    ],
)
def test_a_sensitive_subject_is_known_by_its_form(scope, texts):
    assert {text: assess(text, in_group=True).scope for text in texts} == dict.fromkeys(texts, scope)


@pytest.mark.parametrize(
    ("scope", "texts"),
    [
        (Scope.LOCAL, ["I have a shunt", "I go to Al-Anon", "I like tea and Valium", "j'ai un zona", "我有白癜风"]),
        (Scope.PUBLIC, ["I am vegetarian", "I am allergic to sesame", "my birthday is 3 May", "I live in Leeds"]),
        (Scope.PUBLIC, ["call me Sam", "I speak French", "je suis allergique aux noix", "j'habite à Lyon"]),
        (Scope.PUBLIC, ["我对花生过敏", "我住在上海", "私はそばアレルギーです", "私は大阪に住んでいます"]),
    ],
)
def test_only_what_is_known_to_be_harmless_leaves_a_closed_group(scope, texts):
    assert {text: assess(text, in_group=True, closed=True).scope for text in texts} == dict.fromkeys(texts, scope)


async def test_remember_goes_by_whether_the_group_is_closed(chat):
    await chat.platform.join("board", "ana", closed=True)
    for said in ("I have a shunt", "I am vegetarian"):
        await chat.mention("ana", "board", f"remember that {said}")
    scopes = {memory.text: memory.scope for memory in await chat.core.dump("test")}
    assert scopes == {"I have a shunt": Scope.LOCAL, "I am vegetarian": Scope.PUBLIC}
