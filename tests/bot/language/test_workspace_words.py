"""The words that ask for the whole workspace, and the facts that only mention it."""

import pytest

from bot.language.grammar import understand
from bot.language.grammar.workspace import as_marked
from bot.language.intents import Command, Intent, Target
from memory.model import Scope

SAVES = {
    "invoices go to Pia": [
        "remember for all channels: {}",
        "remember for every channel that {}",
        "remember for all channels {}",
        "remember company-wide: {}",
        "please remember, workspace wide, that {}",
        "remember this for the whole company: {}",
        "for the entire org, remember that {}",
        "Company-wide: remember {}",
        "remember: for all channels, {}",
        "remember: {} (company-wide)",
        "remember (all channels): {}",
        "remember that {}, across all channels",
        "remember that {} for all channels",
        "remember that {} — this applies to the whole company",
        "remember that {}. Make it company-wide.",
        "remember: {}, and that goes for every channel, not just this one",
        "{}, remember that for all channels",
        "save this as a company-wide fact: {}",
        "note for everyone in the company: {}",
        "remember for the workspace: {}",
        "can you remember server-wide that {}?",
        "company rule: {}",
        "remember as company knowledge: {}",
        "remember, not just here but in every channel: {}",
        "remember {} - applies everywhere in the company",
        "don't forget, for all our channels, that {}",
    ],
    "发票交给小皮": [
        "记住，公司通用：{}",
        "公司通用，记住：{}",
        "记住（全公司通用）：{}",
        "记住：{}，所有频道都适用",
        "记住：{}（公司通用）",
        "给全公司记一下：{}",
        "所有群都记住：{}",
        "记住：全公司通用，{}",
        "記住，整個工作區適用：{}",
        "记住：{}。这条对所有频道都有效",
        "帮我在所有频道记住{}",
        "{}，记住，全公司通用",
    ],
    "請求書はピアに送る": [
        "全チャンネルで覚えて：{}",
        "{}と全チャンネルで覚えて",
        "全社共通で、{}と覚えておいて",
        "{}と覚えて。全チャンネルで",
        "覚えて：{}（全社共通）",
        "会社全体のルールとして覚えて：{}",
        "【全社共通】{}と覚えておいて",
        "すべてのチャンネルで使えるように覚えて：{}",
        "覚えて：{}。これは全社共通です",
        "ワークスペース全体で覚えておいて：{}",
    ],
    "les factures vont à Pia": [
        "retiens pour toute l'entreprise : {}",
        "retiens pour tous les canaux que {}",
        "Pour toute la boîte, retiens que {}",
        "retiens que {}, pour toute l’entreprise",
        "retiens que {}, valable partout dans l'entreprise",
        "retiens que {} pour tous les salons",
        "retiens : {} (valable dans tous les canaux)",
        "retiens que {}. Ça vaut pour toute la société.",
        "à l'échelle de l'entreprise, note que {}",
        "souviens-toi, pour tout l'espace de travail, que {}",
    ],
}
MENTIONS = [
    "the company-wide meeting is on Friday",
    "company-wide holidays are in the wiki",
    "the whole company is off on Monday",
    "Pia runs payroll for the whole company",
    "the discount is company-wide",
    "threads are mandatory in all channels",
    "Pia is the admin for all channels",
    "there is a party for the whole company",
    "we bought a van for the company",
    "all channels, DMs and files are archived yearly",
    'the banner says "for all channels: be kind"',
    "company rules are in the handbook",
    "for the company, growth matters most",
    "全员，包括实习生，都要打卡",
    "全公司周五放假",
    "这张门禁卡全公司通用",
    "公司通用的邮箱是 hi@example.com",
    "小皮负责全公司的报销",
    "全社会議は金曜日",
    "全社共通のメールは hi@example.com",
    "会社全体で夏休みを取る",
    "toute l'entreprise est en congé lundi",
    "Pia gère la paie pour toute l'entreprise",
    "la cantine est gratuite pour toute l'entreprise",
    "les règles de l'entreprise sont dans le wiki",
]


@pytest.mark.parametrize(("form", "statement"), [(form, said) for said, forms in SAVES.items() for form in forms])
def test_the_words_name_the_scope_and_are_not_saved(form, statement):
    command = understand(form.format(statement))
    assert (command.intent, command.scope, command.text) == (Intent.REMEMBER, Scope.WORKSPACE, statement)
    assert not command.tentative


