"""The screen in Chromium, served on a real port."""

import os
import shutil

import httpx
import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import Error, async_playwright, expect

from bot.web.server import listen
from tests.bot.web.support import ask_for_link, place_of, saved

pytestmark = pytest.mark.any_store

MARKUP = '</textarea>"><img src=x onerror="document.title=1"><script>document.title=1</script>{{ 7*7 }} &amp;'
DESK, PHONE = {"width": 1200, "height": 800}, {"width": 360, "height": 740}

expect.set_options(timeout=20_000)


@pytest.fixture
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH: apt-get install chromium")
    return found


@pytest.fixture
async def page(chromium, chat):
    """Ana's browser, signed in. No script may fail, and nothing may be blocked or fetched from elsewhere."""
    async with listen(chat.app), async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])
        site, faults = f"{chat.app.platforms.web_url}/screen/", []
        page = await (await browser.new_context(base_url=site, viewport=DESK)).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(site) or faults.append(request.url))
        await page.goto(await ask_for_link(chat, "ana"))
        await page.get_by_role("button").press("Enter")
        await page.wait_for_url("**/me/about")
        yield page
        await browser.close()
        assert faults == []


async def test_every_page_is_accessible_fits_a_phone_and_shows_markup_as_text(chat, page):
    await chat.after(chat.platform.join("<i>lab</i>", "ana", "<b>Ana</b>"))
    lab = await place_of(chat, "<i>lab</i>")
    memory = await saved(chat, "ana", f"scope:public kind:style {MARKUP} {'w' * 150}")
    await saved(chat, "ana", f"type:travel from:2027-02-12 until:2027-02-19 {MARKUP}")
    await chat.dm("ana", f"/memory archive #{(await saved(chat, 'ana', f'scope:local {MARKUP}', 'eng')).id}")
    theirs = await saved(chat, "ben", "I am allergic to kiwi")
    holding = ["me/dated", "me/index", "me/removed", "me/search?q=script", "me/try?q=script", f"{lab}/memories"]
    holding += [f"me/memory/{memory.id}{page}" for page in ("", "/edit", "/erase")]

    for number, path in enumerate(
        [*holding, "me/new?dated=1", "me/settings", "me/erase-all", f"me/memory/{theirs.id}"]
    ):
        await page.set_viewport_size(PHONE if number % 3 else DESK)
        await page.emulate_media(color_scheme="dark" if number % 2 else "light")
        await page.goto(path)
        report = await Axe().run(page)
        assert report.violations_count == 0, f"{path}: {report.generate_report()}"
        await page.set_viewport_size(PHONE)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert await page.locator("body script, img[onerror], b, i").count() == 0, path
        text = await page.locator("main").text_content()
        assert (MARKUP in text, "kiwi" in text) == (path in holding, False), path


async def test_the_tabs_are_one_row_or_one_column_at_any_width(chat, page):
    await page.goto(f"{await place_of(chat, 'eng')}/memories")
    await page.get_by_role("button", name="Français").click()
    await expect(page.locator(".tabs")).to_contain_text("Souvenirs")

    for width in 360, 700, 1000, 1200:
        await page.set_viewport_size({"width": width, "height": 800})
        boxes = await page.locator(".tabs a").evaluate_all("tabs => tabs.map(tab => [tab.offsetLeft, tab.offsetTop])")
        assert 1 in {len(set(axis)) for axis in zip(*boxes, strict=True)}, width
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), width


async def test_adding_searching_and_a_stale_edit_by_keyboard(chat, page):
    await saved(chat, "ana", f"I live in Lisbon {MARKUP}")
    await page.get_by_role("link", name="Add a memory").press("Enter")
    text = page.get_by_label("What should I remember?")
    await expect(text).to_be_focused()
    await page.keyboard.type("I take oat milk")
    await expect(page.locator("#count")).to_have_text("15 / 4,000")

    await page.keyboard.press("Tab")
    await page.get_by_role("link", name="Cancel").press("/")
    await page.keyboard.type("lisb")
    await expect(page.locator("#found mark")).to_have_text("Lisbon")
    await expect(page.locator("#found .text")).to_contain_text(MARKUP)
    await expect(page.get_by_role("status")).to_have_text("1 memory found")
    await page.keyboard.press("Escape")
    await expect(text).to_be_visible()
    await text.press("Control+Enter")
    await expect(page.locator("#notice")).to_contain_text("I take oat milk")

    await page.get_by_role("link", name="I take oat milk").press("Enter")
    await page.get_by_role("link", name="Edit").press("Enter")
    await text.fill("I take soy milk")
    await chat.dm("ana", "/memory correct oat milk => I take rice milk")
    await page.get_by_role("button", name="Save").press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("I take rice milk")
    await expect(text).to_have_value("I take soy milk")
    await page.get_by_role("button", name="Save").press("Enter")
    await expect(page.locator("#notice")).to_contain_text("I take soy milk")
    assert "I take soy milk" in await chat.texts()


