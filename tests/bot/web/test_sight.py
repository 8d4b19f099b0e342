"""What each page shows, and what it must not."""

import re

import pytest

from tests.bot.web.support import place_of, saved, words

TRIP = "type:travel from:2027-02-12 until:2027-02-19"


async def everything(visitor, place, question):
    tabs = ("about", "notes") if place == "me" else ("memories",)
    pages = [await visitor.read(f"{place}/{tab}") for tab in (*tabs, "dated", "summaries", "index", "removed")]
    return " ".join([*pages, *[await visitor.read(f"{place}/{tab}", q=question) for tab in ("search", "try")]])


async def test_each_place_shows_what_its_chat_would(chat, ana):
    await saved(chat, "ana", "My locker is the amber one")
    await saved(chat, "ana", "scope:public My bike is the blue one")
    await saved(chat, "ana", "scope:local My mug is the coral one", "eng")
    await saved(chat, "ana", "scope:local My desk is the dun one", "ops")
    await saved(chat, "ben", "scope:group The door is the ebony one", "eng")
    await saved(chat, "dev", "scope:group The rack is the fawn one", "ops")
    await saved(chat, "ben", "My coat is the green one")
    colours = {"amber", "blue", "coral", "dun", "ebony", "fawn", "green"}

    async def seen(place):
        return colours & set((await everything(ana, place, "one")).split())

    assert await seen("me") == {"amber", "blue", "coral", "dun"}
    assert await seen(await place_of(chat, "eng")) == {"blue", "coral", "ebony"}
    assert await seen(await place_of(chat, "ops")) == {"blue", "dun", "fawn"}


async def test_another_persons_id_is_answered_exactly_as_one_that_does_not_exist(chat, ana):
    theirs = [
        await saved(chat, "ben", "I am allergic to kiwi"),
        await saved(chat, "ben", "scope:public I am vegetarian"),
        await saved(chat, "ben", "scope:local I review the releases", "eng"),
        await saved(chat, "dev", "scope:group The rack is in room 4", "ops"),
    ]
    form = {"revision": 1, "shelf": "public", "number": 1}
    changes = [f"memory/{{}}/{deed}" for deed in ("edit", "move", "restore", "archive", "forget", "erase")]
    changes += [f"index/{{}}/{deed}" for deed in ("place", "rename", "unlist", "add")]

    async def answers(place, id):
        pages = [await ana.get(f"{place}/memory/{id}{page}") for page in ("", "/edit", "/erase")]
        pages += [await ana.post(f"{place}/{path.format(id)}", **form, **{f"name-{id}": "Mine"}) for path in changes]
        return [(page.status_code, words(page)) for page in pages]

    for place in ("me", await place_of(chat, "eng")):
        absent = await answers(place, "zzzzzz")
        assert {status for status, _ in absent} == {404}
        for memory in theirs:
            assert await answers(place, memory.id) == absent
    assert await chat.memories(None) == theirs


async def test_a_group_that_one_is_not_in_looks_like_none_at_all(chat, screen):
    ben = await screen.sign_in("ben")
    assert "ops" not in (await ben.read("me/about")).split()
    foreign, absent = await ben.get(f"{await place_of(chat, 'ops')}/memories"), await ben.get("group-99/memories")
    assert (foreign.status_code, words(foreign)) == (404, words(absent))


async def test_membership_is_checked_on_every_request(chat, ana):
    eng = await place_of(chat, "eng")
    assert (await ana.get(f"{eng}/memories")).status_code == 200
    await chat.after(chat.platform.set_membership_down(True))
    assert (await ana.get(f"{eng}/memories")).status_code == 404
    await chat.after(chat.platform.set_membership_down(False))
    assert (await ana.get(f"{eng}/memories")).status_code == 200
    await chat.after(chat.platform.leave("eng", "ana"))
    assert (await ana.post(f"{eng}/new", text="The door is blue", shelf=eng)).status_code == 404
    assert await chat.texts() == []


async def test_after_leaving_ones_local_memories_can_be_seen_and_erased_but_not_changed(chat, ana):
    memory = await saved(chat, "ana", "scope:local kind:duty I review the releases", "eng")
    await chat.after(chat.platform.leave("eng", "ana"))
    assert "not in use while you are not in that group" in await ana.read("me/notes")
    assert "Edit" not in await ana.read(f"me/memory/{memory.id}")
    assert "cannot confirm" in words(await ana.post(f"me/memory/{memory.id}/edit", text="I do not", revision=1))
    await ana.post(f"me/memory/{memory.id}/erase", revision=1)
    assert await chat.memories(None) == []


async def test_a_group_is_not_shown_what_a_person_removed_or_once_said(chat, ana):
    eng = await place_of(chat, "eng")
    gone = await saved(chat, "ana", "scope:public I play the oboe")
    await chat.dm("ana", f"/memory forget #{gone.id}")
    changed = await saved(chat, "ana", "scope:public I live in Leeds")
    await chat.dm("ana", f"/memory correct #{changed.id} => I live in York")
    assert "oboe" in await ana.read("me/removed")
    assert "Leeds" in await ana.read(f"me/memory/{changed.id}")
    assert "oboe" not in await ana.read(f"{eng}/removed")
    assert "Leeds" not in await ana.read(f"{eng}/memory/{changed.id}")


