"""Adding, editing, moving and removing memories, and the index."""

import re
from datetime import date, time

import pytest

from memory.model import Kind, Period, PeriodType, Scope, State
from tests.bot.web.support import field, place_of, saved, words

pytestmark = pytest.mark.any_store

DAYS = {"dated": "true", "start": "2027-03-10", "until": "2027-03-12"}


async def only(chat):
    [memory] = await chat.memories()
    return memory


async def test_adding_confirms_once_and_the_chat_then_knows(chat, ana):
    page = await ana.post("me/new", text="I am allergic to kiwi\r\nand to walnuts", shelf="private", kind="")
    memory = await only(chat)
    assert (memory.text, memory.kind) == ("I am allergic to kiwi\nand to walnuts", Kind.PROFILE)
    assert page.url.path.endswith("/me/about")
    assert re.search(f"Saved as #{memory.id}: .* only you can see it", words(page))
    assert "Saved as" not in await ana.read("me/about")
    assert "kiwi" in (await chat.dm("ana", "What am I allergic to?")).text


async def test_a_confirmation_cannot_be_forged(ana):
    ana.http.cookies["omoide_notice"] = "0000.SGVsbG8gdGhlcmU="
    assert "Hello there" not in await ana.read("me/about")


async def test_a_memory_goes_only_to_a_shelf_that_is_on_offer(chat, screen):
    ben, eng, ops = await screen.sign_in("ben"), await place_of(chat, "eng"), await place_of(chat, "ops")
    local_eng, local_ops = eng.replace("group", "local"), ops.replace("group", "local")
    for place, shelf in [("me", eng), ("me", local_ops), (eng, "private"), (eng, ops), (eng, local_ops), ("me", "")]:
        page = await ben.post(f"{place}/new", text="The door is blue", shelf=shelf)
        assert (page.status_code, field(page, "text")) == (422, "The door is blue")
    await ben.post("me/new", text="I review the releases", shelf=local_eng)
    await ben.post(f"{eng}/new", text="The door is blue", shelf=eng)
    assert [memory.scope for memory in await chat.memories()] == [Scope.LOCAL, Scope.GROUP]


async def test_every_field_of_a_dated_memory_is_saved_and_comes_back_in_the_editor(chat, ana):
    await chat.dm("ana", "/memory set timezone Asia/Tokyo")
    fields = DAYS | {
        "show_from": "2027-03-01",
        "keep_until": "2027-03-20",
        "time_of_day": "14:30",
        "title": 'The "big" one',
        "location": "Kyoto",
        "address": "1 Temple Road",
        "tags": "work, talks",
    }
    await ana.post("me/new", text="At the conference", shelf="private", type="travel", **fields)
    memory, days = await only(chat), [date(2027, 3, day) for day in (10, 12, 1, 20)]
    details = 'The "big" one', "Kyoto", "1 Temple Road", ("work", "talks"), time(14, 30)
    assert memory.period == Period(PeriodType.TRAVEL, *days, "Asia/Tokyo", *details)
    editor = await ana.get(f"me/memory/{memory.id}/edit")
    assert {name: field(editor, name) for name in fields} == fields


async def test_the_usual_days_follow_when_a_trip_is_moved_and_its_zone_stays_the_authors(chat, ana):
    eng = await place_of(chat, "eng")
    await chat.dm("ben", "/memory set timezone Asia/Tokyo")
    memory = await saved(chat, "ben", "scope:group type:work from:2027-02-10 until:2027-02-11 The offsite", "eng")
    path = f"{eng}/memory/{memory.id}/edit"
    editor = await ana.get(path)
    kept = {name: field(editor, name) for name in ("text", "revision", "show_from", "keep_until")}
    await ana.post(path, kind="fact", type="work", **kept, **DAYS)
    period = (await only(chat)).period
    assert (period.show_from, period.keep_until, period.zone) == (date(2027, 2, 8), date(2027, 3, 15), "Asia/Tokyo")
    await ana.post(path, text="The offsite", kind="fact", revision=2, start="2027-03-10")
    assert (await only(chat)).period is None


