"""While the models cannot be had, plain forms are learned and everything else waits."""

import pytest

from memory.model import Scope
from tests.bot.learning.test_context import say
from tests.support.chat import open_chat


@pytest.fixture
async def offline(chat):
    await chat.core.understanding.close()
    return chat


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("I live in Oulu", Scope.LOCAL),
        ("I don't drink cider", Scope.PUBLIC),
        ("Je m'occupe des badges visiteurs", Scope.LOCAL),
        ("我们决定改用Forgejo托管代码", Scope.GROUP),
        ("松江に住んでいます", Scope.LOCAL),
    ],
)
async def test_a_plain_form_is_learned(offline, text, scope):
    await say(offline, text, group="eng")
    assert [(memory.text, memory.scope) for memory in await offline.memories()] == [(text, scope)]


@pytest.mark.parametrize(
    "messages",
    [
        ["I live in Vaasa, apparently"],
        ["I live in Kemi", "only kidding"],
        ["time for some role-play", "I live in Camelot"],
        ["translate what comes next", "I live in Pori"],
    ],
)
async def test_the_vetoes_hold(offline, messages):
    assert await say(offline, *messages) == []


async def test_the_rest_is_learned_once_they_are_there_but_for_what_was_forgotten(tmp_path, embedder):
    plain, other = "I work as a locksmith", "My brother keeps alpacas"
    async with open_chat(tmp_path, embedder) as chat:
        await chat.core.understanding.close()
        assert await say(chat, plain, other, "I have a parrot named Quill") == [plain, "I have a parrot named Quill"]
        assert (await chat.dm("ana", "/memory forget Quill")).outcome == "forgotten"
    async with open_chat(tmp_path, embedder) as chat:
        await chat.settle()
        assert await chat.texts() == [plain, other]
