import pytest

WIKI = "remember: the wiki runs on Outline"
KETTLE = "remember: the kettle is descaled by Cho"


@pytest.mark.parametrize(
    ("kept", "said"),
    [
        ("Dana reviews the iOS releases", "forget that Piet reviews the iOS releases"),
        ("my office phone is 555 0142", "erase my home phone for good"),
        ("l'anniversaire de ma fille est le 2 avril", "/memory archive mon anniversaire"),
        ("周三不许合并代码", "/memory move 周三不许请假 scope:public"),
        ("私はエビアレルギーです", "/memory correct カニアレルギー => 私は卵アレルギーです"),
    ],
)
async def test_a_near_miss_is_not_acted_on(chat, kept, said):
    await chat.dm("ana", f"/memory remember {kept}")
    before = await chat.memories()

    assert (await chat.dm("ana", said)).outcome in ("ambiguous", "not_found")
    assert await chat.memories() == before != []


@pytest.mark.parametrize(("button", "left"), [(0, 0), (1, 1)])
async def test_a_near_miss_is_shown_for_a_yes_or_a_no(chat, button, left):
    await chat.mention("ana", "eng", "remember: Dana reviews the iOS releases")

    asked = await chat.mention("ana", "eng", "forget that Piet reviews the iOS releases")
    await chat.press("ana", asked.buttons[button], "eng")

    assert "Dana reviews" in asked.text
    assert len(await chat.memories()) == left


async def test_the_speakers_own_is_picked_from_beside_a_relatives(chat):
    await chat.dm("ana", "/memory remember my son's birthday is in May")
    await chat.dm("ana", "/memory remember my birthday is in June")

    await chat.dm("ana", "forget my birthday")

    assert await chat.texts() == ["my son's birthday is in May"]


async def test_my_in_a_group_memory_is_whoever_saved_it(chat):
    await chat.mention("ana", "eng", "/memory remember scope:group my desk is by the window")

    assert (await chat.mention("ben", "eng", "/memory forget my desk")).outcome == "ambiguous"
    assert (await chat.mention("ana", "eng", "/memory forget my desk")).outcome == "forgotten"


async def test_an_erase_shows_the_text_and_keeps_no_copy_of_the_reply(chat):
    await chat.dm("ana", "remember: my locker is called Quillon")

    assert "Quillon" in (await chat.dm("ana", "/memory erase my locker")).text
    assert chat.files_holding("Quillon") == []


@pytest.mark.parametrize("addressed", [True, False])
async def test_that_is_named_and_asked_about_once_the_person_has_said_something_else(chat, addressed):
    await chat.mention("ana", "eng", WIKI)
    await chat.mention("ana", "eng", "is it raining in Lima?", addressed=addressed)

    asked = await chat.mention("ana", "eng", "delete that for good")
    assert (asked.outcome, await chat.texts()) == ("ambiguous", ["the wiki runs on Outline"])
    assert "Outline" in asked.text

    assert (await chat.mention("ana", "eng", "yes")).outcome == "erased"


async def test_that_is_what_the_previous_message_stated(chat):
    await chat.dm("ana", "remember: my bike is red")
    await chat.dm("ana", "I live in Ghent")

    await chat.dm("ana", "forget that")

    assert await chat.texts() == ["my bike is red"]


async def test_a_second_erase_does_not_reach_back_to_an_earlier_statement(chat):
    await chat.dm("ana", "I live in Ghent")
    await chat.dm("ana", "remember: my bike is red")

    for _ in range(2):
        await chat.dm("ana", "delete that for good")

    assert await chat.texts() == ["I live in Ghent"]


async def test_that_after_a_list_is_a_choice_among_it(chat):
    await chat.mention("ana", "eng", WIKI)
    await chat.mention("ana", "eng", KETTLE)
    await chat.mention("ana", "eng", "/memory list")

    asked = await chat.mention("ana", "eng", "forget that")

    assert (asked.outcome, len(asked.shown)) == ("ambiguous", 2)


async def test_that_with_a_quotation_of_something_else_is_asked_about(chat):
    await chat.mention("ana", "eng", WIKI)

    assert (await chat.mention("ana", "eng", "forget that", quote="lunch is at noon")).outcome == "ambiguous"


@pytest.mark.parametrize(
    "said",
    [
        "change that to German",
        "change it to a shorter table",
        "把刚才那条改成英文",
        "それを箇条書きに変えて",
        "change ça en anglais",
    ],
)
async def test_asking_for_another_answer_changes_nothing(chat, said):
    await chat.dm("ana", "remember: I am allergic to kiwi")

    assert (await chat.dm("ana", said)).outcome == "answered"
    assert await chat.texts() == ["I am allergic to kiwi"]


async def test_a_number_from_an_older_list_is_asked_about(chat):
    await chat.mention("ana", "eng", WIKI)
    await chat.mention("ana", "eng", "/memory list")
    await chat.mention("ana", "eng", "is it raining in Lima?")

    assert (await chat.mention("ana", "eng", "/memory erase 1")).outcome == "ambiguous"
