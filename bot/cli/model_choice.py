"""Which language model `omoide init` sets up, from its flags or by asking."""

import re
from dataclasses import dataclass

import typer

from bot.providers import PROVIDERS, ProviderName

_OTHER = "other"
_OFFER = """
Omoide works without a language model, by quoting what it knows. With one it also converses, and the model's
provider is sent messages and memories: see docs/models.md."""


@dataclass(frozen=True, slots=True)
class ModelChoice:
    provider: ProviderName
    name: str
    url: str
    key_variable: str | None

    @classmethod
    def parse(cls, model: str, url: str) -> "ModelChoice":
        """Read `PROVIDER[:NAME]`. Raises `BadParameter`."""
        typed, _, name = model.partition(":")
        kind = _kind(typed)
        if not (name := name or _suggested(kind) or ""):
            raise typer.BadParameter(f"give the model's name, as in --model {kind}:NAME")
        if not url and kind in ("azure", _OTHER):
            raise typer.BadParameter("give the model's address with --model-url")
        return cls._of(kind, name, url and _url(url))

    @classmethod
    def ask(cls) -> "ModelChoice | None":
        typer.echo(_OFFER)
        question = f"Its provider ({', '.join(PROVIDERS)} or {_OTHER}), or Enter for none"
        if not (
            kind := typer.prompt(question, "", show_default=False, value_proc=lambda typed: typed and _kind(typed))
        ):
            return None
        name = typer.prompt("The deployment's name" if kind == "azure" else "The model's name", _suggested(kind))
        questions = {
            "azure": ("The resource's endpoint", None),
            "ollama": ("Its address", PROVIDERS["ollama"].url),
            _OTHER: ("The base URL of its OpenAI-style API", None),
        }
        url = typer.prompt(*questions[kind], value_proc=_url) if kind in questions else ""
        needs_key = kind == _OTHER and typer.confirm("Does it need a key?")
        return cls._of(kind, name.strip(), url, "MODEL_API_KEY" if needs_key else None)

    @classmethod
    def _of(cls, kind: str, name: str, url: str, key_variable: str | None = None) -> "ModelChoice":
        if kind in PROVIDERS:
            return cls(kind, name, url, PROVIDERS[kind].key_variable)
        return cls("openai", name, url, key_variable)


def _kind(typed: str) -> str:
    """The error leaves out the input, which may be a key pasted at the wrong prompt."""
    if (kind := typed.strip().lower()) not in (*PROVIDERS, _OTHER):
        raise typer.BadParameter(f"a model's provider is one of {', '.join(PROVIDERS)} or {_OTHER}")
    return kind


def _suggested(kind: str) -> str | None:
    return PROVIDERS[kind].suggested_model if kind in PROVIDERS else None


def _url(typed: str) -> str:
    if not re.fullmatch(r"https?://\S+", typed.strip()):
        raise typer.BadParameter("a model's address begins with https:// or http://")
    return typed.strip()
