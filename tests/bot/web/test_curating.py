"""The review, the clean-up, ticking several, and undo."""

import asyncio
import html
import re

import pytest

from memory.model import Kind, Origin, Scope, State
from tests.bot.web.support import ask_for_link, field, place_of, saved, words

FACTS = ("The van is red", "The cat is called Miso", "Bins go out on Monday")
any_store = pytest.mark.any_store


def ticks(*memories):
    return {f"_pick-{memory.id}": f"{memory.id}:{memory.revision}" for memory in memories}


def ticked(page):
    return set(re.findall(r'name="_pick-(\w+)" value="[^"]*" checked', page.text))


def undo_path(page):
    return re.search(r'action="/screen/([^"]+/undo/\w+)"', page.text)[1]


async def send(visitor, page, deed, *memories, **fields):
    return await visitor.post(
        f"{page.split('/')[0]}/several", _do=deed, **{"from": f"/{page}"} | ticks(*memories) | fields
    )


async def press(visitor, page, label):
    """Press the first of a page's row buttons with this label."""
    value, path = re.search(rf'name="_do" value="(\w+ [^"]+)"(?:[^>]*/(\w+)")?[^>]*>{label}<', page.text).groups()
    here = page.url.path.removeprefix("/screen")
    path = path or re.search(r'/(\w+)" id="picks"', page.text)[1]
    return await visitor.post(f"{here.split('/')[1]}/{path}", _do=html.unescape(value), **{"from": here})


async def overheard(chat, user, text, group="eng"):
    chat.clock.advance(minutes=1)
    await chat.talk(user, group, text)
    await chat.settle()
    return max(await chat.memories(), key=lambda memory: memory.changed_at, default=None)


async def notes(chat, prefix="kind:fact", group=None):
    return [await saved(chat, "ana", f"{prefix} {text}", group) for text in FACTS]


async def test_a_source_is_shown_only_where_it_could_be_read(chat, screen, ana):
    await overheard(chat, "ana", "Morning all. I prefer light themes.")
    await overheard(chat, "cho", "Good news, everyone. We have decided to use Gitea for our code.")
    eng, ops = await place_of(chat, "eng"), await place_of(chat, "ops")
    page = await ana.read(f"{eng}/review")
    assert re.search("Good news.*said by Cho on Feb 1.*Morning all.*said by Ana", page)
    for elsewhere in ("me", ops):
        page = await ana.read(f"{elsewhere}/review")
        assert ("light themes" in page, "Morning all" in page, "Gitea" in page) == (True, False, False)

    chat.clock.advance(minutes=1)
    await chat.after(chat.platform.join("eng", "eve", "Eve", history=False))
    assert "Nothing to review" in await (await screen.sign_in("eve")).read(f"{eng}/review")
    await chat.dm("cho", "/memory set history off")
    assert "Good news" not in await ana.read(f"{eng}/review")


async def test_keeping_and_making_a_rule_and_undoing_that(chat, ana):
    review = f"{await place_of(chat, 'eng')}/review"
    rabbit = await overheard(chat, "ana", "I have a rabbit named Clover.")
    gitea = await overheard(chat, "cho", "We have decided to use Gitea for our code.")
    page = await send(ana, review, f"rule {gitea.id}:1", rabbit)
    assert ("Made 1 rule" in words(page), ticked(page)) == (True, {rabbit.id})
    assert gitea.id in [
        memory.id for memory in (await chat.core.reading.recall(await chat.view("ben", "eng"), None)).standing
    ]
    assert "Nothing to review" in words(await send(ana, review, "keep", rabbit))
    assert {memory.origin for memory in await chat.memories()} == {Origin.ASKED}

    assert "Gitea" in words(await ana.post(undo_path(page), **{"from": f"/{review}"}))
    assert [(m.kind, m.origin) for m in await chat.memories() if m.id == gitea.id] == [(Kind.FACT, Origin.LEARNED)]


