"""The screen as a team reaches it: over HTTPS, through a proxy that serves it under a path of its own."""

import re
import socket
import ssl
import subprocess

import aiohttp
import httpx
import pytest
from aiohttp import web

from bot.web.server import listen
from tests.adapters.rig import free_port
from tests.bot.web.support import ask_for_link, field, words

pytestmark = pytest.mark.any_store


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture
def settings(listener):
    return {"web": {"port": free_port(), "url": f"https://127.0.0.1:{listener.getsockname()[1]}/omoide"}}


@pytest.fixture
def certificate(tmp_path):
    """One file with a self-signed certificate and its key."""
    file = tmp_path / "proxy.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=proxy -keyout - -out -"
    made = subprocess.run([*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], capture_output=True, check=True)
    file.write_bytes(made.stdout)
    return file


@pytest.fixture
async def browser(chat, settings, listener, certificate):
    """Like nginx as it comes, the proxy passes on neither the public host nor the scheme."""
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)

    async def forward(request):
        url = f"http://127.0.0.1:{settings['web']['port']}{request.path_qs.removeprefix('/omoide')}"
        headers = {name: value for name, value in request.headers.items() if name.lower() != "host"}
        sent = {"headers": headers, "data": await request.read(), "allow_redirects": False}
        async with aiohttp.request(request.method, url, **sent) as answer:
            return web.Response(status=answer.status, headers=answer.headers, body=await answer.read())

    proxy = web.Application()
    proxy.router.add_route("*", "/omoide/{rest:.*}", forward)
    runner = web.AppRunner(proxy)
    await runner.setup()
    await web.SockSite(runner, listener, ssl_context=tls).start()
    trust = ssl.create_default_context(cafile=certificate)
    async with listen(chat.app), httpx.AsyncClient(verify=trust, trust_env=False, follow_redirects=True) as browser:
        yield browser
    await runner.cleanup()


async def test_a_whole_visit_stays_on_the_public_address(chat, settings, browser):
    site, link = settings["web"]["url"], await ask_for_link(chat, "ana")
    assert link.startswith(f"{site}/screen/enter/")
    page = await browser.post(link, data={"opener": field(await browser.get(link), "opener")})
    assert [(cookie.secure, cookie.path) for cookie in browser.cookies.jar] == [(True, "/omoide/screen")]
    for path in set(re.findall(r'(?:href|src)="([^"#]+)"', page.text)):
        answer = await browser.get(page.url.join(path))
        assert (path, answer.status_code, str(answer.url).startswith(site)) == (path, 200, True)

    async def send(path, **fields):
        editor = await browser.get(f"{site}/screen/me/new")
        hidden = {name: field(editor, name) for name in ("csrf", "from")}
        return await browser.post(f"{site}/screen/{path}", data=hidden | fields)

    assert "Saved as" in words(await send("me/new", text="I take oat milk", shelf="private"))
    page = await send("keep", locale="fr", text="I live in York")
    assert (str(page.url), field(page, "text")) == (f"{site}/screen/me/new", "I live in York")
    page = await send("leave")
    assert (page.status_code, "omoide_session" in browser.cookies) == (401, False)
    assert str((await browser.get(f"{site}/")).url) == f"{site}/screen/"
