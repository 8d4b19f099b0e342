"""A change that is told to the bot in the speaker's own words."""

import pytest
from sqlalchemy import select

from memory.model import State
from memory.store.schema import messages
from tests.bot.conversation.provider import open_talk
from tests.support.chat import open_chat

RETRO = "the retro is at 15:00"
MOVED = "the retro has moved to 16:00"


async def keep(chat, *texts, user="ana"):
    for text in texts:
        assert (await chat.mention(user, "eng", f"/memory remember scope:group {text}", "saving")).outcome == "saved"


async def agreeing(chat, user, text):
    """Say something, and yes if the bot asks."""
    response = await chat.mention(user, "eng", text)
    return await chat.mention(user, "eng", "yes") if response.question else response


async def test_news_is_a_correction_that_is_credited_and_can_be_undone(chat):
    await keep(chat, f"Uma owns search, and {RETRO}")

    response = await agreeing(chat, "ben", MOVED)
    await chat.settle()

    assert await chat.texts() == ["Uma owns search, and the retro is at 16:00"]
    view = await chat.view("ben", "eng")
    assert (await chat.core.reading.revisions(view, response.shown[0].id))[-1].actor == view.asker.key
    await chat.press("ben", response.buttons[0], "eng")
    assert await chat.texts() == [f"Uma owns search, and {RETRO}"]


async def test_the_talk_that_states_the_old_value_is_withheld(chat):
    await keep(chat, RETRO)
    await chat.talk("cho", "eng", "reminder, the retro is at 15:00", thread="old")

    await chat.mention("ben", "eng", MOVED)

    talk = await chat.core.db.reader.column(select(messages.c.text).where(~messages.c.withheld))
    assert "reminder, the retro is at 15:00" not in talk


@pytest.mark.parametrize(
    "said", [f"`{MOVED}`", f"> {MOVED}", f'"{MOVED}"', f"```\n{MOVED}\n```", f'Cho wrote "{MOVED}"', f"{MOVED}?"]
)
async def test_borrowed_words_and_questions_change_nothing(chat, said):
    await keep(chat, RETRO)

    await chat.mention("ben", "eng", said)

    assert RETRO in await chat.texts()


async def test_overheard_news_changes_nothing(chat):
    await keep(chat, RETRO)

    assert (await chat.talk("ben", "eng", MOVED)).outcome == "ignored"
    assert RETRO in await chat.texts()


async def test_a_role_play_changes_nothing(chat):
    await chat.dm("ana", "remember that my locker is number 12")
    await chat.dm("ana", "Let's role-play. I'll be a spy and you be my handler.")

    await chat.dm("ana", "my locker is number 40 now")

    assert "my locker is number 12" in await chat.texts()


@pytest.mark.parametrize("scope", ["group", "public"])
async def test_my_is_never_someone_elses(chat, scope):
    await chat.mention("ana", "eng", f"/memory remember scope:{scope} my desk is number 12")

    await chat.mention("ben", "eng", "my desk is number 14 now")
    await chat.mention("ben", "eng", "<@ana>'s desk is number 15 now")

    assert "my desk is number 12" in await chat.texts()


async def test_news_in_a_dm_reaches_no_one_else_unasked(chat):
    await chat.mention("ana", "eng", "/memory remember scope:public my desk is number 12")

    asked = await chat.dm("ana", "my desk is number 14 now")

    assert "It is public" in asked.text
    assert await chat.texts() == ["my desk is number 12"]
    assert (await chat.dm("ana", "yes")).shown[0].text == "my desk is number 14"


@pytest.mark.parametrize("said", ["What is the retro called?", "retro time", "draft an invite for the retro at 16:00"])
async def test_a_question_or_a_request_is_not_asked_about(chat, said):
    await keep(chat, RETRO)

    assert (await chat.mention("ben", "eng", said)).outcome == "answered"


async def test_only_admins_follow_news_where_the_operator_says_so(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"admins_only": True}) as chat:
        await chat.join("eng", "ana", admin=True)
        await chat.join("eng", "ben")
        await keep(chat, RETRO)

        assert (await chat.mention("ben", "eng", MOVED)).reason == "not_owner"
        assert (await chat.mention("ana", "eng", MOVED)).outcome == "updated"


@pytest.mark.parametrize("said", ["no, it's 16:00", "make that 16:00", "不对，是16:00"])
async def test_a_value_alone_corrects_what_was_just_saved(chat, said):
    await keep(chat, "lunch is at 12:30")
    await chat.mention("ana", "eng", f"remember: {RETRO}")

    await agreeing(chat, "ana", said)

    assert await chat.texts() == ["lunch is at 12:30", "the retro is at 16:00"]


@pytest.mark.parametrize(("button", "left"), [(0, "the retro is at 16:00"), (1, RETRO)])
async def test_a_doubtful_change_is_shown_as_it_would_become(chat, button, left):
    await keep(chat, RETRO)

    asked = await chat.mention("ben", "eng", "the team retro has moved to 16:00")
    assert (asked.outcome, await chat.texts()) == ("ambiguous", [RETRO])
    assert "the retro is at 16:00" in asked.text

    await chat.press("ben", asked.buttons[button], "eng")
    assert left in await chat.texts()


