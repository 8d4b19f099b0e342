"""What a move shows to new readers, and what it takes from those who may no longer read the memory."""

from dataclasses import replace
from datetime import date

import pytest

from memory.membership import Presence
from memory.memories import details
from memory.model import Draft, Period, PeriodType, Person, Preferences, Scope
from tests.support.chat import open_chat

DAY = date(2027, 2, 8)
DAYS = Period(PeriodType.APPOINTMENT, DAY, DAY, DAY, DAY)
INTERVIEW = Draft(
    "job interview at Acme on February 8",
    period=replace(DAYS, title="job interview at Acme", location="Acme", address="1 Foundry Row", tags=("career",)),
)
DIET = "I am a strict vegetarian"


@pytest.fixture
async def chat(tmp_path, embedder):
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        await chat.join("ops", "ana", "ben")
        yield chat


async def kept_privately(chat, draft):
    view = await chat.view("ana")
    memory = (await chat.core.writing.remember(view, view.shelf(Scope.PRIVATE), draft)).memory
    return (await chat.core.index.rename(view, memory.id, "Escape plan", "before resigning")).memory


@pytest.mark.parametrize("command", ["move #{} scope:public", "restore #{} scope:public"])
async def test_a_move_publishes_the_text_alone_and_undo_brings_the_rest_back(chat, command):
    private = await kept_privately(chat, replace(INTERVIEW, text="I am out of the office"))
    assert "I left out the title" in (await chat.dm("ana", "/memory " + command.format(private.id))).text
    [public] = await chat.memories()
    assert (public.scope, public.period, public.text) == (Scope.PUBLIC, DAYS, private.text)
    assert not any(word in public.name + public.hint for word in ("Escape", "resigning", "Acme"))
    await chat.dm("ana", "/memory undo")
    [back] = await chat.memories()
    assert (back.name, back.hint, back.period) == (private.name, private.hint, private.period)


async def test_a_move_to_fewer_readers_keeps_the_details(chat):
    view = await chat.view("ana")
    memory = (await chat.core.writing.remember(view, view.shelf(Scope.PUBLIC), INTERVIEW)).memory
    assert (await chat.core.writing.move(view, memory.id, view.shelf(Scope.PRIVATE))).memory.draft == INTERVIEW


def test_publishing_keeps_the_details_that_the_text_says_and_no_telling_type():
    assert details.of(details.published(INTERVIEW).period) == {"job interview at Acme", "Acme"}
    away = Draft("I am away", period=replace(DAYS, type=PeriodType.HEALTH, title="knee surgery"))
    assert details.published(away).period == replace(DAYS, type=PeriodType.COMMITMENT)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("I am out of the office", set()),
        ("I am out of the office on February 8", set()),
        ("job interview at Initech on February 8", set()),
        ("second job interview at Acme on February 8", details.of(INTERVIEW.period)),
        ("lunch and an interview at Acme on February 8", {"Acme", "1 Foundry Row", "career"}),
    ],
)
async def test_details_follow_a_rewording(chat, text, kept):
    memory = await kept_privately(chat, INTERVIEW)
    done = await chat.core.writing.correct(await chat.view("ana"), memory.id, replace(INTERVIEW, text=text))
    assert details.of(done.memory.period) == kept
    assert ("Acme" in done.memory.name) <= bool(kept)


async def told(chat, group):
    """Ana says it in a group, and it leaves the recent window."""
    await chat.talk("ana", group, DIET)
    await chat.talk("ana", group, "The staging cluster runs out of disk every night")
    for number in range(2 * chat.core.limits.window_messages):
        await chat.talk("ben", group, f"ok {number}")
    await chat.settle()


async def readable(chat, group, summarized=True):
    """Where Ben can read it: in a search of the talk, and in the summaries."""
    await chat.settle()
    view = await chat.view("ben", group)
    [(topic, _)] = await chat.core.summaries.topics(view)
    found = await chat.core.history.search(view, topic, await chat.core.query("who is vegetarian?"), limit=5)
    summary = " ".join(each.text for each in await chat.core.summaries.read(view, topic))
    assert "staging cluster" in summary or not summarized
    return [any(DIET in message.text for message in found), DIET in summary]


async def test_unpublishing_withholds_the_talk_wherever_the_memory_is_no_longer_read(chat):
    await told(chat, "eng")
    await told(chat, "ops")
    [memory] = [memory for memory in await chat.memories() if memory.text == DIET]
    view = await chat.view("ana", "eng")
    await chat.core.writing.move(view, memory.id, view.shelf(Scope.LOCAL))
    assert [await readable(chat, "eng"), await readable(chat, "ops")] == [[True, True], [False, False]]
    await chat.core.writing.move(view, memory.id, view.shelf(Scope.PRIVATE))
    assert await readable(chat, "eng") == [False, False]
    assert "vegetarian" not in (await chat.mention("ben", "eng", "Who does not eat meat?")).text


async def test_what_someone_said_of_themself_goes_when_they_leave_and_returns_with_them(chat):
    await told(chat, "eng")
    await chat.after(chat.platform.leave("eng", "ana"))
    assert await readable(chat, "eng") == [False, False]
    await chat.join("eng", "ana")
    assert await readable(chat, "eng") == [True, True]


async def test_what_was_made_private_meanwhile_does_not_return(chat):
    await told(chat, "eng")
    await chat.after(chat.platform.leave("eng", "ana"))
    [memory] = [memory for memory in await chat.memories() if memory.text == DIET]
    await chat.dm("ana", f"/memory move #{memory.id} scope:private")
    await chat.join("eng", "ana")
    assert await readable(chat, "eng") == [False, False]


async def test_a_leave_that_was_never_announced_is_noticed_before_the_talk_is_quoted(chat, monkeypatch):
    await told(chat, "eng")
    presence = chat.app.platforms.presence

    async def without_ana(group, person):
        return Presence.ABSENT if person.id == "ana" else await presence(group, person)

    monkeypatch.setattr(chat.app.platforms, "presence", without_ana)
    chat.clock.advance(minutes=2)
    assert not (await readable(chat, "eng", summarized=False))[0]
    assert await readable(chat, "eng") == [False, False]


@pytest.mark.parametrize("by_operator", [False, True])
async def test_erasing_a_person_leaves_only_their_id_and_what_they_turned_off(chat, by_operator):
    core, view = chat.core, await chat.view("ana", "eng")
    await core.directory.person("test", "ana", "Anastasia", username="nastya", timezone="Asia/Tbilisi")
    await core.directory.set_preferences(
        view.asker, language="en", gender="female", timezone="Europe/Lisbon", learning=False, history=False
    )
    private = await kept_privately(chat, replace(INTERVIEW, text="I am out of the office"))
    await chat.dm("ana", "what is new?")
    await core.writing.move(await chat.view("ana"), private.id, view.shelf(Scope.PUBLIC))
    await core.writing.move(view, private.id, view.shelf(Scope.GROUP))
    if by_operator:
        await core.erasure.erase_person(view.asker)
    else:
        await chat.dm("ana", "/memory erase all")
        await chat.dm("ana", "yes")

    left = await core.directory.find_person("test", "ana")
    assert left == Person(left.key, "test", "ana", "ana", Preferences(learning=False, history=False))
    assert (await core.membership.groups_of(left), await chat.texts()) == ([], [private.text])
    traces = ["Anastasia", "nastya", "Tbilisi", "Lisbon", "female", "Escape plan", "resigning", "Acme", "Foundry"]
    assert list(filter(chat.files_holding, traces)) == []
