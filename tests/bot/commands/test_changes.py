import pytest

from memory.model import Scope, State
from tests.support.chat import open_chat

WIKI = "/memory remember scope:group kind:fact The wiki runs on Outline"


async def saved(chat, user, group, said):
    return (await chat.mention(user, group, said)).shown[0].id


async def test_that_one_is_what_this_person_last_saved_or_asked_about(chat):
    await chat.mention("ana", "eng", WIKI)
    await chat.mention("ben", "eng", "remember: the kettle is descaled by Cho")

    await chat.mention("ana", "eng", "change that to: The wiki runs on BookStack")
    await chat.mention("ana", "eng", "Is the kettle descaled by anyone?")
    await chat.mention("ana", "eng", "forget that")

    assert await chat.texts() == ["The wiki runs on BookStack"]


async def test_a_new_value_alone_is_put_into_the_old_statement(chat):
    await chat.mention("ana", "eng", "remember: the standup starts at 9:15")

    await chat.mention("ana", "eng", "change the memory about the standup to 10:30")

    assert await chat.texts() == ["the standup starts at 10:30"]


async def test_nothing_is_done_to_the_nearest_unrelated_memory(chat):
    await chat.mention("ana", "eng", WIKI)

    for said in ("forget that the lift is serviced in May", "/memory erase fire drill", "/memory forget 3"):
        assert (await chat.mention("ana", "eng", said)).outcome == "not_found"
    assert len(await chat.memories()) == 1


@pytest.fixture
async def offered(chat):
    await chat.mention("ana", "eng", "remember: Tamarind is deployed from a laptop in Oslo")
    await chat.mention("ana", "eng", "remember: the invoices of Tamarind go to the finance team")
    response = await chat.mention("ana", "eng", "/memory forget Tamarind")
    assert response.outcome == "ambiguous"
    return response


@pytest.mark.parametrize("answer", ["2", "第二条", "the second one", "le deuxième"])
async def test_a_number_picks_a_candidate(chat, offered, answer):
    response = await chat.mention("ana", "eng", answer)

    assert (response.intent, response.outcome) == ("choose", "forgotten")
    assert await chat.texts() == [offered.shown[0].text]


async def test_a_choice_is_the_same_persons_next_message_in_that_topic(chat, offered):
    await chat.mention("ben", "eng", "1")
    await chat.mention("ana", "eng", "1", thread="other")
    await chat.talk("ana", "eng", "hang on")
    await chat.mention("ana", "eng", "1")

    assert len(await chat.memories()) == 2


async def test_a_choice_lapses(chat, offered):
    chat.clock.advance(minutes=11)
    await chat.mention("ana", "eng", "1")

    assert len(await chat.memories()) == 2


async def test_a_button_works_once_and_only_for_its_person(chat, offered):
    assert (await chat.press("ben", offered.buttons[0], "eng")).outcome == "not_found"

    forgotten = await chat.press("ana", offered.buttons[0], "eng")
    assert (await chat.press("ana", offered.buttons[1], "eng")).outcome == "not_found"
    assert (await chat.press("ben", forgotten.buttons[0], "eng")).outcome == "not_found"
    assert await chat.texts() == [offered.shown[1].text]

    await chat.press("ana", forgotten.buttons[0], "eng")
    assert len(await chat.memories()) == 2


async def test_an_old_undo_button_does_not_undo_a_later_change(chat):
    first = await chat.mention("ana", "eng", WIKI)
    await chat.mention("ana", "eng", "remember: the kettle is descaled by Cho")

    assert (await chat.press("ana", first.buttons[0], "eng")).reason == "conflict"
    assert len(await chat.memories()) == 2


async def test_undo_walks_back_through_ones_own_changes(chat):
    id = await saved(chat, "ana", "eng", WIKI)
    await chat.mention("ana", "eng", f"/memory correct #{id} => The wiki runs on BookStack")
    await chat.mention("ana", "eng", f"/memory forget #{id}")

    states = []
    for _ in range(3):
        await chat.mention("ana", "eng", "undo that")
        states.append(await chat.texts())

    assert states == [["The wiki runs on BookStack"], ["The wiki runs on Outline"], []]
    assert (await chat.mention("ana", "eng", "undo that")).outcome == "not_found"


async def test_undo_gives_way_to_someone_elses_later_change(chat):
    id = await saved(chat, "ana", "eng", WIKI)
    await chat.mention("ben", "eng", f"/memory correct #{id} => The wiki runs on BookStack")

    assert (await chat.mention("ana", "eng", "/memory undo")).reason == "conflict"


async def test_undo_after_an_erase_does_not_reach_an_earlier_change(chat):
    await chat.mention("ana", "eng", WIKI)
    await chat.mention("ana", "eng", "remember: the kettle is descaled by Cho")
    await chat.mention("ana", "eng", "/memory erase kettle")

    assert (await chat.mention("ana", "eng", "/memory undo")).outcome == "not_found"
    assert await chat.texts() == ["The wiki runs on Outline"]


async def test_any_member_changes_a_group_memory_but_only_its_author_or_an_admin_erases_it(chat):
    id = await saved(chat, "ana", "eng", WIKI)
    await chat.join("eng", "eve", admin=True)

    assert (await chat.mention("ben", "eng", f"/memory archive #{id}")).outcome == "archived"
    assert (await chat.mention("ben", "eng", f"/memory restore #{id}")).outcome == "restored"
    assert (await chat.mention("ben", "eng", f"/memory move #{id} scope:public")).reason == "not_owner"
    assert (await chat.mention("ben", "eng", f"/memory erase #{id}")).reason == "not_owner"
    assert (await chat.mention("eve", "eng", f"/memory erase #{id}")).outcome == "erased"


