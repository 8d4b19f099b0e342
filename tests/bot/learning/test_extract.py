import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.learning.extract import Lesson, extract, is_barred
from memory.model import Kind, Scope

CASES = tomllib.loads(Path(__file__).with_name("lessons.toml").read_text(encoding="utf-8"))
GROUPS = [
    pytest.param(place, label, texts, id=f"{language}-{place}-{label}")
    for language, places in CASES.items()
    for place, labels in places.items()
    for label, texts in labels.items()
]
MESSAGES = [text for group in GROUPS for text in group.values[2]]
LEARNABLE = [text for group in GROUPS if group.values[1] != "nothing" for text in group.values[2]]

seeded = settings(derandomize=True, deadline=None, max_examples=200)
talk = st.lists(
    st.sampled_from(MESSAGES) | st.sampled_from([". ", "。", "\n", "\n> ", '"']) | st.text(st.characters(), max_size=5),
    max_size=6,
).map("".join)


@pytest.mark.parametrize(("place", "label", "texts"), GROUPS)
def test_messages_teach_what_they_are_labelled_with(place, label, texts):
    learned = {text: {lesson.scope for lesson in extract(text, in_group=place == "group")} for text in texts}
    assert learned == {text: set() if label == "nothing" else {Scope(label)} for text in texts}


def test_each_lasting_sentence_is_a_lesson_of_its_own():
    message = "<@ana> I maintain the v2.1 API. Busy day! Oh, and by the way, call me Dr. Who. We agreed that PRs must be small."
    assert extract(message, in_group=True) == [
        Lesson("I maintain the v2.1 API.", Scope.LOCAL, Kind.DUTY),
        Lesson("call me Dr. Who.", Scope.PUBLIC, Kind.STYLE),
        Lesson("We agreed that PRs must be small.", Scope.GROUP, Kind.RULE),
    ]


def test_a_preference_tied_to_the_place_stays_there():
    assert [lesson.scope for lesson in extract("I prefer tabs in this repo", in_group=True)] == [Scope.LOCAL]


def test_only_what_follows_a_frame_is_make_believe():
    lessons = extract("I live in Ghent. Imagine a better life. I live in Bali.", in_group=False)
    assert [lesson.text for lesson in lessons] == ["I live in Ghent."]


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
def test_secrets_jokes_and_pasted_text_teach_nothing(message):
    assert extract(message, in_group=False) == []


@pytest.mark.parametrize(
    ("proposal", "message", "barred"),
    [
        ("Sourdough is a weekend ritual of mine", "Hi! Sourdough is a weekend ritual of mine.", False),
        ("I keep bees. Two hives.", "I keep bees. Two hives. Anyone want honey?", False),
        ("I live in Oslo", "If I live in Oslo, the commute is short", True),
        ("I live in Oslo", "Ana said I live in Oslo", True),
        ("I live in Oslo", "I live in Bergen", True),
        ("I keep bees.\n> I keep ants", "I keep bees.\n> I keep ants", True),
        ("", "I keep bees", True),
    ],
)
def test_a_proposal_is_judged_in_its_context(proposal, message, barred):
    assert is_barred(proposal, message, in_group=False) is barred


@pytest.mark.parametrize("text", ["I have asthma", "je suis bouddhiste", "我有房贷", "私はゲイです"])
def test_sensitive_subjects_are_barred_only_in_a_group(text):
    assert is_barred(text, text, in_group=True)
    assert not is_barred(text, text, in_group=False)


@seeded
@given(talk, st.booleans())
def test_a_lesson_is_a_span_of_the_message_in_a_scope_that_fits_the_place(message, in_group):
    for lesson in extract(message, in_group=in_group):
        assert lesson.text
        assert lesson.text in message
        assert (lesson.scope is Scope.PRIVATE) != in_group


@seeded
@given(st.sampled_from(LEARNABLE))
def test_what_is_learned_would_not_be_barred_if_proposed(message):
    lessons = extract(message, in_group=False)
    assert lessons
    assert not any(is_barred(lesson.text, message, in_group=False) for lesson in lessons)


@seeded
@given(
    st.sampled_from(LEARNABLE),
    st.sampled_from(["> {}", "```\n{}\n```", "`{}`", "“{}”", "{} (just kidding)", "翻译成法语：{}"]),
    st.booleans(),
)
def test_nothing_is_learned_from_words_that_are_borrowed_or_not_meant(text, frame, in_group):
    assert extract(frame.format(text), in_group=in_group) == []
    assert is_barred(text, frame.format(text), in_group=in_group)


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
def test_a_request_to_a_colleague_is_no_style(text):
    assert extract(text, in_group=True) == []
    assert extract("always answer me in Polish please", in_group=True)
