"""After any correction, replacement or forget, every fact that it did not name is still there."""

import asyncio
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from memory.editing.amend import Rewrite
from memory.editing.correcting import Correction, corrected, meant_to_forget
from memory.editing.merging import compare
from memory.editing.parts import edited, parts
from memory.search.compare import Comparer, Relation

seeded = settings(derandomize=True, max_examples=60, deadline=None)


@dataclass
class Language:
    things: str
    names: str
    by_name: tuple[str, ...]
    by_time: tuple[str, ...]
    joiners: tuple[str, ...]


LANGUAGES = [
    Language(
        "billing payroll catering hiring parking",
        "Uma Viktor Noor Greta Olek Priya",
        ("{value} owns {thing}", "the {thing} contact is {value}"),
        ("the {thing} call is at {value}", "{thing} closes at {value}"),
        (", ", " and ", ". ", "; ", "\n", "\n- "),
    ),
    Language(
        "paie cantine compta logistique sono",
        "Zoé Luc Maud Yann Inès Rémi",
        ("{value} gère la {thing}", "le contact {thing} est {value}"),
        ("la réunion {thing} est à {value}", "la {thing} ferme à {value}"),
        (", ", " et ", ". ", " ; ", "\n", "\n- "),
    ),
    Language(
        "采购 报销 招聘 食堂 法务",
        "小林 老何 阿敏 大鹏 婷婷 志强",
        ("{value}负责{thing}", "{thing}归{value}"),
        ("{thing}例会是{value}", "{thing}{value}截止"),
        ("，", "。", "；", "\n"),
    ),
    Language(
        "経理 採用 広報 法務 総務",
        "森さん 林さん 原さん 岡田さん 井上さん 木村さん",
        ("{thing}の担当は{value}", "{thing}は{value}"),
        ("{thing}の定例は{value}から", "{thing}の締切は{value}"),
        ("、", "。", "\n", "\n・"),
    ),
]


@dataclass
class Case:
    text: str
    thing: str
    fact: str
    old_value: str
    new_value: str
    new_fact: str
    others: list[str]


@st.composite
def cases(draw):
    language = draw(st.sampled_from(LANGUAGES))
    things = draw(st.permutations(language.things.split()))[: draw(st.integers(2, 4))]
    names, times = draw(st.permutations(language.names.split())), draw(st.permutations(range(10, 19)))
    templates = [draw(st.sampled_from(language.by_name + language.by_time)) for _ in things]

    def value(template, index):
        return names[index] if template in language.by_name else f"{times[index]}:30"

    facts = [each.format(thing=things[at], value=value(each, at)) for at, each in enumerate(templates)]
    at = draw(st.integers(0, len(facts) - 1))
    new = value(templates[at], -1)
    text, new_fact = (
        draw(st.sampled_from(language.joiners)).join(facts),
        templates[at].format(thing=things[at], value=new),
    )
    return Case(text, things[at], facts[at], value(templates[at], at), new, new_fact, facts[:at] + facts[at + 1 :])


@seeded
@given(cases(), st.booleans(), st.booleans())
def test_a_correction_changes_its_fact_alone(case, whole, by_old_value):
    target = case.old_value if by_old_value else case.thing

    result = corrected(case.text, Correction(case.new_fact if whole else case.new_value, target))

    assert result == Rewrite(case.text.replace(case.fact, case.new_fact))


@seeded
@given(cases(), st.booleans())
def test_a_forget_takes_its_fact_alone(case, in_full):
    pointed = meant_to_forget(case.text, case.fact if in_full else case.thing)

    assert pointed.sure
    assert [part.text for part in parts(edited(case.text, dropped=pointed.parts))] == case.others


@seeded
@given(cases())
def test_a_replacement_keeps_the_other_facts(case):
    comparison = asyncio.run(compare(case.new_fact, case.text, Comparer()))

    assert comparison.relation is not Relation.SAME
    assert all(other in text for other in case.others for text in (comparison.merged(), comparison.rest()))
    assert case.new_fact in comparison.merged()


noise = st.lists(
    st.sampled_from([*'a1是はが、，。:\n-*"(的和と', ", ", " and ", " is ", "9:30", "Bo", " ", "```"]), max_size=14
)


@seeded
@given(*[noise.map("".join)] * 3)
def test_any_text_can_be_edited(old, new, target):
    corrected(old, Correction(new, target))
    asyncio.run(compare(new, old, Comparer())).merged()
    assert len(edited(old, dropped=meant_to_forget(old, target).parts)) <= len(old) + 4
