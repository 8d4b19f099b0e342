import signal
import socket

import httpx
import pytest
from pydantic import ValidationError
from structlog.testing import capture_logs

from bot.cli.serving import serving
from bot.config.web import WebSettings
from bot.web.server import BODY_BYTES, listen
from tests.bot.web.support import ask_for_link, words
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store


async def test_it_serves_beside_the_bot_and_leaves_signals_and_logs_alone(chat, caplog):
    caplog.set_level("DEBUG", "uvicorn")
    handler = signal.getsignal(signal.SIGINT)
    async with httpx.AsyncClient(trust_env=False, follow_redirects=True) as http:
        async with serving(chat.app):
            link = await ask_for_link(chat, "ana")
            assert (await http.post(link)).url.path == "/screen/me/about"
            assert (await http.get(chat.app.platforms.web_url)).url.path == "/screen/me/about"
            assert signal.getsignal(signal.SIGINT) is handler
        with pytest.raises(httpx.TransportError):
            await http.get(link)
    assert chat.app.platforms.web_url is None
    assert link[-40:] not in " ".join(r.getMessage() for r in caplog.records if r.name.startswith("uvicorn"))


async def test_a_port_in_use_is_one_clear_line_and_the_bot_carries_on(tmp_path, embedder):
    with socket.create_server(("127.0.0.1", 0)) as taken, capture_logs() as logs:
        port = taken.getsockname()[1]
        async with open_chat(tmp_path, embedder, web={"port": port}) as chat, listen(chat.app):
            response = await chat.dm("ana", "/memory screen")
    [line] = [log["event"] for log in logs if log["log_level"] == "error"]
    assert f"port {port}: address already in use" in line
    assert (response.reason, "screen is off" in response.text) == ("unavailable", True)


@pytest.mark.parametrize("settings", [{"web": {"enabled": False}}])
async def test_turned_off_it_does_not_listen(chat):
    async with serving(chat.app):
        assert (await chat.dm("ana", "/memory screen")).reason == "unavailable"


async def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_size(ana):
    async def endless():
        yield b"text="
        while True:
            yield b"a" * 50_000

    assert (await ana.post("me/new", text="a" * BODY_BYTES)).status_code == 413
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert (await ana.http.post("me/new", content=endless(), headers=form)).status_code == 413


async def test_a_fault_gets_a_page_and_a_log_line_without_its_message(chat, ana, monkeypatch):
    async def broken(*_, **__):
        raise ValueError("I am allergic to kiwi")

    monkeypatch.setattr(chat.core.reading, "listing", broken)
    with capture_logs() as logs:
        page = await ana.get("me/about")
    assert (page.status_code, "Something went wrong" in words(page)) == (500, True)
    assert [log["error"] for log in logs] == ["ValueError"]
    assert "kiwi" not in page.text + str(logs)


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ({}, "http://127.0.0.1:80"),
        ({"host": "0.0.0.0"}, "http://127.0.0.1:80"),
        ({"host": "::1"}, "http://[::1]:80"),
        ({"url": "https://example.com/omoide/"}, "https://example.com/omoide"),
    ],
)
def test_where_links_point(given, url):
    assert WebSettings(**given).public_url(80) == url


@pytest.mark.parametrize("url", ["example.com", "https://example.com/?a=b", "https://user@example.com", "https://a b"])
def test_a_public_url_that_links_cannot_begin_with_is_refused(url):
    with pytest.raises(ValidationError, match="url"):
        WebSettings(url=url)
