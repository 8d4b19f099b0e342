"""A newcomer's brief."""

import pytest

from bot.language.intents import Intent

DECISION = "We decided to hire Norbury & Co for the audit."


def part(text, title):
    """The items under a title."""
    items = text.split(f"{title}\n")[1].split("\n")
    return items[: next((at for at, line in enumerate(items) if not line.startswith("•")), None)]


async def test_it_has_rules_owners_dates_and_decisions_each_with_its_source(chat):
    await chat.mention("ana", "eng", "remember: never deploy on Fridays")
    await chat.mention("ana", "eng", "remember: Ben owns billing")
    await chat.mention("cho", "eng", "remember: I look after the VPN here")
    await chat.mention("ben", "eng", "remember: the offsite is in Ghent from 20 to 21 May")
    await chat.mention("ben", "eng", "remember: the hackathon is on 2 February")
    await chat.talk("cho", "eng", DECISION)
    chat.clock.advance(days=3)
    await chat.settle()
    await chat.join("eng", "yan")

    text = (await chat.mention("yan", "eng", "/memory brief")).text

    [rule], [coming] = part(text, "Rules:"), part(text, "Coming up:")
    assert all(words in rule for words in ("Fridays", "Ana", "Feb 1, 2027"))
    assert all(words in coming for words in ("Ghent", "May 20", "Ben"))
    assert sorted(line.split(":")[0] for line in part(text, "Who owns what:")) == ["• Ben", "• Cho"]
    assert text.count("Norbury") == 1
    assert "hackathon" not in text


async def test_it_leaves_out_what_is_personal_and_talk_that_the_newcomer_cannot_scroll_to(chat):
    await chat.mention("ana", "eng", "remember: never deploy on Fridays")
    await chat.mention("ana", "eng", "remember: I have the dentist on 10 February")
    await chat.mention("ana", "ops", "remember: I look after the pager here")
    await chat.dm("ana", "remember publicly: I run the village choir")
    await chat.talk("cho", "eng", DECISION)
    await chat.settle()
    chat.clock.advance(days=1)
    await chat.platform.join("eng", "yan", "Yan", history=False)

    text = (await chat.mention("yan", "eng", "/memory brief")).text

    assert "Fridays" in text
    assert not any(word in text for word in ("dentist", "pager", "choir", "Norbury"))


@pytest.mark.parametrize(
    "asking",
    [
        "just joined the team, anything I should know?",
        "je viens d'arriver, par où commencer ?",
        "刚入职，我需要了解什么？",
        "新人です。知っておくべきことはありますか？",
    ],
)
async def test_it_is_asked_for_in_words(chat, asking):
    await chat.mention("ana", "eng", "remember: never deploy on Fridays")
    response = await chat.mention("ben", "eng", asking)
    assert response.intent is Intent.BRIEF
    assert "Fridays" in response.text


@pytest.mark.parametrize(
    "asking", ["who does what here?", "qui s'occupe de quoi ?", "大家都负责啥", "役割分担を教えて"]
)
async def test_who_owns_what_is_told_alone_and_a_shared_duty_once(chat, asking):
    for text in ("never deploy on Fridays", "Cho owns search", "Ana and Ben own billing"):
        await chat.mention("ana", "eng", f"remember: {text}")
    _, first, second = (await chat.mention("ben", "eng", asking)).text.splitlines()
    assert ("billing" in first, first.count("Ben"), "search" in second) == (True, 2, True)


async def test_a_dm_is_pointed_to_the_group(chat):
    await chat.mention("ana", "eng", "remember: never deploy on Fridays")
    response = await chat.dm("ana", "/memory brief")
    assert (response.reason, response.shown) == ("group_only", ())
