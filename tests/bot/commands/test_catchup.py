import pytest

from bot.language.intents import Intent
from bot.turn import Outcome
from tests.support.chat import open_chat

DEMO = "heads up, the customer demo has moved to Thursday at 3pm"
AUDIT = "We decided to hire Norbury & Co for the audit."


async def caught_up(chat, user="cho", text="catch me up", group="eng", thread=""):
    await chat.settle()
    response = await chat.mention(user, group, text, thread)
    assert (response.intent, response.outcome) == (Intent.CATCHUP, Outcome.LISTED)
    return response.text


@pytest.mark.parametrize(
    ("asking", "question", "loser", "outcome", "change", "banter"),
    [
        (
            "what did I miss?",
            "for the offsite, Porto or Ghent?",
            "Porto has better weather in April",
            "Ghent is half the fare, so we're going with Ghent",
            "payroll moved to the 25th from this month",
            "lol who ate my yoghurt",
        ),
        (
            "qu'est-ce que j'ai raté ?",
            "pour le séminaire, Porto ou Gand ?",
            "Porto, il y fait plus beau en avril",
            "le train coûte moitié moins, on part sur Gand",
            "la paie est décalée au 25 à partir de ce mois",
            "mdr j'ai trop faim",
        ),
        (
            "我错过了什么？",
            "团建去杭州还是苏州？",
            "杭州吧，四月风景好",
            "车票便宜一半，就定苏州了",
            "这个月起发薪日改到25号",
            "哈哈哈饿死了",
        ),
        (
            "キャッチアップさせて",
            "合宿は箱根と熱海どっちにします？",
            "箱根のほうが4月は景色がいいです",
            "交通費が半分なので熱海でいきましょう",
            "今月から給料日が25日に変更になりました",
            "おなかすいた笑",
        ),
    ],
    ids=["en", "fr", "zh", "ja"],
)
async def test_a_decision_comes_with_its_question_and_without_the_losing_option_or_small_talk(
    chat, asking, question, loser, outcome, change, banter
):
    for user, text in ("ana", question), ("ben", loser), ("ana", outcome):
        await chat.talk(user, "eng", text, "offsite")
    await chat.talk("ben", "eng", banter)
    await chat.talk("ben", "eng", change)

    text = await caught_up(chat, text=asking)

    [decision] = [line for line in text.splitlines() if outcome in line]
    assert question in decision
    assert "Ana" in decision
    assert change in text
    assert loser not in text
    assert banter not in text


async def test_only_the_latest_value_is_given_and_a_parallel_subject_stays(chat):
    for text in "standup moved to 10:00", "retro moved to 11:00", "standup moved to 10:15":
        await chat.talk("ana", "eng", text)
        chat.clock.advance(hours=2)

    text = await caught_up(chat)

    assert ["10:00" in text, "10:15" in text, "11:00" in text] == [False, True, True]


async def test_a_question_is_open_until_someone_answers_and_never_if_it_was_put_to_the_bot(chat):
    question = "who has the key to the server room?"
    await chat.talk("ana", "eng", question, "key")
    await chat.mention("ben", "eng", "what is the address of the Leeds warehouse?", "bot")

    assert (await caught_up(chat)).partition("Open questions:")[2].count("•") == 1
    await chat.talk("ben", "eng", "Priya has it, in her top drawer", "key")
    assert "Open questions" not in await caught_up(chat)


async def test_by_default_it_covers_the_time_since_the_asker_spoke_and_at_most_a_week(chat):
    await chat.talk("ana", "eng", "We decided to drop support for Android 9.")
    chat.clock.advance(days=8)
    await chat.talk("ana", "eng", AUDIT)
    chat.clock.advance(hours=1)
    await chat.talk("cho", "eng", "see you all later")
    chat.clock.advance(days=1)
    await chat.talk("ana", "eng", DEMO)
    chat.clock.advance(hours=1)
    await chat.talk("cho", "eng", "morning!")

    def told(text):
        return [word for word in ("Android", "Norbury", "demo") if word in text]

    assert told(await caught_up(chat, "cho")) == ["demo"]
    assert told(await caught_up(chat, "ben")) == ["Norbury", "demo"]
    assert told(await caught_up(chat, "cho", "what did we decide last week?")) == ["Android"]
    assert told(await caught_up(chat, "cho", "/memory catchup yesterday")) == ["Norbury"]
    assert told(await caught_up(chat, "cho", "out since last Monday. what did I miss?")) == [
        "Android",
        "Norbury",
        "demo",
    ]


