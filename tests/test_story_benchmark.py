"""How the benchmark of a team's questions reads a story and marks an answer."""

import pytest

from benchmarks.stories import FIRST, FOUND, QUIET, STALE, marks
from benchmarks.story_file import MADE_UP, Question, load

[STORY] = load(MADE_UP)
QUESTIONS = {event.kind: event for event in STORY.events if isinstance(event, Question)}


@pytest.mark.parametrize(
    ("kind", "given", "holding"),
    [
        ("changed", ["on fridays", "on Tuesdays"], {FOUND, FIRST}),
        ("changed", ["Fridays now, not Tuesdays"], {FOUND, FIRST}),
        ("changed", ["hello", "on Tuesdays", "on Fridays"], {FOUND, STALE}),
        ("changed", ["one", "two", "three", "on Fridays"], set()),
        ("changed", [], set()),
        ("reply", ["on the hook"], {FOUND, FIRST}),
        ("none", [], {QUIET}),
        ("none", ["anything"], set()),
    ],
)
def test_an_answer_is_marked_by_its_first_three_results(kind, given, holding):
    assert {row for row, holds in marks(QUESTIONS[kind], given) if holds} == holding


def test_only_a_follow_up_shares_the_thread_of_the_question_before(tmp_path):
    (tmp_path / "fr-four.txt").write_text("? told dm ana> quand ?\n?? followup dm ana> et où ?\n? told dm ana> qui ?\n")
    [story] = load(tmp_path)
    first, follow_up, other = story.events

    assert (follow_up.follows, other.follows) == (first, None)
    assert first.said.thread == follow_up.said.thread != other.said.thread
