"""Retakes docs/screen.png from the real screen, in Chromium: `python -m scripts.screenshot`.

It looks best with the font Inter installed.
"""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Page, async_playwright

from bot.web.server import listen
from tests.bot.web.support import ask_for_link, place_of
from tests.support.chat import open_chat

GROUP = "#engineering"
TALK = [
    ("ana", "remember that I'm vegetarian"),
    ("ben", "remember: The staging server is called Juniper"),
    ("cho", "remember: Ben owns billing, and Cho owns search"),
    ("ana", "remember: Always link the ticket when you mention a bug"),
    ("cho", "记住:周报周四发"),
    ("ben", "We decided to release on Tuesdays"),
]
"""Lines that do not ask the bot to remember are only overheard."""


@asynccontextmanager
async def group_page() -> AsyncIterator[Page]:
    """Play a small team's week, and yield Ana's browser on the group's memories."""
    with tempfile.TemporaryDirectory() as folder:
        async with open_chat(Path(folder, "data"), None, web={"port": 0}) as chat:
            await chat.core.prepare()
            for group in GROUP, "#design", "#lunch":
                await chat.join(group, "ana", "ben", "cho")
            for user, text in TALK:
                await chat.mention(user, GROUP, text, addressed=text.startswith(("remember", "记住")))
                await chat.settle()
                chat.clock.advance(hours=16)
            async with listen(chat.app), async_playwright() as playwright:
                browser = await playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--no-proxy-server"]
                )
                page = await browser.new_page(viewport={"width": 1280, "height": 850})
                await page.goto(await ask_for_link(chat, "ana"))
                await page.get_by_role("button").press("Enter")
                await page.wait_for_url("**/me/about")
                await page.goto(f"{chat.app.platforms.web_url}/screen/{await place_of(chat, GROUP)}/memories")
                yield page


async def main() -> None:
    async with group_page() as page:
        await page.screenshot(path=Path(__file__).parent.parent / "docs/screen.png")


if __name__ == "__main__":
    asyncio.run(main())
