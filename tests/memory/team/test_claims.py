import pytest

from memory.model import Message, Person, Role
from memory.people import names
from memory.people.names import Names
from memory.team import claims
from tests.support.chat import START

TEAM = [
    "Ines Duarte",
    "Omar Haddad",
    "Will Chen",
    "Zoé Lambert",
    "王建国",
    "孙悦",
    "孙悦宁",
    "森田 葵",
    "林",
    "Kai (they/them)",
]
PEOPLE = [Person(key, "test", f"u{key}", name) for key, name in enumerate(TEAM, 1)]
SPEAKER = Person(99, "test", "u99", "Speaker")
KNOWN = Names()
for member in PEOPLE:
    KNOWN.add(member, member.name)


def named(text):
    return sorted([*names.find(text, KNOWN), *names.of_speaker(text, SPEAKER)], key=lambda naming: naming.start)


def first_names(namings):
    return " ".join(person.name.split()[0] for naming in namings for person in naming.people)


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("ask ines or Omar Haddad", "Ines Omar"),
        ("Duarte's laptop", "Ines"),
        ("le bureau d'Ines et de zoe", "Ines Zoé"),
        ("Will has the key, and kai will lock up", "Will Kai"),
        ("Will the shop open?", ""),
        ("Omar Whitfield from the bank rang", ""),
        ("see https://wiki.example/ines and `omar`", ""),
        ("孙悦宁和孙悦都在", "孙悦宁 孙悦"),
        ("問問王建國，或者老王", "王建国 王建国"),
        ("建国在三楼", "王建国"),
        ("森田さんと林さんが森林に行く", "森田 林"),
    ],
)
def test_names_are_found(text, who):
    assert first_names(names.find(text, KNOWN)) == who


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ines owns the kiln", ["owns Ines: the kiln"]),
        ("Ines and Omar look after payroll", ["owns Ines Omar: payroll"]),
        ("Ines owns the kiln and runs the shop", ["owns Ines: the kiln", "owns Ines: the shop"]),
        ("Omar has taken over the kiln from Ines", ["owns Omar: the kiln"]),
        ("I handed the rota over to Omar", ["owns Omar: the rota"]),
        ("the glazes are managed by Kai", ["owns Kai: the glazes"]),
        ("newsletter owner: Omar", ["owns Omar: newsletter"]),
        ("I'm in charge of the van, not Omar", ["owns Speaker: the van, not"]),
        ("Omar covers the kiln until Friday", ["covers Omar: the kiln until Friday"]),
        ("Ines no longer owns the kiln", ["gives_up Ines: the kiln"]),
        ("Ines handed the kiln to the new supplier", ["gives_up Ines: the kiln"]),
        ("Zoé remplace Omar sur la paie", ["covers Zoé: sur la paie"]),
        ("发票我已经交给孙悦了", ["owns 孙悦: 发票"]),
        ("Ines used to own the kiln", []),
        ("maybe Omar owns the kiln", []),
        ("Omar owns the kiln?", []),
        ("Omar sits by the window", []),
        ("I brought my own mug", []),
        ("je me charge de la caisse", ["owns Speaker: de la caisse"]),
        ("kiln: Ines, van: Omar", ["owns Ines: kiln", "owns Omar: van"]),
        ("from: Ines, cc: Omar", []),
        ("thanks Ines, well done Omar", []),
        ("Zoé s'occupe des plannings", ["owns Zoé: des plannings"]),
        ("c'est moi qui gère la caisse", ["owns Speaker: la caisse"]),
        ("les stocks sont gérés par Omar", ["owns Omar: les stocks"]),
        ("Zoé ne gère plus la caisse", ["gives_up Zoé: la caisse"]),
        ("仓库由孙悦负责", ["owns 孙悦: 仓库"]),
        ("我负责排班", ["owns Speaker: 排班"]),
        ("孙悦把仓库交给王建国了", ["owns 王建国: 仓库"]),
        ("仓库的负责人是孙悦宁", ["owns 孙悦宁: 仓库"]),
        ("仓库以前是孙悦负责", []),
        ("在庫管理は森田さんが担当です", ["owns 森田: 在庫管理"]),
        ("林さんは経理の担当", ["owns 林: 経理"]),
        ("経理の窓口は林さんです", ["owns 林: 経理"]),
    ],
)
def test_what_a_text_says_is_whose(text, expected):
    found = claims.assignments(text, named(text))
    assert [f"{claim.tie} {first_names(claim.who)}: {claim.what}" for claim in found] == expected


@pytest.mark.parametrize(
    ("text", "nickname"),
    [
        ("Biscuit Tin is Omar", "Biscuit Tin"),
        ('we call Ines "Chef"', "Chef"),
        ("I go by Sparky", "Sparky"),
        ("Zaza, c'est Zoé", "Zaza"),
        ("大圣就是孙悦", "大圣"),
        ("小孙就是孙悦宁", "小孙"),
        ("王建国的花名是逍遥", "逍遥"),
        ("もりもりは森田さんのことです", "もりもり"),
        ("大家都叫我强哥", "强哥"),
        ("tout le monde m'appelle Gigi", "Gigi"),
        ("the reviewer is Omar", None),
        ("call Omar back", None),
        ("叫孙悦过来", None),
        ("Treasurer is Omar", None),
        ("本周值班是孙悦", None),
        ("経理は林さんです", None),
    ],
)
def test_what_teaches_a_nickname(text, nickname):
    said = Message(1, 1, 1, Role.TALK, SPEAKER.key, text, START)
    assert next((text[slice(*span)] for span, _ in claims.nicknames(said, named(text))), None) == nickname
