"""Help is a few examples that work, with the syntax one step away."""

import pytest

from bot.commands.table import COMMANDS
from bot.language.intents import Intent
from bot.language.wording import LOCALES

pytestmark = pytest.mark.any_store


def bullets(response):
    return [line.removeprefix("• ") for line in response.text.splitlines() if line.startswith("• ")]


@pytest.mark.parametrize("in_group", [False, True])
@pytest.mark.parametrize("locale", LOCALES)
async def test_each_example_does_what_it_says(chat, locale, in_group):
    async def say(text):
        return await (chat.mention("ana", "eng", text) if in_group else chat.dm("ana", text))

    await say(f"/memory set language {locale}")
    save, ask, change, look, forget, settings = examples = bullets(await say("/memory help"))
    assert all(example.isascii() == (locale == "en") or locale == "fr" for example in examples)

    await say(save)
    [memory] = await chat.memories()
    assert [used.id for used in (await say(ask)).used] == [memory.id]
    await say(change)
    assert await chat.texts() == [memory.text.replace("9", "10")]
    assert [shown.id for shown in (await say(look)).shown] == [memory.id]
    await say(forget)
    assert await chat.texts() == []
    assert (await say(settings)).intent is Intent.SET
    assert any(f"language: {locale}" in sent.reply.text for sent in chat.platform.sent)


async def test_the_syntax_is_one_step_away(chat):
    short = await chat.dm("ana", "what can you do?")
    assert ("“/memory help all”" in short.text, "TARGET" in short.text) == (True, False)

    every = [line.split()[0] for line in bullets(await chat.dm("ana", "/memory help all"))]
    assert every == [intent.value for intent in COMMANDS if intent is not Intent.HELP]
    assert bullets(await chat.dm("ana", "/memory help Forget")) == ["forget TARGET — stop using it"]
