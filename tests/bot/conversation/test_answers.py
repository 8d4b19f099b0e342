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
    first, *others = (await ask(chat, "what day is the pour?")).splitlines()
    assert "Friday" in first
    assert all(line.startswith("Earlier: ") for line in others)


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


@pytest.mark.parametrize("question", ["who am I showing the plans to?", "what did Ben say about me?"])
async def test_a_question_that_only_involves_the_asker_lists_none_of_their_memories(chat, question):
    await chat.mention("ana", "eng", "remember that I am vegetarian")
    await overhear(chat, "ben: Ana is showing the plans to the council")
    assert "vegetarian" not in await ask(chat, question)


@pytest.mark.parametrize("question", ["说说我的家人", "私の家族について教えて", "parle-moi de ma famille"])
async def test_the_family_is_every_relative(chat, question):
    for fact in ("my son is called Ivo", "my wife is a pilot", "I drive a Skoda"):
        await chat.dm("ana", f"remember that {fact}")
    reply = (await chat.dm("ana", question)).text
    assert ["Ivo" in reply, "pilot" in reply, "Skoda" in reply] == [True, True, False]


@pytest.mark.parametrize(
    "question", ["what's coming up?", "近期有什么安排", "今後の予定は？", "quels sont les prochains événements ?"]
)
async def test_what_is_coming_up_is_the_weeks_ahead(chat, question):
    await overhear(chat, "ben: the fire drill is on 11 February", "ben: the stocktake is on 3 September")
    [line] = (await ask(chat, question)).splitlines()
    assert "fire drill" in line


async def test_a_follow_up_asks_the_same_of_other_days(chat):
    await overhear(chat, "ben: the scaffold passed its inspection")
    chat.clock.advance(days=1)
    await overhear(chat, "ben: the roofers want a deposit first", "cho: the skip is full again")
    assert "scaffold" in await ask(chat, "what did Ben say yesterday?")
    [line] = (await ask(chat, "and today?")).splitlines()
    assert "roofers" in line


async def test_what_someone_said_lately(chat):
    await overhear(chat, "ben: the scaffold passed its inspection")
    assert "scaffold" in await ask(chat, "what did Ben say?")


async def test_a_dated_memory_of_other_days_answers_only_by_name(chat):
    await chat.dm("ana", "remember that I will be in Ghent from 12 to 19 August")
    assert "Ghent" not in (await chat.dm("ana", "any travel in June?")).text
    assert "August" in (await chat.dm("ana", "am I in Ghent in June?")).text


@pytest.mark.parametrize(
    ("said", "today", "tomorrow"),
    [
        (
            ("Omar is on call today", "Priya is on call tomorrow", "cake arrives tomorrow"),
            "who is on call today?",
            "and tomorrow?",
        ),
        (("今天Omar值班", "明天Priya值班", "蛋糕明天送到"), "今天谁值班", "明天呢"),
        (
            ("Omar est de garde aujourd'hui", "Priya est de garde demain", "le gâteau arrive demain"),
            "qui est de garde aujourd'hui ?",
            "et demain ?",
        ),
        (("今日の当番はOmarです", "明日の当番はPriyaです", "ケーキは明日届きます"), "今日の当番は誰？", "明日は？"),
    ],
)
async def test_each_day_has_its_own_answer(chat, said, today, tomorrow):
    await overhear(chat, *(f"ben: {line}" for line in said))
    for question, expected in ((today, said[0]), (tomorrow, said[1])):
        [line] = (await ask(chat, question)).splitlines()
        assert expected in line


async def test_a_question_about_a_day_is_told_of_a_move_away_from_it(chat):
    await overhear(chat, "ben: the slab pour is on Thursday", "cho: the slab pour has moved to Friday")
    assert "Friday" in (await ask(chat, "what time is the slab pour on Thursday?")).splitlines()[0]


async def test_days_give_the_talk_that_overtook_their_memory(chat):
    await chat.mention("ben", "eng", "/memory set learning off")
    [saved] = (await chat.mention("ana", "eng", "remember: the audit is on 10 February")).shown
    chat.clock.advance(days=1)
    await overhear(chat, "ben: the audit has been moved to 30 March")
    first, last = (await ask(chat, "what's on next week?")).splitlines()
    assert "30 March" in first
    assert f"/memory correct #{saved.id}" in last


async def test_what_was_cancelled_is_no_longer_on_its_day(chat):
    await overhear(chat, "ben: the pour is on 11 February", "ben: the pour is cancelled")
    assert "11 February" not in await ask(chat, "what's on next week?")


async def test_days_give_a_bare_reply_with_its_question_and_news_that_ends_in_one(chat):
    await overhear(chat, "ana: when is the lorry due?", "ben: tomorrow", thread="lorry")
    await overhear(chat, "cho: the lift inspector comes tomorrow, can someone let him in?")
    reply = await ask(chat, "what's on tomorrow?")
    assert "lorry due?” → “tomorrow”" in reply
    assert "inspector" in reply


async def test_a_short_question_on_something_else_does_not_repeat_the_last_answer(chat):
    await overhear(chat, "ben: Priya is our new accountant")
    assert "Priya" in await ask(chat, "who is the accountant?")
    assert "Priya" not in await ask(chat, "what's the wifi name?")


@pytest.mark.parametrize(
    ("steps", "question"),
    [
        ("To descale the boiler:\n- drain it\n- add the tablets\n- rinse twice", "how do I descale the boiler?"),
        ("Runbook\nFreezer alarm\n1. silence the freezer alarm\n2. move the stock", "freezer alarm?"),
        ("退货流程\n第一步 核对单据\n第二步 通知仓库", "退货怎么处理"),
        ("棚卸しの手順\n・棚番を確認する\n・数を入力する", "棚卸しの手順を教えて"),
    ],
)
async def test_steps_keep_their_lines_however_they_are_marked(chat, steps, question):
    await overhear(chat, f"ben: {steps}")
    assert steps in await ask(chat, question)


async def test_numbered_notes_give_their_entry(chat):
    await overhear(
        chat, "ben: Minutes:\n1. Hiring is frozen\n2. The lift inspection is on 4 April\n3. Mugs are ordered"
    )
    reply = await ask(chat, "when is the lift inspection?")
    assert ["4 April" in reply, "Mugs" in reply] == [True, False]


async def test_a_procedure_leaves_room_for_the_other_part_of_a_question(chat):
    steps = "To close the till:\n1. count the cash\n2. print the slip"
    await overhear(chat, f"ben: {steps}", "cho: our insurer is Marlow Mutual")
    reply = await ask(chat, "how do I close the till and who is our insurer?")
    assert steps in reply
    assert "Marlow" in reply


@pytest.mark.parametrize(
    ("said", "question", "answer"),
    [
        ("Le balcon aura peut-être des dalles en ardoise.", "qu'est-ce que je t'ai dit sur le balcon ?", "ardoise"),
        ("阳台可能要铺石板。", "我跟你说过阳台的什么事", "石板"),
        ("ベランダは石のタイルにするかも。", "ベランダについて何て言ったっけ", "タイル"),
    ],
)
async def test_what_i_told_you_about_something(chat, said, question, answer):
    await chat.dm("ana", said)
    assert answer in (await chat.dm("ana", question)).text
