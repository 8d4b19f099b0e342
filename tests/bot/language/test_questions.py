import pytest

from bot.language import questions


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("loading bay door code", True),
        ("the printer jammed again, who do I call", True),
        ("on part quand à Lille", True),
        ("发票抬头写啥", True),
        ("年会最后是在酒店办还是在公司办", True),
        ("on prévient qui quand la hotte tombe en panne", True),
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
        ("where do <@ana>, <@ben>, and <@cho> sit?", ["where do <@ana>, <@ben>, and <@cho> sit?"]),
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


@pytest.mark.parametrize(
    "text",
    ["Hi! When is the fair? Who drives? Thanks.", "你好，展会是哪天？谁开车？", "Salut ! C'est quand ? Qui conduit ?"],
)
def test_a_greeting_is_no_part(text):
    assert len(questions.parts(text)) == 2


@pytest.mark.parametrize(
    "text", ["when did she write that?", "link?", "qui t'a dit ça ?", "誰から聞いたの？", "你听谁说的"]
)
def test_asking_for_the_source(text):
    assert questions.shows("source", text)


@pytest.mark.parametrize(
    ("text", "plan", "is_off"),
    [
        ("the regatta is cancelled", "the spring regatta is on 4 May", True),
        ("le salon est annulé", "le salon est le 4 mai", True),
        ("展会取消了", "5月4日展会", True),
        ("展示会は中止になりました", "展示会は5月4日です", True),
        ("the regatta is not cancelled", "the regatta is on 4 May", False),
        ("is the regatta cancelled?", "the regatta is on 4 May", False),
        ("the bus to the regatta is cancelled", "the regatta is on 4 May", False),
    ],
)
def test_calling_off(text, plan, is_off):
    assert questions.calls_off(text, plan) is is_off
