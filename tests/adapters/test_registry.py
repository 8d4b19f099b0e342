"""Each registered platform has its config section and its adapter."""

import pytest

from adapters.registry import PLATFORMS
from bot.cli.connecting import configured_adapters
from bot.config import Settings


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_platforms_section_makes_its_adapter_and_has_the_keys_that_init_writes(name):
    spec = PLATFORMS[name]

    [(adapter, section)] = configured_adapters(Settings(**{name: [{}] if spec.several else {}}))

    assert type(adapter).__module__.startswith(f"adapters.{name}.")
    assert [str(getattr(section, key)) for key, _, _ in spec.tokens] == [f"env:{name}" for _, name, _ in spec.tokens]
    assert section.everyone == (spec.audience is None)
