from dataclasses import replace

from adapters.port import Closed, Said, User


async def scopes(chat):
    await chat.settle()
    return {memory.text: memory.scope for memory in await chat.memories()}


async def test_from_a_closed_group_only_a_way_of_address_is_public(chat):
    await chat.platform.join("board", "ana", closed=True)
    await chat.talk("ana", "board", "I prefer light themes.")
    await chat.talk("ana", "board", "Please call me Nan.")
    assert await scopes(chat) == {"I prefer light themes.": "local", "Please call me Nan.": "public"}


async def test_a_group_of_which_nothing_is_known_counts_as_closed(chat):
    await chat.talk("ana", "somewhere", "I prefer light themes.")
    assert await scopes(chat) == {"I prefer light themes.": "local"}


async def test_what_was_learned_becomes_local_when_its_group_closes(chat):
    await chat.join("board", "ana")
    await chat.talk("ana", "board", "I love hiking.")
    await chat.talk("ana", "board", "Please call me Nan.")
    await chat.talk("ana", "eng", "I prefer light themes.")
    await chat.mention("ana", "board", "remember that I am left-handed")
    before = await scopes(chat)
    assert list(before.values()) == ["public"] * 4
    await chat.talk("ana", "board", "I have a rabbit named Clover.")

    await chat.app.bot.deliver(Closed("test", "board"))

    assert await scopes(chat) == before | {"I love hiking.": "local", "I have a rabbit named Clover.": "local"}
    assert "hiking" not in (await chat.mention("ben", "eng", "/memory list <@ana>")).text
    assert "hiking" in (await chat.mention("ana", "board", "/memory list")).text


async def test_any_event_tells_of_a_change_and_not_knowing_moves_nothing(chat):
    await chat.talk("ana", "eng", "I love hiking.")
    await chat.settle()
    group = chat.platform.chat("ben", "eng")
    for id, closed, scope in (("1", None, "public"), ("2", True, "local"), ("3", False, "local")):
        await chat.after(chat.app.bot.deliver(Said(replace(group, closed=closed), User("ben"), id, "hi", False)))
        assert await scopes(chat) == {"I love hiking.": scope}
    await chat.talk("ben", "eng", "I prefer light themes.")
    assert (await scopes(chat))["I prefer light themes."] == "public"


async def test_a_memory_follows_the_group_that_gave_it_its_present_words(chat):
    await chat.join("board", "ana")
    await chat.talk("ana", "eng", "My favourite colour is ochre.")
    await chat.settle()
    chat.clock.advance(minutes=1)
    await chat.talk("ana", "board", "My favourite colour is teal.")
    assert await scopes(chat) == {"My favourite colour is teal.": "public"}
    await chat.app.bot.deliver(Closed("test", "board"))
    assert await scopes(chat) == {"My favourite colour is teal.": "local"}
