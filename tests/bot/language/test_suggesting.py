import pytest

from bot.language import grammar
from bot.language.intents import Intent
from bot.language.suggesting import suggest_intent
from memory.model import Scope

pytestmark = pytest.mark.any_store

LISTING = "curious what all sits in your memory these days"
SHARING = "ロッカーの件、ほかのグループでも使っていいよ"


async def test_a_request_to_see_that_the_grammar_misses_is_answered(chat):
    assert grammar.understand(LISTING).intent is Intent.CHAT
    await chat.dm("ana", "remember: my locker is number 12")
    response = await chat.dm("ana", LISTING)
    assert (response.intent, [memory.text for memory in response.shown]) == (Intent.LIST, ["my locker is number 12"])


async def test_a_request_to_change_that_the_grammar_misses_changes_nothing(chat):
    assert grammar.understand(SHARING).intent is Intent.CHAT
    await chat.dm("ana", "remember: my locker is number 12")
    response = await chat.dm("ana", SHARING)
    assert "/memory move" in response.text
    assert [memory.scope for memory in await chat.memories()] == [Scope.PRIVATE]


@pytest.mark.parametrize(
    "talk", ["do you remember my cat's name?", "你还记得会议室在几楼吗", "囲碁のルールを教えて", "j'ai oublié mes clés"]
)
async def test_talk_about_remembering_stays_talk(embedder, talk):
    [vector] = await embedder.embed([talk])
    assert suggest_intent(talk, vector, embedder.name) is Intent.CHAT


async def test_nothing_is_suggested_from_another_models_vectors_or_from_none(embedder):
    [listing] = await embedder.embed([LISTING])
    assert suggest_intent(LISTING, listing, "another") is suggest_intent(LISTING, None, embedder.name) is Intent.CHAT
