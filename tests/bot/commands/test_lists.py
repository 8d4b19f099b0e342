from tests.support.chat import open_chat

FACTS = [
    "The ladder is in the garage",
    "Our dentist has a red door",
    "Quince jam needs lemon",
    "The ferry leaves from pier 4",
    "Owls nest in the barn",
]


async def test_a_list_is_paged_newest_first_and_its_numbers_are_targets(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, chat={"page_size": 2}) as chat:
        for fact in FACTS:
            await chat.dm("ana", f"remember: {fact}")

        first = await chat.dm("ana", "/memory list")
        second = await chat.press("ana", first.buttons[0])
        last = await chat.dm("ana", "more")

        assert [memory.text for page in (first, second, last) for memory in page.shown] == FACTS[::-1]
        assert "3. Quince" in second.text
        assert not last.buttons
        assert (await chat.dm("ana", "/memory forget 4")).shown[0].text == FACTS[1]


async def test_a_public_memorys_source_names_no_place_that_the_reader_is_not_in(chat):
    await chat.mention("ana", "ops", "remember that my favourite tea is sencha")

    to_another = await chat.mention("ben", "eng", "/memory list <@ana>")
    to_a_group = await chat.mention("ana", "eng", "/memory list")
    to_its_owner = await chat.dm("ana", "/memory list")

    assert "asked for by Ana on Feb 1, 2027" in to_another.text
    assert "ops" not in to_another.text + to_a_group.text
    assert "in ops" in to_its_owner.text


async def test_a_member_is_listed_by_name_and_an_unknown_mention_lists_nothing(chat):
    await chat.mention("ana", "eng", "remember that my favourite tea is sencha")
    await chat.mention("ben", "eng", "remember that our office plant is a fig tree")

    assert [m.text for m in (await chat.mention("ben", "eng", "what do you remember about Ana?")).shown] == [
        "my favourite tea is sencha"
    ]
    assert (await chat.mention("ben", "eng", "/memory list <@nobody>")).shown == ()


async def test_why_shows_only_what_may_still_be_seen(chat):
    await chat.mention("ana", "eng", "remember that my favourite tea is sencha")
    await chat.mention("ben", "eng", "What is <@ana>'s favourite tea?")

    assert "sencha" in (await chat.mention("ben", "eng", "why did you say that?")).text
    await chat.platform.leave("eng", "ana")
    assert "sencha" not in (await chat.mention("ben", "eng", "/memory why")).text


async def test_the_index_is_named_ordered_and_tidied(chat):
    for fact in FACTS[:3]:
        await chat.dm("ana", f"remember: {fact}")
    await chat.dm("ana", "/memory remember kind:rule Quote every price in euros")

    async def order():
        return [memory.text.split()[1] for memory in (await chat.dm("ana", "/memory index")).shown]

    await chat.dm("ana", "/memory index move quince 1")
    await chat.dm("ana", "/memory unlist ladder")
    assert await order() == ["jam", "dentist", "every"]

    await chat.dm("ana", "/memory name dentist => Teeth : when something aches")
    await chat.dm("ana", "/memory index add ladder")
    await chat.dm("ana", "/memory index tidy")
    assert (await order())[0] == "every"
    assert "ladder" in await order()
    assert "Teeth · when something aches" in (await chat.dm("ana", "/memory index")).text


async def test_settings_are_checked_and_near_time_zones_are_suggested(chat):
    assert "Europe/Lisbon" in (await chat.dm("ana", "/memory set timezone Lisbonn")).text
    assert "timezone" in (await chat.dm("ana", "/memory set colour blue")).text
    assert (await chat.dm("ana", "/memory set learning sometimes")).reason == "bad_value"
    assert (await chat.dm("ana", "/memory set gender female")).outcome == "done"
    assert (await chat.view("ana")).asker.preferences.gender == "female"
