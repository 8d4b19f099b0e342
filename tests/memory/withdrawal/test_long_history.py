"""However far back a fact was stated, and however it was spelled, a withdrawal finds it."""

import pytest
from sqlalchemy import insert, select, update

from memory.model import Role
from memory.store.schema import messages, rooms, topics
from memory.store.spelling import may_contain
from memory.withdrawal.retracted import Retracted

SINCE = 6_000
STATING = [
    "the relaunch's codename is Vantorix",
    "THE RELAUNCH'S CODENAME IS VANTORIX",
    "the relaunch's codename is Vantórix",
    "the relaunch's codename is Ｖａｎｔｏｒｉｘ",
    "the relaunch's codename is Van\u200btorix",
]
UNRELATED = ["the relaunch starts after Easter", "the relaunch's codename is Vantorium"]


@pytest.fixture
async def chat(chat):
    for user in ("ana", "ben", "cho"):
        await chat.dm(user, "/memory set learning off")
    return chat


async def bury(chat):
    """Add a long thread to the group."""
    await chat.talk("cho", "eng", "good morning", "since")
    async with chat.core.db.write() as tx:
        first = await tx.first(select(messages).order_by(messages.c.key.desc()).limit(1))
        same = {name: value for name, value in first._asdict().items() if name not in ("key", "id")} | {"learned": True}
        places = ({"number": first.number + n, "position": first.position + n} for n in range(1, SINCE + 1))
        await tx.many(insert(messages), [same | place for place in places])
        await tx.run(update(topics).where(topics.c.key == first.topic_key).values(length=first.number + SINCE))
        await tx.run(update(rooms).where(rooms.c.key == first.room_key).values(length=first.position + SINCE))


async def left(chat, verb):
    """The talk outside the long thread that is still in use or, after an erasure, still stored."""
    early = select(messages.c.text + messages.c.quote).where(
        messages.c.role == Role.TALK, messages.c.text != "good morning"
    )
    early = early.where(~messages.c.withheld) if verb == "forget" else early
    return await chat.core.db.reader.column(early.order_by(messages.c.key))


@pytest.mark.parametrize("verb", ["forget", "erase"])
@pytest.mark.parametrize("is_saved", [True, False], ids=["memory", "talk"])
async def test_what_was_said_thousands_of_messages_ago_goes_too(chat, verb, is_saved):
    for thread, text in enumerate(UNRELATED + STATING * 2):
        await chat.talk("ana", "eng", text, str(thread))
    await bury(chat)

    if is_saved:
        saved = await chat.mention("ana", "eng", f"remember: {STATING[0]}")
        await chat.mention("ana", "eng", f"/memory {verb} #{saved.shown[0].id}")
    else:
        await chat.mention("ana", "eng", f"/memory {verb} {STATING[0]}")
        await chat.mention("ana", "eng", "yes")

    assert await left(chat, verb) == UNRELATED
    assert bool(chat.files_holding("Vantorix")) == (verb == "forget")


async def test_a_name_is_found_as_a_mention_as_its_bearers_i_and_in_a_quote(chat):
    await chat.talk("ben", "eng", "I maintain the billing dashboard", "1", name="Benoit")
    await chat.talk("cho", "eng", "the billing dashboard is maintained by <@ben>", "2")
    await chat.talk("cho", "eng", "noted", "3", quote="the billing dashboard is maintained by Benoit")
    saved = await chat.mention("ana", "eng", "remember: the billing dashboard is maintained by Benoit")

    await chat.mention("ana", "eng", f"/memory erase #{saved.shown[0].id}")

    assert not [text for text in await left(chat, "erase") if "billing" in text]


@pytest.mark.parametrize(
    ("text", "words", "passes"),
    [
        ("Ask IRIS", {"iris", "虹"}, True),
        ("Ask Íris", {"iris"}, True),
        (r"in c:\tmp\100%", {r"c:\tmp\100%"}, True),
        ("問問 ＩＲＩＳ", {"iris"}, True),
        ("問問陳虹", {"陈"}, True),
        ("Ask 陈虹", {"iris", "虹"}, True),
        ("Ask Ivy", {"iris", "虹"}, False),
        ("Ask Íñigo", {"iris", "虹"}, False),
        ("問問陳紅", {"iris", "虹"}, False),
        ("Ask Ivy", set(), False),
    ],
)
async def test_the_database_rules_out_only_what_surely_lacks_the_words(chat, text, words, passes):
    async def is_passed():
        return bool(await chat.core.db.reader.all(select(messages).where(messages.c.text == text, may_contain(words))))

    await chat.talk("ana", "eng", text)
    assert await is_passed() >= passes
    await chat.settle()
    assert await is_passed() == passes


@pytest.mark.parametrize(
    ("fact", "said", "unrelated"),
    [
        ("新项目的代号是龙鲤", "新項目的代號是龍鯉", "新項目下週開始"),
        ("新製品のコードネームはバントリクスです", "新製品のコードネームはﾊﾞﾝﾄﾘｸｽです", "新製品は来週から始まります"),
        ("le projet s'appelle Vantorix", "le projet s’appelle Vantórix", "le projet démarre après Pâques"),
    ],
)
async def test_a_fact_is_found_in_folded_talk_and_in_an_edit_that_is_not_folded_yet(chat, fact, said, unrelated):
    for id, text in enumerate([unrelated, said, unrelated]):
        await chat.talk("ana", "eng", text, str(id), id=str(id))
    await chat.settle()
    await chat.after(chat.platform.edit("ana", "2", said, "eng", "2"))

    saved = await chat.mention("ana", "eng", f"/memory remember {fact}")
    await chat.mention("ana", "eng", f"/memory erase #{saved.shown[0].id}")

    assert await left(chat, "erase") == [unrelated]


async def test_what_is_cut_from_a_message_leaves_its_folded_text_too(chat):
    await chat.talk("ana", "eng", "Le café ferme à midi. Le projet s’appelle Vantórix.")
    await chat.settle()
    assert chat.files_holding("vantorix")

    await chat.mention("ana", "eng", "/memory erase le projet s’appelle Vantórix")
    await chat.mention("ana", "eng", "yes")

    assert await left(chat, "erase") == ["Le café ferme à midi. [⋯]"]
    assert not chat.files_holding("vantorix")


def test_a_longer_word_is_not_read_for_a_name_unless_the_fact_is_copied():
    retracted = Retracted(["the printer is maintained by Tomek"])

    assert not retracted.may_be_in("the printer is an automenu thing")
    assert retracted.may_be_in("Tomek's looking after the printer")
    assert retracted.stated_in("the printer is maintained byTomek")