@pytest.mark.parametrize("fields", [{}, {"dated": "true", "kind": "fact"}])
async def test_days_that_are_not_given_are_read_from_the_text(chat, ana, fields):
    page = await ana.post("me/new", text="Je serai à Lisbonne du 12 au 19 août", shelf="private", **fields)
    period = (await only(chat)).period
    assert (period.type, period.start, period.until) == (PeriodType.TRAVEL, date(2027, 8, 12), date(2027, 8, 19))
    assert page.url.path.endswith("/me/dated")


@pytest.mark.parametrize("settings", [{"limits": {"memory_characters": 60, "about_me_characters": 30}}])
async def test_what_is_turned_down_names_the_cause_and_comes_back_as_typed(chat, ana):
    cases = [
        ({"text": "\n \u200b"}, "Write something first"),
        ({"text": "word " * 20}, "the limit is 60 characters"),
        ({"text": "I am fond of very long walks by the sea", "kind": "profile"}, "no room left"),
        ({"text": "I will be in Rome from February 30 to March 2"}, "do not exist"),
        (DAYS | {"until": "2027-03-09"}, "cannot be before the first"),
        (DAYS | {"start": "2027-02-30"}, "not a day"),
        (DAYS | {"show_from": "2027-03-13"}, "come into use by its last day"),
        (DAYS | {"keep_until": "2027-03-11"}, "stay in use until its last day"),
        (DAYS | {"until": "9999-12-31"}, "out of order"),
        (DAYS | {"time_of_day": "25:00"}, "not a time"),
        (DAYS | {"address": "a" * 501}, "the limit is 500 characters"),
        ({"dated": "true"}, "Give the days"),
    ]
    for case, cause in cases:
        fields = {"text": "At the </textarea> fair"} | case
        page = await ana.post("me/new", shelf="private", **fields)
        assert (page.status_code, cause in words(page)) == (422, True), cause
        assert all(field(page, name) == value for name, value in fields.items() if name != "kind")
    assert await chat.texts() == []


async def test_a_secret_is_refused_and_not_repeated(chat, ana):
    secret = "my password is hunter22!x"
    pages = [
        await ana.post("me/new", text=secret, shelf="private", insisted="true"),
        await ana.post("me/new", text="At the fair", shelf="private", address=secret, **DAYS),
    ]
    assert all("password manager" in words(page) for page in pages)
    pages += [await ana.get("me/search", q=secret), await ana.get("me/try", q=secret)]
    assert not any("hunter22" in words(page) or re.search('value="[^"]*hunter22', page.text) for page in pages)
    assert await chat.texts() == []


async def test_what_is_not_worth_keeping_is_declined_until_the_person_insists(chat, ana):
    form = {"text": "Maybe the outage was caused by DNS", "shelf": "private"}
    assert "sounds like a guess" in words(await ana.post("me/new", **form))
    assert await chat.texts() == []
    await ana.post("me/new", insisted="true", **form)
    assert await chat.texts() == [form["text"]]


async def test_a_new_value_replaces_the_old_and_both_are_shown(chat, ana):
    await saved(chat, "ana", "The standup is at 9:30")
    page = await ana.post("me/new", text="The standup is at 10:00", shelf="private")
    assert "It replaces: “The standup is at 9:30”" in words(page)
    assert await chat.texts() == ["The standup is at 10:00"]


def answers(page):
    return dict(zip(("both", "replace"), re.findall(r'name="replacing" value="([^"]+)"', page.text), strict=True))


async def trips(chat):
    return {(memory.period.start.month, memory.scope) for memory in await chat.memories()}


