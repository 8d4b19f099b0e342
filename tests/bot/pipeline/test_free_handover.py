"""A handover, a brief or the week's changes, asked for in free words. The wordings are model-labelled."""

import pytest

from bot.language.intents import Intent

pytestmark = pytest.mark.any_store

NAMES = {"raf": "Rafael Costa", "wei": "周薇", "aya": "藤井 彩", "luc": "Lucien Faure", "noa": "Noa Levin"}
DUTIES = "Rafael runs the print shop", "供应商对账由周薇负责", "展示会は藤井さんが担当", "Lucien gère le site web"
HANDOVERS = [
    ("noa", "Rafael's last day is the 30th, show me everything he looks after", "print shop", ""),
    ("noa", "move all of Rafael's stuff to Lucien", "print shop", "Lucien Faure runs"),
    ("noa", "transfer everything from 周薇 to me", "对账", "由Noa Levin负责"),
    ("noa", "can you prepare a handover list for Lucien", "site web", ""),
    ("wei", "Noa is taking over from Rafael, move his things to her", "print shop", "Noa Levin runs"),
    ("raf", "I'm moving on, hand over all my stuff to Noa", "print shop", "Noa Levin runs"),
    ("noa", "周薇下个月走，帮我整理下交接清单", "对账", ""),
    ("noa", "把周薇的活儿转给 Lucien", "对账", "由Lucien Faure负责"),
    ("wei", "我要转岗了，手上的事都交接给 Noa", "对账", "由Noa Levin负责"),
    ("noa", "藤井さんの引き継ぎをお願い", "展示会", ""),
    ("aya", "来月から育休に入るので、私の担当を Noa さんに引き継ぎたいです", "展示会", "Noa Levinさんが担当"),
    ("aya", "私の担当を一覧にして、引き継ぎ用に", "展示会", ""),
    ("noa", "Lucien s'en va, on doit reprendre quoi ?", "site web", ""),
    ("luc", "je pars en novembre, passe tout ce que je gère à Noa", "site web", "Noa Levin gère"),
]
BRIEFS = [
    "hey all, first day today! can you get me oriented?",
    "just started, what are the basics around here?",
    "刚进群，给我介绍下情况",
    "新人报到，求科普",
    "今日から参加します。概要を教えてください",
    "入ったばかりで何もわからないので、基本を教えて",
    "nouvelle dans l'équipe : les essentiels ?",
]
OTHERS = [
    "what does Rafael own?",
    "Rafael is leaving at five today",
    "give the invoice to Noa",
    "the print shop was handed over to Lucien",
    "把报告交给周薇",
    "供应商对账已经交接给 Lucien 了",
    "passe le bonjour à Lucien",
]


@pytest.fixture
async def team(chat):
    for user, name in NAMES.items():
        await chat.platform.join("studio", user, name)
    for duty in DUTIES:
        await chat.mention("noa", "studio", f"/remember {duty}")
    return chat


async def test_a_handover_is_understood_and_changes_nothing_unasked(team):
    missed = []
    for who, text, listed, proposed in HANDOVERS:
        reply = await team.mention(who, "studio", text, text)
        is_right = listed in reply.text and proposed in reply.text and ("→" in reply.text) == bool(proposed)
        missed += [] if reply.intent is Intent.HANDOVER and is_right else [(text, reply.text)]
    assert sorted(await team.texts()) == sorted(DUTIES)
    assert len(missed) <= 3, missed


async def test_a_brief_is_understood(team):
    missed = [text for text in BRIEFS if (await team.mention("noa", "studio", text, text)).intent is not Intent.BRIEF]
    assert len(missed) <= 1, missed


async def test_talk_of_one_thing_is_no_handover(team):
    for text in OTHERS:
        assert (await team.mention("noa", "studio", text, text)).intent is not Intent.HANDOVER, text


async def test_who_changed_what_is_a_catchup(team):
    for text in (
        "who changed what this week?",
        "这周谁改了什么？",
        "今週、誰が何を変更した？",
        "qui a modifié quoi cette semaine ?",
    ):
        reply = await team.mention("luc", "studio", text, text)
        assert (reply.intent, len(reply.shown)) == (Intent.CATCHUP, len(DUTIES)), text
