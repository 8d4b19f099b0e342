"""Handing what one member owns to another."""

import pytest

from bot.turn import Outcome, QuestionKind
from memory.model import Scope

NAMES = {"ana": "Ana Ruiz", "ben": "Ben", "cho": "Cho", "wang": "王磊", "li": "李娜", "sato": "佐藤", "mori": "森田"}


@pytest.fixture
async def team(chat):
    for user, name in NAMES.items():
        await chat.platform.join("eng", user, name)
    return chat


async def save(chat, text, who="cho", scope="group"):
    response = await chat.mention(who, "eng", f"/remember scope:{scope} {text}")
    if response.question and response.question.asking is QuestionKind.REPLACE:
        response = await chat.mention(who, "eng", "keep both")
    assert response.outcome is Outcome.SAVED


@pytest.mark.parametrize(
    ("giver", "receiver", "old", "new"),
    [
        ("ana", "ben", "Ana owns billing", "Ben owns billing"),
        ("ana", "ben", "The VPN is looked after by <@ana>", "The VPN is looked after by <@ben>"),
        ("ana", "ben", "Ana owns billing. Ana sits in Ghent.", "Ben owns billing. Ana sits in Ghent."),
        ("ana", "ben", "Ana owns billing and lives in Ghent", "Ben owns billing and Ana lives in Ghent"),
        ("ana", "ben", "Ana owns billing and runs payroll", "Ben owns billing and runs payroll"),
        ("ana", "ben", "Ana owns billing, Cho owns search", "Ben owns billing, Cho owns search"),
        ("ana", "ben", "Ana and Cho own billing", "Ben and Cho own billing"),
        ("ana", "ben", "Ana and Ben own billing", "Ben owns billing"),
        ("ana", "ben", "I look after the VPN", "Ben looks after the VPN"),
        ("ana", "ben", "I'm in charge of audits", "Ben is in charge of audits"),
        ("ana", "ben", "Ana does all the invoicing", "Ben does all the invoicing"),
        ("ana", "ben", "Payroll is my job", "Payroll is Ben's job"),
        ("ana", "ben", "Je m'occupe de la paie", "Ben s'occupe de la paie"),
        ("ana", "ben", "C'est moi qui gère la paie", "C'est Ben qui gère la paie"),
        ("ana", "ben", "Je suis responsable de la paie", "Ben est responsable de la paie"),
        ("wang", "li", "对账系统由小王负责", "对账系统由李娜负责"),
        ("wang", "li", "我负责对账系统", "李娜负责对账系统"),
        ("sato", "mori", "請求書は佐藤さんが担当", "請求書は森田さんが担当"),
    ],
)
async def test_only_the_owner_changes(team, giver, receiver, old, new):
    await save(team, old, giver)
    asked = await team.mention("cho", "eng", f"/memory handover <@{giver}> <@{receiver}>")
    assert (asked.outcome, await team.texts()) == (Outcome.AMBIGUOUS, [old])
    assert (await team.mention("cho", "eng", "yes")).outcome is Outcome.UPDATED
    assert await team.texts() == [new]


async def test_one_undo_reverses_it_all(team):
    texts = ["Ana owns billing", "Ana is in charge of the offsite budget", "Cho owns search"]
    for text in texts:
        await save(team, text)
    await team.mention("cho", "eng", "/memory handover Ana Ben")
    done = await team.mention("cho", "eng", "yes")
    assert sorted(await team.texts()) == ["Ben is in charge of the offsite budget", "Ben owns billing", texts[2]]
    await team.press("cho", done.buttons[0], "eng")
    assert sorted(await team.texts()) == sorted(texts)


@pytest.mark.parametrize("answer", ["1 and 3", "all but 2", "1と3"])
async def test_only_those_picked_are_handed_over(team, answer):
    for text in ("Ana owns billing", "Ana is in charge of the offsite budget", "The VPN is looked after by Ana"):
        await save(team, text)
    asked = await team.mention("cho", "eng", "/memory handover Ana Ben")
    assert [button.label for button in asked.buttons] == ["Yes", "1", "2", "3"]
    await team.mention("cho", "eng", answer)
    assert [text for text in await team.texts() if "Ana" in text] == [asked.shown[1].text]


