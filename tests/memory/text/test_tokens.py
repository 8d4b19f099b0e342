import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.text.tokens import fold, tokenize

ANY_TEXT = st.text(st.characters(), max_size=40) | st.text("aé'ーのテ周週的<@> \x00\ud800", max_size=20)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("ＧｉｔＨｕｂ", "github"),
        ("Crème Brûlée", "creme brulee"),
        ("Œuvre", "oeuvre"),
        ("圖書館", "图书馆"),
        ("ｶﾞｽ", "ガス"),
    ],
)
def test_folding_drops_width_case_accents_and_script(text, key):
    assert fold(text) == key


@pytest.mark.parametrize(
    "forms",
    [
        "deploy deploys deployed deploying",
        "city cities",
        "habite habitez habiter",
        "préféré préférées prefere",
        "サーバー サーバ",
        "軟體 软体",
        "zero\u200bwidth zerowidth",
    ],
)
def test_the_forms_of_a_word_share_their_tokens(forms):
    first, *others = map(tokenize, forms.split())
    assert first
    assert all(other == first for other in others)


@pytest.mark.parametrize("text", ["What is it?", "Qu'est-ce que c'est ?", "这个是什么？", "これはどこですか", "", "?!"])
def test_grammar_alone_has_no_tokens(text):
    assert tokenize(text) == []


def test_tea_is_not_an_article():
    assert tokenize("le thé")
    assert not tokenize("the")


def test_a_word_is_found_inside_unspaced_text():
    assert set(tokenize("图书馆")) < set(tokenize("学校图书馆周末开放"))
    assert set(tokenize("カメラ")) < set(tokenize("新しいカメラを買った"))
    assert set(tokenize("Redis")) < set(tokenize("缓存是Redis集群"))


def test_a_mention_is_one_token():
    assert tokenize("<@U02_ab>さんに") == ["<@u02_ab>", *tokenize("さんに")]


@settings(derandomize=True, deadline=None)
@given(ANY_TEXT)
def test_any_text_gives_tokens_that_can_be_stored(text):
    for token in tokenize(text):
        assert token.encode()
        assert not any(character.isspace() for character in token)


def test_a_french_stop_word_is_a_word_in_english():
    assert "pour" in tokenize("what day is the pour?")
    assert "pour" not in tokenize("on a un devis pour le toit")
