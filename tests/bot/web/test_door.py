import asyncio
import re

import pytest

from bot.language.wording import wording
from bot.web.screen import PAGES
from tests.bot.web.support import SITE, ask_for_link, field, saved, words


async def test_the_link_goes_to_the_asker_alone_and_is_kept_nowhere(chat, screen):
    response = await chat.mention("ana", "eng", "/memory screen")
    [private] = [sent for sent in chat.platform.sent if "/enter/" in sent.reply.text]
    assert (private.to.chat.is_group, private.to.user) == (False, "ana")
    assert "http" not in response.text
    link = re.search(r"http\S+", private.reply.text)[0]
    visitor = await screen.stranger().enter(link)
    assert chat.files_holding(link[-40:]) == chat.files_holding(visitor.http.cookies["omoide_session"]) == []


async def test_a_link_that_cannot_be_sent_is_said_so_and_opens_nothing(chat, screen, monkeypatch):
    refused = []

    async def closed_dm(user, reply):
        refused.append(re.search(r"http\S+", reply.text)[0])
        return False

    monkeypatch.setattr(chat.platform, "send_private", closed_dm)
    response = await chat.mention("ana", "eng", "/memory screen")
    assert (response.reason, "could not send" in response.text) == ("undelivered", True)
    assert (await screen.stranger().http.post(refused[0])).status_code == 410


async def test_a_preview_neither_uses_the_link_up_nor_learns_whose_it_is(chat, screen):
    link, preview = await ask_for_link(chat, "ana"), screen.stranger()
    page = await preview.get(link)
    assert (page.status_code, "Ana" in page.text, dict(preview.http.cookies)) == (200, False, {})
    assert "Ana" in await (await screen.stranger().enter(link)).read("me/about")


async def test_of_several_who_open_a_link_at_once_one_gets_in(chat, screen):
    link = await ask_for_link(chat, "ana")
    pages = await asyncio.gather(*(screen.stranger().http.post(link) for _ in range(4)))
    assert sorted(page.status_code for page in pages) == [200, 410, 410, 410]


async def test_a_link_lapses_and_a_newer_one_cancels_it(chat, screen):
    first, second = await ask_for_link(chat, "ana"), await ask_for_link(chat, "ana")
    chat.clock.advance(minutes=9)
    assert [(await screen.stranger().get(link)).status_code for link in (first, second)] == [410, 200]
    chat.clock.advance(minutes=1)
    assert (await screen.stranger().http.post(second)).status_code == 410


async def test_a_used_link_still_leads_its_own_browser_in(chat, screen):
    link = await ask_for_link(chat, "ana")
    ana = await screen.stranger().enter(link)
    assert (await ana.get(link)).url.path == "/screen/me/about"


async def test_a_link_is_no_session_and_a_session_is_no_link(chat, screen, ana):
    stranger = screen.stranger()
    assert (await stranger.http.post(f"enter/{ana.http.cookies['omoide_session']}")).status_code == 410
    stranger.http.cookies["omoide_session"] = (await ask_for_link(chat, "ana"))[-40:]
    assert (await stranger.get("me/about")).status_code == 401


async def test_a_session_lapses_and_what_was_being_typed_is_handed_back(chat, ana):
    chat.clock.advance(minutes=119)
    assert (await ana.get("me/about")).status_code == 200
    chat.clock.advance(minutes=1)
    page = await ana.post("me/new", text="I take <b>oat</b> milk", shelf="private")
    assert (page.status_code, field(page, "text"), await chat.texts()) == (401, "I take <b>oat</b> milk", [])


async def test_signing_out_ends_all_of_that_persons_sessions_and_nobody_elses(screen, ana):
    phone, ben = await screen.sign_in("ana"), await screen.sign_in("ben")
    await ana.post("leave")
    assert [(await visitor.get("me/about")).status_code for visitor in (ana, phone, ben)] == [401, 401, 200]


async def test_signing_out_from_a_lapsed_session_ends_the_others_and_unopened_links(chat, screen, ana):
    chat.clock.advance(days=3)
    await chat.settle()
    ana.http.cookies.clear()
    phone, link = await screen.sign_in("ana"), await ask_for_link(chat, "ana")
    pages = [await ana.post("leave"), await ana.post("leave")]
    assert ["You are signed out" in words(page) for page in pages] == [True, True]
    assert [(await phone.get("me/about")).status_code, (await phone.http.post(link)).status_code] == [401, 410]


async def test_a_form_sent_again_after_signing_out_shows_its_text_to_nobody(chat, ana):
    form = {"csrf": ana.csrf, "text": "I am pregnant", "shelf": "private"}
    await ana.post("leave")
    signed_out = await ana.post("me/new", **form)
    await ana.enter(await ask_for_link(chat, "ben"))
    as_ben = await ana.post("me/new", **form)
    assert [(page.status_code, "pregnant" in page.text) for page in (signed_out, as_ben)] == [
        (401, False),
        (403, False),
    ]