@pytest.mark.parametrize("asking", ["summarize this thread", "catch me up", "/memory catchup thread", "总结一下"])
async def test_in_a_thread_it_keeps_to_the_thread(chat, asking):
    await chat.talk("ana", "eng", AUDIT, "audit")
    await chat.talk("ana", "eng", DEMO)

    text = await caught_up(chat, text=asking, thread="audit")

    assert ["Norbury" in text, "demo" in text] == [True, False]


async def test_changes_to_memories_say_who_made_them_and_show_no_former_text(chat):
    await chat.mention("ana", "eng", "remember: the wiki is on Notion")
    await chat.mention("ana", "eng", "remember: the guest wifi is called Orchard")
    await chat.mention("ana", "eng", "remember: I am vegetarian")
    await chat.mention("ben", "eng", "/memory correct wiki => the wiki is on Outline")
    await chat.mention("ben", "eng", "/forget guest wifi")

    text = await caught_up(chat, text="what changed this week?")

    assert "changed by Ben" in next(line for line in text.splitlines() if "Outline" in line)
    assert "forgotten by Ben" in text
    assert [word for word in ("Notion", "Orchard", "vegetarian") if word in text] == []


async def test_everyone_who_changed_a_memory_in_the_period_is_named(chat):
    await chat.mention("ana", "eng", "remember: the wiki is on Notion")
    await chat.mention("ben", "eng", "/memory correct wiki => the wiki is on Outline")
    await chat.mention("cho", "eng", "/memory correct wiki => the wiki is on Slite")
    await chat.mention("cho", "eng", "remember: the guest wifi is called Orchard")
    await chat.mention("cho", "eng", "undo")

    [line] = (await caught_up(chat, text="what changed this week?")).split("Memories:\n")[1].splitlines()

    assert "saved by Ana · changed by Ben · changed by Cho" in line


async def test_whoever_forgets_what_was_only_learned_is_named(chat):
    await chat.talk("ana", "eng", "We decided to hire Norbury & Co for the audit.")
    chat.clock.advance(hours=1)
    await chat.settle()
    chat.clock.advance(days=14)
    [learned] = await chat.memories()
    await chat.mention("ben", "eng", f"/forget #{learned.id}")

    text = await caught_up(chat, text="what changed this week?")

    assert f"One was removed — #{learned.id} · forgotten by Ben" in text
    assert "Norbury" not in text


async def test_a_busy_week_is_cut_short_and_says_so(chat):
    for number in range(30):
        await chat.talk("ana", "eng", f"We decided to give account {number} a discount of {number + 5} percent.")

    text = await caught_up(chat)

    assert 1000 < len(text) < 1600
    assert "There was more" in text


async def test_an_empty_period_is_said_to_be_so_and_an_unreadable_one_is_refused(chat):
    assert "Nothing stands out" in await caught_up(chat)
    assert (await chat.mention("cho", "eng", "/memory catchup banana")).reason == "bad_dates"


@pytest.mark.parametrize("asking", ["catch me up on this week", "/memory search audit"])
class TestWhatMayNotBeTold:
    async def told(self, chat, asking, user="cho", thread="asking"):
        await chat.settle()
        return "Norbury" in (await chat.mention(user, "eng", asking, thread)).text

    async def test_another_group_or_a_dm(self, chat, asking):
        await chat.talk("ana", "ops", AUDIT)
        await chat.dm("ana", AUDIT)
        assert not await self.told(chat, asking, "ana")

    async def test_talk_from_before_a_newcomer_could_read(self, chat, asking):
        await chat.talk("ana", "eng", AUDIT)
        chat.clock.advance(hours=1)
        await chat.after(chat.platform.join("eng", "eve", "Eve", history=False))
        assert await self.told(chat, asking, "cho")
        assert not await self.told(chat, asking, "eve")

    async def test_talk_of_someone_who_keeps_no_history(self, chat, asking):
        await chat.dm("ana", "/memory set history off")
        await chat.dm("ana", "/memory set learning off")
        await chat.talk("ana", "eng", AUDIT)
        assert not await self.told(chat, asking)

    async def test_a_deleted_message_which_takes_the_reply_that_showed_it(self, chat, asking):
        await chat.talk("ana", "eng", AUDIT, id="said")
        assert await self.told(chat, asking)
        await chat.after(chat.platform.delete("ana", "said", "eng"))
        assert not await self.told(chat, asking)
        assert "Norbury" not in str((await chat.mention("cho", "eng", "and then?", "asking")).prompt)

    async def test_another_thread_where_the_reach_is_the_topic(self, tmp_path, embedder, asking):
        async with open_chat(tmp_path, embedder, conversation={"reach": "topic"}, learning={"enabled": False}) as chat:
            await chat.join("eng", "ana", "cho")
            await chat.talk("ana", "eng", AUDIT, "audit")
            assert not await self.told(chat, asking)
            assert await self.told(chat, asking, thread="audit")