async def test_what_is_rejected_is_not_learned_again_until_it_is_asked_for(chat, ana):
    gitea = await overheard(chat, "cho", "We have decided to use Gitea for our code.")
    rabbit = await overheard(chat, "ana", "I have a rabbit named Clover.")
    page = await send(ana, f"{await place_of(chat, 'eng')}/review", "reject", gitea, rabbit)
    assert "Rejected 2 memories" in words(page)
    await overheard(chat, "ben", "We decided to use Gitea for our code.")
    await overheard(chat, "ana", "I have a rabbit named Clover.", "ops")
    assert await chat.texts() == []

    await overheard(chat, "cho", "We have decided to use Forgejo for our code.")
    await overheard(chat, "dev", "We have decided to use Gitea for our code.", "ops")
    await saved(chat, "ana", "I have a rabbit named Clover")
    assert len(await chat.texts()) == 3


@any_store
@pytest.mark.parametrize(
    ("button", "left"),
    [("Keep the later one", ["Porto"]), ("Keep the earlier one", ["Leeds"]), ("Keep both", ["Leeds", "Porto"])],
)
async def test_a_contradiction_is_settled_and_is_back_after_undo(chat, ana, button, left):
    await saved(chat, "ana", "I live in Leeds")
    chat.clock.advance(minutes=1)
    await chat.dm("ana", "I live in Porto.")
    await chat.settle()
    learned = (await chat.memories())[-1]
    assert "Settle 1 that disagrees" in await ana.read("me/review")
    assert "Settle that on" in words(await send(ana, "me/review", "keep", learned))

    before = await ana.get("me/cleanup")
    page = await press(ana, before, button)
    assert ("All tidy" in words(page), re.findall("Leeds|Porto", str(await chat.texts()))) == (True, left)
    assert "Nothing was changed" in words(await press(ana, before, "Keep the earlier one"))
    page = await ana.post(undo_path(page), **{"from": "/me/cleanup"})
    assert re.search("What I was told.*Leeds.*What I heard later.*Porto", words(page))


@any_store
async def test_only_what_tidy_proposes_is_merged(chat, ana):
    van, cat, _ = await notes(chat)
    await ana.post(f"me/memory/{cat.id}/edit", text="The van is red and is parked in bay 4", revision=1, replacing="-")
    before = await ana.get("me/cleanup")
    wrong = await ana.post("me/merge", _do=f"merge {cat.id}:2 {van.id}:1")
    assert ("Nothing was changed" in words(wrong), len(await chat.texts())) == (True, 3)
    assert "Merged 1 pair" in words(await press(ana, before, "Merge"))
    assert await chat.texts(State.FORGOTTEN) == [van.text]
    await ana.post(undo_path(await ana.get("me/cleanup")))
    assert len(await chat.texts()) == 3


@any_store
async def test_a_merge_that_is_turned_down_is_proposed_again_only_after_a_change(chat, ana):
    van, cat, _ = await notes(chat)
    await ana.post(f"me/memory/{cat.id}/edit", text="The van is red and is parked in bay 4", revision=1, replacing="-")
    page = await press(ana, await ana.get("me/cleanup"), "Keep both")
    assert ("All tidy" in words(page), len(await chat.texts())) == (True, 3)
    chat.clock.advance(minutes=1)
    await chat.core.index.rename(await chat.view("ana"), van.id, "Our van")
    assert "no two memories" in (await chat.dm("ana", "/memory tidy")).text
    await ana.post(f"me/memory/{cat.id}/edit", text="The van is red and is parked in bay 5", revision=2, replacing="-")
    assert "Said twice" in await ana.read("me/cleanup")


async def departure(chat):
    await saved(chat, "dev", "scope:workspace The office opens at 8", "ops")
    await saved(chat, "dev", "scope:workspace The canteen closes at 14:00", "ops")
    await saved(chat, "ben", "scope:group The door is blue", "eng")
    await saved(chat, "ben", "scope:group The office opens at 9", "eng")


@any_store
@pytest.mark.parametrize(("button", "left"), [("Archive", ["8"]), ("Keep both", ["8", "9"])])
async def test_a_groups_value_is_shown_beside_the_workspaces_until_it_is_settled(chat, ana, button, left):
    await departure(chat)
    before = await ana.get(f"{await place_of(chat, 'eng')}/cleanup")
    assert re.findall(r"opens at \d|canteen|door", words(before)) == ["opens at 8", "opens at 9"]
    assert "All tidy" in words(await press(ana, before, button))
    assert re.findall(r"opens at (\d)", str(await chat.texts())) == left


