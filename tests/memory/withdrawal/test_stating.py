"""Which messages state a fact, and which only share words with it."""

from pathlib import Path

import pytest

from memory.withdrawal.retracted import Retracted, Voice

OWNER = Voice()


def stated(retracted, text, voice=OWNER, **context):
    return [fact.text for fact in retracted.stated_in(text, voice, **context) if retracted.may_be_in(text, voice)]


def pairs(sign):
    for block in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        fact, *lines = block.splitlines()
        retracted = Retracted([fact])
        yield from ((retracted, line[2:]) for line in lines if line.startswith(sign))


def test_nearly_all_restatements_are_found():
    found = {text: bool(stated(retracted, text)) for retracted, text in pairs("+")}

    assert sum(found.values()) >= 0.95 * len(found), [text for text in found if not found[text]]


def test_talk_that_only_shares_words_is_never_found():
    assert [text for retracted, text in pairs("-") if stated(retracted, text)] == []


@pytest.mark.parametrize(
    ("fact", "question", "answer"),
    [
        ("my new landlord is called Pemberlow", "guess what my new landlord is called", "Pemberlow"),
        ("standup is at 9:45", "when is standup?", "9:45"),
        ("新项目的代号是蓝鲸", "新项目的代号叫什么？", "蓝鲸"),
        ("請求書の担当は田中さんです", "請求書の担当は誰ですか？", "田中さんです"),
        ("le code du portail est 4821", "c'est quoi le code du portail ?", "4821"),
    ],
)
def test_a_bare_value_states_it_only_after_its_question(fact, question, answer):
    retracted = Retracted([fact])

    assert retracted.may_answer(answer)
    assert stated(retracted, answer, before=[question]) == [answer]
    assert stated(retracted, answer, before=["any news about the boiler?"]) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I am allergic to figs", []),
        ("> I am allergic to figs\nnoted", ["> I am allergic to figs"]),
        ('she said "I am allergic to figs"', ['she said "I am allergic to figs"']),
        ("Ana is allergic to figs", ["Ana is allergic to figs"]),
        ("<@u1> has a fig allergy", ["<@u1> has a fig allergy"]),
        ("Cho is allergic to figs", []),
    ],
)
def test_someone_else_states_a_personal_fact_only_by_quoting_it_or_naming_its_owner(text, found):
    retracted = Retracted(["I am allergic to figs"], names={"<@u1>": "Ana"}, owner="Ana")

    assert stated(retracted, text, Voice(owns=False)) == found


def test_the_person_whom_a_fact_names_states_it_with_i():
    retracted = Retracted(["<@u1> reviews the iOS releases"], names={"<@u1>": "Dana"})

    assert stated(retracted, "I review the iOS releases", Voice("Dana"))
    assert not stated(retracted, "I review the iOS releases", Voice())


def test_a_correction_takes_back_only_the_facts_that_it_changes():
    retracted = Retracted(["Lina owns design, Raj owns backend"], keeping="Lina owns design, Tom owns backend")

    assert stated(retracted, "Lina owns design. Raj owns the backend.") == ["Raj owns the backend"]
