"""The tools that reach a group."""

import pytest

from tests.bot.mcp.clients import ask, client_of, refusal
from tests.support.chat import open_chat


@pytest.fixture
async def team(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, web={"mcp_groups": True}) as chat:
        await chat.join("eng", "ana", "ben")
        await chat.join("ops", "dev")
        for text in ("never deploy on Fridays", "Ana owns billing", "I look after the VPN here"):
            await chat.mention("ana", "eng", f"remember: {text}")
        yield chat


async def test_groups_are_closed_until_the_operator_opens_them(chat):
    async with client_of(chat, "ana") as ana:
        assert "unavailable" in await refusal(ana, "brief", group="eng")


async def test_a_member_gets_the_brief_and_a_stranger_cannot_tell_that_the_group_exists(team):
    async with client_of(team, "ben") as ben, client_of(team, "dev") as dev:
        brief = await ask(ben, "brief", group="eng")
        assert [(rule["text"], rule["saved_by"]) for rule in brief["rules"]] == [("never deploy on Fridays", "Ana")]
        assert [each["owner"] for each in brief["owners"]] == ["Ana", "Ana"]
        assert await refusal(dev, "brief", group="eng") == await refusal(dev, "brief", group="nowhere")


async def test_a_handover_is_proposed_first_and_never_changes_a_personal_memory(team):
    before = set(await team.texts())
    async with client_of(team, "ben") as ben:
        between = {"group": "eng", "member": "Ana", "to": "me"}
        owned = [each["source"]["id"] for each in (await ask(ben, "owners", group="eng", member="Ana"))["owners"]]
        ids = [change["id"] for change in (await ask(ben, "handover", **between))["changes"]]
        assert "not_found" in await refusal(ben, "handover", **between, ids=owned)
        assert set(await team.texts()) == before
        assert (await ask(ben, "handover", **between, ids=ids))["outcome"] == "updated"
    assert set(await team.texts()) ^ before == {"Ana owns billing", "Ben owns billing", "Ben takes over the VPN here"}


async def test_owners_tells_of_absences_that_a_memory_holds_until_talk_ends_them(team):
    await team.mention("ana", "eng", "remember: Ana is on leave from 3 to 9 February, ask Ben in the meantime")
    await team.core.directory.set_preferences(await team.core.directory.person("test", "ben"), learning=False)
    await team.talk("ben", "eng", "I'm off from 4 to 5 February")
    await team.settle()
    async with client_of(team, "ben") as ben:
        [away] = (await ask(ben, "owners", group="eng"))["away"]
        assert (away["member"], away["days"]["until"], away["stand_in"]) == ("Ana", "2027-02-09", "Ben")
        assert (await ask(ben, "owners", group="eng", member="Ana"))["away"] == [away]
    team.clock.advance(days=3)
    await team.talk("ana", "eng", "I'm back early")
    await team.settle()
    async with client_of(team, "ben") as ben:
        assert (await ask(ben, "owners", group="eng"))["away"] == []
