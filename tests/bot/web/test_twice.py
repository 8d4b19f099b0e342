"""Forms that are sent twice."""

import asyncio

import pytest

from tests.bot.web.support import ask_for_link, field, open_screen, saved, words


@pytest.mark.parametrize(
    ("path", "fields", "confirmation"),
    [
        ("new", {"text": "I take oat milk", "shelf": "private"}, "Saved as"),
        ("memory/{}/edit", {"text": "I am allergic to mango"}, "Updated"),
        ("memory/{}/move", {"shelf": "public"}, "Moved"),
        ("memory/{}/archive", {}, "Archived"),
        ("memory/{}/forget", {}, "Forgot"),
        ("memory/{}/erase", {}, "Erased"),
        ("index/{}/unlist", {}, "is off the index"),
    ],
)
async def test_a_form_sent_again_makes_one_change_and_says_so(chat, ana, path, fields, confirmation):
    memory = await saved(chat, "ana", "I am allergic to kiwi")
    path, form = "me/" + path.format(memory.id), {"csrf": ana.csrf, "revision": 1} | fields
    at_once = await asyncio.gather(*(ana.http.post(path, data=form, follow_redirects=False) for _ in range(3)))
    assert len({(answer.headers["location"], answer.headers["set-cookie"]) for answer in at_once}) == 1
    assert confirmation in words(await ana.post(path, **form))
    changed = await chat.memories(None)
    assert changed != [memory]
    assert all(each.revision <= 2 for each in changed)

    chat.clock.advance(minutes=5)
    assert "That was already done" in words(await ana.post(path, **form))
    assert await chat.memories(None) == changed


async def test_an_old_form_does_not_bring_back_what_was_erased_since(chat, ana):
    form = {"csrf": ana.csrf, "text": "I take oat milk", "shelf": "private"}
    await ana.post("me/new", **form)
    await ana.post(f"me/memory/{(await chat.memories())[0].id}/erase", revision=1)
    assert "oat milk" not in (await ana.post("me/new", **form)).text
    assert await chat.memories(None) == []


async def test_another_server_on_the_same_store_does_not_repeat_it(chat, ana):
    memory = await saved(chat, "ana", "I am allergic to kiwi")
    path, form = f"me/memory/{memory.id}/move", {"csrf": ana.csrf, "revision": 1, "shelf": "public"}
    await ana.post(path, **form)
    async with open_screen(chat) as second:
        there = second.stranger()
        there.http.cookies.update(ana.http.cookies)
        assert "That was already done" in words(await there.post(path, **form))


async def test_a_form_that_was_turned_down_is_judged_afresh(ana):
    form = {"csrf": ana.csrf, "text": " ", "shelf": "private"}
    assert [(await ana.post("me/new", **form)).status_code for _ in range(2)] == [422, 422]


async def test_each_page_has_a_token_of_its_own(ana):
    assert field(await ana.get("me/new"), "csrf") != field(await ana.get("me/new"), "csrf")


async def test_a_links_page_signs_in_each_time_it_is_sent_and_no_other_page_does(chat, screen):
    link = await ask_for_link(chat, "ana")
    ours, theirs = [{"opener": field(await screen.stranger().get(link), "opener")} for _ in range(2)]
    pages = await asyncio.gather(*(screen.stranger().http.post(link, data=ours) for _ in range(2)))
    assert [page.status_code for page in pages] == [200, 200]
    assert (await screen.stranger().http.post(link, data=theirs)).status_code == 410
    await screen.stranger().post("leave", csrf=field(pages[0], "csrf"))
    assert (await screen.stranger().http.post(link, data=ours)).status_code == 410