async def test_a_form_from_a_lapsed_session_is_handed_back_to_its_own_person_only(chat, ana):
    form = {"csrf": ana.csrf, "text": "I am pregnant", "shelf": "private"}
    chat.clock.advance(hours=3)
    for user in ("ana", "ben"):
        await ana.enter(await ask_for_link(chat, user))
        assert ("pregnant" in (await ana.post("me/new", **form)).text) == (user == "ana")


async def test_erasing_everything_ends_the_session(chat, ana):
    await chat.dm("ana", "/memory erase all")
    await chat.dm("ana", "yes")
    assert (await ana.get("me/about")).status_code == 401


def routes(method):
    """Every path that is behind the door, so that a new one is tested without being named here."""
    found = [route for pages in PAGES for route in pages.router.routes if method in route.methods]
    paths = [route.path for route in found if not route.path.startswith(("/enter", "/language"))]
    assert len(paths) > 10
    return paths


async def test_no_page_is_shown_without_a_session(chat, screen):
    memory = await saved(chat, "ana", "I am allergic to kiwi")
    for path in routes("GET"):
        page = await screen.stranger().get(path.format(place="me", id=memory.id, key=1))
        assert (path, page.status_code, "kiwi" in page.text) == (path, 401, False)


async def test_no_form_is_taken_without_its_own_sessions_token(chat, screen, ana):
    memory, ben = await saved(chat, "ana", "I am allergic to kiwi"), await screen.sign_in("ben")
    form = {"revision": 1, "text": "I like tea", "shelf": "public", "number": 1, "name": "Tea"}
    for path in routes("POST"):
        path = path.format(place="me", id=memory.id, batch="0" * 32, key=1)
        pages = [await ana.post(path, **form, csrf=token) for token in ("", ben.csrf, "é")]
        pages.append(await ana.http.post(path, data=form | {"csrf": ana.csrf}, headers={"sec-fetch-site": "same-site"}))
        assert (path, {page.status_code for page in pages}) == (path, {403})
    assert await chat.memories(None) == [memory]


async def test_another_site_cannot_sign_a_browser_in(chat, screen):
    link = await ask_for_link(chat, "ben")
    page = await screen.stranger().http.post(link, data={"text": "Call me"}, headers={"sec-fetch-site": "cross-site"})
    assert (page.status_code, "set-cookie" in page.headers, "Call me" in page.text) == (403, False, False)


@pytest.mark.parametrize("path", ["me/about", "me/nowhere", "enter/spent"])
async def test_pages_are_not_cached_framed_or_given_anything_from_elsewhere(ana, path):
    page = await ana.get(path)
    policy = page.headers["content-security-policy"]
    assert {"default-src 'none'", "frame-ancestors 'none'", "script-src 'self'"} <= set(policy.split("; "))
    assert (page.headers["cache-control"], page.headers["referrer-policy"]) == ("no-store", "no-referrer")
    assert "//" not in page.text


@pytest.mark.parametrize("settings", [{"web": {"url": "https://example.com/omoide"}}])
async def test_behind_a_proxy_the_cookie_is_secure_and_paths_carry_the_prefix(chat, screen):
    answer = await screen.stranger().http.post(await ask_for_link(chat, "ana"), follow_redirects=False)
    assert answer.headers["location"] == "/omoide/screen/me/about"
    assert {"HttpOnly", "Secure", "SameSite=lax", "Path=/omoide/screen"} <= set(
        answer.headers["set-cookie"].split("; ")
    )


async def test_the_language_is_the_switchs_then_the_persons_then_the_browsers(chat, screen, ana):
    def language(page):
        return re.search(r'<html lang="(.*?)"', page.text)[1]

    asked = {"accept-language": "de-DE,zh-TW;q=0.9,en;q=0.8"}
    assert language(await screen.stranger().http.get("", headers=asked)) == "zh-Hant"
    await chat.dm("ana", "/memory set language ja")
    assert language(await ana.http.get("me/about", headers=asked)) == "ja"
    page = await ana.get("language/fr", back="/me/notes?page=1")
    assert (language(page), str(page.url)) == ("fr", f"{SITE}/screen/me/notes?page=1")
    assert wording("fr")("Sign out") in words(page)


@pytest.mark.parametrize("back", ["//example.com", "https://example.com", "@example.com", "/\r\nset-cookie: a=b"])
async def test_the_language_switch_leads_nowhere_else(ana, back):
    answer = await ana.http.get("language/fr", params={"back": back}, follow_redirects=False)
    assert re.fullmatch(r"/screen/\S*", answer.headers["location"])
