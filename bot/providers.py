"""The providers of language models that are known by name."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

ProviderName = Literal["openai", "anthropic", "azure", "gemini", "deepseek", "ollama"]


@dataclass(frozen=True, slots=True)
class KnownProvider:
    addresses: tuple[str, ...]
    """How the host and port of its URLs end."""
    url: str | None = None
    """None where the SDK knows it, or where each customer has their own."""
    key_variable: str | None = None
    suggested_model: str | None = None


PROVIDERS: dict[ProviderName, KnownProvider] = {
    "openai": KnownProvider((".api.openai.com",), None, "OPENAI_API_KEY", "gpt-6.1-terra"),
    "anthropic": KnownProvider((".api.anthropic.com",), None, "ANTHROPIC_API_KEY", "claude-sonnet-5-5"),
    "azure": KnownProvider(
        (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"), None, "AZURE_OPENAI_API_KEY"
    ),
    "gemini": KnownProvider(
        (".generativelanguage.googleapis.com",),
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        "gemini-3.8-flash",
    ),
    "deepseek": KnownProvider((".api.deepseek.com",), "https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek-flash"),
    "ollama": KnownProvider((":11434", ".ollama.com"), "http://localhost:11434/v1", None, "llama3.2"),
}


def provider_at(url: str) -> ProviderName | None:
    address = f".{urlsplit(url).netloc.lower().removesuffix(':443')}"
    return next((name for name, known in PROVIDERS.items() if address.endswith(known.addresses)), None)
