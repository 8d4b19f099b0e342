"""docs/library.md is true: its examples run, and what it names exists as it says."""

import ast
import inspect
import pkgutil
import re
from operator import attrgetter
from pathlib import Path

import pytest

from memory.core import open_core
from memory.model import Draft, Scope
from memory.outcomes import NotFound
from tests.support.embedder import SharedEmbedder

PAGE = (Path(__file__).parents[2] / "docs/library.md").read_text()
EXAMPLES = dict(re.findall(r"^### ([^\n]+)\n[^#]*?```python\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
METHODS = dict(re.findall(r"^\| `([\w.]+)\((.*?)\)` \|", PAGE, re.MULTILINE))

PROMISED = {
    "answers": "search",
    "clock_watch": "believe",
    "directory": "person group describe",
    "embedder": "prepare",
    "erasure": "erase erase_own",
    "gate": "dm group",
    "history": "topic_at search",
    "lifecycle": "forget reject archive undo",
    "reading": "recall listing find get removed revisions",
    "recording": "record edit delete",
    "upkeep": "embed sweep",
    "writing": "remember confirm correct move restore forget_facts",
}
"""Programs depend on these. Names may be added, and never taken away."""


@pytest.fixture
async def core(tmp_path, embedder):
    async with open_core(tmp_path, embedder=embedder) as core:
        yield core


@pytest.mark.parametrize("title", ["Remember and recall", "A group", "When it is unsure", "Undo", "Messages"])
def test_an_example_prints_what_it_says(title, tmp_path, monkeypatch, capsys, encoder):
    monkeypatch.setattr("memory.core.make_embedder", lambda _: SharedEmbedder(encoder))
    monkeypatch.chdir(tmp_path)
    promised = re.findall(r"^# (.*)", EXAMPLES[title], re.MULTILINE)

    exec(EXAMPLES[title], {})

    assert capsys.readouterr().out.splitlines()[-len(promised) :] == promised


async def test_the_documented_names_exist_as_documented(core):
    assert set(METHODS) == {
        "query",
        "prepare",
        *(f"{part}.{name}" for part, names in PROMISED.items() for name in names.split()),
    }
    for method, documented in METHODS.items():
        real = inspect.signature(attrgetter(method)(core)).parameters
        shown = dict(argument.partition("=")[::2] for argument in documented.split(", ") if argument)
        positional = [name for name in real if real[name].kind is not inspect.Parameter.KEYWORD_ONLY]
        assert [name for name in shown if name in positional] == positional[: len(shown)], method
        assert {
            name: ast.literal_eval(default) if default else inspect.Parameter.empty for name, default in shown.items()
        } == {name: each.default for name, each in real.items() if name in shown or each.default is each.empty}, method
    for name in re.findall(r"`(memory\.[\w.]+)", PAGE):
        pkgutil.resolve_name(name)
    for name, fields in re.findall(r"^\| `(memory\.[\w.]+)` \|(.*?)\|", PAGE, re.MULTILINE):
        assert set(re.findall(r"\w+", fields)) <= set(dir(value := pkgutil.resolve_name(name))) | set(
            inspect.get_annotations(value)
        ), name
    keywords = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| ((?:`\w+`(?:, )?)+) \|", PAGE, re.MULTILINE)))
    assert {"roster", "limits", "clock"} <= set(keywords) <= set(inspect.signature(open_core).parameters)


async def test_undo_steps_back_through_ones_own_changes(core):
    ana, ben = [await core.gate.dm(await core.directory.person("app", name)) for name in ("ana", "ben")]
    saved = await core.writing.remember(ana, ana.shelf(Scope.PRIVATE), Draft("My desk is on floor 3"))
    await core.lifecycle.forget(ana, saved.memory.id)

    with pytest.raises(NotFound):
        await core.lifecycle.undo(ben)
    await core.lifecycle.undo(ana)
    assert [memory.id for memory in await core.reading.listing(ana)] == [saved.memory.id]
    await core.lifecycle.undo(ana)
    assert await core.reading.listing(ana) == []
    with pytest.raises(NotFound):
        await core.lifecycle.undo(ana)


async def test_undo_in_a_group_does_not_reach_a_private_memory(core):
    ana = await core.directory.person("app", "ana")
    alone = await core.gate.dm(ana)
    await core.writing.remember(alone, alone.shelf(Scope.PRIVATE), Draft("My desk is on floor 3"))

    with pytest.raises(NotFound):
        await core.lifecycle.undo(await core.gate.group(ana, await core.directory.group("app", "eng"), spoke=True))


async def test_undo_does_not_reach_a_change_made_in_a_chat(chat):
    await chat.dm("ana", "/remember My desk is on floor 3")

    with pytest.raises(NotFound):
        await chat.core.lifecycle.undo(await chat.view("ana"))