@any_store
async def test_a_full_clean_up_shows_each_pair_only_where_both_sides_may_be_seen(chat, screen, ana):
    await departure(chat)
    await saved(chat, "ana", "I live in Leeds")
    chat.clock.advance(minutes=1)
    await chat.dm("ana", "I live in Porto.")
    await saved(chat, "cho", "scope:group We use Forgejo for our code", "eng")
    await overheard(chat, "cho", "We have decided to use Gitea for our code.")
    van, cat, _ = await notes(chat)
    await ana.post(f"me/memory/{cat.id}/edit", text="The van is red and is parked in bay 4", revision=1, replacing="-")
    ben, eng, ops = await screen.sign_in("ben"), await place_of(chat, "eng"), await place_of(chat, "ops")

    async def seen(visitor, place):
        return set(re.findall("Leeds|Porto|van|Forgejo|Gitea|at 8|at 9", await visitor.read(f"{place}/cleanup")))

    assert await seen(ana, "me") == {"Leeds", "Porto", "van"}
    assert await seen(ana, eng) == await seen(ben, eng) == {"Forgejo", "Gitea", "at 8", "at 9"}
    assert await seen(ana, ops) == await seen(ben, "me") == set()
    assert "no longer here" in words(await ben.post("me/spare", _do=f"both {van.id}:1 {cat.id}:2"))
    chat.platform.outsiders.add("ben")
    chat.clock.advance(minutes=11)
    assert await seen(ben, eng) == {"Forgejo", "Gitea"}


@any_store
@pytest.mark.parametrize(
    ("scope", "deed", "shelf"),
    [("private", "move", "public"), ("group", "forget", ""), ("workspace", "archive", "")],
)
async def test_a_double_tap_changes_several_once_and_one_undo_reverses_all(chat, ana, scope, deed, shelf):
    group = None if scope == "private" else "eng"
    *picked, _ = before = await notes(chat, f"kind:fact scope:{scope}", group)
    place = await place_of(chat, "eng") if scope == "group" else "me"
    form = {"csrf": ana.csrf, "_do": deed, "shelf": shelf} | ticks(*picked)
    taps = await asyncio.gather(*(ana.http.post(f"{place}/several", data=form, follow_redirects=False) for _ in "12"))
    assert len({tap.headers["set-cookie"] for tap in taps}) == 1
    page = await ana.get(taps[1].headers["location"].removeprefix("/screen/"))
    assert ("2 memories." in words(page), [m.revision for m in await chat.memories(None)]) == (True, [2, 2, 1])

    for _ in "12":
        assert "Undone, for 2 memories" in words(await ana.post(undo_path(page), csrf=ana.csrf))
    assert [(m.text, m.shelf) for m in await chat.memories()] == [(m.text, m.shelf) for m in before]


@any_store
async def test_search_results_are_archived_and_restored_where_they_were_ticked(chat, ana):
    van, *_ = await notes(chat)
    page = await send(ana, "me/search", "archive", van, search="van")
    assert ("Archived 1 memory" in words(page), field(page, "q")) == (True, "van")
    assert "Restored 1 memory" in words(await press(ana, await ana.get("me/removed"), "Restore"))
    assert await chat.texts() == list(FACTS)


@any_store
async def test_a_twin_that_goes_with_another_tick_counts_as_forgotten(chat, ana):
    twin = await overheard(chat, "ana", "I have a rabbit named Clover.")
    asked = await saved(chat, "ana", "scope:public My rabbit is named Clover")
    page = words(await send(ana, f"{await place_of(chat, 'eng')}/memories", "forget", asked, twin))
    assert ("Forgot 2 memories" in page, "Not done" in page, await chat.texts()) == (True, False, [])


@any_store
async def test_a_stale_page_leaves_what_has_changed_and_keeps_its_tick(chat, ana):
    van, cat, _ = await notes(chat)
    theirs = await saved(chat, "ben", "I am allergic to kiwi")
    await chat.dm("ana", f"/memory correct #{van.id} => The van is blue")
    page = await send(ana, "me/notes", "forget", van, cat, theirs)
    assert f"Forgot 1 memory. Not done for #{van.id}: That memory has changed since" in words(page)
    assert (ticked(page), "kiwi" in page.text, await chat.texts(State.FORGOTTEN)) == ({van.id}, False, [cat.text])


