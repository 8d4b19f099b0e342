import pytest

from bot.language import questions


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("loading bay door code", True),
        ("the printer jammed again, who do I call", True),
        ("on part quand à Lille", True),
        ("发票抬头写啥", True),
        ("経費の締め日いつだっけ", True),
        ("I have left the parcel at reception.", False),
        ("we are moving to the second floor", False),
        ("je suis en retard ce matin", False),
        ("我把包裹放在前台了", False),
        ("荷物は受付に置きました", False),
    ],
)
def test_asking(text, asks):
    assert questions.asks(text) is asks


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("when is the fair and who drives?", ["when is the fair", "who drives?"]),
        ("c'est quand le salon et qui conduit ?", ["c'est quand le salon", "qui conduit ?"]),
        ("展会什么时候，谁开车", ["展会什么时候", "谁开车"]),
        ("who owns design and billing?", ["who owns design and billing?"]),
        ("打印机坏了，找谁修", ["打印机坏了，找谁修"]),
        ("The van is late. Who do I ring?", ["The van is late. Who do I ring?"]),
    ],
)
def test_parts(text, parts):
    assert questions.parts(text) == parts


@pytest.mark.parametrize(
    ("text", "has_subject"),
    [
        ("what do I have tomorrow?", False),
        ("anything planned for Friday?", False),
        ("明天有什么事", False),
        ("明日の予定は？", False),
        ("j'ai quoi demain ?", False),
        ("who drives the van tomorrow?", True),
        ("明天谁值班", True),
    ],
)
def test_subject(text, has_subject):
    assert bool(questions.subject(text)) is has_subject
