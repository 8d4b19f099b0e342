"""A fact that is stated once for the whole organization, and who may read it."""

import pytest

from adapters.settings import TelegramSettings
from bot.auth.admission import Admission
from memory.model import Scope
from tests.support.chat import open_chat

FACT = "expenses go to Thistlebank"
ASKED = "where do expenses go?"


@pytest.fixture
async def office(chat):
    await chat.join("general", "hana", "ken")
    await chat.join("eng", "ken", "lou")
    return chat


@pytest.fixture
async def fact(office):
    return (await office.mention("hana", "general", f"remember for all channels: {FACT}")).touched


async def answer(chat, user, group=None, question=ASKED):
    return (await chat.mention(user, group, question)).text


async def test_it_is_read_in_every_group_and_in_members_dms(office, fact):
    assert (fact.scope, fact.text) == (Scope.WORKSPACE, FACT)
    for place in ("eng", None):
        assert "Thistlebank” — Hana · the whole workspace" in await answer(office, "lou", place)
    assert "general" not in (await office.mention("lou", "eng", "/memory list")).text
    assert "Thistlebank" not in await answer(office, "nobody")


async def test_a_member_who_has_only_ever_read_is_found(office, fact):
    office.platform.groups["eng"].members.add("mia")
    assert "Thistlebank" in await answer(office, "mia")


@pytest.mark.any_store
@pytest.mark.parametrize(
    ("place", "text", "scope"),
    [
        ("eng", "remember for all channels: I am vegetarian", Scope.PUBLIC),
        (None, "记住，公司通用：我吃素", Scope.PUBLIC),
        (None, "remember company-wide: keep your answers short", Scope.PUBLIC),
        (None, "retiens pour toute l'entreprise que le bureau ferme à 19 h", Scope.WORKSPACE),
        ("eng", "remember everywhere: the office closes at 7", Scope.WORKSPACE),
        ("eng", "remember: the company-wide call is on Mondays", Scope.GROUP),
        ("eng", "/remember scope:workspace I am the fire warden", Scope.WORKSPACE),
    ],
)
async def test_whose_it_becomes(office, place, text, scope):
    assert (await office.mention("lou", place, text)).touched.scope is scope


@pytest.mark.any_store
async def test_a_label_with_no_verb_is_saved_on_a_yes(office):
    asked = await office.mention("lou", "eng", "For all channels: the VPN is Tailscale")
    assert (asked.outcome, "whole workspace" in asked.text) == ("ambiguous", True)
    assert (await office.mention("lou", "eng", "yes")).touched.scope is Scope.WORKSPACE


@pytest.mark.any_store
async def test_any_member_changes_it_and_only_its_author_or_an_admin_erases_it(office, fact):
    await office.dm("lou", f"/memory correct #{fact.id} => expenses go to Oakfund")
    assert "changed by Lou" in (await office.mention("hana", "general", "list the company-wide memories")).text
    assert (await office.dm("lou", "undo")).outcome == "done"
    assert (await office.mention("ken", "eng", "forget the company-wide note about expenses")).outcome == "forgotten"
    assert (await office.mention("lou", "eng", "/memory removed scope:workspace")).listed == (fact.id,)
    assert (await office.mention("lou", "eng", "/memory restore 1")).outcome == "restored"
    assert (await office.dm("lou", f"/memory move #{fact.id} scope:private")).reason == "not_owner"
    assert (await office.dm("lou", f"/memory erase #{fact.id}")).reason == "not_owner"
    await office.join("eng", "lou", admin=True)
    assert (await office.dm("lou", f"/memory erase #{fact.id}")).outcome == "erased"
    assert office.files_holding("Thistlebank") == []


@pytest.mark.any_store
async def test_an_operator_can_leave_it_to_admins(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"admins_only": True}) as chat:
        await chat.join("eng", "lou")
        for place in ("eng", None):
            assert (await chat.mention("lou", place, f"remember company-wide: {FACT}")).reason == "not_owner"


@pytest.mark.any_store
async def test_it_moves_to_and_from_a_group(office):
    await office.mention("lou", "eng", f"remember: {FACT}")
    assert (await office.mention("ken", "eng", "/memory move expenses scope:workspace")).outcome == "moved"
    assert "Thistlebank" in await answer(office, "hana", "general")
    await answer(office, "ken", "eng", "/memory list")
    assert (await office.mention("ken", "eng", "that only applies here")).touched.scope is Scope.GROUP
    assert "Thistlebank" not in await answer(office, "hana", "general")
    assert (await office.mention("ken", "eng", "make that company-wide")).touched.scope is Scope.WORKSPACE


