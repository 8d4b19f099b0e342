"""Where a service fails for a moment, or refuses what its SDK would send unaided."""

import asyncio
import socket

import pytest
import stamina
from structlog.testing import capture_logs

from adapters.port import Left, Misconfigured, Reply, Said, Undelivered
from adapters.slack import events
from tests.adapters.rig import address
from tests.simulators.base import BOT, until
from tests.simulators.discord_objects import READ_HISTORY
from tests.support.chat import open_chat

on_slack = pytest.mark.parametrize("platform", ["slack"])
on_discord = pytest.mark.parametrize("platform", ["discord"])
on_telegram = pytest.mark.parametrize("platform", ["telegram"])


async def test_a_reply_outlasts_a_bad_gateway(rig):
    to = address(await rig.hear())
    rig.sim.bad_gateways = 1
    await rig.adapter.send(to, Reply("Saved"))
    assert (rig.sim.bad_gateways, [sent.text for sent in rig.sim.sent]) == (0, ["Saved"])


@on_telegram
async def test_a_lasting_outage_is_given_up_on(rig):
    to = address(await rig.hear())
    rig.sim.bad_gateways = 100
    with stamina.set_testing(True, attempts=100, cap=True), pytest.raises(Undelivered):
        await rig.adapter.send(to, Reply("Saved"))
    assert rig.sim.calls.count("sendMessage") == 4


@pytest.mark.parametrize("text", ["記憶" * 900, "é&<" * 290, "😀" * 1400], ids=["kanji", "escapes", "emoji"])
async def test_a_streamed_reply_is_shown_whole_however_many_bytes_it_has(rig, text):
    to = address(await rig.hear())
    await rig.adapter.revise(to, await rig.adapter.send(to, Reply("…")), Reply(text))
    assert "".join(sent.text for sent in rig.sim.sent) == text


@on_slack
async def test_a_command_is_taken_while_slack_limits_lookups(rig, monkeypatch):
    heard = [await rig.hear("hi", group) for group in (rig.team, None)]
    monkeypatch.setattr(events, "NAME_SECONDS", 0.05)
    rig.sim.limited["conversations.info"], rig.sim.retry_after = 100, 30
    for said in heard:
        await rig.sim.command(rig.ana, "/remember we ship on Fridays", said.chat.id)
        assert (await rig.host.next(Said)).chat == said.chat


@on_slack
async def test_a_command_from_where_the_bot_has_left_is_not_taken_on_trust(rig):
    await rig.hear("hi", rig.team)
    await rig.sim.leave(BOT, rig.team)
    await rig.host.next(Left)
    rig.sim.lookups_fail, rig.sim.ack_seconds = True, 0.2
    await rig.sim.command(rig.ana, "/remember we ship on Fridays", rig.team)
    await rig.sim.acknowledged()
    assert isinstance(rig.host.events[-1], Left)


@on_discord
async def test_a_mention_is_answered_without_read_message_history(rig):
    to = address(await rig.hear("hi", rig.team))
    await rig.adapter.send(to, Reply("as a reply"))
    await rig.sim.deny(BOT, rig.team, READ_HISTORY)
    await rig.adapter.send(to, Reply("on its own"))
    assert ["message_reference" in sent.raw for sent in rig.sim.sent] == [True, False]


@on_discord
async def test_intents_that_are_off_cost_no_session(idle):
    idle.sim.privileged_intents = False
    await (adapter := idle.make()).connect()
    with pytest.raises(Misconfigured, match="10,000 users"):
        await adapter.listen(idle.host)
    assert idle.sim.sessions_left == 1000


@on_discord
async def test_the_days_last_sessions_are_not_used(idle):
    idle.sim.sessions_left = 20
    with capture_logs() as logs:
        starting = asyncio.create_task(idle.start())
        await until(lambda: logs)
    assert (logs[0]["minutes_to_reset"], idle.sim.sessions_left) == (120, 20)
    idle.sim.sessions_left = 1000
    await starting


@on_discord
async def test_the_environments_proxy_carries_everything_but_what_it_excepts(idle, monkeypatch):
    """The simulator stands in for the proxy. Nothing answers at the address that the bot is given."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}"
        urls = {"api_url": f"http://{place}/api", "gateway_url": f"ws://{place}/gateway"}
        monkeypatch.setenv("HTTP_PROXY", idle.sim.url)
        await idle.start(**urls)
        await idle.sim.command(idle.ana, "/memory list", idle.team)
        await idle.adapter.send(address(await idle.host.next(Said)), Reply("Nothing yet", quiet=True))
        assert [(sent.text, sent.only_for) for sent in idle.sim.sent] == [("Nothing yet", idle.ana)]
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert [finding.subject for finding in await idle.failed_checks(**urls)] == ["Discord"]


@on_telegram
@pytest.mark.any_store
async def test_an_anonymous_admin_changes_what_only_admins_may_and_presses_their_own_buttons(idle, tmp_path, embedder):
    sim = idle.sim
    sim.anonymous.add(idle.cleo)
    async with open_chat(tmp_path, embedder, limits={"admins_only": True}) as chat:
        outcomes = []
        chat.app.worker.observers.append(lambda _, response: outcomes.append(response.outcome))
        chat.app.platforms.add(await idle.start(chat.app.bot))
        await sim.command(idle.cleo, "/remember releases go out on Thursdays", idle.team)
        await until(lambda: outcomes)
        for count, user in enumerate((idle.bob, idle.cleo), 2):
            await sim.press(user, next(sent for sent in sim.sent if sent.buttons))
            await until(lambda: len(outcomes) == count)  # noqa: B023
        await idle.stop_listening()
    assert outcomes == ["saved", "not_found", "done"]
