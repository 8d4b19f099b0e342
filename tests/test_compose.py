"""The services of compose.yaml, each given one config and its own environment, do not get in each other's way."""

import asyncio
from pathlib import Path

import pytest
import yaml

from adapters.port import Reply, Said
from bot.cli.connecting import configured_adapters
from bot.config import ConfigError, load
from tests.adapters.rig import Rig, address

COMPOSE = yaml.safe_load((Path(__file__).parents[1] / "compose.yaml").read_text())


def bots(profile):
    return [each for each in COMPOSE["services"].values() if "build" in each and profile in each["profiles"]]


@pytest.fixture
def settings_of(tmp_path, monkeypatch):
    def read(profile, config):
        (file := tmp_path / "config.toml").write_text(config)
        for service in bots(profile):
            with monkeypatch.context() as container:
                for name, value in service["environment"].items():
                    container.setenv(name, value)
                settings = load(file)
            yield settings

    return read


def test_no_two_workers_share_a_port_or_a_folder():
    ports = [port.rpartition(":")[0] for service in bots("scale") for port in service["ports"]]
    volumes = [volume.partition(":")[0] for service in bots("scale") for volume in service["volumes"]]
    assert len(set(ports)) == len(ports) >= len(bots("scale")) == len(set(volumes) & set(COMPOSE["volumes"])) == 2
    assert not any("deploy" in service for service in bots("scale"))  # Replicas would have one number between them.


@pytest.mark.parametrize("profile", ["single", "scale"])
@pytest.mark.parametrize("shards", [1, 2, 5])
def test_each_shard_is_run_once(settings_of, profile, shards):
    discords = [each.platforms()[0][1] for each in settings_of(profile, f"[discord]\nshard_count = {shards}")]
    [count] = {each.shard_count for each in discords}
    assert sorted(id for each in discords for id in each.shard_ids or range(count)) == list(range(count))
    assert count >= shards


def test_shards_that_every_worker_would_run_are_refused(settings_of):
    with pytest.raises(ConfigError, match="discord: shard_ids would be the same"):
        list(settings_of("scale", "[discord]\nshard_ids = [0]"))


def test_the_workers_share_their_stores_and_add_no_platform(settings_of):
    first, second = settings_of("scale", "[[slack]]")
    assert first.store == second.store
    assert None not in (first.store.database_url, first.store.chroma_url)
    assert [section for _, section in second.platforms()] == list(first.slack)


async def test_one_worker_polls_telegram_and_both_can_answer(settings_of, monkeypatch):
    async with Rig("telegram") as rig:
        sim = await rig.enter_async_context(rig.sim)
        await rig.populate()
        monkeypatch.setenv("TELEGRAM_TOKEN", sim.env["SIMULATED_TELEGRAM"])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        workers = [configured_adapters(each)[0][0] for each in settings_of("scale", f'telegram.api_url = "{sim.url}"')]
        async with asyncio.TaskGroup() as group:
            listening = []
            for worker in reversed(workers):
                rig.push_async_callback(worker.close)
                await worker.connect()
                listening.append(group.create_task(worker.listen(rig.host)))
            await sim.say(rig.ana, "hello")
            said = await rig.host.next(Said)
            for worker in workers:
                await worker.send(address(said), Reply("hi"))
            await sim.acknowledged()
            assert all(task.cancel() for task in listening)
        assert (len(sim.sent), sim.calls.count("deleteWebhook")) == (2, 1)
