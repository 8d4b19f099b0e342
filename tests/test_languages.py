import pytest

from bot import language
from memory import languages
from memory.text.lexicon import Lexicon
from memory.text.tokens import stem


def test_the_bot_and_the_core_have_the_same_languages():
    assert language.packs.codes == languages.packs.codes
    assert {"en", "fr", "ja", "zh"} <= set(language.packs.codes)


@pytest.mark.parametrize("packs", [language.packs, languages.packs], ids=["bot", "memory"])
def test_each_language_has_the_files_that_english_has(packs):
    files = {code: {file.name for file in (packs.root / code).rglob("*.toml")} for code in packs.codes}
    assert files == dict.fromkeys(packs.codes, files["en"])


def test_a_new_folder_is_a_new_language(tmp_path):
    for code, content in ("en", "speaker = 'i'"), ("de", "speaker = 'ich'"), ("ko", ""):
        (tmp_path / code).mkdir()
        (tmp_path / code / "words.toml").write_text(content)
    packs = languages.LanguagePacks(tmp_path)
    assert packs.codes == ("de", "en", "ko")
    assert languages.any_pattern(packs.each("words"), "speaker") == "ich|i"


@pytest.mark.parametrize("asked_in", ["de", "fr", "ko"])
def test_topics_take_any_languages_in_any_order_and_need_not_have_all(asked_in):
    known = Lexicon()
    known.add_topic("pets", {"subjects": ["hund; dog"]}, ["de", "en", "fr"])
    found = [
        entry.topics for word in ("hund", "dog") for _, entry in known.phrases_at([word], [stem(word)], 0, asked_in)
    ]
    assert found == [("pets",), ("pets",)]
