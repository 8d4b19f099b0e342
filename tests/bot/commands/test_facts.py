"""One fact of a memory, changed in a chat."""

import pytest
from sqlalchemy import select

from memory.model import State
from memory.store.schema import messages

OWNERS = "Uma owns search, Vik owns payments, and the retro is at 16:00"


async def test_a_new_value_replaces_its_fact_and_the_reply_names_only_that(chat):
    await chat.mention("ana", "eng", f"remember: {OWNERS}")

    response = await chat.mention("ana", "eng", "remember: the retro is at 15:00")

    assert await chat.texts() == [OWNERS.replace("16:00", "15:00")]
    assert "It replaces: “the retro is at 16:00”" in response.text


async def test_a_forgotten_fact_is_restored_or_undone_like_a_memory(chat):
    await chat.mention("ana", "eng", f"remember: {OWNERS}")

    assert (await chat.mention("ana", "eng", "forget that Uma owns search")).outcome == "forgotten"
    assert await chat.texts() == ["Vik owns payments, and the retro is at 16:00"]
    assert await chat.texts(State.FORGOTTEN) == ["Uma owns search"]
    await chat.mention("ana", "eng", "undo that")
    assert await chat.texts() == [OWNERS]

    await chat.mention("ana", "eng", "forget that Vik owns payments")
    await chat.mention("ana", "eng", "/memory restore Vik owns payments")
    assert sorted(await chat.texts()) == ["Uma owns search, the retro is at 16:00", "Vik owns payments"]


async def test_an_erased_fact_leaves_the_disk_and_the_others_stay(chat):
    await chat.dm("ana", "remember: my bank is Quillbrook and my gym is Ironleaf")

    assert (await chat.dm("ana", "/memory erase my bank")).outcome == "erased"

    assert await chat.texts() == ["my gym is Ironleaf"]
    assert chat.files_holding("Quillbrook") == []


@pytest.mark.parametrize(("answer", "left"), [("2", ["my home fax is 111"]), ("all of them", [])])
async def test_a_fact_that_cannot_be_singled_out_is_asked_for(chat, answer, left):
    await chat.dm("ana", "remember: my home fax is 111 and my work fax is 222")

    assert (await chat.dm("ana", "forget my fax")).outcome == "ambiguous"
    await chat.dm("ana", answer)

    assert await chat.texts() == left


async def test_a_guess_is_shown_before_it_is_applied(chat):
    id = (await chat.mention("ana", "eng", f"remember: {OWNERS}")).shown[0].id

    asked = await chat.mention("ana", "eng", f"/memory correct #{id} => Uma owns search, Bo owns payments")
    assert (asked.outcome, await chat.texts()) == ("ambiguous", [OWNERS])
    await chat.mention("ana", "eng", "yes")

    assert await chat.texts() == ["Uma owns search, Bo owns payments"]


async def test_replace_keeps_the_other_lines_of_a_roster(chat):
    await chat.mention("ana", "eng", "remember: kitchen rota\nMon - Uma\nTue - Vik\nWed - Bo")

    for said in ("kitchen rota Tue - Noor", "kitchen rota Thu - Cy"):
        if (await chat.mention("ana", "eng", f"remember: {said}")).outcome == "ambiguous":
            await chat.mention("ana", "eng", "replace")

    assert await chat.texts() == ["kitchen rota\nMon - Uma\nTue - Noor\nWed - Bo\nThu - Cy"]


async def test_moving_onto_one_fact_leaves_the_others(chat):
    await chat.dm("ana", "/memory remember scope:public I live in Turku and speak Finnish")
    await chat.dm("ana", "remember that I live in Oulu")

    await chat.dm("ana", "make that public")

    assert sorted(await chat.texts()) == ["I live in Oulu", "I speak Finnish"]


