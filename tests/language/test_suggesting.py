import pytest

from bot.language import grammar
from bot.language.intents import Intent
from bot.language.statements import Doubt, assess
from bot.language.suggesting import suggest_doubt, suggest_intent
from bot.turn import Outcome

LISTING = "mind dumping out the memories you are holding for us"
FORGETTING = "that memory about my locker, I'd rather it was gone, delete delete"
SLIGHT = "Edgar is a self-satisfied windbag"


async def test_a_request_to_see_that_the_grammar_misses_is_answered(chat):
    assert grammar.understand(LISTING).intent is Intent.CHAT
    await chat.dm("ana", "remember: my locker is number 12")
    response = await chat.dm("ana", LISTING)
    assert (response.intent, [memory.text for memory in response.shown]) == (Intent.LIST, ["my locker is number 12"])


async def test_a_request_to_change_that_the_grammar_misses_changes_nothing(chat):
    assert grammar.understand(FORGETTING).intent is Intent.CHAT
    await chat.dm("ana", "remember: my locker is number 12")
    response = await chat.dm("ana", FORGETTING)
    assert "/memory forget" in response.text
    assert await chat.texts() == ["my locker is number 12"]


async def test_a_slight_in_unlisted_words_is_declined_until_the_person_insists(chat):
    assert assess(SLIGHT, in_group=True).doubt is None
    assert (await chat.mention("ana", "eng", f"remember that {SLIGHT}")).reason == Doubt.OPINION
    assert (await chat.mention("ana", "eng", "save it anyway")).outcome is Outcome.SAVED


@pytest.mark.parametrize(
    "talk", ["do you remember my cat's name?", "你还记得会议室在几楼吗", "囲碁のルールを教えて", "j'ai oublié mes clés"]
)
async def test_talk_about_remembering_stays_talk(embedder, talk):
    [vector] = await embedder.embed([talk])
    assert suggest_intent(talk, vector, embedder.name) is Intent.CHAT


async def test_nothing_is_suggested_from_another_models_vectors_or_from_none(embedder):
    listing, slight = await embedder.embed([LISTING, SLIGHT])
    assert suggest_intent(LISTING, listing, "another") is suggest_intent(LISTING, None, embedder.name) is Intent.CHAT
    assert suggest_doubt(SLIGHT, slight, "another") is suggest_doubt(SLIGHT, None, embedder.name) is None
