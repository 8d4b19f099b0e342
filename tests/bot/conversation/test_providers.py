"""Both wire formats, and every way in which a provider can fail."""

import pytest

from bot.config import ConfigError, load
from tests.bot.conversation.helpers import calling, ended, sent, until, while_the_model_writes
from tests.bot.conversation.provider import Calls, Drops, Fails, Pause, open_talk

pytestmark = pytest.mark.any_store

DOWN = "My language model is not answering just now."
LONG = "A release starts with a branch, and the branch is cut from whatever passed the night's tests. " * 3


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
async def talk(tmp_path, embedder, provider):
    async with open_talk(tmp_path, embedder, {"provider": provider}) as chat:
        yield chat


async def test_the_provider_is_sent_the_bundle_and_its_words_are_the_reply(talk):
    await talk.dm("ana", "remember: my bicycle is a Moulton")
    talk.model.will(["You ride ", "a Moulton."])
    response = await talk.dm("ana", "which bicycle do I have?")
    assert response.text == sent(talk)[-1] == "You ride a Moulton."
    assert talk.model.seen[-1].text.strip() == "\n".join(line["content"] for line in response.prompt)
    assert talk.app.model.tokens == {"input": 100, "output": 7}


async def test_every_failure_still_gets_the_quoted_answer(talk, provider):
    await talk.dm("ana", "remember: my bicycle is a Moulton")
    too_long = {
        "openai": Fails(400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded"),
        "anthropic": Fails(400, "prompt is too long: 9000 tokens > 8192 maximum", "invalid_request_error"),
    }
    failures = [
        (Fails(429, code="rate_limit_error"), "rate_limited"),
        (too_long[provider], "overflow"),
        (Fails(401, code="authentication_error"), "bad_key"),
        ("", "empty"),
        (Calls("forget", '{"target": '), "malformed"),
        (Calls("drop_database"), "malformed"),
        (Fails(500), "server_error"),
        (["You ride", Drops()], "unreachable"),
    ]
    for answer, counted_as in failures:
        talk.model.otherwise = answer
        talk.app.model.requests.clear()
        response = await talk.dm("ana", "which bicycle do I have?")
        assert "“my bicycle is a Moulton”" in response.text, counted_as
        assert talk.app.model.requests == {counted_as: 1}
        talk.model.will("Hello.")
        await talk.dm("ana", "hello")


async def test_a_model_that_never_answers_times_out(tmp_path, embedder, provider):
    async with open_talk(tmp_path, embedder, {"provider": provider, "timeout_seconds": 0.2}) as talk:
        talk.model.will(Pause())
        assert (await talk.dm("ana", "where is the ladder?")).text.startswith(DOWN)
        assert talk.app.model.requests == {"timeout": 1}


async def test_a_provider_that_is_down_is_left_to_rest(talk):
    talk.model.otherwise = Fails(503)
    for _ in range(3):
        await talk.dm("ana", "where is the ladder?")
    asked = len(talk.model.seen)
    assert (await talk.dm("ana", "where is the ladder?")).text.startswith(DOWN)
    assert len(talk.model.seen) == asked


async def test_a_command_does_not_wait_for_a_slow_reply(talk):
    async with while_the_model_writes(talk, talk.platform.say("ana", "tell me a story"), after="Once."):
        saved = await ended(talk, talk.platform.say("ana", "remember: my bicycle is a Moulton"))
        assert saved.outcome == "saved"
    assert sent(talk)[-2:] == [saved.text, "Once."]


async def test_a_long_reply_is_one_message_that_grows(talk):
    talk.platform.sent.clear()
    async with while_the_model_writes(talk, talk.platform.say("ana", "how do we release?"), LONG + "Th", "en we tag."):
        await until(lambda: talk.platform.sent)
        assert sent(talk) == [LONG.strip()]
    assert sent(talk) == [LONG + "Then we tag."]


async def test_a_stream_that_breaks_is_replaced_by_the_quoted_answer(talk):
    talk.platform.sent.clear()
    pause = Pause()
    talk.model.will([LONG, pause, Drops()])
    await talk.platform.say("ana", "how do we release?")
    await until(lambda: talk.platform.sent)
    pause.over.set()
    await talk.app.worker.lanes.idle()
    assert [text.splitlines()[0] for text in sent(talk)] == [DOWN]


async def test_a_tool_call_is_read(talk):
    talk.model.otherwise = calling(Calls("remember", {"statement": "my bicycle is a Moulton"}))
    assert (await talk.dm("ana", "one for the scrapbook, my bicycle is a Moulton")).outcome == "saved"


async def test_a_key_from_the_environment_goes_to_no_server_unasked(talk, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "meant-for-another")
    await talk.dm("ana", "hello")
    assert "meant-for-another" not in str(talk.model.seen[-1].headers)


async def test_anthropic_is_asked_to_cache_the_stable_part(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, {"provider": "anthropic"}) as talk:
        await talk.dm("ana", "hello")
        assert talk.model.seen[-1].body["system"][-1]["cache_control"]["type"] == "ephemeral"


def test_a_model_needs_a_key_or_a_url(tmp_path):
    file = tmp_path / "config.toml"
    file.write_text('[model]\nname = "any"\n')
    with pytest.raises(ConfigError, match=r"config\.toml: model: should have a `key`"):
        load(file)
