import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.language.naming import name_and_hint
from memory.memories.naming import NAME_LENGTH
from memory.model import Draft, Kind
from tests.bot.conversation.provider import open_talk


@pytest.mark.parametrize(
    ("text", "name", "in_hint"),
    [
        ("The staging server is called Juniper.", "Staging server", "staging server"),
        ("I'm allergic to kiwi", "Allergic to kiwi", "kiwi"),
        ("I look after the billing service", "Billing service", "billing service"),
        ("Always run the tests before merging.", "Run the tests", "before merging"),
        ("If the build fails, tell the release manager", "Tell the release manager", "If the build fails"),
        ("<@ben> owns the payments API", "<@ben> owns the payments API", "payments API"),
        ("Le serveur de test s'appelle Juniper.", "Serveur de test", "serveur de test"),
        ("La réunion d’équipe a lieu le mardi", "Réunion d’équipe", "mardi"),
        ("Je m'occupe de la facturation", "Facturation", "facturation"),
        ("我们的测试服务器叫青龙", "测试服务器", "测试服务器"),
        ("我們的週報每週四發", "週報", "週報"),
        ("我负责支付系统", "支付系统", "支付系统"),
        ("定例会議は毎週火曜日の10時です", "定例会議", "定例会議"),
        ("私は請求システムを担当しています", "請求システム", "請求システム"),
        ("私は猫が好きです", "猫", "猫"),
    ],
)
def test_the_name_is_the_subject_and_the_hint_says_when(text, name, in_hint):
    made, hint = name_and_hint(Draft(text))
    assert made == name
    assert in_hint in hint
    assert "Juniper" not in hint


@pytest.mark.parametrize(
    ("text", "negation"),
    [
        ("Never deploy on Fridays", "Never"),
        ("I don't eat meat", "Don't"),
        ("I am not a morning person", "Not"),
        ("Je ne mange pas de viande", "pas"),
        ("不要在周五部署", "不要"),
        ("我不喜欢香菜", "不"),
    ],
)
def test_a_name_never_says_the_opposite(text, negation):
    assert negation in name_and_hint(Draft(text))[0]


@given(st.text(min_size=1).filter(str.strip), st.sampled_from(Kind))
def test_any_statement_gets_a_name(text, kind):
    assert 0 < len(name_and_hint(Draft(text, kind))[0]) <= NAME_LENGTH


async def test_the_index_shows_them(chat):
    await chat.mention("ana", "eng", "remember: the staging server is called Juniper")
    assert (
        "1. Staging server · when this comes up: staging server"
        in (await chat.mention("ana", "eng", "/memory index")).text
    )


@pytest.fixture
async def talk(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, {"names": True}) as chat:
        await chat.mention("ana", "eng", "remember: the staging server is called Juniper")
        yield chat


async def test_a_model_improves_them_later_and_the_save_can_still_be_undone(talk):
    talk.model.will("Staging server's name | when deploying or testing")
    await talk.settle()
    assert (
        "Staging server's name · when deploying or testing" in (await talk.mention("ben", "eng", "/memory index")).text
    )
    assert (await talk.mention("ana", "eng", "/memory undo")).outcome == "done"
    assert await talk.texts() == []


@pytest.mark.parametrize("answer", ["Sure! Here is one.", "name | hint", f"{'server ' * 20}| when"])
async def test_a_poor_entry_is_ignored(talk, answer):
    talk.model.will(answer)
    await talk.settle()
    assert not talk.model.script
    assert [memory.name for memory in await talk.memories()] == ["Staging server"]


async def test_a_name_that_someone_gave_stays(talk):
    await talk.mention("ben", "eng", "/memory name staging server => Our sandbox")
    await talk.settle()
    assert talk.model.seen == []
    assert [memory.name for memory in await talk.memories()] == ["Our sandbox"]
