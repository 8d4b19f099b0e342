import pytest

from tests.support.stores import backend


@pytest.fixture
async def db(tmp_path):
    database = await backend.open_database(tmp_path / "data")
    yield database
    await database.close()
