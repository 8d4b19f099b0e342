import tomllib
from importlib.resources import files

import pytest

from memory.languages import packs
from memory.text.particulars import disagree
from memory.text.words import read


def senses(text):
    return {sense for word in read(text).words for sense in word.entry.senses}


@pytest.mark.parametrize("text", ["two bicycles", "mon vélo", "我的自行車", "自転車です"])
def test_a_word_has_one_sense_in_every_language(text):
    assert senses(text) == {"bicycle"}


def test_the_language_settles_false_friends():
    assert "cat" in senses("le chat est sur la table")
    assert "cat" not in senses("the chat is on the left")


def test_a_listed_spelling_outranks_its_stem():
    assert senses("stationery") == {"stationery"}
    assert senses("station") == {"station"}


def test_the_longest_phrase_wins():
    assert senses("business card") == {"business_card"}


def test_a_short_word_is_not_found_inside_a_longer_one():
    assert "bread" in senses("パンを焼く")
    assert "bread" not in senses("パンダを見た")


@pytest.mark.parametrize("text", ["Hello, thanks!", "bonjour à tous", "大家好，谢谢", "おはようございます"])
def test_a_greeting_has_no_words(text):
    assert read(text).words == []


def test_topics_have_unique_names_and_known_keys():
    tables = [tomllib.loads(file.read_text("utf-8")) for file in files("memory.text").joinpath("topics").iterdir()]
    for table in tables:
        assert set(table.pop("columns")) <= set(packs.codes)
    names = [name for table in tables for name in table]
    assert len(names) == len(set(names))
    keys = {key for table in tables for topic in table.values() for key in topic}
    assert keys == {"name", "subjects", "kinds", "same", "near"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("locker 12", "my locker is 21", True),
        ("at 9", "at 09:30", False),
        ("the boat is Tern", "the boat is Puffin", True),
        ("服务器叫tern", "服务器叫puffin", True),
        ("the boat", "the boat is Puffin", False),
        ("<@ana> rows", "<@ben> rows", True),
    ],
)
def test_texts_disagree_when_each_has_a_particular_of_its_own(first, second, expected):
    assert disagree(first, second, one_language=True) is expected
