import os

import pytest

from tests.adapters.rig import PLATFORMS, Rig


@pytest.fixture(params=PLATFORMS)
def platform(request):
    """A module about one platform overrides this."""
    return request.param


@pytest.fixture
async def set_up(monkeypatch):
    """Starts a platform's simulator, with people in it and no adapter running."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)  # Slack's SDK would send loopback traffic through it.
    rigs = []

    async def start(platform):
        rigs.append(rig := Rig(platform))
        for name, token in rig.sim.env.items():
            monkeypatch.setenv(name, token)
        await rig.enter_async_context(rig.sim)
        await rig.populate()
        return rig

    yield start
    for rig in rigs:
        await rig.aclose()
    assert [fault for rig in rigs for fault in rig.sim.faults] == []


@pytest.fixture
async def idle(platform, set_up):
    return await set_up(platform)


@pytest.fixture
async def rig(idle):
    await idle.start()
    return idle