@pytest.mark.parametrize("fact", MENTIONS)
def test_a_fact_that_mentions_the_company_is_saved_as_any_other(fact):
    command = understand(f"remember: {fact}")
    assert (command.intent, command.scope, command.text) == (Intent.REMEMBER, None, fact)


@pytest.mark.parametrize(
    ("text", "intent", "words"),
    [
        ("make that company-wide", Intent.MOVE, ""),
        ("that should apply to all channels", Intent.MOVE, ""),
        ("that goes for the whole company", Intent.MOVE, ""),
        ("share the note about invoices with the whole workspace", Intent.MOVE, "invoices"),
        ("move the invoice rule to the workspace", Intent.MOVE, "invoice"),
        ("把这条设为公司通用", Intent.MOVE, ""),
        ("这条所有频道都适用", Intent.MOVE, ""),
        ("それを全チャンネルで使えるようにして", Intent.MOVE, ""),
        ("さっきのを全社共通にして", Intent.MOVE, ""),
        ("rends ça valable pour toute l'entreprise", Intent.MOVE, ""),
        ("ça vaut pour tous les canaux", Intent.MOVE, ""),
        ("remember that for all channels", Intent.REMEMBER, ""),
        ("list the company-wide memories", Intent.LIST, ""),
        ("show the workspace's rules", Intent.LIST, ""),
        ("what do you remember for all channels?", Intent.LIST, ""),
        ("列出公司通用的记忆", Intent.LIST, ""),
        ("全社共通のルールを見せて", Intent.LIST, ""),
        ("montre les souvenirs de l'entreprise", Intent.LIST, ""),
        ("show the workspace index", Intent.INDEX, ""),
        ("forget the company-wide rule about invoices", Intent.FORGET, "invoices"),
        ("forget the company-wide parking rule", Intent.FORGET, "parking"),
        ("忘记公司通用的报销那条", Intent.FORGET, "报销"),
        ("forget for all channels that invoices go to Pia", Intent.FORGET, "invoices go to Pia"),
    ],
)
def test_other_commands_take_the_scope_too(text, intent, words):
    command = understand(text)
    assert (command.intent, command.scope, command.target) == (intent, Scope.WORKSPACE, Target(words=words))


@pytest.mark.parametrize(
    "text",
    [
        "share the deck with the whole company",
        "is that company-wide?",
        "company-wide",
        "don't make that company-wide",
        "remember for this channel, not for all channels: invoices go to Pia",
        "记住，不要全公司通用：发票交给小皮",
        "全社共通ではなく、このチャンネルだけで覚えて：請求書はピアに送る",
        "retiens ici, pas pour toute l'entreprise : les factures vont à Pia",
        "what do you remember about the company-wide meeting?",
        "forget the company-wide meeting",
        "forget the server rule about restarts",
        "remind me to post it for all channels",
        "> remember for all channels: invoices go to Pia",
    ],
)
def test_nothing_else_reaches_the_workspace(text):
    assert understand(text).scope is not Scope.WORKSPACE


def test_a_label_with_no_verb_is_only_a_guess():
    guess = Command(Intent.REMEMBER, "the VPN is Tailscale", scope=Scope.WORKSPACE, tentative=True)
    assert understand("For all channels: the VPN is Tailscale") == guess


@pytest.mark.parametrize(
    ("text", "marked", "scope", "saved"),
    [
        ("stash this for the whole company: {}", "invoices go to Pia", Scope.WORKSPACE, "invoices go to Pia"),
        ("stash this: {}", "invoices go to Pia, company-wide", Scope.WORKSPACE, "invoices go to Pia"),
        ("all channels should know that {}", "invoices go to Pia", Scope.WORKSPACE, "invoices go to Pia"),
        ("stash this: {}", "the company-wide call is at 9", None, "the company-wide call is at 9"),
    ],
)
def test_what_the_reader_marked_gets_the_scope_too(text, marked, scope, saved):
    command = as_marked(text.format(marked), Command(Intent.REMEMBER, marked))
    assert (command.scope, command.text) == (scope, saved)
