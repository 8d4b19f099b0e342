"""`omoide doctor` against providers that are as strict as the real ones."""

import pytest

from bot.cli.model_checks import check_model
from bot.config import Settings
from tests.bot.conversation.provider import Calls, Cut, Fails, open_provider, settings_for
from tests.simulators.provider_rules import KEY, Anthropic, Azure, DeepSeek, Gemini, Ollama, OpenAI

pytestmark = pytest.mark.any_store


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("RIGHT_KEY", KEY)
    monkeypatch.setenv("WRONG_KEY", "mistyped")


def obliging(seen):
    if seen.tools and not seen.results and "Say only" not in seen.text:
        return Calls("look_up", {"kind": "search", "query": "ladder"})
    return "In the shed."


async def examine(service, answer=obliging, conversation=None, **model):
    async with open_provider(service) as server:
        server.otherwise = answer
        model = settings_for(server) | {"key": "env:RIGHT_KEY"} | model
        return await check_model(Settings(model=model, conversation=conversation or {})), server.seen


@pytest.mark.parametrize(
    "service", [OpenAI(), Azure(), Anthropic(), Gemini(), DeepSeek(), Ollama(context=16_000)], ids=lambda s: s.provider
)
async def test_a_sound_set_up_passes_a_look_up_and_a_full_second_turn(service):
    findings, seen = await examine(service)
    assert [finding.ok for finding in findings] == [True, True]
    assert "looks things up" in findings[0].detail
    assert ("look_up" in seen[-1].tools, "In the shed." in seen[-1].text, seen[-1].tokens > 7_000) == (True,) * 3


async def test_a_silently_cut_context_is_found_and_either_fix_works():
    (_, context), _ = await examine(Ollama())
    assert (context.ok, "silently cut" in context.detail) == (False, True)
    assert "OLLAMA_CONTEXT_LENGTH=16000" in context.fix
    (_, context), _ = await examine(Ollama(), conversation={"bundle_tokens": 2_000})
    assert context.ok


@pytest.mark.parametrize(
    ("service", "answer", "model", "fix"),
    [
        (Gemini(), obliging, {"key": "env:WRONG_KEY"}, "model.key"),
        (OpenAI(), obliging, {"key": "env:UNSET_MODEL_KEY"}, "UNSET_MODEL_KEY"),
        (DeepSeek(), obliging, {"name": "deepseek-v9"}, "model.name"),
        (Anthropic(), Anthropic.no_credit, {}, "billing"),
        (Anthropic(), obliging, {"provider": "gemini"}, "model.provider"),
        (OpenAI(), obliging, {"api": "chat"}, 'model.api = "responses"'),
        (Ollama(has_tools=False), obliging, {}, "model.tools = false"),
        (Ollama(), lambda seen: Fails(400) if seen.tools else "Hello.", {}, "model.tools = false"),
        (Ollama(), Cut(), {}, "model.reasoning"),
        (Ollama(), lambda seen: Fails(400, "maximum context length") if seen.tokens > 2_000 else "Hi.", {}, "larger"),
    ],
)
async def test_it_names_the_true_cause(service, answer, model, fix):
    findings, _ = await examine(service, answer, **model)
    assert (findings[-1].ok, fix in findings[-1].fix) == (False, True), findings


@pytest.mark.filterwarnings("ignore:.*(deprecated|retired)")
async def test_a_retired_model_is_given_its_replacement():
    [finding], _ = await examine(Anthropic(), name="claude-sonnet-4-5")
    assert ("2026-11-30" in finding.detail, "claude-sonnet-5" in finding.fix) == (True, True)


async def test_a_refusal_with_no_known_cause_is_given_in_the_providers_words_without_the_key():
    [finding], _ = await examine(OpenAI(), Fails(400, f"Region\x1b not served for {KEY}."))
    assert finding.detail.endswith("refused the request: Region not served for [secret].")
