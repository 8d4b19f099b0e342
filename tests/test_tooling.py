"""What surrounds the product: the benchmarks, the training scripts, and the tests' own shortcuts."""

import importlib
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memory.store import sqlite
from tests.support import schema
from tests.support.reach import reaches

ROOT = Path(__file__).parent.parent
NEEDS_THE_PEERS_ENVIRONMENT = {"benchmarks.peers.plot"}
NEEDS_THE_TRAIN_EXTRA = {f"training.models.{name}" for name in ("descent", "encoder", "fit", "heads", "network")}
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for folder in ("benchmarks", "scripts", "training")
    for file in (ROOT / folder).rglob("*.py")
}


@pytest.mark.parametrize("name", sorted(MODULES - NEEDS_THE_PEERS_ENVIRONMENT))
def test_a_module_outside_the_product_imports(name):
    if name in NEEDS_THE_TRAIN_EXTRA:
        pytest.importorskip("torch")
    assert importlib.import_module(name).__name__ == name


async def test_a_store_made_from_recorded_sql_equals_a_migrated_one(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "_recorded", {})
    dumps = []
    for file in (tmp_path / "migrated.db", tmp_path / "repeated.db"):
        await (await sqlite.Sqlite.open(file)).close()
        with closing(sqlite3.connect(file)) as database:
            dumps.append(list(database.iterdump()))

    assert schema._recorded["sqlite"]
    assert dumps[0] == dumps[1]


@pytest.mark.any_store
@pytest.mark.usefixtures("chat")
async def test_a_store_behind_a_fixture_is_found(request):
    assert reaches(request.node, sys.modules["tests.support.stores"].backend)
    assert not reaches(request.node, object())
