"""Questions as people ask them, each with the look-ups that a capable model would make and what it must then have read.

The look-ups use only words that the question or an earlier result holds. With `-s` it prints how many the bundle alone held.
"""

import pytest

from tests.bot.conversation.helpers import look_up, prompt_of

pytestmark = pytest.mark.any_store

MEMORIES = [
    ("ana", "remember: Ana owns billing"),
    ("ana", "remember: Ben owns the mobile app"),
    ("ana", "remember: Cho is responsible for the data warehouse"),
    ("ben", "remember: Deploy steps: freeze the branch, run the smoke suite, then page the release captain"),
    ("ben", "remember: The wifi for guests is called Lantern"),
    ("cho", "remember: Our biggest customer is Halvorsen Freight"),
    ("cho", "remember: The Halvorsen Freight contract renews in October"),
    ("cho", "/memory remember scope:public I am allergic to sesame"),
    ("ben", "/memory remember scope:public I speak Portuguese"),
    ("ana", "/memory remember scope:group type:work from:2027-02-16 until:2027-02-17 The security audit"),
    ("ana", "/memory remember scope:group type:work from:2027-03-08 until:2027-03-10 The offsite in Ghent"),
    ("cho", "/memory remember scope:local type:travel from:2027-02-15 until:2027-02-19 I am on holiday in Crete"),
]
DAYS = [  # From Monday 1 February. A message is its speaker, its thread, its words and perhaps its id.
    [
        ("ana", "", "Postgres or MySQL for the ledger service?", "db"),
        ("ben", "db", "MySQL has bitten us on partial indexes."),
        ("cho", "db", "And ops already run the other one for the warehouse."),
        ("ana", "db", "Fine, we go with Postgres."),
        ("ben", "", "The new intern, Wendeline, starts on 22 February."),
    ],
    [
        ("cho", "", "Checkout was down for forty minutes this morning.", "outage"),
        ("ben", "outage", "It was an expired certificate on the gateway."),
        ("ana", "outage", "I will add an alert that fires thirty days ahead."),
        ("ana", "", "Quote from Brightwell for the office move: 8,400 euros."),
        ("ana", "", "Quote from Kestrel Removals: 7,150 euros, but not before April."),
    ],
    [
        ("ben", "", "Version 4.2 was rejected by the app store over the privacy label."),
        ("cho", "", "来週の勉強会、テーマはどうしますか？", "study"),
        ("ana", "study", "型システムにしましょう。"),
        ("cho", "study", "では資料は私が作ります。"),
        ("ben", "", "年会定在2月26日，地点是湖畔酒店。"),
    ],
    [
        ("cho", "", "Faut-il garder l'offre gratuite ?", "free"),
        ("ana", "free", "Elle nous coûte 3 000 euros par mois."),
        ("ben", "free", "Alors on la limite à deux projets."),
        ("ben", "", "I am off next Monday and Tuesday, Ana covers the mobile app."),
    ],
    [
        ("ana", "", "Sent the refund to the Okonkwo account."),
        ("cho", "", "The nightly load now takes 12 minutes, down from 50."),
    ],
]
QUESTIONS = [  # Asked on Monday 8 February.
    ("Why didn't we pick MySQL?", [("thread", "MySQL")], ["partial indexes", "ops already run"]),
    ("Who argued for what in the database debate?", [("thread", "database debate")], ["bitten us", "ops already"]),
    ("What caused the checkout outage and what are we doing about it?", [("thread", "checkout outage")], ["certificate", "alert"]),
    ("Write a short post-mortem of the checkout incident", [("thread", "checkout incident")], ["forty", "certificate", "alert"]),
    ("Which mover is cheaper?", [("search", "movers quote price")], ["8,400", "7,150"]),
    ("When does our biggest customer's contract come up?", [("search", "biggest customer"), ("search", "Halvorsen Freight contract")], ["biggest", "October"]),
    ("Draft a status update from Cho's week", [("said", "Cho last week")], ["12 minutes", "Checkout was down"]),
    ("Did anything go wrong last week?", [("said", "last week")], ["Checkout was down", "rejected"]),
    ("Give me three wins from last week for the newsletter", [("said", "last week")], ["12 minutes", "go with Postgres"]),
    ("Is there a good week for a hackathon before April?", [("dates", "2027-02-08 to 2027-03-31")], ["audit", "Ghent", "Wendeline"]),
    ("Does anything clash with the security audit?", [("search", "security audit"), ("team", "2027-02-16 to 2027-02-17")], ["audit", "Crete"]),
    ("Can the warehouse owner join the audit?", [("team", "warehouse"), ("team", "next week"), ("search", "audit")], ["data warehouse", "Crete", "audit"]),
    ("The iOS build is crashing, who do I ping today?", [("team", "iOS build")], ["Ben owns the mobile app", "Ana covers"]),
    ("Make a table of everyone's responsibilities", [("team", "")], ["billing", "mobile app", "data warehouse"]),
    ("I'm ordering lunch for the team, anything to avoid?", [("team", "food allergies")], ["sesame"]),
    ("We have a call with a client from Brazil, can anyone help?", [("team", "speaks Portuguese")], ["I speak Portuguese"]),
    ("Turn our way of shipping into a checklist", [("entry", "Deploy steps")], ["smoke suite"]),
    ("Write a welcome note for our newcomer, with the practical bits", [("search", "new joiner starts"), ("search", "wifi")], ["Wendeline", "Lantern"]),
    ("What's happening in March?", [("dates", "March")], ["Ghent"]),
    ("勉強会の件、結局どうなった？", [("thread", "勉強会")], ["型システム", "資料は私"]),
    ("来週は誰が休みですか？", [("team", "来週")], ["Crete"]),
    ("这个月还有哪些安排？", [("dates", "这个月")], ["audit", "湖畔酒店", "Wendeline"]),
    ("Pourquoi a-t-on restreint l'offre gratuite ?", [("thread", "offre gratuite")], ["3 000", "deux projets"]),
    ("Rédige un mot pour remercier Ana de son travail récent", [("said", "Ana la semaine dernière")], ["Okonkwo", "Brightwell"]),
]  # fmt: skip


async def test_what_a_question_needs_is_in_its_bundle_or_its_look_ups(talk):
    for who, text in MEMORIES:
        assert (await talk.mention(who, "eng", text, "setup")).outcome == "saved", text
    for day in DAYS:
        for who, thread, text, *id in day:
            await talk.talk(who, "eng", text, thread, **({"id": id[0]} if id else {}))
            talk.clock.advance(minutes=20)
        talk.clock.advance(days=1)
    talk.clock.advance(days=2)
    await talk.join("eng", "dan")
    await talk.settle()

    in_bundle, missed = 0, {}
    for thread, (question, look_ups, needed) in enumerate(QUESTIONS):
        talk.model.script.clear()
        talk.model.will([look_up(*each) for each in look_ups])
        response = await talk.mention("dan", "eng", question, str(thread))
        in_bundle += all(words in prompt_of(response) for words in needed)
        if absent := [words for words in needed if words not in talk.model.seen[-1].text]:
            missed[question] = response.intent, absent
    print(f"of {len(QUESTIONS)}: {in_bundle} in the bundle, {len(QUESTIONS) - len(missed)} with look-ups")
    assert missed == {}
