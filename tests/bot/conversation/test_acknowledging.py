import pytest

pytestmark = pytest.mark.any_store

OFFER = "I see. Shall I keep that?"


async def test_a_statement_that_will_be_learned_is_promised_and_kept(chat):
    response = await chat.dm("ana", "I'm allergic to kiwi.")
    await chat.settle()

    assert (response.text, response.buttons) == ("I will keep that.", ())
    assert await chat.texts() == ["I'm allergic to kiwi."]


async def test_any_other_is_offered_for_keeping_and_quotes_nothing(chat):
    await chat.mention("ben", "eng", "remember: the porter goes home at six")
    await chat.dm("ana", "/memory set learning off")

    offer = await chat.mention("ana", "eng", "fyi, the boiler room key is with the porter")
    assert offer.text == OFFER
    assert len(await chat.texts()) == 1

    assert (await chat.press("ana", offer.buttons[0], "eng")).shown[0].text == "the boiler room key is with the porter"


async def test_nothing_is_kept_after_a_no_and_a_secret_is_not_offered(chat):
    await chat.dm("ana", "/memory set learning off")
    assert (await chat.dm("ana", "My sister lives in Oslo.")).text == OFFER
    await chat.dm("ana", "no")

    assert "password manager" in (await chat.dm("ana", "My bank password is hunter22.")).text
    assert await chat.texts() == []


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("pour info le traiteur livre par la cour", True),
        ("顺便说一下，仓库的钥匙在门卫那里", True),
        ("ちなみに倉庫の鍵は守衛室にあります", True),
        ("the courier was late again this morning", True),
        ("when the lift sticks, the porter has the release key", True),
        ("when the lift sticks, who do I call", False),
        ("boiler room key", False),
        ("je cherche le devis du traiteur", False),
        ("where the key is kept?", False),
        ("仓库钥匙在哪", False),
        ("倉庫の鍵の場所を教えて", False),
        ("thanks!", False),
    ],
)
async def test_only_a_statement_is_offered_for_keeping(chat, text, states):
    await chat.dm("ana", "/memory set learning off")

    assert ((await chat.dm("ana", text)).question is not None) is states


async def test_with_no_reader_a_plain_statement_is_still_offered(chat):
    await chat.core.understanding.close()

    assert (await chat.mention("ana", "eng", "The boiler room key is with the porter.")).text == OFFER
    assert (await chat.mention("ana", "eng", "boiler room door")).question is None
