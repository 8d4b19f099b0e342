"""Every door makes the same decision about the same statement."""

import re

import pytest

from bot.mcp import tools
from bot.mcp.results import Declined
from bot.web.pages.editor import DOUBTED
from tests.bot.conversation.helpers import calling
from tests.bot.conversation.provider import Calls, open_talk
from tests.bot.formats.exports import take, write
from tests.bot.web.support import open_screen, saved, words


async def by_chat(chat, text, scope, old):
    command = f"correct #{old.id} => {text}" if old else f"remember scope:{scope} {text}"
    return (await chat.dm("ana", f"/memory {command}")).reason


async def by_model(chat, text, scope, old):
    call = Calls("remember", {"statement": text, "scope": scope})
    chat.model.otherwise = calling(Calls("correct", {"statement": text, "target": f"#{old.id}"}) if old else call)
    response = await chat.dm("ana", f"one for the scrapbook{f' under #{old.id}' if old else ''}, {text}")
    return (await chat.dm("ana", "yes") if response.outcome == "ambiguous" else response).reason


async def by_mcp(chat, text, scope, old):
    tool, where = ("correct", {"id": old.id}) if old else ("remember", {"scope": scope})
    try:
        await tools.call(chat.app, await chat.core.directory.person("test", "ana"), tool, {"text": text} | where)
    except Declined as declined:
        return str(declined).partition(":")[0]


async def by_screen(chat, text, scope, old):
    async with open_screen(chat) as screen:
        ana = await screen.sign_in("ana")
        fields = {"kind": old.kind.value, "revision": old.revision} if old else {"shelf": scope}
        page = words(await ana.post(f"me/memory/{old.id}/edit" if old else "me/new", text=text, **fields))
    return next((doubt for doubt, sentence in DOUBTED.items() if sentence in page), None)


async def by_import(chat, text, scope, old):
    done = await take(chat, write(chat.app.settings.data.parent / "list.json", [text]), person="ana", scope=scope)
    found = re.search(r"an import does not: .*\((\w+)\)", "\n".join(done["lines"]))
    return found and found[1]


ASKING = [by_chat, by_model, by_mcp, by_screen]


@pytest.mark.parametrize(
    ("door", "editing"), [*((door, editing) for door in ASKING for editing in (False, True)), (by_import, False)]
)
@pytest.mark.parametrize(
    ("text", "scope", "doubt"),
    [
        ("Bob's home address is 12 Elm Street", "public", "personal"),
        ("Bob's home address is 12 Elm Street", "private", None),
        ("I need to submit the report tomorrow", "private", "task"),
    ],
)
async def test_every_door_has_the_same_doubts(tmp_path, embedder, door, editing, text, scope, doubt):
    async with open_talk(tmp_path, embedder, web={"port": 0}) as chat:
        old = await saved(chat, "ana", f"scope:{scope} The shed is green") if editing else None
        assert await door(chat, text, scope, old) == doubt
        assert (text in await chat.texts()) == (doubt is None or door is by_import)


async def test_a_doubt_that_was_overruled_is_not_raised_at_the_next_edit(chat):
    old = await saved(chat, "ana", "scope:public The shed is green")
    assert await by_chat(chat, "Bob's home address is 12 Elm Street", "public", old) == "personal"
    assert (await chat.dm("ana", "save it anyway")).outcome == "updated"
    assert await by_mcp(chat, "Bob's home address is 14 Elm Street", "public", old) is None
