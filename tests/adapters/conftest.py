import os

import pytest

from tests.adapters.rig import PLATFORMS, Rig


@pytest.fixture(params=PLATFORMS)
def platform(request):
    """A module about one platform overrides this."""
    return request.param


@pytest.fixture
async def idle(platform, monkeypatch):
    """A populated simulator with no adapter running."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)  # Slack's SDK would send loopback traffic through it.
    rig = Rig(platform)
    for name, token in rig.sim.env.items():
        monkeypatch.setenv(name, token)
    async with rig.sim, rig:
        await rig.populate()
        yield rig
    assert rig.sim.faults == []


@pytest.fixture
async def rig(idle):
    await idle.start()
    return idle
