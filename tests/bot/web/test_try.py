"""Trying a question."""

import html
import re

import pytest
from sqlalchemy import select

from memory.store.schema import metadata
from tests.bot.conversation.provider import open_talk
from tests.bot.web.support import open_screen, place_of, saved, words


def answer(page):
    return html.unescape(re.search(r'id="answer"[^>]*>(.*?)</p>', page.text, re.DOTALL)[1])


async def store(chat):
    """Every row, but for the memberships that any page confirms."""
    tables = [table for table in metadata.sorted_tables if table.name != "memberships"]
    return {table.name: sorted(map(repr, await chat.core.db.reader.all(select(table)))) for table in tables}


@pytest.fixture
async def team(chat):
    await saved(chat, "ben", "scope:group We release on Tuesdays", "eng")
    await saved(chat, "ben", "scope:local kind:duty I look after Kubernetes", "eng")
    await saved(chat, "ana", "type:travel from:2027-08-12 until:2027-08-19 Hiking in Norway")
    await saved(chat, "ana", "I am allergic to walnuts")
    await chat.talk("cho", "eng", "The projector cable is in the blue cupboard", thread="other")
    await chat.talk("cho", "eng", "打印机在三楼的茶水间", thread="other")
    await chat.settle()
    return await place_of(chat, "eng")


async def test_the_answer_is_chats_own_and_nothing_is_recorded_changed_or_sent(chat, ana, team):
    cases = [
        ("eng", "Where is the projector cable?", "blue cupboard"),
        ("eng", "Who owns Kubernetes?", "look after"),
        ("eng", "打印机在哪里？", "三楼"),
        ("eng", "What do you know about releases?", "Tuesdays"),
        ("eng", "What did I miss today?", ""),
        ("eng", "/memory index", "release"),
        ("eng", "What am I allergic to?", "nothing"),
        ("ops", "When do we release?", "nothing"),
        (None, "When am I hiking in Norway?", "Aug 12"),
        (None, "hello", "I am here"),
    ]
    for group, question, expected in cases:
        before, sent = await store(chat), len(chat.platform.sent)
        tried = answer(await ana.get(f"{await place_of(chat, group) if group else 'me'}/try", q=question))
        assert (await store(chat), len(chat.platform.sent)) == (before, sent), question
        assert (tried, expected in tried) == ((await chat.mention("ana", group, question)).text, True)
        await chat.settle()


@pytest.mark.any_store
async def test_no_wording_of_a_change_makes_one(chat, ana, team):
    await chat.mention("ana", "eng", "/memory erase all")
    before = await store(chat)
    for said in [
        "yes",
        "Remember that the door is blue",
        "We release on Thursdays now",
        "delete the release day",
        "/memory set learning off",
        "/memory new",
        "/memory screen",
        "リリースの曜日を忘れて",
        "Ben is leaving, give his duties to Cho",
    ]:
        await ana.read(f"{team}/try", q=said)
        assert await store(chat) == before, said
    assert "as a command" in await ana.read("me/try", q="Forget that I am allergic to walnuts")


@pytest.mark.any_store
async def test_it_says_why_each_thing_was_or_was_not_used(chat, ana, team):
    await saved(chat, "ana", "kind:style Answer briefly")
    await chat.dm("ana", f"/memory archive #{(await saved(chat, 'ana', 'I am allergic to penicillin')).id}")
    page = await ana.read("me/try", q="What am I allergic to?")
    assert re.search(" Used .*walnuts .* in common: allergic Standing.* Answer briefly .* Not used ", page)
    assert re.search("Hiking in Norway [^#]* It is not in use today", page)
    assert ("1 memory on this subject was forgotten or archived" in page, "penicillin" in page) == (True, False)
    assert "Its days are the ones" in await ana.read("me/try", q="What am I doing on August 14?")
    page = await ana.read(f"{team}/try", q="Where is the projector cable?")
    assert re.search("Used .*The projector cable [^#]* said by Cho on Feb 1, 2027 Words in common: projector", page)
    await chat.talk("cho", "eng", "Heads up, the release has moved to Thursday from now on")
    await chat.settle()
    page = await ana.read(f"{team}/try", q="When do we release?")
    assert re.search("Used .*Thursday .*Tuesdays [^#]* shown as the earlier value", page)


@pytest.mark.any_store
async def test_what_the_asker_may_not_see_makes_no_difference_to_the_page(chat, ana):
    eng, question = await place_of(chat, "eng"), "What is Ben's locker code?"
    before = [await ana.read(f"{place}/try", q=question) for place in (eng, "me")]
    await saved(chat, "ben", "My locker is number 41")
    await chat.dm("ben", f"/memory forget #{(await saved(chat, 'ben', 'scope:public My locker is red')).id}")
    await chat.talk("dev", "ops", "Ben's locker is the one by the door")
    await chat.settle()
    assert [await ana.read(f"{place}/try", q=question) for place in (eng, "me")] == before


@pytest.mark.any_store
async def test_with_a_model_it_writes_the_answer_unless_another_site_asks(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat, open_screen(chat) as screen:
        await saved(chat, "ana", "I am allergic to walnuts")
        ana = await screen.sign_in("ana")
        chat.model.script.append("Stay away from walnuts.")
        question, before, sent = {"q": "What am I allergic to?"}, await store(chat), len(chat.platform.sent)
        page = await ana.http.get("me/try", params=question, headers={"sec-fetch-site": "cross-site"})
        assert "walnuts" not in page.text
        page = await ana.get("me/try", **question)
        assert (answer(page), "Words in common: allergic" in words(page)) == ("Stay away from walnuts.", True)
        changed = [table for table, rows in (await store(chat)).items() if rows != before[table]]
        assert (changed, len(chat.platform.sent)) == (["model_usage"], sent)  # The operator pays for it.
