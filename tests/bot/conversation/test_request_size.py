"""What a reply costs, and that a provider can cache the start of its request."""

import json

import pytest

from bot.llm.budget import tokens
from tests.bot.conversation.helpers import look_up
from tests.bot.conversation.provider import open_talk

pytestmark = pytest.mark.any_store


def size_of(seen):
    return tokens(seen.text) + tokens(json.dumps(seen.body["tools"], separators=(",", ":")))


async def test_a_short_question_takes_about_a_thousand_tokens_with_its_tools(talk):
    await talk.dm("ana", "remember: my bicycle is a Moulton", "setup")
    await talk.dm("ana", "which bicycle do I have?")
    [seen] = talk.model.seen
    assert seen.tools == ["look_up", "command"]
    assert size_of(seen) <= 1_080


async def test_the_tools_and_the_stable_part_are_the_same_bytes_and_marked_for_the_cache(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, {"provider": "anthropic"}, learning={"enabled": False}) as talk:
        await talk.mention("ana", "eng", "remember: releases go out on Thursdays", "setup")
        await talk.mention("ana", "eng", "hello")
        talk.clock.advance(minutes=3)
        await talk.mention("ana", "eng", "remember: the mascot is a heron")
        talk.model.will(look_up("search", "mascot"))
        await talk.mention("ben", "eng", "quand est-ce que les versions sortent ?")
        starts = [json.dumps([seen.body["tools"], seen.body["system"]]) for seen in talk.model.seen]
        assert starts == starts[:1] * 3
        assert talk.model.seen[-1].body["system"][-1]["cache_control"]["type"] == "ephemeral"


async def test_what_was_recalled_is_in_the_last_message(talk):
    await talk.dm("ana", "remember: my bicycle is a Moulton", "setup")
    await talk.dm("ana", "hello")
    await talk.dm("ana", "which bicycle do I have?")
    *before, last = talk.model.seen[-1].messages
    assert "Moulton" in last["content"]
    assert "Moulton" not in str(before)
