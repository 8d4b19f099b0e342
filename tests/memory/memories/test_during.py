from datetime import date


async def test_dated_memories_are_found_by_their_days_out_of_season_and_only_where_they_may_be_seen(chat):
    await chat.mention("ana", "eng", "/remember from:2027-06-07 until:2027-06-11 The audit takes place")
    await chat.mention("ana", "eng", "/remember The wiki is on Notion")
    await chat.mention("ana", "ops", "/remember from:2027-06-07 until:2027-06-11 The racks are moved")
    await chat.dm("ana", "/remember from:2027-06-07 until:2027-06-11 I am in Ghent")

    async def during(first, last):
        found = await chat.core.reading.during(await chat.view("ana", "eng"), date(2027, 6, first), date(2027, 6, last))
        return [memory.text for memory in found]

    assert await during(11, 20) == await during(1, 7) == ["The audit takes place"]
    assert await during(12, 20) == await during(1, 6) == []
    chat.clock.advance(days=300)
    assert await during(8, 8) == ["The audit takes place"]
