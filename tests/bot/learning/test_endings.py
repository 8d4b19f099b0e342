"""A handover, a move or a cancellation retires the learned fact that it ends, and no other."""

import pytest

from memory.model import State
from tests.bot.learning.test_context import say

DUTY, HANDOVER = "I'm responsible for the payroll export", "Cho has taken over the payroll export from me"
DECISION, REVERSAL = "We decided to hold the offsite in Porto", "the Porto offsite is cancelled"
CHANGE = "We decided to hold the offsite in Riga"


async def test_a_handover_retires_that_duty_alone_and_leaves_the_talk(chat):
    other = "I look after the staging servers"
    assert await say(chat, DUTY, other, HANDOVER, group="eng") == [other, HANDOVER]
    assert await chat.texts(State.ARCHIVED) == [DUTY]
    assert "Cho" in (await chat.mention("ben", "eng", "who does the payroll export?", thread="t1")).text


@pytest.mark.any_store
@pytest.mark.parametrize(
    ("town", "household"),
    [
        ("I live in Dundee", "I live on my own"),
        ("J'habite à Lyon", "J'habite seul"),
        ("我住在昆明", "我一个人住"),
        ("私は札幌に住んでいます", "私は一人暮らしです"),
    ],
)
async def test_how_someone_lives_does_not_end_where(chat, town, household):
    assert town in await say(chat, town, household)


async def test_nobody_retires_the_personal_memory_of_another(chat):
    assert DUTY in await say(chat, DUTY, "ben: Cho has taken over the payroll export from Ana", group="eng")


async def test_a_cancellation_leaves_nothing_and_neither_rereading_nor_an_edit_revives_it(chat):
    assert await say(chat, DECISION, f"ben: {REVERSAL}", group="eng") == []
    await chat.core.learning.start_over("test")
    await chat.after(chat.platform.edit("ana", "m1", f"{DECISION}\nHooray!", "eng"))
    await chat.settle()
    assert await chat.texts() == []
    assert await chat.texts(State.ARCHIVED) == [DECISION]


async def test_a_cancellation_that_is_taken_back_is_undone(chat):
    assert await say(chat, DECISION, f"ben: {REVERSAL}", "ben: jk", group="eng") == [DECISION]


async def test_taking_a_change_back_does_not_restore_what_was_forgotten_meanwhile(chat):
    assert await say(chat, DECISION, f"ben: {CHANGE}", group="eng") == [CHANGE]
    assert (await chat.mention("ana", "eng", "forget what I just said")).outcome == "forgotten"
    await chat.talk("ben", "eng", "jk")
    await chat.settle()
    assert await chat.texts() == []


async def delete(chat, user, number, group="eng"):
    await chat.after(chat.platform.delete(user, f"m{number}", group))
    await chat.settle()
    return await chat.texts()


@pytest.mark.parametrize(
    ("first", "later", "word", "group"),
    [
        (DECISION, REVERSAL, "cancelled", "eng"),
        (DECISION, CHANGE, "Riga", "eng"),
        (DUTY, HANDOVER, "taken over", "eng"),
        ("I live in Tartu and I have a rabbit", "I've just moved to Turku", "Turku", None),
    ],
)
async def test_deleting_what_ended_a_fact_brings_it_back_until_its_own_message_goes(chat, first, later, word, group):
    assert first not in await say(chat, first, later, group=group)

    assert (await delete(chat, "ana", 2, group), chat.files_holding(word)) == ([first], [])
    assert await delete(chat, "ana", 1, group) == []


@pytest.mark.any_store
async def test_each_deletion_goes_one_step_back(chat):
    await say(chat, DECISION, CHANGE, "We decided to hold the offsite in Graz", group="eng")

    assert [await delete(chat, "ana", number) for number in (3, 2)] == [[CHANGE], [DECISION]]


@pytest.mark.any_store
@pytest.mark.parametrize("later", [REVERSAL, CHANGE])
@pytest.mark.parametrize("how", ["forgotten", "deleted"])
async def test_a_deletion_does_not_bring_back_what_was_withdrawn_meanwhile(chat, later, how):
    await say(chat, DECISION, f"ben: {later}", group="eng")
    if how == "forgotten":
        assert (await chat.mention("ana", "eng", "forget what I just said")).outcome == "forgotten"
    else:
        await delete(chat, "ana", 1)

    assert await delete(chat, "ben", 2) == []


