import pytest

from memory.memories.same_event import one_occasion
from memory.search.compare import Relation

TRIP = "I am on a trip to Ghent from June 7 to June 11"


@pytest.mark.parametrize(
    ("new", "old", "relation"),
    [
        ("from June 7 to 11 I'll be travelling in Ghent", TRIP, Relation.REPLACES),
        ("I am at a conference in Ghent from June 7 to June 11", TRIP, Relation.REPLACES),
        (TRIP, "I am at a conference in Ghent from June 7 to June 11", Relation.SAME),
        ("mon séjour à Gand est du 7 au 11 juin", "je pars en vacances à Gand du 7 au 11 juin", Relation.REPLACES),
        ("6月7日10点我有牙医预约", "我6月7日上午十点去看牙医", Relation.REPLACES),
        ("My sister is on a trip to Ghent from June 7 to June 11", TRIP, None),
        ("Noor is on a trip to Ghent from June 7 to June 11", TRIP, None),
        ("I am not in Ghent from June 7 to June 11", TRIP, None),
        ("I am on a trip to Bruges from June 7 to June 11", TRIP, None),
        ("I have a haircut appointment on June 7", "I have a dentist appointment on June 7", None),
    ],
)
def test_two_tellings_of_the_same_days(new, old, relation):
    assert one_occasion(new, old) is relation


async def test_one_event_told_twice_is_one_memory(chat):
    await chat.dm("ana", f"remember: {TRIP}")
    await chat.dm("ana", "remember: from June 7 to 11 I'll be travelling in Ghent")

    assert len(await chat.memories()) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The launch date is 3 May", "The launch has been pushed to 17 June"),
        ("上线日期是5月3日", "上线推迟到6月17日"),
        ("Le séminaire est le 12 septembre", "Le séminaire est le 19 septembre"),
    ],
)
async def test_an_event_that_is_put_off_is_replaced(chat, first, second):
    await chat.dm("ana", f"remember: {first}")
    await chat.dm("ana", f"remember: {second}")
    assert await chat.texts() == [second]


async def test_a_second_appointment_of_ones_own_is_asked_about(chat):
    await chat.dm("ana", "remember: my dentist appointment is on 3 May")
    assert (await chat.dm("ana", "remember: my dentist appointment is on 9 June")).outcome == "ambiguous"


async def test_saying_it_again_with_other_days_of_use_changes_them(chat):
    await chat.dm("ana", f"remember: {TRIP}")
    await chat.dm("ana", f"/memory remember keep:2027-07-01 {TRIP}")
    await chat.dm("ana", f"remember: {TRIP}")

    assert [str(memory.period.keep_until) for memory in await chat.memories()] == ["2027-07-01"]
