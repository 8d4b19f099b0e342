from datetime import UTC, datetime

import pytest

from tests.memory.search.history.world import filler

DAY = 86_400


@pytest.mark.parametrize("others", [0, 3, 400])
@pytest.mark.parametrize("outage", [False, True])
async def test_the_answer_alone_passes_the_cutoff(chat, others, outage):
    await chat.say("The spare ladder is behind the boiler.", *filler(others))
    await chat.settle()
    chat.embedder.down = outage
    assert await chat.ask("Where is the spare ladder?") == ["The spare ladder is behind the boiler."]
    assert await chat.ask("Who won the chess final?") == []


@pytest.mark.parametrize(
    "question",
    [
        "Where is the spare ladder?",
        "where's the spare ladder",
        "备用的梯子在哪里",
        "予備の脚立はどこですか",
        "où est l'échelle",
    ],
)
async def test_an_earlier_asking_is_no_answer(chat, question):
    await chat.say(question, f"Hello everybody, I hope you are all keeping well. {question}")
    await chat.settle()
    assert await chat.ask(question) == []


async def test_a_greeting_does_not_recall_its_like(chat):
    await chat.say("Good morning!")
    await chat.settle()
    assert await chat.ask("good morning") == []


async def test_a_statement_answers_a_question_in_the_same_words(chat):
    await chat.say("The audit is on Friday.")
    await chat.settle()
    assert await chat.ask("Is the audit on Friday?") == ["The audit is on Friday."]


async def test_the_reply_to_an_earlier_asking_is_found(chat):
    await chat.say(*filler(20), "Where is the spare ladder?")
    await chat.say("behind the boiler", name="Ben")
    await chat.settle()
    assert await chat.best("Where is the spare ladder?") == "behind the boiler"


@pytest.mark.parametrize(("asked", "drink"), [("Ana", "tea"), ("Ben", "cocoa"), ("<@UAna>", "tea"), ("张伟", "cider")])
async def test_the_speaker_named_comes_first(chat, asked, drink):
    for day, (name, usual) in enumerate([("Ana", "tea"), ("Ben", "cocoa"), ("张伟", "cider"), ("Dee", "milk")]):
        await chat.say(f"My favourite drink is {usual}.", name=name, at=day * DAY)
    await chat.settle()
    assert await chat.best(f"What is the favourite drink of {asked}?") == f"My favourite drink is {drink}."


@pytest.mark.parametrize(("days", "dish"), [("in March", "soup"), ("on 5 June 2024", "curry"), ("2024年9月", "pasta")])
async def test_the_days_named_come_first(chat, days, dish):
    for month, cooked in [(1, "rice"), (3, "soup"), (6, "curry"), (9, "pasta"), (11, "stew")]:
        await chat.say(f"I cooked {cooked}.", at=datetime(2024, month, 5, 12, tzinfo=UTC).timestamp())
    await chat.settle()
    assert await chat.best(f"What was cooked {days}?") == f"I cooked {dish}."


async def test_one_sentence_of_a_long_message_is_found_by_meaning(chat):
    long = " ".join([*filler(60), "My doctor, the car doctor, is the best doctor for a car.", *filler(60)])
    await chat.say(*filler(30), long, *filler(30))
    await chat.settle()
    assert await chat.best("automobile physician") == long


@pytest.mark.parametrize("question", ["", "???", "what is it", "\ud800\x00", "word " * 3000, "on 31 February 2024"])
async def test_without_a_cutoff_any_question_gets_its_fill(chat, question):
    await chat.say(*filler(150), "", "🙂")
    await chat.settle()
    assert len(set(await chat.ask(question, limit=120, cutoff=False))) == 120