@pytest.mark.parametrize(
    ("giver", "receiver", "own", "added"),
    [
        ("ana", "ben", "I look after the VPN", "Ben takes over the VPN"),
        ("ana", "ben", "I maintain the VPN, ping me if it breaks", "Ben takes over the VPN"),
        ("ana", "ben", "Je m'occupe du compte Ondine", "Ben reprend le compte Ondine"),
        ("wang", "li", "我负责线上告警", "线上告警由李娜接手"),
        ("sato", "mori", "私は採用面接を担当しています", "採用面接は今後森田さんが担当"),
    ],
)
async def test_a_personal_duty_passes_on_and_its_memory_is_left_alone(team, giver, receiver, own, added):
    await save(team, own, giver, "local")
    await save(team, "I run the village choir", giver, "public")
    before = await team.memories()
    await team.mention("cho", "eng", f"/memory handover <@{giver}> <@{receiver}>")
    await team.mention("cho", "eng", "yes")
    assert [(m.text, m.scope) for m in await team.memories() if m not in before] == [(added, Scope.GROUP)]
    assert (await team.mention("li", "eng", f"/memory handover <@{giver}>")).shown == ()

    await team.mention("cho", "eng", "undo")
    assert await team.memories() == before
    assert [memory.text for memory in (await team.mention("li", "eng", f"/memory handover <@{giver}>")).shown] == [own]


@pytest.mark.parametrize("answer", ["<@ben>", "give them all to Ben", "都交给 Ben 吧", "Ben reprend tout"])
async def test_naming_someone_after_the_list_proposes_the_handover(team, answer):
    await save(team, "Ana owns billing")
    await team.mention("cho", "eng", "/memory handover Ana")
    assert "“Ben owns billing”" in (await team.mention("cho", "eng", answer)).text
    assert await team.texts() == ["Ana owns billing"]


@pytest.mark.parametrize("talk", ["does Ben own anything?", "thanks, that helps me", "poor Ana"])
async def test_other_talk_after_the_list_proposes_none(team, talk):
    await save(team, "Ana owns billing")
    await team.mention("cho", "eng", "/memory handover Ana")
    assert "→" not in (await team.mention("cho", "eng", talk)).text


async def test_of_someone_who_has_left_only_the_groups_memories_are_shown(team):
    await save(team, "I look after the VPN", "ana", "local")
    await save(team, "Ana owns billing")
    await team.platform.leave("eng", "ana")
    listed = await team.mention("cho", "eng", "/memory handover Ana")
    assert "billing" in listed.text
    assert "has left" in listed.text
    assert "VPN" not in listed.text


async def test_a_pronoun_is_not_passed_to_the_new_owner(team):
    await save(team, "Ana owns billing. She is in Lisbon on Fridays.")
    response = await team.mention("cho", "eng", "/memory handover Ana Ben")
    assert (response.outcome, response.question) == (Outcome.LISTED, None)
    assert "/memory correct" in response.text


async def test_nothing_goes_to_someone_who_left_before_the_yes(team):
    await save(team, "Ana owns billing")
    await team.mention("cho", "eng", "/memory handover Ana Ben")
    await team.platform.leave("eng", "ben")
    assert (await team.mention("cho", "eng", "yes")).reason == "not_member"
    assert await team.texts() == ["Ana owns billing"]


async def test_what_was_saved_after_the_list_is_not_taken_by_the_yes(team):
    await save(team, "Ana owns billing")
    await team.mention("cho", "eng", "/memory handover Ana Ben")
    await save(team, "Ana is in charge of the offsite budget", "li")
    await team.mention("cho", "eng", "yes")
    assert sorted(await team.texts()) == ["Ana is in charge of the offsite budget", "Ben owns billing"]


async def test_namesakes_are_asked_about_in_turn(team):
    for user, name in (("ana2", "Ana Weiss"), ("sam1", "Sam Becker"), ("sam2", "Sam Ortiz")):
        await team.platform.join("eng", user, name)
    await save(team, "Ana Ruiz owns billing")
    assert "1. Ana Ruiz\n2. Ana Weiss" in (await team.mention("cho", "eng", "/memory handover Ana Sam")).text
    assert "2. Sam Ortiz" in (await team.mention("cho", "eng", "1")).text
    await team.mention("cho", "eng", "Ortiz")
    await team.mention("cho", "eng", "yes")
    assert await team.texts() == ["Sam Ortiz owns billing"]


async def test_a_dm_is_told_nothing(team):
    await save(team, "Ana owns billing")
    response = await team.dm("cho", "/memory handover <@ana> <@ben>")
    assert (response.reason, response.shown) == ("group_only", ())