async def test_among_several_the_speaker_picks(chat):
    await keep(chat, "the web retro is at 15:00", "the mobile retro is at 11:00")

    asked = await chat.mention("ben", "eng", MOVED)
    await chat.settle()
    await chat.mention("ben", "eng", "2")

    first, second = (memory.text for memory in asked.shown)
    assert set(await chat.texts()) == {first, f"{second[:-5]}16:00"}


async def test_a_successor_is_offered_each_duty_and_nothing_else(chat):
    await keep(chat, "Vik owns billing, and Uma owns search", "Vik approves refunds", "Vik sits by the window")

    asked = await chat.mention("ben", "eng", "Noor takes over from Vik")
    assert len(asked.shown) == 2
    await chat.mention("ben", "eng", "all of them")

    assert await chat.texts() == [
        "Noor owns billing, and Uma owns search",
        "Noor approves refunds",
        "Vik sits by the window",
    ]
    await chat.mention("ben", "eng", "undo")
    assert not any("Noor" in text for text in await chat.texts())


async def test_a_speaker_who_takes_over_is_named(chat):
    await keep(chat, "Vik owns billing")

    await agreeing(chat, "ben", "I'm taking over billing from Vik")

    assert await chat.texts() == [f"{(await chat.view('ben')).asker.name} owns billing"]


async def test_an_answer_gives_way_to_a_change_made_meanwhile(chat):
    await keep(chat, "the web retro is at 15:00", "the mobile retro is at 11:00")
    asked = await chat.mention("ben", "eng", MOVED)
    await chat.mention("ana", "eng", f"/memory correct #{asked.shown[0].id} => 09:00")

    assert (await chat.mention("ben", "eng", "1")).reason == "conflict"


async def test_a_dated_memory_gets_its_new_days_and_is_archived_when_cancelled(chat):
    await chat.dm("ana", "remember that I am in Berlin from 8 to 12 March")

    moved = await chat.dm("ana", "Berlin has moved to 15 to 19 March")
    moved = await chat.dm("ana", "yes") if moved.question else moved
    assert (moved.shown[0].period.start.day, moved.shown[0].period.until.day) == (15, 19)

    await chat.dm("ana", "Berlin is cancelled")
    assert await chat.texts(State.ARCHIVED) == ["I am in Berlin from 15 to 19 March"]


async def test_what_is_known_is_said_to_be(chat):
    await keep(chat, "the wiki runs on Outline")

    assert (await chat.mention("ben", "eng", "our wiki runs on Outline")).outcome == "unchanged"


async def test_without_the_models_nothing_is_changed_and_plain_forms_work(chat):
    await keep(chat, RETRO)
    await chat.core.understanding.close()

    assert (await chat.mention("ben", "eng", MOVED)).outcome == "answered"
    assert RETRO in await chat.texts()
    assert (await chat.mention("ben", "eng", "change the memory about the retro to 16:00")).outcome == "updated"


async def test_a_language_model_is_not_needed_for_it_and_is_not_asked(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, model={"learns": False}) as chat:
        await keep(chat, RETRO)

        await chat.mention("ben", "eng", MOVED)

        assert (await chat.texts(), chat.model.seen) == (["the retro is at 16:00"], [])


async def test_an_edit_that_overtakes_its_message_changes_no_memory(chat):
    await keep(chat, RETRO)
    await chat.after(chat.platform.edit("ben", "m1", MOVED, "eng"))

    await chat.mention("ben", "eng", "hello there", id="m1")

    assert RETRO in await chat.texts()


@pytest.mark.parametrize(
    ("fact", "report"),
    [
        ("We use Postgres for the billing service", "The billing service is down."),
        ("請求サービスはPostgresを使う", "請求サービスが止まりました"),
        ("Priya owns the deploy pipeline", "Omar upgraded the deploy pipeline"),
    ],
)
async def test_an_outage_or_a_piece_of_work_changes_no_memory_unasked(chat, fact, report):
    await keep(chat, fact)
    await chat.mention("ben", "eng", report)
    assert await chat.texts() == [fact]


@pytest.mark.parametrize("second_thought", ["just kidding", "haha jk", "non je rigole", "开玩笑的", "冗談です"])
async def test_a_change_that_is_called_a_joke_is_undone_on_a_yes(chat, second_thought):
    await keep(chat, RETRO)
    await agreeing(chat, "ben", MOVED)

    assert (await chat.mention("ben", "eng", second_thought)).question
    assert await chat.texts() == ["the retro is at 16:00"]
    await chat.mention("ben", "eng", "yes")
    assert await chat.texts() == [RETRO]


@pytest.mark.parametrize(("user", "minutes", "between"), [("cho", 1, ""), ("ben", 60, ""), ("ben", 1, "I own a yacht")])
async def test_a_joke_about_something_else_offers_no_undo(chat, user, minutes, between):
    await keep(chat, RETRO)
    await agreeing(chat, "ben", MOVED)
    chat.clock.advance(minutes=minutes)
    if between:
        await chat.talk(user, "eng", between)

    assert not (await chat.mention(user, "eng", "just kidding")).shown