@pytest.mark.parametrize(("answer", "months"), [("both", [3, 5]), ("replace", [3])])
async def test_when_unsure_about_an_addition_it_asks(chat, ana, answer, months):
    old = await saved(chat, "ana", "type:travel from:2027-05-02 until:2027-05-04 Trip to Oslo")
    form = {"text": "Trip to Oslo", "shelf": "private", "type": "travel"} | DAYS
    page = await ana.post("me/new", **form)
    assert (old.id in words(page), field(page, "start"), await chat.memories()) == (True, DAYS["start"], [old])
    await ana.post("me/new", replacing=answers(page)[answer], **form)
    assert await trips(chat) == {(month, Scope.PRIVATE) for month in months}


@pytest.mark.parametrize(("answer", "months"), [("both", [3, 5]), ("replace", [3])])
async def test_when_unsure_about_a_move_it_asks(chat, ana, answer, months):
    await saved(chat, "ana", "scope:public type:travel from:2027-05-02 until:2027-05-04 Trip to Oslo")
    moving = await saved(chat, "ana", "type:travel from:2027-03-02 until:2027-03-04 Trip to Oslo")
    path = f"me/memory/{moving.id}/move"
    page = await ana.post(path, revision=1, shelf="public")
    await ana.post(path, replacing=answers(page)[answer], **{name: field(page, name) for name in ("revision", "shelf")})
    assert await trips(chat) == {(month, Scope.PUBLIC) for month in months}


async def test_an_edit_from_a_stale_page_is_caught_and_nothing_typed_is_lost(chat, ana):
    memory = await saved(chat, "ben", "scope:group The standup is at 9:30", "eng")
    path = f"{await place_of(chat, 'eng')}/memory/{memory.id}"
    await chat.mention("cho", "eng", f"/memory correct #{memory.id} => The standup is at 10:00")
    page = await ana.post(f"{path}/edit", text="The standup is at 11:00", kind="fact", revision=1)
    assert (page.status_code, field(page, "text")) == (409, "The standup is at 11:00")
    assert "It now reads: #" in words(page)
    assert await chat.texts() == ["The standup is at 10:00"]

    page = await ana.post(f"{path}/edit", text=field(page, "text"), kind="fact", revision=field(page, "revision"))
    assert re.search("Changed by Ana .*11:00 Changed by Cho .*10:00 .*Saved by Ben .*9:30", words(page))


async def test_an_edit_of_what_was_erased_meanwhile_hands_the_text_back(chat, ana):
    memory = await saved(chat, "ana", "I live in Leeds")
    await chat.dm("ana", f"/memory erase #{memory.id}")
    page = await ana.post(f"me/memory/{memory.id}/edit", text="I live in York", revision=1)
    assert (page.status_code, field(page, "text")) == (404, "I live in York")


async def test_a_stale_page_publishes_and_removes_nothing_but_the_index_makes_no_page_stale(chat, ana):
    memory = await saved(chat, "ana", "I live in Leeds")
    await chat.dm("ana", f"/memory correct #{memory.id} => I live at 4 Mill Lane")
    for deed in ("move", "archive", "forget", "erase"):
        assert (await ana.post(f"me/memory/{memory.id}/{deed}", revision=1, shelf="public")).status_code == 409
    await ana.post(f"me/index/{memory.id}/rename", **{f"name-{memory.id}": "Home"})
    await ana.post(f"me/memory/{memory.id}/move", revision=2, shelf="public")
    assert (await only(chat)).scope is Scope.PUBLIC


async def test_a_private_copy_asked_for_on_a_groups_page_is_shown_on_ones_own(chat, ana):
    memory = await saved(chat, "ana", "scope:public I am vegetarian")
    page = await ana.post(f"{await place_of(chat, 'eng')}/memory/{memory.id}/move", revision=1, shelf="private")
    assert (page.url.path, "only you can see it" in words(page)) == (f"/screen/me/memory/{memory.id}", True)
    assert "This was public once" in await ana.read("me/removed")


