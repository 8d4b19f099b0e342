"""All that a model does in one turn reaches the person, and so does what it failed to do."""

import pytest

from memory.model import State
from tests.bot.conversation.helpers import calling, look_up, pass_time, prompt_of, sent
from tests.bot.conversation.provider import Calls, Cut, Fails

pytestmark = pytest.mark.any_store

BICYCLE = Calls("remember", {"statement": "my bicycle is a Moulton"})
TORTOISE = Calls("remember", {"statement": "my tortoise is called Basil"})
BOTH = "two for the scrapbook, my bicycle is a Moulton, and my tortoise is called Basil"
NOT_THE_REST = "I have not done the rest"


@pytest.fixture
async def talk(talk):
    """With the reader down, every wording that the grammar misses reaches the model."""
    await talk.core.understanding.close()
    return talk


def command(action):
    return Calls("command", {"action": action})


async def test_several_calls_all_run_and_are_undone_together(talk):
    talk.model.otherwise = calling(BICYCLE, TORTOISE)
    response = await talk.dm("ana", BOTH)
    assert await talk.texts() == ["my bicycle is a Moulton", "my tortoise is called Basil"]
    assert response.text.count("Saved as #") == 2
    assert NOT_THE_REST not in response.text
    await talk.dm("ana", "/memory undo")
    assert await talk.texts() == []


async def test_a_call_that_is_made_twice_runs_once(talk):
    talk.model.otherwise = calling(BICYCLE, BICYCLE)
    response = await talk.dm("ana", BOTH)
    assert response.text.count("#") == 1
    assert NOT_THE_REST not in response.text


async def test_what_needs_a_yes_is_asked_last_and_holds_nothing_up(talk):
    await talk.dm("ana", "remember: the mascot is a heron")
    talk.model.otherwise = calling(Calls("erase", {"target": "mascot"}), BICYCLE)
    asked = await talk.dm("ana", "the mascot should go up in smoke, and for the scrapbook, my bicycle is a Moulton")
    assert asked.text.startswith("Saved as #")
    assert asked.text.endswith("Shall I?")
    await talk.dm("ana", "yes")
    assert await talk.texts(None) == ["my bicycle is a Moulton"]


async def test_a_change_that_only_the_second_reading_finds_is_not_made_and_the_person_is_told(talk):
    await talk.dm("ana", "remember: the mascot is a heron")
    talk.model.will(command("remember"), [BICYCLE, Calls("forget", {"target": "mascot"})])
    assert NOT_THE_REST in (await talk.dm("ana", "scrapbook: my bicycle is a Moulton, heave-ho: the mascot")).text
    assert len(await talk.texts()) == 2


async def test_a_second_question_is_not_lost_in_silence(talk):
    await talk.dm("ana", "remember: the mascot is a heron")
    await talk.dm("ana", "remember: my bicycle is a Moulton")
    talk.model.otherwise = calling(Calls("erase", {"target": "mascot"}), Calls("erase", {"target": "bicycle"}))
    assert NOT_THE_REST in (await talk.dm("ana", "up in smoke with the mascot and the bicycle")).text


@pytest.mark.parametrize(
    "second_reading",
    [[BICYCLE], [BICYCLE, Calls("remember", {"statement": "I own a yacht"})], [BICYCLE, TORTOISE, Cut()]],
)
async def test_the_person_is_told_when_only_part_was_done(talk, second_reading):
    talk.model.will([command("remember")] * 2, second_reading)
    assert NOT_THE_REST in (await talk.dm("ana", BOTH)).text
    assert await talk.texts() == ["my bicycle is a Moulton"]


@pytest.mark.parametrize("second_reading", ["no", Calls("forget", {"target": "bicycle"}), Fails(400)])
async def test_the_person_is_told_when_nothing_was_done(talk, second_reading):
    talk.model.will(["What a pair.", command("remember")], second_reading)
    assert (await talk.dm("ana", BOTH)).text.startswith("What a pair.\nI have not changed any memory.")
    assert await talk.texts(None) == []


async def test_words_beside_a_call_come_before_its_confirmation(talk):
    await talk.dm("ana", "hello")
    talk.platform.sent.clear()
    talk.model.otherwise = calling(BICYCLE, saying="Small wheels, big heart.")
    response = await talk.dm("ana", BOTH)
    assert (response.outcome, sent(talk)) == ("saved", ["Small wheels, big heart.", response.text])
    await talk.dm("ana", f"/memory erase #{response.shown[0].id}")
    assert talk.files_holding("big heart") == []


async def test_a_question_beside_a_change_is_answered(talk):
    talk.model.otherwise = calling(BICYCLE, otherwise="Lima.")
    saved = await talk.dm("ana", "One for the scrapbook, my bicycle is a Moulton. What is the capital of Peru?")
    assert (saved.outcome, sent(talk)[-2]) == ("saved", "Lima.")


async def test_a_look_up_and_a_change_in_one_response_both_run(talk):
    await talk.dm("ana", "remember: the mascot is a heron")
    talk.model.will([command("forget"), look_up("search", "mascot")], "A heron.", Calls("forget", {"target": "mascot"}))
    await talk.dm("ana", "name the mascot one last time, then give it the old heave-ho")
    assert sent(talk)[-2].startswith("A heron.\nSources:")
    assert await talk.texts(State.FORGOTTEN) == ["the mascot is a heron"]
    assert "heron" not in prompt_of(await talk.dm("ana", "hello"))


async def test_a_command_that_only_shows_is_run_too(talk):
    talk.model.otherwise = calling(Calls("index"))
    assert (await talk.dm("ana", "spill the table of contents")).intent == "index"


async def test_an_outage_after_a_call_is_named_by_its_cause(talk):
    talk.model.will(command("index"))
    talk.model.otherwise = Fails(402)
    assert "out of credit" in (await talk.dm("ana", "spill the table of contents")).text


async def test_a_reply_that_was_cut_off_says_so(talk):
    talk.model.will(["We ship on Friday unless the", Cut()])
    response = await talk.dm("ana", "when do we ship?")
    assert response.text == "We ship on Friday unless the\n(This reply was cut off before its end.)"


async def test_a_summary_that_was_cut_off_is_not_kept(talk):
    await talk.talk("ana", "eng", "We ship on Friday unless the audit fails.")
    await pass_time(talk, 24)
    talk.model.otherwise = ["Ana promised Friday", Cut()]
    await talk.settle()
    assert "Summarize" in talk.model.seen[-1].text
    prompt = prompt_of(await talk.mention("ben", "eng", "hello"))
    assert "unless the audit fails" in prompt
    assert "Ana promised" not in prompt