@pytest.mark.parametrize(
    ("saved", "said", "expected"),
    [
        ("packing list: tent, stove", "add a map to the packing list", "packing list: tent, stove, a map"),
        ("packing list: tent, stove, map", "take the stove off the packing list", "packing list: tent, map"),
        ("liste de courses : pain, lait", "ajoute riz à la liste de courses", "liste de courses : pain, lait, riz"),
        ("liste de courses : pain, lait, riz", "enlève le lait de la liste de courses", "liste de courses : pain, riz"),
        ("采购清单：纸、笔", "把胶带加到采购清单里", "采购清单：纸、笔、胶带"),
        ("采购清单：纸、墨盒、胶带", "把墨盒从采购清单里去掉", "采购清单：纸、胶带"),
        ("買い物リスト：卵、牛乳", "買い物リストにパンを追加して", "買い物リスト：卵、牛乳、パン"),
        ("買い物リスト：卵、牛乳、パン", "買い物リストから牛乳を消して", "買い物リスト：卵、パン"),
        ("the retro is on Monday at 3pm", "push the retro back to 4pm", "the retro is on Monday at 4pm"),
        ("the retro is on Monday at 3pm", "push the sofa back to the wall", "the retro is on Monday at 3pm"),
        ("the sandbox cluster is in Ohio", "delete the sandbox cluster", "the sandbox cluster is in Ohio"),
        ("the build box is wren", "remove Bo from the build box", "the build box is wren"),
        ("Uma owns billing, Bo owns ads", "add a test to billing", "Uma owns billing, Bo owns ads"),
        ("we pin Rust 1.7 and Zig 0.9", "bump Rust to 1.8 in what you saved about pins", "we pin Rust 1.8 and Zig 0.9"),
        ("pilotes : Zoé, Luc", "ajoute Maud à la liste des pilotes", "pilotes : Zoé, Luc, Maud"),
        ("équipe bleue : Zoé, Luc, Maud", "retire Luc de l'équipe bleue", "équipe bleue : Zoé, Maud"),
        ("le bilan est à 10h", "décale le bilan à 11h", "le bilan est à 11h"),
        ("红茶28元，美式22元", "红茶改30元", "红茶30元，美式22元"),
        ("朝会は9時から", "朝会10時にして", "朝会は10時から"),
    ],
)
async def test_an_everyday_order_changes_the_memory_that_it_names(chat, saved, said, expected):
    await chat.dm("ana", f"/memory remember {saved}")

    await chat.dm("ana", said)

    assert await chat.texts() == [expected]


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("remember that my blood type is AB-", "my blood type is AB-"),
        ("remember: the glob is *", "the glob is *"),
        ("remember: branches match release/*", "branches match release/*"),
        ("remember: I code in C++", "I code in C++"),
        ("retiens que mon groupe sanguin est B-.", "mon groupe sanguin est B-."),
        ("retiens que le titre est « Qui a le badge ? »", "le titre est « Qui a le badge ? »"),
        ("记住：我的血型是O-", "我的血型是O-"),
        ("**remember: the gate is blue**", "the gate is blue"),
        ("*remember: the gate is blue*", "the gate is blue"),
        ("remember: the gate is blue -", "the gate is blue"),
    ],
)
async def test_a_last_symbol_stays_where_it_is_part_of_the_value(chat, said, stored):
    await chat.dm("ana", said)
    assert await chat.texts() == [stored]


@pytest.mark.parametrize(
    ("change", "days", "place"),
    [
        ("Oslo => I will be in Bergen", (20, 24), "Bergen"),
        ("Oslo => Bergen", (20, 24), "Bergen"),
        ("Oslo => 21 to 26 March", (21, 26), "Oslo"),
    ],
)
async def test_days_title_place_and_name_follow_the_text(chat, change, days, place):
    await chat.dm("ana", "remember: I will be in Oslo from 20 to 24 March")

    [memory] = (await chat.dm("ana", f"/memory correct {change}")).shown

    assert (memory.period.start.day, memory.period.until.day, memory.period.location) == (*days, place)
    assert all(place in each for each in (memory.text, memory.period.title, memory.name))


async def test_tomorrow_stays_the_day_that_it_was_when_said(chat):
    [was] = (await chat.dm("ana", "remember: my dentist appointment is tomorrow at 10:00")).shown
    chat.clock.advance(days=1)

    [memory] = (await chat.dm("ana", "/memory correct dentist => 11:30")).shown
    assert (memory.period.start, memory.period.time_of_day.hour) == (was.period.start, 11)

    [memory] = (await chat.dm("ana", "/memory correct dentist => 9 April")).shown
    assert (memory.text, f"{memory.period.start:%m-%d}") == ("my dentist appointment is 9 April at 11:30", "04-09")


