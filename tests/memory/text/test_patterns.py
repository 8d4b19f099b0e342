import gc
import re
from importlib import import_module

import pytest
import regex

from memory.text.patterns import LazyPattern, lazy_re, lazy_regex


@pytest.mark.parametrize(("lazy", "module"), [(lazy_re, re), (lazy_regex, regex)])
def test_a_pattern_is_compiled_with_its_flags_and_not_before_it_is_used(lazy, module):
    broken = lazy("(")

    assert lazy("a+", module.IGNORECASE).findall("Aa b a") == ["Aa", "a"]
    assert broken.pattern == "("
    with pytest.raises(module.error):
        broken.search("")


def test_every_lazy_pattern_of_the_bot_compiles():
    import_module("bot.app.wiring")
    gc.unfreeze()  # Frozen objects are not listed.
    patterns = [each for each in gc.get_objects() if type(each) is LazyPattern and each.pattern != "("]
    gc.freeze()

    assert len([each.compiled for each in patterns]) > 100
