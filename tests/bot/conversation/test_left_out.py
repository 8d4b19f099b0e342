import pytest

from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store

ALLERGIES = {"ben": "kiwi", "cho": "sesame", "dev": "celery", "eli": "peanuts"}
QUESTION = "What are <@ben> <@cho> <@dev> <@eli> allergic to?"


@pytest.fixture
async def team(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        await chat.join("eng", "ana", *ALLERGIES)
        await chat.join("ops", "zed")
        for user, food in ALLERGIES.items():
            await chat.mention(user, "eng", f"remember that I am allergic to {food}")
        yield chat


@pytest.mark.parametrize("group", ["eng", None])
async def test_those_past_the_limit_are_named(team, group):
    answer = await team.mention("ana", group, QUESTION, thread="new")
    assert answer.text.splitlines()[-1].startswith("I left out Eli, as I look up only so many")


async def test_someone_who_is_not_in_the_group_is_named(team):
    answer = await team.mention("ana", "eng", "What are <@zed> and <@ben> allergic to?")
    assert answer.text.splitlines()[-1] == "I left out Zed, as I cannot look them up here."


async def test_nobody_is_named_when_all_were_looked_up(team):
    answer = await team.mention("ana", "eng", "What are <@ana> <@ben> <@cho> <@dev> allergic to?")
    assert "left out" not in answer.text


async def test_a_list_names_those_after_the_first(team):
    answer = await team.mention("ana", "eng", "/memory list <@ben> <@cho>")
    assert "kiwi" in answer.text
    assert answer.text.splitlines()[-1].startswith("I left out Cho,")


async def test_a_models_answer_names_them_too(talk):
    await talk.join("eng", "dev", "eli")
    talk.model.will("Nobody has told me of an allergy.")
    await talk.mention("ana", "eng", QUESTION)
    said, note = talk.platform.sent[-1].reply.text.splitlines()
    assert (said, note[:15]) == ("Nobody has told me of an allergy.", "I left out Eli,")
