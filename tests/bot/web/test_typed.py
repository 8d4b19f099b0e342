"""No form loses what was typed."""

import re

import pytest

from tests.bot.web.support import ask_for_link, field, saved, words

pytestmark = pytest.mark.any_store

TRIP = {"text": "Flying to Oslo", "start": "2027-03-10", "title": "The wedding", "address": "4 Mill Lane"}
FORM = TRIP | {"dated": "true", "shelf": "public", "from": "/me/new?dated=1"}


def holds(page, fields):
    return {name: field(page, name) for name in fields} == fields


async def lapsed(chat, visitor, path, **form):
    chat.clock.advance(hours=3)
    return await visitor.post(path, csrf=visitor.csrf, **form)


async def test_after_a_lapse_signing_in_on_any_device_leads_back_to_the_form(chat, screen, ana):
    page = await lapsed(chat, ana, "me/new", **FORM)
    assert (page.status_code, field(page, "text").splitlines()) == (401, list(TRIP.values()))
    assert chat.files_holding("Mill Lane") == []
    assert "Oslo" not in (await screen.stranger().http.post(await ask_for_link(chat, "ben"))).text

    phone = screen.stranger()
    page = await phone.http.post(await ask_for_link(chat, "ana"))
    assert holds(page, TRIP)
    assert re.findall(r'value="(\w+)"(?: required)? checked', page.text) == ["public", "true"]
    assert ("Nothing was saved yet" in words(page), await chat.texts()) == (True, [])
    assert "Oslo" not in (await phone.get("me/new")).text


async def test_a_form_of_the_last_session_comes_back_filled_in_and_changes_nothing(chat, ana):
    old = ana.csrf
    chat.clock.advance(hours=3)
    await ana.enter(await ask_for_link(chat, "ana"))
    assert holds(await ana.post("me/new", csrf=old, **FORM), TRIP)
    assert await chat.texts() == []


@pytest.mark.parametrize("ending", ["sign out", "erase all"])
async def test_nothing_typed_outlasts(chat, screen, ana, ending):
    await lapsed(chat, ana, "me/new", **FORM)
    if ending == "sign out":
        await ana.post("leave", csrf=ana.csrf)
    else:
        await chat.dm("ana", "/memory erase all")
        await chat.dm("ana", "yes")
    page = await screen.stranger().http.post(await ask_for_link(chat, "ana"))
    assert (page.url.path, "not saved" in words(page)) == ("/screen/me/about", False)


async def test_a_change_of_language_keeps_each_kind_of_field_but_no_secret(chat, ana):
    memory = await saved(chat, "ana", "I live in Leeds")
    pages = {
        "/me/new": TRIP,
        f"/me/memory/{memory.id}/edit": {"text": "I live in York", "revision": "1"},
        "/me/index": {f"name-{memory.id}": "Home", f"hint-{memory.id}": "post"},
        "/me/settings": {"timezone": "Lisb"},
    }
    for path, fields in pages.items():
        page = await ana.post("keep", locale="fr", search="kiw", **fields, **{"from": path})
        assert (page.url.path, 'lang="fr">\n<head>' in page.text) == (f"/screen{path}", True)
        assert holds(page, fields | {"q": "kiw"})
    page = await ana.post("keep", text="my password is hunter22!x", kind="nonsense", **{"from": "/me/new"})
    assert (page.status_code, "hunter22" in page.text) == (200, False)
    assert await chat.memories() == [memory]


@pytest.mark.parametrize("settings", [{"limits": {"about_me_characters": 30}}])
async def test_a_text_waits_while_room_is_made_for_it(chat, ana):
    old = await saved(chat, "ana", "kind:profile I am allergic to kiwi")
    form = {"text": "I am fond of long walks", "kind": "profile", "shelf": "private", "from": "/me/new"}
    assert "I keep what you typed meanwhile" in words(await ana.post("me/new", **form))
    page = await ana.post(f"me/memory/{old.id}/forget", revision=1, **{"from": f"/me/memory/{old.id}"})
    back = re.search(r'href="/screen/([^"]+)">Go back to what you have not saved', page.text)[1]
    assert field(await ana.get(back), "text") == form["text"]
    assert "not saved" not in words(await ana.post("me/new", **form))
    assert await chat.texts() == [form["text"]]


async def test_a_refused_name_comes_back_in_its_row_with_its_hint(chat, ana):
    id = (await saved(chat, "ana", "I live in Leeds")).id
    fields = {f"name-{id}": " ", f"hint-{id}": "for parcels"}
    page = await ana.post(f"me/index/{id}/rename", **fields)
    assert (page.status_code, "An entry needs a name" in words(page), holds(page, fields)) == (422, True, True)
    assert "<details open>" in page.text


async def test_a_form_for_what_is_gone_hands_every_field_back(chat, ana):
    page = await ana.post("me/memory/zzzzzz/edit", **FORM)
    assert (page.status_code, field(page, "text").splitlines()) == (404, list(TRIP.values()))
