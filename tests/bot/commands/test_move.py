"""A memory gets new readers only when that is plainly meant."""

import pytest

from memory.model import Scope
from tests.bot.web.support import field, open_screen, saved, words

pytestmark = pytest.mark.any_store

ADDRESS = "Bob's home address is 12 Elm Street"


async def scopes(chat):
    return [memory.scope for memory in await chat.memories()]


@pytest.mark.parametrize(
    ("text", "commands", "scope"),
    [
        (ADDRESS, ["make that public"], Scope.PUBLIC),
        ("Le salaire de Paul est de 52 000 €", ["/memory move #{} scope:local group:eng"], Scope.LOCAL),
        ("小王有抑郁症", ["/memory move #{} scope:public"], Scope.PUBLIC),
        ("田中さんの年収は600万円です", ["/memory forget #{}", "/memory restore #{} scope:public"], Scope.PUBLIC),
    ],
)
async def test_someone_elses_details_are_shared_only_on_insisting(chat, text, commands, scope):
    memory = await saved(chat, "ana", text)
    for command in commands:
        response = await chat.dm("ana", command.format(memory.id))
    assert response.reason == "personal"
    assert set(await scopes(chat)) <= {Scope.PRIVATE}

    await chat.dm("ana", "save it anyway")
    assert await scopes(chat) == [scope]
    assert (await chat.dm("ana", f"/memory move #{memory.id} scope:private")).outcome == "moved"


async def test_ones_own_details_and_fewer_readers_need_no_question(chat):
    own = await saved(chat, "ana", "My home address is 3 Oak Lane")
    assert (await chat.dm("ana", f"/memory move #{own.id} scope:public")).outcome == "moved"
    await chat.dm("ana", f"/remember scope:public {ADDRESS}")
    others = (await chat.dm("ana", "save it anyway")).touched
    assert (await chat.dm("ana", f"/memory move #{others.id} scope:local group:eng")).outcome == "moved"


async def test_the_screen_asks_too(chat):
    path = f"me/memory/{(await saved(chat, 'ana', ADDRESS)).id}/move"
    async with open_screen(chat) as screen:
        ana = await screen.sign_in("ana")
        page = await ana.post(path, revision=1, shelf="public")
        assert ("someone else's personal information" in words(page), await scopes(chat)) == (True, [Scope.PRIVATE])
        await ana.post(path, insisted="true", **{name: field(page, name) for name in ("csrf", "revision", "shelf")})
    assert await scopes(chat) == [Scope.PUBLIC]


@pytest.mark.parametrize(
    "said",
    [
        "remember, visible to everyone here: I like oolong",
        "remember for this chat that I like oolong",
        "retiens seulement ici que j'aime le thé",
        "ここだけで覚えて：紅茶が好き",
        "只在这里记住：我喜欢乌龙茶",
    ],
)
async def test_here_in_a_dm_is_the_dm(chat, said):
    await chat.dm("ben", said)  # He has one group, which he has not named.
    assert await scopes(chat) == [Scope.PRIVATE]
    await chat.dm("ben", "keep that only here")
    assert await scopes(chat) == [Scope.PRIVATE]


async def test_everyone_here_is_one_group(chat):
    await chat.mention("ana", "eng", "remember, visible to everyone here: I like oolong")
    assert await scopes(chat) == [Scope.LOCAL]