@pytest.mark.any_store
@pytest.mark.parametrize(("first", "later"), [(DECISION, CHANGE), (DUTY, HANDOVER)])
async def test_a_fact_stays_ended_while_another_message_says_so(chat, first, later):
    await say(chat, first, later, later, group="eng")

    assert await delete(chat, "ana", 2) == [later]


@pytest.mark.any_store
@pytest.mark.parametrize(
    ("edited", "left"), [("the Monday lunch is cancelled", [DECISION]), ("The Porto offsite is cancelled.", [])]
)
async def test_an_edited_cancellation_is_read_again(chat, edited, left):
    await say(chat, DECISION, f"ben: {REVERSAL}", group="eng")
    await chat.after(chat.platform.edit("ben", "m2", edited, "eng"))
    await chat.settle()

    assert await chat.texts() == left


async def test_what_was_asked_for_is_never_retired(chat):
    await chat.mention("ana", "eng", f"remember: {DECISION}")
    assert DECISION in await say(chat, REVERSAL, group="eng")


async def test_a_dm_retires_nothing_of_a_group(chat):
    await chat.talk("ana", "eng", DUTY)
    await chat.settle()
    assert DUTY in await say(chat, HANDOVER)


async def test_a_move_takes_the_town_and_leaves_the_other_fact(chat):
    kept = await say(chat, "I live in Tartu and I have a rabbit", "I've just moved to Turku")
    assert kept == ["I have a rabbit", "I've just moved to Turku"]


@pytest.mark.parametrize(
    "later",
    [
        "I used to live in Turku.",
        "I grew up in Turku.",
        "I'm in Turku from 8 to 12 February",
        "My sister lives in Turku.",
        "I might move to Turku",
    ],
)
async def test_the_past_a_trip_or_a_thought_ends_nothing(chat, later):
    assert "I live in Tartu." in await say(chat, "I live in Tartu.", later)


async def test_a_second_absence_does_not_end_the_first(chat):
    first = "I'm on holiday from 8 to 12 February"
    assert first in await say(chat, first, "I'm on holiday from 22 to 26 March", group="eng")


@pytest.mark.parametrize(
    ("fact", "remark"),
    [
        ("We decided to use Postgres for the billing service.", "The billing service is down."),
        ("We decided to use Postgres for the billing service.", "The billing service stopped responding"),
        ("On a décidé d'utiliser Postgres pour la facturation.", "La facturation ne marche plus."),
        ("我们决定计费服务用Postgres。", "计费服务挂了"),
        ("請求サービスはPostgresを使うことに決めました。", "請求サービスが落ちました"),
        ("On a décidé de faire la rétro le vendredi", "La rétro est annulée cette semaine"),
        ("我们决定每周五开复盘会", "这周的复盘会取消了"),
        ("Priya owns the deploy pipeline.", "Omar reviewed the deploy pipeline"),
        ("Léa gère la paie", "Marc a corrigé le bug de la paie"),
        ("小王负责部署流水线。", "小李修好了部署流水线"),
        ("Priya owns the search cluster.", "Omar rebuilt the search cluster"),
        ("Léa gère la paie", "Marc a lancé la paie"),
        ("小王负责部署流水线。", "小李升级了部署流水线"),
    ],
)
async def test_an_outage_a_week_off_or_a_piece_of_work_ends_nothing(chat, fact, remark):
    assert await say(chat, fact, f"ben: {remark}", group="eng") == [fact]


@pytest.mark.parametrize(
    ("fact", "handover"),
    [
        ("Priya owns the deploy pipeline.", "Omar has taken over the deploy pipeline"),
        ("Léa gère la paie", "Marc a récupéré la paie"),
        ("小王负责部署流水线。", "部署流水线交给小李了"),
        ("デプロイは田中さんが担当です。", "デプロイは佐藤さんが担当になりました。"),
    ],
)
async def test_a_handover_that_is_told_in_the_past_tense_is_followed(chat, fact, handover):
    assert await say(chat, fact, f"ben: {handover}", group="eng") == [handover]