async def test_sections_badges_sources_and_space(chat, ana):
    await saved(chat, "ana", "kind:profile I am vegetarian")
    await saved(chat, "ana", "scope:local kind:duty I pair with <@ben>", "eng")
    about, notes = await ana.read("me/about"), await ana.read("me/notes")
    assert "I am vegetarian Only you profile asked for by Ana on Feb 1, 2027, in your DM" in about
    assert "Only you 4,985 characters left of 5,000" in about
    assert "I pair with Ben Only in eng duty" in notes
    assert ("pair" in about, "vegetarian" in notes) == (False, False)


async def test_dated_memories_come_nearest_first_with_their_four_days(chat, ana):
    await saved(chat, "ana", "type:travel from:2027-08-01 until:2027-08-03 Away in Lisbon")
    await saved(chat, "ana", f"{TRIP} Speaking at the Kyoto conference")
    await saved(chat, "ana", "type:work from:2027-01-30 until:2027-02-02 On call")
    page = await ana.read("me/dated")
    assert re.search("Under way .*On call.* Upcoming .*Kyoto.* Later .*Lisbon", page)
    assert "In use from Jan 13, 2027 First day Feb 12, 2027 Last day Feb 19, 2027 In use until Feb 22, 2027" in page
    assert "197 memories left of 200" in page
    assert "Fri, Feb 12, 2027 to Fri, Feb 19, 2027 (upcoming)" in await ana.read("me/search", q="kyoto")


@pytest.mark.parametrize("settings", [{"chat": {"page_size": 2}}])
async def test_a_long_list_is_paged_and_a_page_past_the_end_is_the_last(chat, ana):
    for text in ("The van is red", "The cat is called Miso", "Bins go out on Monday"):
        await saved(chat, "ana", f"kind:fact {text}")
    first, last = await ana.read("me/notes"), await ana.read("me/notes", page=10**30)
    assert ("van" in first, "Page 1 of 2" in first, "van" in last, "Miso" in last) == (False, True, True, False)
    assert (await ana.get("me/notes", page="two")).status_code == 400


async def test_search_goes_by_first_letters_by_id_by_script_and_by_meaning(chat, ana):
    memories = [
        await saved(chat, "ana", text) for text in ("I am allergic to walnuts", "周报每周四发", "My cat is Miso")
    ]
    for typed, memory in [("walnu", 0), ("ALLERG wal", 0), ("週報", 1), (f"#{memories[2].id}", 2), ("猫", 2)]:
        page = await ana.read("me/search", q=typed)
        assert (typed, "1 memory found" in page, memories[memory].text in page) == (typed, True, True)
    assert "0 memories found" in await ana.read("me/search", q="zeppelin\0")


async def test_a_tried_question_about_members_says_whose_memory_it_is(chat, ana):
    eng, question = await place_of(chat, "eng"), "Who should I ask about Kubernetes?"
    await saved(chat, "ben", "scope:local kind:duty I look after Kubernetes", "eng")
    assert "I look after Kubernetes Only in eng duty Ben" in await ana.read(f"{eng}/try", q=question)
    await chat.after(chat.platform.leave("eng", "ben"))
    assert "look after" not in await ana.read(f"{eng}/try", q=question)


@pytest.mark.parametrize("settings", [{"limits": {"window_messages": 2}}])
async def test_what_is_made_private_leaves_the_groups_summaries_and_answers(chat, screen, ana):
    eng, ben = await place_of(chat, "eng"), await screen.sign_in("ben")
    await chat.talk("ana", "eng", "I live in Lisbon")
    for _ in range(5):
        await chat.talk("cho", "eng", "ok")
    await chat.settle()
    [memory] = await chat.memories()

    async def shown():
        pages = await ben.read(f"{eng}/summaries"), await ben.read(f"{eng}/try", q="Where does Ana live?")
        return ["Lisbon" in page for page in pages]

    assert await shown() == [True, True]
    await ana.post(f"me/memory/{memory.id}/move", revision=memory.revision, shelf="private")
    await chat.settle()
    assert await shown() == [False, False]


@pytest.mark.parametrize("settings", [{"limits": {"window_messages": 2}}])
async def test_summaries_are_shown_where_their_conversation_was(chat, screen, ana):
    eng = await place_of(chat, "eng")
    for number in range(4):
        await chat.dm("ana", f"The greenhouse needs {number + 2} new panes before the frost.")
        await chat.talk("ben", "eng", f"The migration moves {number + 2} tables to the new cluster.")
    await chat.settle()
    own, groups = await ana.read("me/summaries"), await ana.read(f"{eng}/summaries")
    assert ("greenhouse" in own, "migration" in own) == (True, False)
    assert ("greenhouse" in groups, "migration" in groups) == (False, True)
    assert "Nothing here yet" in await (await screen.sign_in("ben")).read("me/summaries")
    assert "Nothing here yet" in await ana.read(f"{await place_of(chat, 'ops')}/summaries")

    await chat.dm("ana", "/memory persona companion")
    assert "greenhouse" in await ana.read("me/summaries")
    await chat.dm("ana", "/memory set sharing off")
    assert "greenhouse" not in await ana.read("me/summaries")
