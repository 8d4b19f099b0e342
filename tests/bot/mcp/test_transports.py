"""Tokens, HTTP and stdio, with the official client against a real server and a real process."""

import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from adapters.port import Left
from adapters.settings import AllowList
from bot.app import control
from bot.app.control import OperationError
from bot.mcp.http import open_route
from bot.mcp.stdio import serve
from bot.web import server
from tests.bot.mcp.clients import ask, refusal, texts, token_for
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store


@pytest.fixture
async def served(tmp_path, embedder):
    async with (
        open_chat(tmp_path / "data", embedder, web={"port": 0}) as chat,
        open_route(chat.app) as route,
        server.listen(chat.app, route),
    ):
        await chat.join("eng", "ana", "ben")
        yield chat


def http(token):
    return httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"} if token else {}, trust_env=False)


@asynccontextmanager
async def connected(chat, token, **options):
    url = f"{chat.app.platforms.web_url}/mcp"
    async with http(token) as session, Client(streamable_http_client(url, http_client=session), **options) as client:
        yield client


async def status(chat, token, **headers):
    async with http(token) as session:
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        accept = {"Accept": "application/json, text/event-stream"}
        return (
            await session.post(f"{chat.app.platforms.web_url}/mcp", json=ping, headers=accept | headers)
        ).status_code


async def test_a_token_is_sent_privately_and_is_never_stored(served):
    response = await served.mention("ana", "eng", "/memory token")
    [private] = [sent for sent in served.platform.sent if "omoide-" in sent.reply.text]
    assert (private.to.chat.is_group, private.to.user) == (False, "ana")
    assert f"{served.app.platforms.web_url}/mcp" in private.reply.text
    assert "omoide-" not in response.text
    token = await token_for(served, "ana")
    await served.talk("ana", "eng", f"oops {token}")
    assert served.files_holding(token.removeprefix("omoide-")) == []


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_each_token_opens_its_own_memories(served, mode):
    async with (
        connected(served, await token_for(served, "ana"), mode=mode) as ana,
        connected(served, await token_for(served, "ben"), mode=mode) as ben,
    ):
        await ask(ana, "remember", text="I play the oboe")
        assert (await ask(ben, "list"))["memories"] == []
        assert texts((await ask(ana, "list"))["memories"]) == ["I play the oboe"]


@pytest.mark.parametrize("ending", [["/memory token revoke"], ["/memory token"], ["/memory erase all", "yes"]])
async def test_a_token_ends_at_once(served, ending):
    token, other = await token_for(served, "ana"), await token_for(served, "ben")
    assert await status(served, token) == 200
    for text in ending:
        await served.dm("ana", text)
    assert [await status(served, one) for one in (token, other, "", "omoide-0")] == [401, 200, 401, 401]


async def test_a_page_of_another_site_is_refused_even_with_a_token(served):
    token, home = await token_for(served, "ana"), served.app.platforms.web_url
    origins = (home, f"{home}0", "https://example.com", "null")
    assert [await status(served, token, Origin=origin) for origin in origins] == [200, 403, 403, 403]


async def test_a_token_stops_working_for_someone_who_is_no_longer_admitted(served):
    token = await token_for(served, "ana")
    served.app.platforms.add(served.platform, AllowList(people=["ben"]))
    assert await status(served, token) == 401


async def test_a_token_ends_for_good_with_its_account(served):
    told, untold = [await token_for(served, user) for user in ("ana", "ben")]
    await served.app.bot.deliver(Left("test", None, "ana"))
    served.platform.deactivated.add("ben")
    assert [await status(served, token) for token in (told, untold)] == [401, 401]
    served.platform.deactivated.clear()
    assert await status(served, untold) == 401


async def test_a_token_rests_while_nobody_can_vouch_for_its_account(served):
    token = await token_for(served, "ana")
    for down, expected in ((True, 401), (False, 200)):
        await served.platform.set_membership_down(down)
        assert await status(served, token) == expected


async def test_a_token_lapses_only_when_it_is_long_unused(served):
    token = await token_for(served, "ana")
    for days, expected in ((89, 200), (89, 200), (91, 401)):
        served.clock.advance(days=days)
        assert await status(served, token) == expected


async def test_a_token_that_did_not_arrive_leaves_the_old_one(served, monkeypatch):
    async def refuse(user, reply):
        return False

    token = await token_for(served, "ana")
    monkeypatch.setattr(served.platform, "send_private", refuse)
    assert (await served.mention("ana", "eng", "/memory token")).reason == "undelivered"
    assert await status(served, token) == 200


async def test_stdio_works_alone_then_lets_a_bot_start_and_goes_through_it(tmp_path, embedder):
    data = tmp_path / "data"
    async with open_chat(data, embedder) as chat:
        token = await token_for(chat, "ana")
    command = StdioServerParameters(
        command=sys.executable,
        args=["-c", "from bot.cli import main; main()", "mcp", "--data", str(data)],
        env={**os.environ, "OMOIDE_TOKEN": token},
        cwd=tmp_path,
    )
    async with Client(command) as ana:
        await ask(ana, "remember", text="I play the oboe")
        async with open_chat(data, embedder) as chat, control.listen(chat.app):
            assert await chat.texts() == ["I play the oboe"]
            await chat.dm("ana", "remember that my bike is green")
            assert texts((await ask(ana, "recall", query="what colour is my bike?"))["relevant"]) == [
                "my bike is green"
            ]
            await chat.dm("ana", "/memory token revoke")
            assert "revoked" in await refusal(ana, "list")


@pytest.mark.parametrize(
    ("who", "cause"),
    [
        ({"token": "omoide-0"}, "not valid"),
        ({"platform": None, "id": "zed"}, "nobody with the id zed is known on test"),
    ],
)
async def test_stdio_does_not_start_for_nobody(chat, who, cause):
    async with control.listen(chat.app):
        with pytest.raises(OperationError, match=cause):
            await serve(chat.app.settings, who)


async def test_the_folders_owner_may_name_a_person(chat):
    await chat.dm("ana", "remember that my bike is green")
    call = {"who": {"platform": None, "id": "ana"}, "tool": "list", "arguments": {}}
    async with control.listen(chat.app):
        assert texts((await control.perform(chat.app.settings, "mcp", call))["memories"]) == ["my bike is green"]
