"""A group's page of people, and a handover."""

import asyncio
import re

import pytest

from tests.bot.web.support import field, place_of, saved, words

pytestmark = pytest.mark.any_store

DUTIES = {"Ben owns billing", "Ben owns search", "Cho owns the VPN"}


@pytest.fixture
async def eng(chat):
    for text in sorted(DUTIES):
        await saved(chat, "ana", text, "eng")
    return await place_of(chat, "eng")


async def handover_of(chat, eng, user):
    return f"{eng}/people/{(await chat.core.directory.person('test', user)).key}/handover"


def form_of(page):
    ticked = re.findall(r'name="(_give-\w+)" value="1" checked', page.text)
    return {"csrf": field(page, "csrf"), "_to": field(page, "_to")} | dict.fromkeys(ticked, "1")


async def test_the_page_tells_who_owns_what_who_is_away_and_who_has_left(chat, ana, eng):
    await chat.talk("ben", "eng", "I'm on leave from 1 to 5 February, ask Ana in the meantime")
    await saved(chat, "ana", "I am on holiday from 2 to 9 February")
    await chat.talk("ana", "ops", "I'm off from 3 to 4 February")
    await chat.after(chat.platform.leave("eng", "cho"))
    await chat.settle()

    away, owners = (await ana.read(f"{eng}/people")).split("Who owns what ")[-2:]

    assert re.search("Ben Away now .*Feb.* Covered by Ana", away)
    assert not re.search("holiday|I'm off", away + owners)
    assert re.search("Ben Away now .*Ben owns billing.* Cho Has left this group .*Cho owns the VPN", owners)


async def test_the_search_finds_a_duty_or_a_member_and_no_outsider(chat, ana, eng):
    for q, held in (("bill", {"Ben owns billing"}), ("cho", {"Cho owns the VPN"}), ("<@dev>", set())):
        page = await ana.read(f"{eng}/people", q=q)
        assert ({duty for duty in DUTIES if duty in page}, "Dev" in page) == (held, False)
    assert "nothing that Ana owns" in await ana.read(f"{eng}/people", q="me")


async def test_a_handover_is_shown_first_and_made_once_of_what_is_ticked(chat, ana, eng):
    path = await handover_of(chat, eng, "ben")
    page = await ana.get(path, q="Cho")
    assert ("Cho owns billing" in words(page), set(await chat.texts())) == (True, DUTIES)
    form = form_of(page)
    form.popitem()

    pages = await asyncio.gather(*(ana.post(path, **form) for _ in range(2)))

    assert all(re.search("Handed from Ben to Cho.*Ben still has 1 item", words(page)) for page in pages)
    assert set(await chat.texts()) == {"Ben owns billing", "Cho owns search", "Cho owns the VPN"}
    await ana.post(re.search(r"/screen/(\S+/undo/\w+)", pages[0].text)[1])
    assert set(await chat.texts()) == DUTIES


async def test_nothing_is_handed_over_that_has_changed_since_it_was_shown(chat, ana, eng):
    path = await handover_of(chat, eng, "ben")
    form = form_of(await ana.get(path, q="Cho"))
    await chat.mention("cho", "eng", "/memory correct Ben owns search => Ben owns search and ranking")
    before = await chat.texts()

    page = await ana.post(path, **form)

    assert ("has changed meanwhile" in words(page), await chat.texts()) == (True, before)
    assert (field(page, "question"), len(form_of(page))) == ("Cho", len(form) - 1)


async def test_a_handover_names_no_outsider_and_gives_them_nothing(chat, screen, ana, eng):
    path = await handover_of(chat, eng, "ben")
    form = form_of(await ana.get(path, q="Cho"))
    await chat.after(chat.platform.leave("eng", "cho"))
    pages = [await ana.get(path, q="<@dev>"), await ana.get(await handover_of(chat, eng, "dev"))]
    pages += [await ana.post(path, **form), await ana.post(path, **form | {"_to": "<@dev>"})]
    assert not any("Dev" in page.text for page in pages)
    assert (await (await screen.sign_in("dev")).get(path)).status_code == 404
    assert set(await chat.texts()) == DUTIES


async def test_namesakes_are_asked_about_and_the_ticks_outlast_a_change_of_language(chat, ana, eng):
    await chat.after(chat.platform.join("eng", "cho2", "Cho"))
    path = await handover_of(chat, eng, "ben")
    assert "Whom do you mean?" in await ana.read(path, q="Cho")
    form = form_of(await ana.get(path, q="<@cho2>"))
    form.popitem()
    page = await ana.post("keep", **form, question="Cho", locale="ja", **{"from": f"/{path}"})
    assert form_of(page) | {"csrf": form["csrf"]} == form