async def test_an_operator_can_leave_group_memories_to_admins(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"admins_only": True}) as chat:
        await chat.join("eng", "ana", admin=True)
        await chat.join("eng", "ben")

        assert (await chat.mention("ben", "eng", WIKI)).reason == "not_owner"
        assert (await chat.mention("ana", "eng", WIKI)).outcome == "saved"
        assert (await chat.mention("ben", "eng", "/memory forget wiki")).reason == "not_owner"
        assert (await chat.mention("ben", "eng", "remember that I like green tea")).outcome == "saved"


async def test_a_hidden_memory_is_answered_exactly_as_a_missing_one(chat):
    id = await saved(chat, "ana", None, "remember that my locker is number 12")

    for form in ("forget #{}", "erase #{}", "move #{} scope:public", "correct #{} => x y", "restore #{}", "unlist #{}"):
        hidden = await chat.mention("ben", "eng", "/memory " + form.format(id))
        missing = await chat.mention("ben", "eng", "/memory " + form.format("zzzzzz"))
        assert hidden == missing
        assert hidden.outcome == "not_found"


@pytest.mark.parametrize(
    ("group", "said", "scope"),
    [
        ("eng", "this only applies to this project", Scope.LOCAL),
        ("eng", "/memory move tea scope:private", Scope.PRIVATE),
        (None, "unpublish the memory about tea", Scope.PRIVATE),
    ],
)
async def test_unpublishing_depends_on_where_it_is_said_and_can_be_undone(chat, group, said, scope):
    await chat.mention("ana", "eng", "remember that my favourite tea is sencha")

    assert (await chat.mention("ana", group, said)).shown[0].scope is scope
    assert "unpublished" in (await chat.dm("ana", "/memory removed")).text

    await chat.mention("ana", group, "undo that")
    assert [memory.scope for memory in await chat.memories()] == [Scope.PUBLIC]


async def test_keeping_a_private_copy_from_a_group_tells_nothing_of_the_private_shelf(chat):
    await chat.dm("ana", "remember that my favourite tea is rooibos")
    await chat.mention("ana", "eng", "remember that my favourite tea is sencha")

    response = await chat.mention("ana", "eng", "/memory move tea scope:private")

    assert response.outcome == "moved"
    assert "rooibos" not in str(response)


async def test_moving_onto_another_value_replaces_it(chat):
    await chat.mention("ana", "eng", "remember that my favourite tea is sencha")
    await chat.dm("ana", "remember that my favourite tea is rooibos")

    response = await chat.dm("ana", "make that public")

    assert "sencha" in response.text
    assert [(memory.text, memory.scope) for memory in await chat.memories()] == [
        ("my favourite tea is rooibos", "public")
    ]


async def test_restoring_what_is_there_again_makes_no_second_memory(chat):
    id = await saved(chat, "ana", "eng", WIKI)
    await chat.mention("ana", "eng", f"/memory forget #{id}")
    await chat.mention("ana", "eng", WIKI)

    assert (await chat.mention("ana", "eng", f"/memory restore #{id}")).outcome == "restored"
    assert await chat.texts() == ["The wiki runs on Outline"]


async def test_restore_does_not_publish_unless_it_is_asked_to(chat):
    await chat.mention("ana", "eng", "remember that my favourite tea is sencha")
    await chat.dm("ana", "/memory move tea scope:private")

    assert (await chat.dm("ana", "/memory restore tea")).shown[0].scope is Scope.PRIVATE
    assert (await chat.dm("ana", "/memory restore tea scope:public")).shown[0].scope is Scope.PUBLIC


async def test_forgetting_mentions_an_equal_memory_only_where_it_may_be_seen(chat):
    id = await saved(chat, "ana", "eng", WIKI)
    visible = await saved(chat, "ana", "eng", "/memory remember scope:local The wiki runs on Outline")
    hidden = await saved(chat, "ana", None, "remember: The wiki runs on Outline")

    response = await chat.mention("ana", "eng", f"/memory forget #{id}")

    assert visible in response.text
    assert hidden not in response.text


async def test_tidy_merges_only_when_confirmed_and_can_be_undone(chat):
    await chat.mention("ana", "eng", "remember: The backup server is called Juniper")
    await chat.mention("ana", "eng", "remember: the kettle is descaled by Cho")
    assert (await chat.mention("ana", "eng", "/memory tidy")).outcome == "unchanged"
    await chat.mention("ana", "eng", "/memory correct kettle => Our backup server is named Juniper")

    proposed = await chat.mention("ana", "eng", "/memory tidy")
    assert (proposed.outcome, len(proposed.shown), len(await chat.memories())) == ("ambiguous", 2, 2)

    await chat.mention("ana", "eng", "yes")
    assert (len(await chat.memories()), len(await chat.memories(State.FORGOTTEN))) == (1, 1)

    await chat.mention("ana", "eng", "undo that")
    assert len(await chat.memories()) == 2


@pytest.mark.parametrize(
    ("saved", "correction"),
    [
        ("记住：三楼会议室在装修", "更正：茶叶那个仓湿度是60%"),
        ("remember: the van is at the garage", "correction: lunch is at 1pm"),
    ],
)
async def test_a_correction_of_something_else_leaves_the_latest_memory(chat, saved, correction):
    [before] = (await chat.dm("ana", saved)).shown
    await chat.dm("ana", correction)

    assert before.text in [memory.text for memory in await chat.memories()]