async def tap_twice(page, name):
    """The second tap comes while the first has been taken and its answer is still on the way, which loses it."""

    lost = []

    async def lose_the_answer(route):
        if lost or route.request.method != "POST":
            await route.fallback()
            return
        lost.append(route)
        async with httpx.AsyncClient(trust_env=False) as http:
            await http.post(
                route.request.url, content=route.request.post_data, headers=await route.request.all_headers()
            )
        await route.fulfill(status=204)

    # Not with `times=1`: a route that is removed while it is being handled lets its request through.
    await page.route("**/*", lose_the_answer)
    async with page.expect_response(lambda response: response.status == 204):
        await page.get_by_role("button", name=name).click(no_wait_after=True)
    await page.get_by_role("button", name=name).click()


async def test_tapping_twice_signs_in_and_moves_once(chat, page):
    memory = await saved(chat, "ana", "I am allergic to kiwi")
    await page.context.clear_cookies()
    await page.goto(await ask_for_link(chat, "ana"))
    await tap_twice(page, "Open it")
    await page.get_by_role("link", name=memory.text).click()
    await page.get_by_role("radio", name="Public").check()
    await tap_twice(page, "Move it")
    await expect(page.locator("#notice")).to_contain_text(f"Moved #{memory.id}")


async def test_signing_out_leaves_nothing_to_read_in_any_tab_or_by_going_back(chat, page):
    await saved(chat, "ana", "I am allergic to kiwi")
    other = await page.context.new_page()
    await other.goto(page.url)
    await page.goto("me/new?dated=1")
    await page.get_by_label("What should I remember?").fill("A kiwi sent me to hospital")
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("alert")).to_be_visible()
    await page.get_by_role("button", name="Sign out").click()
    for tab in (page, other):
        await expect(tab.get_by_role("heading")).to_have_text("You are signed out")
    for _ in range(3):
        try:
            await page.go_back()
        except Error:  # The browser asks before it sends a form again.
            await expect(page.locator("body")).to_contain_text("ERR_CACHE_MISS")
        await page.reload()
        await expect(page.get_by_role("heading")).to_have_text("You are signed out")
        assert "kiwi" not in await page.content()
    assert await page.context.storage_state() == {"cookies": [], "origins": []}


async def test_searches_and_questions_survive_going_back_and_are_in_no_address(chat, page):
    memory, visited = await saved(chat, "ana", "I am allergic to kiwi"), []
    page.on("framenavigated", lambda frame: visited.append(frame.url))
    await page.goto("me/try")
    for box, results in (("Your question", "#page"), ("Search memories", "#found")):
        await page.get_by_label(box).fill("allergic to kiwi?" if results == "#page" else "kiwi")
        await page.keyboard.press("Enter")
        await page.locator(results).get_by_role("link", name=memory.text).click()
        await page.wait_for_url(f"**/{memory.id}")
        await page.go_back()
        await expect(page.locator(results).get_by_role("link", name=memory.text)).to_be_visible()
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.get_by_role("heading")).to_have_text("You are signed out")
    await page.wait_for_load_state()
    assert ("kiwi" in " ".join(visited), await page.evaluate("sessionStorage.length")) == (False, 0)


async def test_what_is_typed_survives_a_change_of_language_and_a_lapsed_session(chat, page):
    await page.set_viewport_size(PHONE)
    await page.goto("me/new?dated=1")
    typed = {"#text": "Flying to Oslo", "#start": "2027-03-10", "#address": "4 Mill Lane"}
    for box, words in typed.items():
        await page.fill(box, words)
    await page.get_by_role("button", name="Français").click()
    await expect(page.locator("html")).to_have_attribute("lang", "fr")
    chat.clock.advance(hours=3)
    await page.fill("#search", "osl")
    await expect(page.locator("textarea[readonly]")).to_contain_text("4 Mill Lane")

    other = await page.context.new_page()
    await other.goto(await ask_for_link(chat, "ana"))
    await other.get_by_role("button").click()
    for box, words in (typed | {"#search": "osl"}).items():
        await expect(other.locator(box)).to_have_value(words)


