import tomllib
from pathlib import Path

import pytest

from memory.model import Audience, Kind, Scope
from tests.bot.learning.alone import lessons

CASES = tomllib.loads(Path(__file__).with_name("lessons.toml").read_text(encoding="utf-8"))
LEARNABLE = [
    texts[0]
    for places in CASES.values()
    for labels in places.values()
    for label, texts in labels.items()
    if label != "nothing"
]


@pytest.mark.parametrize("language", CASES)
async def test_messages_teach_what_they_are_labelled_with(understanding, language):
    right = wrong = missed = 0
    for place, labels in CASES[language].items():
        for label, texts in labels.items():
            for text in texts:
                found = await lessons(understanding, text, in_group=place == "group")
                assert all(each.text in text and (each.scope is Scope.PRIVATE) == (place == "dm") for each in found)
                assert label == "public" or all(each.scope.traits.audience <= Audience.GROUP for each in found), text
                right += bool(found) and label != "nothing"
                wrong += bool(found) and label == "nothing"
                missed += not found and label != "nothing"
    assert right / (right + wrong) >= 0.95
    assert right / (right + missed) >= 0.85


async def test_each_lasting_sentence_is_a_lesson_of_its_own(understanding):
    message = "<@ana> I maintain the v2.1 API. Busy day! Oh, and by the way, call me Dr. Who. We agreed that PRs must be small."
    assert [(each.text, each.scope, each.kind) for each in await lessons(understanding, message, in_group=True)] == [
        ("I maintain the v2.1 API.", Scope.LOCAL, Kind.DUTY),
        ("call me Dr. Who.", Scope.PUBLIC, Kind.STYLE),
        ("We agreed that PRs must be small.", Scope.GROUP, Kind.FACT),
    ]


async def test_an_owner_who_is_mentioned_stays_in_the_text(understanding):
    [lesson] = await lessons(understanding, "<@U42> is in charge of the newsletter", in_group=True)
    assert (lesson.text, lesson.scope) == ("<@U42> is in charge of the newsletter", Scope.GROUP)


async def test_a_preference_tied_to_the_place_stays_there(understanding):
    texts = ["I prefer tabs in this repo", "I always use dark mode on this project", "I only drink tea in this office"]
    found = [lesson for text in texts for lesson in await lessons(understanding, text, in_group=True)]
    assert {lesson.scope for lesson in found} == {Scope.LOCAL}


async def test_only_what_follows_a_frame_is_make_believe(understanding):
    found = await lessons(understanding, "I live in Ghent. Imagine a better life. I live in Bali.", in_group=False)
    assert [lesson.text for lesson in found] == ["I live in Ghent."]


@pytest.mark.parametrize(
    "message",
    [
        "I use [secret] for the router",
        "I live in a castle. 😂",
        "I live in Ghent.\n12:00:01 started\n12:00:02 stopped",
        "I live in Ghent. " + "The rest of the essay follows here. " * 50,
    ],
    ids=["secret", "laugh", "log", "document"],
)
async def test_secrets_jokes_and_pasted_text_teach_nothing(understanding, message):
    assert await lessons(understanding, message, in_group=False) == []


@pytest.mark.parametrize("text", ["I have asthma", "je suis bouddhiste", "我有房贷", "私はゲイです"])
async def test_sensitive_subjects_are_barred_only_in_a_group(understanding, text):
    assert not await lessons(understanding, text, in_group=True)
    assert await lessons(understanding, text, in_group=False)


@pytest.mark.parametrize("frame", ["> {}", "```\n{}\n```", "`{}`", "“{}”", "{} (just kidding)", "翻译成法语：{}"])
async def test_nothing_is_learned_from_words_that_are_borrowed_or_not_meant(understanding, frame):
    assert [text for text in LEARNABLE if await lessons(understanding, frame.format(text), in_group=False)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Marek, always answer me in Polish please",
        "<@marek> always answer me in Polish please",
        "always answer me in Polish, Marek",
        "Solène, réponds-moi toujours en anglais",
        "小王，以后请用中文回复我",
    ],
)
async def test_a_request_to_a_colleague_is_no_style(understanding, text):
    assert await lessons(understanding, text, in_group=True) == []
    assert await lessons(understanding, "always answer me in Polish please", in_group=True)


@pytest.mark.parametrize(
    "text",
    [
        "every handler must return a promise",
        "never trust what the client sends",
        "new rule: nobody may say the word quick ever again",
        "the worker is responsible for retries",
        "I have three pods behind an ingress",
        "I prefer the old one",
        "我负责不了",
    ],
)
async def test_advice_banter_and_a_description_of_a_problem_are_not_kept(understanding, text):
    assert await lessons(understanding, text, in_group=True) == []


@pytest.mark.parametrize(
    "text",
    [
        "Léa a relu la PR des exports",
        "Inès a validé la maquette",
        "Omar merged the billing branch",
        "小李审核了导出的PR",
    ],
)
async def test_a_piece_of_work_makes_no_owner(understanding, text):
    assert await lessons(understanding, text, in_group=True) == []


@pytest.mark.parametrize(
    "text",
    [
        "Priya reviews all export PRs",
        "C'est Inès qui valide les maquettes",
        "We tested the two and decided to use Gitea for our code.",
        "Ben est responsable des déploiements.",
    ],
)
async def test_an_owner_or_a_decision_is_kept_whole(understanding, text):
    assert [lesson.text for lesson in await lessons(understanding, text, in_group=True)] == [text]
