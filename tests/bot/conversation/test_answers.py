"""Questions answered from what a group has said, with no model. The clock starts on Monday, 1 February 2027."""

import pytest

from tests.support.chat import open_chat

BANTER = ["morning all", "is the kettle broken again", "lol", "happy birthday Cho!!", "back in ten", "what a match"]


async def overhear(chat, *said, thread=""):
    """Each is `who: words`, and is followed by some idle talk elsewhere."""
    for number, line in enumerate(said):
        who, words = line.split(": ", 1)
        await chat.talk(who, "eng", words, thread)
        await chat.talk("cho", "eng", BANTER[number % len(BANTER)], "idle")
        chat.clock.advance(minutes=2)
    await chat.settle()


async def ask(chat, question, thread="asking", user="ana"):
    return (await chat.mention(user, "eng", question, thread)).text


@pytest.mark.parametrize(
    ("said", "question", "answer"),
    [
        ("the crane is booked for Thursday", "what day is the crane coming?", "Thursday"),
        ("the guest network is called Otterly", "guest network name", "Otterly"),
        ("le badge du parking se retire chez Solange", "le badge du parking je le récupère chez qui", "Solange"),
        ("投影仪放在三楼储物间了", "投影仪在哪", "三楼储物间"),
        ("請求書の提出は毎月25日までです", "請求書っていつまでに出すんでしたっけ", "25日"),
    ],
)
async def test_a_question_is_answered_from_another_thread_with_who_and_when(chat, said, question, answer):
    await overhear(chat, f"ben: {said}", thread="site")
    reply = await ask(chat, question)
    assert answer in reply
    assert "ben" in reply.lower()
    assert "2027" in reply


async def test_a_statement_draws_on_its_own_topic_alone(chat):
    await overhear(chat, "ben: the crane is booked for Thursday", thread="site")
    assert "Thursday" not in await ask(chat, "I have booked a crane too.")


async def test_an_operator_can_narrow_the_reach_to_the_topic(tmp_path, embedder):
    async with open_chat(tmp_path / "narrow", embedder, conversation={"reach": "topic"}) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        await overhear(chat, "ben: the crane is booked for Thursday", thread="site")
        assert "Thursday" not in await ask(chat, "when is the crane booked for?")
        assert "Thursday" in await ask(chat, "when is the crane booked for?", "site")


async def test_a_bare_reply_comes_with_its_question(chat):
    await overhear(chat, "ana: how many pallets fit in the small van?", "ben: four", thread="vans")
    assert "small van?” → “four”" in await ask(chat, "how many pallets can the small van take?")


async def test_a_thread_is_read_with_the_message_that_it_hangs_from(chat):
    await chat.talk("ana", "eng", "how many pallets fit in the small van?", id="root")
    await overhear(chat, "cho: lunch anyone", "cho: the canteen has pie today")
    await chat.talk("ben", "eng", "four", "root", reply_to="root")
    await chat.settle()
    assert "“four”" in await ask(chat, "how many pallets can the small van take?")


async def test_the_latest_value_leads(chat):
    await overhear(chat, "ben: the slab pour is on Tuesday")
    chat.clock.advance(days=1)
    await overhear(chat, "cho: pump truck is late, so the pour moves to Friday", thread="site")
    assert "Friday" in (await ask(chat, "what day is the pour?")).splitlines()[0]


async def test_newer_talk_leads_a_memory_and_an_update_is_offered(chat):
    await chat.mention("ben", "eng", "/memory set learning off")
    [saved] = (await chat.mention("ana", "eng", "remember: standup is at 9:30")).shown
    chat.clock.advance(days=3)
    await overhear(chat, "ben: heads up, standup moved to 10:15 from now on")
    first, *_, last = (await ask(chat, "when is standup?")).splitlines()
    assert "10:15" in first
    assert f"/memory correct #{saved.id}" in last


async def test_nothing_is_quoted_where_nothing_was_said(chat):
    await overhear(chat, "ben: the crane is booked for Thursday", "cho: who has the gate key?")
    for question in ("who is our accountant?", "who has the gate key?"):
        assert (await ask(chat, question, question)).startswith("I have nothing on that")
    assert "in that group" in (await chat.dm("ben", "when is the crane booked for?")).text


