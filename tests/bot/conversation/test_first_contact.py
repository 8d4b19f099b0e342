"""Each provider, as strict as the real one, through its real SDK."""

from contextlib import asynccontextmanager

import pytest
from pydantic import ValidationError
from pydantic_ai import Agent, ModelAPIError
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart

from bot.config.conversation import ModelSettings
from bot.llm.errors import classify
from bot.llm.failures import ADVICE, Failure
from bot.llm.providers import connect
from bot.providers import PROVIDERS
from tests.bot.conversation.provider import Calls, Fails, open_provider, settings_for
from tests.simulators.provider_rules import KEY, Anthropic, Azure, DeepSeek, Gemini, Ollama, OpenAI

pytestmark = pytest.mark.any_store

SERVICES = [OpenAI(), Azure(), Anthropic(), Gemini(), DeepSeek(), Ollama()]
WORKING = [
    *((service, {}) for service in SERVICES),
    *((service, {"reasoning": "high"}) for service in SERVICES),
    *((service, {"reasoning": "off"}) for service in (OpenAI(), Anthropic(), DeepSeek(), Ollama())),
    *((OpenAI(name), {}) for name in ("gpt-4.1-mini", "gpt-5.5", "gpt-5.6-luna", "gpt-6-astra")),
    (OpenAI("gpt-5.5"), {"api": "chat"}),
    (Azure(runs="gpt-4.1"), {}),
    (Azure(runs="gpt-5.5"), {"api": "chat"}),
    (Anthropic("claude-haiku-4-5"), {"reasoning": "high"}),
    (Ollama("llama3.2", thinks=False), {}),
]


@asynccontextmanager
async def connected(service, key=KEY, **settings):
    async with open_provider(service) as server:
        provider = connect(ModelSettings(**settings_for(server) | settings), key)
        try:
            yield server, Agent(provider.model, instructions="Be brief.", tools=[look_up])
        finally:
            await provider.close()


async def look_up(words: str) -> str:
    return f"the {words} is in the shed"


async def ask(agent, history=()):
    async with agent.run_stream("where is the ladder?", message_history=history) as result:
        return await result.get_output()


async def failure_of(agent):
    with pytest.raises(ModelAPIError) as raised:
        await ask(agent)
    return classify(raised.value)


@pytest.mark.parametrize(("service", "settings"), WORKING, ids=lambda each: getattr(each, "name", str(each)))
async def test_a_later_turn_with_a_tool_call_is_answered(service, settings):
    async with connected(service, **settings) as (server, agent):
        server.will(Calls("look_up", {"words": "ladder"}), "In the shed.")
        earlier = [ModelRequest.user_text_prompt("hello"), ModelResponse([TextPart("Hello.")])]
        assert await ask(agent, earlier) == "In the shed."
        assert server.seen[-1].results == ["the ladder is in the shed"]
        assert service.cap(server.seen[-1]) < 40_000


async def test_openai_is_asked_to_store_nothing_and_to_think_little(monkeypatch):
    async with open_provider(OpenAI()) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        provider = connect(ModelSettings(name=server.service.name, key="env:UNREAD"), KEY)
        await ask(Agent(provider.model))
        await provider.close()
    [seen] = server.seen
    assert (seen.path, seen.body["store"], seen.body["reasoning"]["effort"]) == ("/v1/responses", False, "low")


async def test_an_unknown_server_gets_only_what_every_server_reads():
    async with connected(None) as (server, agent):
        await ask(agent)
    assert set(server.seen[0].body) == {
        "model",
        "messages",
        "tools",
        "tool_choice",
        "stream",
        "stream_options",
        "max_tokens",
    }
    assert server.seen[0].body["max_tokens"] == 1_024


@pytest.mark.parametrize("service", SERVICES, ids=lambda service: service.provider)
async def test_each_providers_way_of_refusing_is_understood(service):
    async with connected(service, name="unknown") as (_, agent):
        assert await failure_of(agent) is Failure.NO_SUCH_MODEL
    async with connected(service) as (server, agent):
        server.service = type("Elsewhere", (), {"paths": ()})
        assert await failure_of(agent) is Failure.WRONG_URL
    if service.bad_key:
        async with connected(service, key="wrong") as (_, agent):
            assert await failure_of(agent) is Failure.BAD_KEY
        async with connected(service) as (server, agent):
            server.otherwise = service.no_credit
            assert await failure_of(agent) is Failure.NO_CREDIT


@pytest.mark.parametrize(
    ("service", "settings", "failure"),
    [
        (Ollama(has_tools=False), {}, Failure.NO_TOOLS),
        (Ollama(thinks=False), {"reasoning": "low"}, Failure.BAD_REASONING),
        (Azure(), {"reasoning": "off"}, Failure.BAD_REASONING),
        (OpenAI(), {"api": "chat"}, Failure.WRONG_API),
    ],
)
async def test_a_setting_that_the_model_does_not_take_is_named(service, settings, failure):
    async with connected(service, **settings) as (_, agent):
        assert await failure_of(agent) is failure


async def test_a_local_servers_overflow_is_understood():
    async with connected(None) as (server, agent):
        server.otherwise = Fails(400, "the request exceeds the available context size", "exceed_context_size_error")
        assert await failure_of(agent) is Failure.OVERFLOW


@pytest.mark.parametrize(
    ("url", "service", "base_url"),
    [
        ("https://api.openai.com/v1/", "openai", "https://api.openai.com/v1"),
        ("https://acme.openai.azure.com/", "azure", "https://acme.openai.azure.com/openai/v1"),
        ("https://acme.openai.azure.com/openai/v1/", "azure", "https://acme.openai.azure.com/openai/v1"),
        (
            "https://openai.cognitiveservices.azure.com/openai/deployments/chat/chat/completions?api-version=1",
            "azure",
            "https://openai.cognitiveservices.azure.com/openai/v1",
        ),
        ("https://api.anthropic.com/v1", "anthropic", "https://api.anthropic.com"),
        ("https://api.deepseek.com/v1", "deepseek", "https://api.deepseek.com/v1"),
        (PROVIDERS["gemini"].url, "gemini", PROVIDERS["gemini"].url),
        ("http://gpu:11434", "ollama", "http://gpu:11434/v1"),
        ("https://api.openai.com.example.org/v1", None, "https://api.openai.com.example.org/v1"),
    ],
)
def test_a_provider_is_known_by_its_url(url, service, base_url):
    settings = ModelSettings(name="any", url=url)
    assert (settings.service, settings.base_url) == (service, base_url)


def test_azure_needs_a_url_and_ollama_nothing():
    assert ModelSettings(provider="ollama", name="any").base_url == "http://localhost:11434/v1"
    with pytest.raises(ValidationError, match="Azure resource"):
        ModelSettings(provider="azure", name="any", key="env:KEY")


@pytest.mark.parametrize("name", [name for name, known in PROVIDERS.items() if known.suggested_model])
async def test_no_suggested_model_is_retired(name):
    provider = connect(ModelSettings(provider=name, name=PROVIDERS[name].suggested_model, key="env:UNREAD"), KEY)
    await provider.close()
    assert not provider.model.profile.get("deprecation")


def test_every_failure_has_advice():
    assert set(ADVICE) == set(Failure)