async def test_forgetting_takes_the_talk_in_every_group_and_it_is_not_learned_again(office, fact):
    await office.talk("lou", "eng", "We decided that expenses go to Thistlebank.")
    await office.mention("hana", "general", f"/memory forget #{fact.id}")
    await office.settle()
    assert await office.texts() == []
    assert "Thistlebank" not in (await office.mention("ken", "eng", ASKED, "new")).text


@pytest.mark.any_store
@pytest.mark.parametrize("order", [1, -1])
async def test_a_groups_value_and_the_workspaces_are_both_kept_and_the_newer_comes_first(office, order):
    values = [("remember for all channels", "Thistlebank"), ("remember", "Oakfund")][::order]
    for words, value in values:
        office.clock.advance(days=1)
        saved = await office.mention("ken", "eng", f"{words}: expenses go to {value}")
    (_, older), (_, newer) = values
    assert (saved.outcome, older in saved.text) == ("saved", True)
    said = await answer(office, "lou", "eng")
    assert said.index(newer) < said.index(older)
    assert "Oakfund" not in await answer(office, "hana", "general")


@pytest.mark.any_store
async def test_the_company_wide_one_is_not_a_groups_own(office):
    for text in (FACT, "the company-wide party is in May"):
        await office.mention("lou", "eng", f"remember: {text}")
    assert (await office.mention("lou", "eng", "forget the company-wide note about expenses")).outcome != "forgotten"
    assert (await office.mention("lou", "eng", "forget the company-wide party note")).outcome == "forgotten"
    assert await office.texts() == [FACT]


@pytest.mark.any_store
async def test_one_groups_news_asks_before_it_changes_what_holds_for_all(office, fact):
    assert (await office.mention("lou", "eng", "expenses now go to Oakfund")).outcome == "ambiguous"
    assert await office.texts() == [FACT]


@pytest.mark.any_store
async def test_it_is_in_the_index_the_brief_and_the_answer_to_who_owns_something(office):
    owned = (await office.mention("hana", "general", "remember company-wide: Ken owns the VPN")).touched
    rule = (await office.dm("hana", "remember for all channels: never share customer names")).touched
    await office.settle()
    assert (await office.mention("lou", "eng", "show the workspace index")).listed == (owned.id, rule.id)
    assert rule.text in await answer(office, "lou", "eng", "/memory brief")
    for question in ("who owns the VPN?", "what does Ken own?", "/memory list Ken", "/memory search VPN"):
        assert owned.text in await answer(office, "lou", "eng", question)


@pytest.mark.any_store
async def test_it_is_closed_while_a_guest_is_there(office, fact):
    await office.after(office.platform.join("eng", "gus", outsider=True))
    assert "Thistlebank" not in await answer(office, "lou", "eng")
    for user, place in (("lou", "eng"), ("gus", None)):
        assert (await office.mention(user, place, "remember company-wide: lunch is at 1")).reason == "outsiders"
    await office.after(office.platform.leave("eng", "gus"))
    assert "Thistlebank" in await answer(office, "lou", "eng")


@pytest.mark.any_store
async def test_two_workspaces_share_nothing_and_a_dm_must_say_which(office, fact):
    office.platform.spaces["club"] = "another"
    await office.join("club", "lou")
    assert "Thistlebank" not in await answer(office, "lou", "club")
    assert (await office.dm("lou", "remember company-wide: lunch is at 1")).reason == "no_workspace"
    saved = await office.dm("lou", "/remember scope:workspace group:club lunch is at 1")
    assert saved.touched.shelf.workspace.id == "another"


@pytest.mark.any_store
async def test_on_telegram_it_holds_in_the_groups_that_the_operator_lists(chat):
    def configure(*listed):
        chat.app.platforms.add(chat.platform, TelegramSettings(everyone=True, workspace=listed))

    configure("general", "eng")
    for group in ("general", "eng", "club"):
        await chat.join(group, f"of {group}")
    await chat.mention("of general", "general", f"remember for all groups: {FACT}")
    assert "Thistlebank" in await answer(chat, "of eng")
    assert "Thistlebank" not in await answer(chat, "of club", "club")
    configure("general")
    await Admission(chat.core, chat.app.platforms, "en").place_all("test")
    assert "Thistlebank" not in await answer(chat, "of eng")
