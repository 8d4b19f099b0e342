from datetime import date

import pytest

from bot.commands import parse_slash
from bot.language.grammar.targets import read_target
from bot.language.intents import Command, IndexAction, Intent, Misuse, Target
from memory.model import Kind, Scope

A1 = Target(id="a1")
FORMS = {
    "/memory": Command(Intent.HELP),
    "/Memory@omoide_bot why": Command(Intent.WHY),
    "/remember scope：public kind:rule Tea, scope:group": Command(
        Intent.REMEMBER, "Tea, scope:group", scope=Scope.PUBLIC, kind=Kind.RULE
    ),
    "/memory remember from:2026-04-06 note: Oslo": Command(Intent.REMEMBER, "note: Oslo", start=date(2026, 4, 6)),
    '/remember group:"Big Room" I host': Command(Intent.REMEMBER, "I host", scope=Scope.LOCAL, group="Big Room"),
    "/forget #A1": Command(Intent.FORGET, target=A1),
    "/memory correct #a1 ＝＞ a -> b": Command(Intent.CORRECT, "a -> b", A1),
    "/memory list <@bo> page:2 kind:rule": Command(Intent.LIST, "<@bo>", kind=Kind.RULE, page=2),
    "/memory move #a1 scope:local group:Atlas": Command(Intent.MOVE, target=A1, scope=Scope.LOCAL, group="Atlas"),
    "/memory restore 2 scope:public": Command(Intent.RESTORE, target=Target(number=2), scope=Scope.PUBLIC),
    "/memory removed scope:group": Command(Intent.REMOVED, scope=Scope.GROUP),
    "/memory erase all": Command(Intent.ERASE, everything=True),
    "/memory erase all hands": Command(Intent.ERASE, target=Target(words="all hands")),
    "/memory index move #a1 3": Command(Intent.INDEX, target=A1, action=IndexAction.MOVE, position=3),
    "/memory name #a1 => 9:30 call : mornings": Command(
        Intent.INDEX, "9:30 call", A1, action=IndexAction.NAME, hint="mornings"
    ),
    "/memory set timezone Asia/Tokyo": Command(Intent.SET, "Asia/Tokyo", key="timezone"),
    "/memory export CSV": Command(Intent.EXPORT, "csv"),
    "/memory token revoke": Command(Intent.TOKEN, "revoke"),
    "/memory dance": Misuse(Intent.HELP, "command", "dance"),
    "/remember": Misuse(Intent.REMEMBER),
    "/remember scope:world x": Misuse(Intent.REMEMBER, "scope", "world"),
    "/remember until:2026-02-30 x": Misuse(Intent.REMEMBER, "until", "2026-02-30"),
    "/memory correct #a1": Misuse(Intent.CORRECT),
    "/memory move #a1": Misuse(Intent.MOVE),
    "/memory list page:0": Misuse(Intent.LIST, "page", "0"),
    "/memory export pdf": Misuse(Intent.EXPORT, "format", "pdf"),
    "/memoryleak": None,
    "try /memory list": None,
}
TARGETS = {
    "#K3f": Target(id="k3f"),
    "#3": Target(number=3),
    "第二条": Target(number=2),
    "le dernier": Target(number=-1),
    "that one": Target(),
    "さっきの記憶": Target(),
    "the memory about Oslo": Target(words="Oslo"),
    '"that one"': Target(words="that one"),
}


@pytest.mark.parametrize(("text", "expected"), FORMS.items())
def test_slash_forms(text, expected):
    assert parse_slash(text) == expected


@pytest.mark.parametrize(("text", "expected"), TARGETS.items())
def test_targets(text, expected):
    assert read_target(text) == expected
