import pytest

from memory.model import Scope
from tests.bot.learning.alone import lessons

pytestmark = pytest.mark.any_store

TASTES = [
    "I don't eat okra",
    "I've never liked mushrooms",
    "I always drink my tea without milk",
    "je ne mange pas de topinambours",
    "j'adore le chocolat noir",
    "我不吃秋葵",
    "我平时只喝乌龙茶",
    "オクラは食べません",
    "私はいつも緑茶を飲んでいます",
]
VIEWS = [
    "I prefer Globex as the supplier",
    "I prefer to announce the cuts over coffee",
    "I prefer not to pair with Mirko",
    "I hate my commute and my role",
    "I like coffee with <@123>",
    "I don't eat with mirko",
    "I love Rust, unlike the new hire",
    "I prefer you to keep answers short when the auditors are around",
    "je préfère Globex comme fournisseur",
    "je déteste mon travail",
    "je préfère annoncer les départs au café",
    "我更喜欢把公司卖给星河",
    "我不喜欢跟老周喝咖啡",
    "我讨厌加班",
    "買収先はグロベックスのほうが好きです",
    "私は残業が嫌いです",
    "私は人事の話をチャットでするのが好きです",
]
REVEALING = [
    "I never eat bacon or ham",
    "I use Tinder a lot",
    "I love Passover food",
    "je ne mange jamais de porc",
    "j'adore Grindr",
    "我从来不吃猪肉",
    "我很喜欢用Blued",
    "豚肉は食べられません",
    "マッチングアプリが好きです",
]


async def scopes(understanding, texts):
    return [lesson.scope for text in texts for lesson in await lessons(understanding, text, in_group=True)]


async def test_a_personal_preference_leaves_its_group(understanding):
    assert (await scopes(understanding, TASTES)).count(Scope.PUBLIC) >= len(TASTES) - 1


async def test_a_view_stays_there(understanding):
    assert set(await scopes(understanding, VIEWS)) == {Scope.LOCAL}


async def test_a_taste_that_reveals_more_is_not_learned(understanding):
    assert await scopes(understanding, REVEALING) == []
