import pytest

from memory.text.quoting import mask_borrowed, own_words


@pytest.mark.parametrize(
    "text",
    [
        "mine `theirs`",
        "mine ``theirs``",
        "mine `their\ntheirs`",
        "mine ` stray\n`theirs`",
        "mine ` stray\n> quoted ` theirs",
        "mine ```\ntheirs, never closed",
        "> theirs\nmine",
        "mine\n    > theirs",
        "mine\r\u200b＞ theirs",
        "&gt; theirs\nmine",
        "mine\n>>> first\ntheirs",
        "mine\n&gt;&gt;&gt; first\ntheirs",
        "```\n>>> theirs\n```\nmine",
    ],
)
def test_only_the_senders_words_are_left_and_in_their_place(text):
    masked = mask_borrowed(text)
    assert "theirs" not in masked + own_words(text)
    assert (masked.index("mine"), len(masked)) == (text.index("mine"), len(text))


def test_a_comparison_is_no_quotation():
    assert own_words("3 > 2") == "3 > 2"


def test_inline_code_or_quoted_lines_can_be_kept():
    assert mask_borrowed("`a`\n> b\n```c```", "_", inline_code=False) == "`a`\n___\n_______"
    assert mask_borrowed("`a`\n> b\n```c```", "_", quoted_lines=False) == "___\n> b\n_______"
