import pytest

from memory.text.sentences import sentence_breaks, sentence_spans, sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Ask Dr. Li about v2.1; she owns it. |OK?",
        "The cat is Tom. |He is red.",
        "We open at 9 a.m. sharp. |We close at 5 p.m. |Come early!",
        "See https://example.com/a?b=1 or run ./build.sh first.",
        "J. Okoye likes tea, e.g. Assam.",
        'She said "Stop. Go home." |Then she left.',
        "Really?! |(I doubt it.) |Well… maybe… |Fine.",
        "Mme. Roux vient ? |Quoi ? ! |Il a dit « non. » |Tant pis.",
        "会议改到周五。|你来吗？！|好!|走吧",
        "「行くよ。待って。」と言った。|本当？",
        "one\n\n  |two",
        "I moved!|🎉",
    ],
)
def test_a_text_is_cut_at_each_bar(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_semicolons_end_a_sentence_only_when_asked():
    assert sentences("Ask Dr. Li; she owns a;b。好；行", semicolons=True) == [
        "Ask Dr. Li;",
        "she owns a;b。",
        "好；",
        "行",
    ]


def test_spans_point_into_the_text_and_skip_white_space():
    assert sentence_spans("  Hi.  Bye \n") == [slice(2, 5), slice(7, 10)]
    assert sentence_spans(" \n ") == []


def test_a_stop_at_the_very_end_may_still_become_a_decimal_point():
    assert sentence_breaks("Done. It costs 3.") == [6]
