"""Settings, export and erasing everything."""

import pytest

from tests.bot.web.support import field, place_of, saved, words

pytestmark = pytest.mark.any_store


async def preferences(chat):
    return (await chat.view("ana")).asker.preferences


async def test_settings_are_read_and_confirmed_as_in_chat(chat, ana):
    await ana.get("language/ja")
    page = await ana.post("me/settings", timezone="Tokyo", gender="female", learning="off", language="fr")
    now = await preferences(chat)
    assert (now.timezone, now.gender, now.learning, now.language) == ("Asia/Tokyo", "female", False, "fr")
    assert " ".join((await chat.dm("ana", "/memory set learning off")).text.split()) in words(page)
    await ana.post("me/settings", timezone="", _timezone="Asia/Tokyo")
    assert (await preferences(chat)).timezone is None


async def test_one_bad_value_saves_none_and_all_come_back(chat, ana):
    before = await preferences(chat)
    page = await ana.post("me/settings", timezone="Atlantis", gender="male")
    assert (page.status_code, field(page, "timezone"), '"male" selected' in page.text) == (422, "Atlantis", True)
    assert await preferences(chat) == before


async def test_an_old_page_does_not_turn_back_on_what_was_turned_off_since(chat, ana):
    was = field(await ana.get("me/settings"), "_learning")
    await chat.dm("ana", "/memory set learning off")
    await ana.post("me/settings", learning=was, _learning=was, gender="male")
    assert ((await preferences(chat)).learning, (await preferences(chat)).gender) == (False, "male")


@pytest.mark.parametrize("settings", [{"limits": {"window_messages": 2}}])
async def test_turning_history_off_asks_before_it_wipes(chat, ana):
    for text in ("The quinces are ripe", "ok", "thanks"):
        await chat.talk("ana", "eng", text)
    assert "cannot be undone" in words(await ana.post("me/settings", history="off"))
    assert ((await preferences(chat)).history, bool(chat.files_holding("quinces"))) == (True, True)
    await ana.post("me/settings", history="off", confirmed="true")
    assert ((await preferences(chat)).history, chat.files_holding("quinces")) == (False, [])


@pytest.mark.parametrize("group", [None, "eng"])
async def test_the_export_is_the_file_that_chat_sends(chat, ana, group):
    await saved(chat, "ana", "I am allergic to kiwi")
    await saved(chat, "ben", "scope:group The door is blue", "eng")
    place = await place_of(chat, group) if group else "me"
    download = await ana.post(f"{place}/export", format="markdown")
    await chat.mention("ana", group, "/memory export markdown")
    [file] = [file for sent in chat.platform.sent for file in sent.reply.files]
    assert (download.content, file.name in download.headers["content-disposition"]) == (file.content, True)
    assert ("kiwi" in download.text, "door" in download.text) == (not group, bool(group))


async def test_another_groups_export_is_not_there(chat, screen):
    ben = await screen.sign_in("ben")
    assert (await ben.post(f"{await place_of(chat, 'ops')}/export", format="json")).status_code == 404


async def test_erasing_everything_asks_and_then_leaves_nothing_of_theirs(chat, screen, ana):
    await saved(chat, "ana", "I am allergic to kumquats")
    await saved(chat, "ana", "scope:group The door is blue", "eng")
    await ana.post("me/settings", timezone="Tokyo", gender="female")
    phone = await screen.sign_in("ana")
    assert "cannot be undone" in words(await ana.post("me/erase-all"))
    assert chat.files_holding("kumquats")

    page = await ana.post("me/erase-all", confirmed="true")
    assert ("I have erased all" in words(page), "storage" in page.headers["clear-site-data"]) == (True, True)
    assert (chat.files_holding("kumquats"), await chat.texts()) == ([], ["The door is blue"])
    assert ((await preferences(chat)).timezone, (await phone.get("me/about")).status_code) == (None, 401)
