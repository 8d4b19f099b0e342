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
        (Scope.LOCAL, ["je suis enceinte", "mon salaire est de 48k", "我怀孕了", "我信佛", "私の年収は600万です"]),
        (Scope.LOCAL, ["I am allergic to nuts and I have epilepsy"]),
        (Scope.PUBLIC, ["I am allergic to sesame", "I only eat halal", "I don't eat pork", "I am lactose intolerant"]),
        (Scope.PUBLIC, ["je suis allergique aux noix", "我对花生过敏", "我不吃猪肉", "私はそばアレルギーです"]),
    ],
)
def test_a_sensitive_subject_stays_in_its_group_but_for_diet_and_allergies(scope, texts):
    assert {text: assess(text, in_group=True).scope for text in texts} == dict.fromkeys(texts, scope)
