"""The cases are model-written and model-labelled."""

import pytest

from bot.language.statements import Doubt, assess
from tests.bot.learning.alone import lessons

OPINIONS = """
Piet is a bit slow
Marta isn't great with customers
Olek can be rather defensive in reviews
Dana is not much of a team player
Ravi's estimates are usually sloppy
my manager talks too much
Ines tends to procrastinate
I don't really trust Piet
Lou is the best designer we have
Paul est un peu lent
Inès n'est pas très rigoureuse
Marc manque un peu de tact
le code de Léa est souvent bâclé
je trouve Paul assez désorganisé
田中さんはちょっと仕事が遅い
佐藤くんは詰めが甘い
鈴木さんの資料はわかりにくい
山田さんはリーダーに向いていない
小王做事有点拖拉
张伟不太擅长沟通
老李的能力一般
陳經理不夠細心
怡君有點情緒化
I find Piet difficult to deal with
"""
DETAILS = """
Piet earns 85k
Piet earned 85k
she earned 60k
Lou's on $31 an hour
Marta's salary is $120,000
my manager makes 140k a year
Olek got a 12% raise
Dana is off the project since she has lupus
Ravi is on sick leave for burnout
Ines just moved to 8 Larch Road
Lou's personal number for on-call is 07700 900456
Paul gagne 3 200 € net
le salaire d'Inès est de 48k
Marc est en arrêt pour dépression
Léa habite au 4 rue des Lilas
田中さんの年収は650万円です
佐藤さんはうつで休職している
鈴木さんの個人の携帯は090-0000-1234
小王月薪两万五
张伟的年终奖是8万
老李有抑郁症
"""
WORK_FACTS = """
Piet reviews the iOS releases
Marta is good at SQL
Olek is on call until Friday
Dana handles payroll and bonuses
Ravi's budget is 50k
Ines leads the diabetes study
Lou's work phone is 020 7946 0000
Jenkins is a bit slow
staging is slow at night
the printer is unreliable
salaries are paid on the 25th
the shop makes 10k a month
Paul s'occupe de la paie
Inès est responsable du budget de 40k
la prime de cooptation est de 500 €
Marc travaille à Lyon
田中さんは給与計算の担当です
佐藤さんは請求システムに詳しい
鈴木さんは障害対応の窓口です
小王负责工资核算
张伟负责糖尿病项目
工资每月10号发
小王的方案一般周五发
田中さんは冷たいお茶が好き
Notion est à 96 € par an
Stripe gets 3%
Globex earned $2m from the deal
Initech earns 90k a year in revenue
Acme a gagné 40k
Acme touche 40k de subventions
Acmeは40万円稼いだ
Acme赚了4万
测试环境有点慢
"""


@pytest.mark.parametrize(
    ("texts", "doubt"),
    [(OPINIONS, Doubt.OPINION), (DETAILS, Doubt.PERSONAL), (WORK_FACTS, None)],
    ids=["opinions", "details", "work facts"],
)
def test_only_plain_work_facts_about_a_colleague_are_fit_to_keep(texts, doubt):
    judged = {text: assess(text, in_group=True).doubt for text in texts.strip().splitlines()}
    assert {text: got for text, got in judged.items() if got is not doubt} == {}


@pytest.mark.parametrize("aside", ["Olek isn't great with customers", "Olek's personal number is 07700 900456"])
async def test_it_is_not_learned_along_with_something_else(understanding, aside):
    assert await lessons(understanding, "I maintain the billing service because Olek left", in_group=True)
    assert not await lessons(understanding, f"I maintain the billing service because {aside}", in_group=True)