async def test_a_search_is_offered_where_nothing_answers(chat):
    await overhear(chat, "ben: the crane is booked for Thursday")
    [search] = (await chat.mention("ana", "eng", "who is our accountant?")).buttons
    assert "crane" in (await chat.press("ana", search, "eng")).text


async def test_a_follow_up_takes_its_subject_from_the_exchange_before(chat):
    await overhear(chat, "ben: the Leeds depot opens at 6:30", "ben: our insurer is Marlow Mutual")
    await overhear(chat, "cho: the Hull depot opens at 7:45", "cho: the Hull team won the quiz", thread="north")
    assert "6:30" in await ask(chat, "when does the Leeds depot open?")
    assert "7:45" in (await ask(chat, "and Hull?")).splitlines()[0]
    assert "7:45" in await ask(chat, "who said that?")


@pytest.mark.parametrize(
    "question",
    ["when is the crane booked for and who is our insurer?", "When is the crane booked for? Who is our insurer?"],
)
async def test_both_parts_of_a_question_are_answered(chat, question):
    await overhear(chat, "ben: the crane is booked for Thursday", "cho: our insurer is Marlow Mutual")
    first, second, *_ = (await ask(chat, question)).splitlines()
    assert "Thursday" in first
    assert "Marlow" in second


@pytest.mark.parametrize(
    "question",
    ["what's on next week?", "下周有什么安排", "来週の予定は？", "qu'est-ce qui est prévu la semaine prochaine ?"],
)
async def test_days_select_what_names_them(chat, question):
    await chat.mention("ana", "eng", "remember: the auditors visit from 9 to 10 February")
    await overhear(chat, "ben: fire drill on 11 February, wear boots", "ben: the stocktake is on 3 March")
    reply = await ask(chat, question)
    assert "auditors" in reply
    assert "fire drill" in reply
    assert "stocktake" not in reply


async def test_what_was_moved_is_no_longer_on_its_first_day(chat):
    await overhear(chat, "ben: the fire drill is on 11 February", "ben: the fire drill is postponed to 4 March")
    assert "11 February" not in await ask(chat, "what's on next week?")


async def test_what_someone_said_on_a_day(chat):
    await overhear(chat, "ben: the scaffold passed its inspection")
    chat.clock.advance(days=1)
    await overhear(chat, "ben: the roofers want a deposit first", "ana: the skip is full again")
    chat.clock.advance(days=1)
    [line] = (await ask(chat, "what did Ben say yesterday?")).splitlines()
    assert "roofers" in line


async def test_a_far_off_day_is_given_when_it_is_asked_for(chat):
    await chat.mention("ana", "eng", "remember: the open day is on 12 June")
    assert "12 June" in await ask(chat, "when is the open day?")


@pytest.mark.parametrize("question", ["who am I?", "我是谁", "私は誰？", "qui suis-je ?"])
async def test_who_am_i(chat, question):
    await chat.dm("ana", "remember that I am a glazier")
    assert "glazier" in (await chat.dm("ana", question)).text


async def test_a_procedure_keeps_its_lines_and_a_list_gives_its_entry(chat):
    steps = "Restarting the kiln\n1. close the damper\n2. hold reset for 5 s\n3. open the gas"
    await chat.mention("ana", "eng", f"remember: {steps}")
    await chat.mention("ana", "eng", "remember: Keyholders:\n- workshop: Ben\n- showroom: Cho\n- yard: Dev")
    assert steps in await ask(chat, "how do I restart the kiln?")
    reply = await ask(chat, "who is the keyholder for the showroom?", "keys")
    assert "showroom: Cho" in reply
    assert "yard" not in reply


async def test_a_list_with_no_memory_gives_what_was_said(chat):
    await chat.dm("ana", "The porch might get slate tiles.")
    assert "slate" in (await chat.dm("ana", "what do you remember about the porch?")).text
    assert "slate" not in (await chat.dm("ana", "what do you remember about the car?")).text