async def test_the_index_is_reordered_by_keyboard_and_by_dragging(chat, page):
    van, cat, bins = texts = ["The van is red", "My cat is Miso", "Bins go out on Monday"]
    for text in texts:
        await saved(chat, "ana", text)
    await page.goto("me/index")
    names, rows = page.locator(".entries a"), page.locator(".entries > li")

    await rows.last.get_by_role("button", name="” up").press("Enter")
    await expect(names).to_have_text([van, bins, cat])
    await page.keyboard.press("Enter")
    await expect(names).to_have_text([bins, van, cat])
    await expect(rows.first.get_by_role("button", name="” down")).to_be_focused()

    await page.context.set_offline(True)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("I could not be reached")
    await page.context.set_offline(False)

    await rows.first.drag_to(rows.last)
    await expect(names).to_have_text([van, cat, bins])
    assert [memory.text for memory in await chat.core.index.entries(await chat.view("ana"))] == texts


async def is_usable(page):
    report = await Axe().run(page)
    assert report.violations_count == 0, report.generate_report()
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_curating_by_keyboard_on_a_phone_with_and_without_scripts(chat, page):
    await saved(chat, "ana", "I live in Leeds")
    for text in ("I live in Porto.", "I have a rabbit named Clover.", "I prefer light themes."):
        chat.clock.advance(minutes=1)
        await chat.dm("ana", text)
        await chat.settle()
    await page.set_viewport_size(PHONE)
    await page.goto("me/review")
    await page.get_by_label("Select all").press("Space")
    await page.get_by_role("button", name="Français").click()
    await expect(page.get_by_label("Sélectionner «")).to_have_count(2)
    await expect(page.locator(".tick :checked")).to_have_count(2)
    await is_usable(page)
    await page.goto("language/en?back=/me/cleanup")
    await is_usable(page)

    options = {"java_script_enabled": False, "viewport": PHONE, "storage_state": await page.context.storage_state()}
    plain = await (await page.context.browser.new_context(**options)).new_page()
    await plain.goto(page.url.replace("cleanup", "review"))
    bar = plain.get_by_role("group", name="With those selected")
    await expect(bar).to_be_hidden()
    await plain.get_by_label("Select “I have a rabbit").press("Space")
    async with plain.expect_navigation():
        await plain.keyboard.press("Enter")  # It must press no row's button.
    await bar.get_by_role("button", name="Reject").press("Enter")
    await expect(plain.locator("#notice")).to_contain_text("Rejected 1 memory")
    await expect(plain.locator("#notice")).to_be_focused()
    for key in ("Tab", "Enter"):
        await plain.keyboard.press(key)
    await expect(plain.locator("#notice")).to_contain_text("Undone, for 1 memory")
    assert [memory.revision for memory in await chat.memories()] == [1, 1, 3, 1]


async def test_talk_and_a_handover_by_keyboard_on_a_phone_with_the_search_kept_out_of_the_address(chat, page):
    async def check():
        report = await Axe().run(page)
        assert report.violations_count == 0, report.generate_report()
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert (await page.locator("body script, img[onerror]").count(), "q=" in page.url) == (0, False)

    async def ask(words):
        await page.locator("#question").fill(words)
        await page.keyboard.press("Enter")

    await chat.talk("ana", "eng", f"The staging server shows {MARKUP}")
    await page.set_viewport_size(PHONE)
    await page.goto(f"{await place_of(chat, 'eng')}/talk")
    await ask("staging")
    await page.get_by_role("button", name="Forget").press("Enter")
    await expect(page.locator(".hitch .text")).to_contain_text(MARKUP)
    await page.go_back()
    await page.get_by_role("button", name="Remember").press("Enter")
    await expect(page.get_by_role("link", name="Remembered as")).to_be_visible()
    await expect(page.locator("#notice")).to_be_focused()
    await expect(page.locator("#question")).to_have_value("staging")
    await check()

    await saved(chat, "ana", "Ben owns billing", "eng")
    await page.get_by_role("link", name="People").press("Enter")
    await page.wait_for_url("**/people")
    await check()
    await page.get_by_role("link", name="Hand over: Ben").press("Enter")
    await page.wait_for_url("**/handover")
    await ask("Cho")
    await expect(page.get_by_role("checkbox", name="Cho owns billing")).to_be_checked()
    await check()
    await page.get_by_role("button", name="Hand over to Cho").press("Enter")
    await expect(page.locator("#notice")).to_contain_text("Cho owns billing")
