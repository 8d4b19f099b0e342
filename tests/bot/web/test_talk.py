"""Searching a group's talk, and remembering or forgetting what is found."""

import asyncio
import re

import pytest

from memory.model import Scope
from tests.bot.web.support import field, place_of, saved, words

pytestmark = pytest.mark.any_store

STAGING = "The staging server is called bluebird"


@pytest.fixture
async def eng(chat):
    return await place_of(chat, "eng")


async def first_found(visitor, eng, q):
    """The path of the first result, and what its forms would send."""
    page = await visitor.get(f"{eng}/talk", q=q)
    path = re.search(r'/screen/(\S+/talk/\d+)/remember"', page.text)[1]
    return path, {"csrf": field(page, "csrf"), "revision": field(page, "revision"), "q": q}


async def test_a_result_has_its_author_time_context_and_link(chat, ana, eng, monkeypatch):
    monkeypatch.setattr(chat.platform, "link", lambda at, id: f"https://chat.test/{at.id}/{id}")
    await chat.talk("cho", "eng", "where do I try my branch?")
    await chat.talk("ben", "eng", STAGING, id="7")
    await chat.talk("cho", "eng", "thanks <@ben>, that worked")
    await chat.talk("dev", "ops", "Our staging server is called redwing")
    await chat.dm("ana", "my staging server is called goldfinch")

    page = await ana.get(f"{eng}/talk", q="staging")

    assert re.search(
        f"1 message found Cho where do I.* Ben .*2027 09:00 Open in the chat {STAGING} Cho thanks @?Ben", words(page)
    )
    assert 'href="https://chat.test/eng/7"' in page.text
    assert not re.search("redwing|goldfinch", page.text)
    assert (await ana.get("me/talk", q="staging")).status_code == 404


async def test_hidden_and_opted_out_talk_is_neither_found_nor_context_nor_reached_by_its_key(chat, screen, ana, eng):
    await chat.talk("ben", "eng", STAGING)
    path, form = await first_found(ana, eng, "staging")
    chat.clock.advance(minutes=5)
    await chat.after(chat.platform.join("eng", "eve", "Eve", history=False))
    chat.clock.advance(minutes=5)
    await chat.core.directory.set_preferences(await chat.core.directory.person("test", "cho"), history=False)
    await chat.talk("cho", "eng", "My staging server is called redwing")
    await chat.talk("ben", "eng", "The staging server restarts at noon")
    eve, dev = await screen.sign_in("eve"), await screen.sign_in("dev")

    assert "noon" in await eve.read(f"{eng}/talk", q="staging server")
    for visitor in (eve, dev):
        pages = [await visitor.get(f"{eng}/talk", q="staging server"), await visitor.get(f"{path}/forget")]
        pages += [await visitor.post(f"{path}/{deed}", revision=form["revision"]) for deed in ("remember", "forget")]
        assert not any(re.search("bluebird|redwing", page.text) for page in pages)
    assert await chat.memories() == []
    assert "bluebird" in await ana.read(f"{eng}/talk", q="staging")


async def test_remembering_twice_saves_once_and_leads_back_to_the_results(chat, ana, eng):
    await chat.talk("ben", "eng", STAGING, id="7")
    path, form = await first_found(ana, eng, "staging")

    pages = await asyncio.gather(*(ana.post(f"{path}/remember", **form) for _ in range(2)))

    [memory] = await chat.memories()
    assert (memory.scope, memory.text) == (Scope.GROUP, f"{STAGING} ― Ben")
    assert all(f"Saved as #{memory.id}" in words(page) for page in pages)
    assert f"Remembered as #{memory.id}" in words(pages[0])
    assert field(pages[0], "question") == "staging"
    assert (await chat.mention("cho", "eng", "remember this", reply_to="7")).outcome == "unchanged"


async def test_a_message_of_someone_who_turned_learning_off_is_theirs_alone_to_keep(chat, ana, eng):
    await chat.talk("ben", "eng", STAGING)
    await chat.core.directory.set_preferences(await chat.core.directory.person("test", "ben"), learning=False)
    path, form = await first_found(ana, eng, "staging")
    assert "Only its author" in words(await ana.post(f"{path}/remember", **form))
    assert await chat.memories() == []