async def test_undo_takes_a_mixed_batch_back_and_never_anothers_later_change(chat, screen, ana):
    eng = await place_of(chat, "eng")
    ours = await saved(chat, "ben", "scope:group The door is blue", "eng")
    own = await saved(chat, "ana", "scope:public I play the oboe")
    undo = undo_path(await send(ana, f"{eng}/memories", "forget", ours, own))
    assert "nothing of yours" in words(await (await screen.sign_in("ben")).post(undo))
    await ana.post(undo)
    assert await chat.texts() == [ours.text, own.text]

    undo = undo_path(await send(ana, f"{eng}/memories", "archive", *await chat.memories()))
    await chat.mention("ben", "eng", f"/memory forget #{ours.id}")
    before = await chat.memories(None)
    assert "undoing would lose that" in words(await ana.post(undo))
    assert await chat.memories(None) == before


@any_store
async def test_an_undo_that_publishes_again_says_so_before_and_after(chat, ana):
    await send(ana, "me/notes", "move", await saved(chat, "ana", "scope:public I play the oboe"), shelf="private")
    page = await ana.get("me/cleanup")
    assert "Undoing it changes who can see it, back to: Public" in words(page)
    assert "Who can see it now: Public" in words(await ana.post(undo_path(page), **{"from": "/me/cleanup"}))


@any_store
async def test_undo_puts_nothing_back_in_a_group_that_one_has_left(chat, ana):
    eng = await place_of(chat, "eng")
    memory = await saved(chat, "ana", "scope:group The door is blue", "eng")
    undo = undo_path(await send(ana, f"{eng}/memories", "move", memory, shelf="private"))
    await chat.after(chat.platform.leave("eng", "ana"))
    assert "Nothing was changed" in words(await ana.post(undo.replace(eng, "me")))
    assert [memory.scope for memory in await chat.memories()] == [Scope.PRIVATE]


@any_store
async def test_ticks_outlast_a_refusal_a_change_of_language_and_a_lapse(chat, ana):
    van, cat, _ = before = await notes(chat)
    form = ticks(van, cat) | {"from": "/me/notes"}
    for _ in "12":
        page = await ana.post("me/several", csrf=ana.csrf, _do="move", **form)
        assert ("Choose where to move it" in words(page), ticked(page)) == (True, {van.id, cat.id})
    page = await ana.post("keep", locale="fr", shelf="public", **form)
    assert (ticked(page), 'value="public" selected' in page.text) == ({van.id, cat.id}, True)
    chat.clock.advance(hours=3)
    await ana.post("me/several", csrf=ana.csrf, _do="forget", **form)
    assert ticked(await ana.http.post(await ask_for_link(chat, "ana"))) == {van.id, cat.id}
    assert await chat.memories() == before


@any_store
async def test_ticks_outlast_a_platform_that_cannot_say_who_is_a_member(chat, ana):
    memory, page = await saved(chat, "ben", "scope:group The door is blue", "eng"), await place_of(chat, "eng")
    await chat.after(chat.platform.set_membership_down(True))
    assert (await ana.post("keep", **{"from": f"/{page}/memories"} | ticks(memory))).status_code == 404
    await chat.after(chat.platform.set_membership_down(False))
    assert ticked(await ana.get(f"{page}/memories")) == {memory.id}


@any_store
@pytest.mark.parametrize("settings", [{"limits": {"admins_only": True}}])
async def test_who_may_not_change_a_shelf_gets_no_tick_and_changes_nothing(chat, ana):
    await chat.join("eng", "root", admin=True)
    memory = await saved(chat, "root", "scope:group The door is blue", "eng")
    page = f"{await place_of(chat, 'eng')}/memories"
    assert "_pick-" not in (await ana.get(page)).text
    for deed in ("keep", "rule", "reject", "archive", "forget", "move"):
        assert "not yours to change" in words(await send(ana, page, deed, memory, shelf="public"))
    assert (await send(ana, page, "erase", memory)).status_code == 400
    assert await chat.memories() == [memory]


@any_store
async def test_a_memory_whose_id_reads_as_a_password_can_be_ticked(chat, ana, monkeypatch):
    monkeypatch.setattr("memory.store.memories.random_id", lambda: "pw78vz")

    await send(ana, "me/notes", "forget", await saved(chat, "ana", FACTS[0]))

    assert await chat.texts() == []