@pytest.mark.parametrize(("deed", "state"), [("archive", State.ARCHIVED), ("forget", State.FORGOTTEN)])
async def test_what_is_removed_is_out_of_use_until_it_is_restored(chat, ana, deed, state):
    path = f"me/memory/{(await saved(chat, 'ana', 'I am allergic to kiwi')).id}"
    await ana.post(f"{path}/{deed}", revision=1)
    assert await chat.texts(state) == ["I am allergic to kiwi"]
    assert "kiwi" not in await ana.read("me/about")
    await ana.post(f"{path}/restore", revision=field(await ana.get(path), "revision"))
    assert await chat.texts() == ["I am allergic to kiwi"]


async def test_erasing_asks_first_and_then_leaves_the_text_in_no_file(chat, ana):
    path = f"me/memory/{(await saved(chat, 'ana', 'I am allergic to kumquats')).id}/erase"
    assert "cannot be undone" in await ana.read(path)
    assert chat.files_holding("kumquats")
    page = await ana.post(path, revision=1)
    assert ("kumquats" in page.text, chat.files_holding("kumquats")) == (False, [])


async def test_only_its_author_or_an_admin_erases_a_groups_memory_and_nobody_else_takes_it(chat, screen, ana):
    memory = await saved(chat, "ben", "scope:group The door is blue", "eng")
    path = f"{await place_of(chat, 'eng')}/memory/{memory.id}"
    assert not re.search("Erase|Only you|Public", await ana.read(path))
    for deed in ("erase", "move"):
        assert "not yours to change" in words(await ana.post(f"{path}/{deed}", revision=1, shelf="public"))
    await chat.join("eng", "cho", admin=True)
    await (await screen.sign_in("cho")).post(f"{path}/erase", revision=1)
    assert await chat.memories(None) == []


@pytest.mark.parametrize("settings", [{"limits": {"admins_only": True}}])
async def test_where_only_admins_change_a_group_others_only_read(chat, ana):
    await chat.join("eng", "ben", admin=True)
    eng, memory = await place_of(chat, "eng"), await saved(chat, "ben", "scope:group The door is blue", "eng")
    assert not re.search("Edit|Forget", await ana.read(f"{eng}/memory/{memory.id}"))
    for path in ("new", f"memory/{memory.id}/edit", f"memory/{memory.id}/forget", f"index/{memory.id}/unlist"):
        page = await ana.post(f"{eng}/{path}", text="The door is red", shelf=eng, revision=1)
        assert "not yours to change" in words(page)
    assert await chat.memories(None) == [memory]


async def test_the_index_is_reordered_named_thinned_and_tidied(chat, ana):
    van, cat, rule = [
        await saved(chat, "ana", text) for text in ("The van is red", "My cat is Miso", "kind:rule Use metric units")
    ]

    async def order():
        return [memory.id for memory in await chat.core.index.entries(await chat.view("ana"))]

    await ana.post(f"me/index/{cat.id}/place", number=1)
    assert await order() == [cat.id, van.id, rule.id]
    renamed = await ana.post(f"me/index/{cat.id}/rename", **{f"name-{cat.id}": "Pets", f"hint-{cat.id}": "vet visits"})
    assert re.search(r"1 Pets vet visits .* Saved\. 2 ", words(renamed))
    assert re.search("Off the index.* The van is red Put it back", words(await ana.post(f"me/index/{van.id}/unlist")))
    await ana.post(f"me/index/{van.id}/add")
    await ana.post("me/index/tidy")
    assert await order() == [rule.id, cat.id, van.id]


async def test_the_fields_that_were_left_alone_follow_an_edited_text(chat, ana):
    memory = await saved(chat, "ana", "I will be in Oslo from 20 to 24 March")
    editor = await ana.get(f"me/memory/{memory.id}/edit")
    fields = {name: field(editor, name) for name in ("title", "location", "start", "until")}

    text = "I will be in Bergen from 21 to 26 March"
    await ana.post(f"me/memory/{memory.id}/edit", text=text, dated="on", type="travel", revision=1, **fields)

    period = (await only(chat)).period
    assert (period.start.day, period.until.day, period.location, "Bergen" in period.title) == (21, 26, "Bergen", True)
