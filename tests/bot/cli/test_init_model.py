"""`omoide init` and the language model."""

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.init import init
from bot.config import load
from bot.providers import PROVIDERS

pytestmark = pytest.mark.any_store


@pytest.fixture
def run(tmp_path):
    def run(*flags, answers=()):
        app, config = typer.Typer(), tmp_path / "config.toml"
        app.command()(init)
        unset = {known.key_variable: "" for known in PROVIDERS.values() if known.key_variable}
        typed = "\n".join(["n", "n", "n", "", *answers, ""])
        done = CliRunner().invoke(app, ["--config", str(config), *flags], input=typed, env=unset)
        return done, load(config).model if config.exists() else None

    return run


def test_a_pasted_key_is_kept_out_of_the_config(run, tmp_path):
    done, model = run(answers=["claude", "Anthropic", "", "the-key"])
    assert (model.provider, model.name) == ("anthropic", PROVIDERS["anthropic"].suggested_model)
    assert (str(model.key), (tmp_path / ".env").read_text()) == ("env:ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY=the-key\n")
    assert "the-key" not in (tmp_path / "config.toml").read_text()
    assert "omoide chat" in done.output


@pytest.mark.parametrize(
    ("answers", "service", "base_url", "has_key"),
    [
        (["ollama", "qwen3:8b", ""], "ollama", "http://localhost:11434/v1", False),
        (
            ["azure", "chat", "acme", "https://a.openai.azure.com", ""],
            "azure",
            "https://a.openai.azure.com/openai/v1",
            True,
        ),
        (["other", "mine", "http://gpu:8000/v1", "n"], None, "http://gpu:8000/v1", False),
        (["other", "mine", "http://gpu:8000/v1", "y", ""], None, "http://gpu:8000/v1", True),
    ],
)
def test_it_asks_what_each_provider_needs(run, answers, service, base_url, has_key):
    _, model = run(answers=answers)
    assert (model.name, model.service, model.base_url, bool(model.key)) == (answers[1], service, base_url, has_key)


def test_with_a_flag_it_asks_nothing(run):
    done, model = run("--model", "gemini")
    assert (model.provider, "Set GEMINI_API_KEY" in done.output, "?" in done.output) == ("gemini", True, False)
    assert run("--force", "--model", "ollama:qwen3:8b")[1].name == "qwen3:8b"


@pytest.mark.parametrize("flags", [["--model", "gpt"], ["--model", "azure"], ["--model", "azure:chat"], []])
def test_nothing_is_written_for_half_a_choice_or_none(run, flags):
    done, model = run(*flags, answers=[""])
    assert (done.exit_code, model) == (1, None)