@pytest.mark.parametrize(
    ("said", "asks", "answer"),
    [
        ("I think maybe the printer is on the third floor", "Save it anyway", {"insisted": "true"}),
        ("The offsite is on 03/04", "When do you mean?", {"number": "1"}),
    ],
)
async def test_a_doubt_is_asked_about_as_in_chat(chat, ana, eng, said, asks, answer):
    await chat.talk("ben", "eng", said)
    path, form = await first_found(ana, eng, said)
    page = await ana.post(f"{path}/remember", **form)
    assert (asks in words(page), field(page, "question"), await chat.memories()) == (True, said, [])
    assert "Saved as" in words(await ana.post(f"{path}/remember", **form, **answer))


async def test_a_contradiction_is_asked_about_before_anything_is_saved(chat, ana, eng):
    old = await saved(chat, "cho", "scope:group type:travel from:2027-05-02 until:2027-05-04 Team trip to Oslo", "eng")
    await chat.talk("ben", "eng", "Team trip to Oslo from March 2 to 4")
    path, form = await first_found(ana, eng, "Oslo")
    page = words(await ana.post(f"{path}/remember", **form))
    assert ("Keep both" in page, await chat.memories()) == (True, [old])
    await ana.post(f"{path}/remember", **form, replacing=old.id)
    assert await chat.texts() == ["Team trip to Oslo from March 2 to 4 ― Ben"]


async def test_forgetting_is_confirmed_first_and_holds_in_chat(chat, ana, eng):
    await chat.talk("ben", "eng", STAGING)
    path, form = await first_found(ana, eng, "staging")
    assert STAGING in await ana.read(f"{path}/forget")
    assert "bluebird" in (await chat.mention("cho", "eng", "what is the staging server called?")).text

    pages = await asyncio.gather(*(ana.post(f"{path}/forget", **form) for _ in range(2)))

    assert all("I will no longer quote it" in words(page) and "bluebird" not in page.text for page in pages)
    assert "bluebird" not in (await chat.mention("cho", "eng", "what is the staging server called?")).text
    assert "changed or gone" in words(await ana.post(f"{path}/remember", revision=form["revision"]))


async def test_a_memory_made_of_a_message_outlasts_it_and_takes_it_along_when_forgotten(chat, ana, eng):
    await chat.talk("ben", "eng", STAGING)
    await chat.talk("ben", "eng", "The build server is called redwing")
    for q in ("bluebird", "redwing"):
        path, form = await first_found(ana, eng, q)
        await ana.post(f"{path}/remember", **form)
    first, second = sorted(await chat.memories(), key=lambda memory: memory.key)

    assert f"#{second.id}, which stays" in await ana.read(f"{path}/forget")
    await ana.post(f"{path}/forget", **form)
    await ana.post(f"{eng}/memory/{first.id}/forget", revision=first.revision)

    assert await chat.memories() == [second]
    assert not re.search("bluebird|redwing", await ana.read(f"{eng}/talk", q="server"))


@pytest.mark.parametrize("deed", ["remember", "forget"])
async def test_a_message_that_was_edited_since_it_was_shown_is_left_alone(chat, ana, eng, deed):
    await chat.talk("ben", "eng", STAGING, id="7")
    path, form = await first_found(ana, eng, "staging")
    await chat.after(chat.platform.edit("ben", "7", "The staging server is called redwing", "eng"))
    page = words(await ana.post(f"{path}/{deed}", **form))
    assert ("changed or gone" in page, "redwing" in page, await chat.memories()) == (True, True, [])


async def test_the_search_outlasts_a_change_of_language(chat, ana, eng):
    await chat.talk("ben", "eng", STAGING)
    page = await ana.post("keep", question="staging", locale="fr", **{"from": f"/{eng}/talk"})
    assert (field(page, "question"), 'lang="fr"' in page.text, STAGING in words(page)) == ("staging", True, True)