@pytest.mark.parametrize(
    ("saved", "change", "gone", "stays"),
    [
        ("Uma owns search, Vik owns payments", "forget that Uma owns search", "Uma owns search", "Vik owns payments"),
        ("Uma owns search, Vik owns payments", "change the search owner to Bo", "Uma owns search", "Vik owns payments"),
        (
            "Uma is allergic to figs and kiwi",
            "forget Uma's kiwi allergy",
            "Uma is allergic to kiwi",
            "Uma is allergic to figs",
        ),
        (
            "Uma is allergic to figs and kiwi",
            "/memory correct kiwi => mango",
            "Uma is allergic to kiwi",
            "Uma is allergic to figs",
        ),
    ],
)
async def test_only_the_talk_that_states_the_changed_fact_is_withheld(chat, saved, change, gone, stays):
    await chat.mention("ana", "eng", f"remember: {saved}")
    for said in (gone, stays):
        await chat.talk("ben", "eng", said, thread="old")

    await chat.mention("ana", "eng", change)

    talk = await chat.core.db.reader.column(select(messages.c.text).where(~messages.c.withheld))
    assert (gone in talk, stays in talk) == (False, True)


@pytest.mark.parametrize(
    ("earlier", "latest", "said"),
    [
        ("Uma plays chess and poker", "Bo plays golf", "Uma never played poker, delete that"),
        ("小林会开车和做饭", "老何会修电脑", "小林其实不会做饭，这个删了吧"),
        ("Zoé joue du piano et du violon", "Luc joue au golf", "Zoé ne joue pas du violon, efface ça"),
    ],
)
async def test_that_is_not_the_last_memory_when_the_message_speaks_of_another(chat, earlier, latest, said):
    for text in (earlier, latest):
        await chat.dm("ana", f"/memory remember {text}")

    await chat.dm("ana", said)

    assert sorted(await chat.texts()) == sorted([earlier, latest])


async def test_that_is_the_fact_which_the_message_has_just_spoken_of(chat):
    await chat.dm("ana", "/memory remember Uma plays chess and poker")

    await chat.dm("ana", "Uma never played poker, delete that")

    assert await chat.texts() == ["Uma plays chess"]


async def test_a_weekday_finds_its_line_of_a_roster(chat):
    await chat.dm("ana", "remember: Sam owns billing")
    await chat.dm("ana", "remember: Thu Uma, Fri Vik, Sat Bo")

    await chat.dm("ana", "change Saturday to Noor")

    assert set(await chat.texts()) == {"Sam owns billing", "Thu Uma, Fri Vik, Sat Noor"}


@pytest.mark.parametrize(
    ("fact", "said", "yes"),
    [
        ("the offsite is in Ghent", "permanently delete the offsite location", "yes"),
        ("le séminaire est à Dijon", "supprime définitivement le lieu du séminaire", "oui"),
        ("年会在厦门举办", "永久删除年会地点", "是"),
        ("合宿の場所は箱根です", "合宿の場所を完全に削除して", "はい"),
    ],
)
async def test_deleting_for_good_in_bare_words_asks_and_then_erases(chat, fact, said, yes):
    await chat.dm("ana", f"/memory remember {fact}")

    assert (await chat.dm("ana", said)).outcome == "ambiguous"
    assert (await chat.dm("ana", yes)).outcome == "erased"


@pytest.mark.parametrize(
    ("fact", "said", "yes", "rest"),
    [
        ("Uma and Bo cover support", "forget that Bo covers support", "yes", "Uma cover support"),
        ("Paul et Zoé sont de garde", "oublie que Zoé est de garde", "oui", "Paul sont de garde"),
        ("小林和老何都负责客服", "忘掉老何负责客服", "是", "小林都负责客服"),
    ],
)
async def test_a_subject_left_with_a_plural_is_shown_first(chat, fact, said, yes, rest):
    await chat.dm("ana", f"/memory remember {fact}")

    assert rest in (await chat.dm("ana", said)).text
    assert await chat.texts() == [fact]
    assert (await chat.dm("ana", yes)).outcome == "forgotten"
    assert await chat.texts() == [rest]
