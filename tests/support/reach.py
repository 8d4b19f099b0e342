"""Tells, without running a test, whether it or one of its fixtures refers to an object, however indirectly."""

import inspect
from functools import cache


def reaches(item, target):
    fixtures = [fixture.func for chain in item._fixtureinfo.name2fixturedefs.values() for fixture in chain]
    starts = [item.function, *(fixture for fixture in fixtures if fixture.__module__ != type(target).__module__)]
    waiting, seen = starts, set()
    while waiting:
        if (value := waiting.pop()) is target:
            return True
        if _is_test_code(value) and value not in seen:
            seen.add(value)
            waiting += _referred_to_by(value)
    return False


def _is_test_code(value):
    if inspect.ismodule(value):
        return value.__name__.startswith("tests.")
    return (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__.startswith("tests.")


@cache
def _referred_to_by(value):
    if not inspect.isfunction(value):
        return [
            getattr(member, "__func__", member) for member in [*vars(value).values(), *getattr(value, "__bases__", ())]
        ]
    function = inspect.unwrap(value.hypothesis.inner_test if hasattr(value, "hypothesis") else value)
    return [function.__globals__.get(name) for name in _names(function.__code__)]


def _names(code):
    return {*code.co_names, *(name for inner in code.co_consts if inspect.iscode(inner) for name in _names(inner))}
