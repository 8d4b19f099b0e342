import pytest

from memory.text.language import guess_language, likeliest_language


@pytest.mark.parametrize(
    ("text", "guessed", "likeliest"),
    [
        ("The release is on Friday", "en", "en"),
        ("La réunion est à midi `the of and`", "fr", "fr"),
        ("My manager is 田中", "en", "en"),
        ("Ana 负责 billing", "zh_Hans", "zh"),
        ("這個問題很難", "zh_Hant", "zh"),
        ("会議は金曜です", "ja", "ja"),
        ("中心", None, "zh"),
        ("> c'est pour toi", None, "fr"),
        ("ok", None, "en"),
        ("", None, "en"),
    ],
)
def test_a_guess_may_be_withheld_but_some_language_is_likeliest(text, guessed, likeliest):
    assert (guess_language(text), likeliest_language(text)) == (guessed, likeliest)


def test_a_tiebreak_decides_only_between_equals():
    assert likeliest_language("Odile mange bio", lambda language: language == "fr") == "fr"
    assert likeliest_language("Odile is here", lambda language: language == "fr") == "en"
