"""Which embedder to use. Importing this loads no model and no numerical library."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import BaseModel, ConfigDict, Field

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
READING_MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
"""The base of the models in `memory.understanding`, whichever embedder is configured."""
READING_REVISION = "1427fd652930e4ba29e8149678df786c240d8825"


class EmbedderSettings(BaseModel):
    """The model behind search by meaning. After a change of model, everything is embedded again in the background."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = Field(
        default=DEFAULT_MODEL,
        min_length=1,
        description="A Hugging Face name or a folder, with tokenizer.json and either model.onnx or the "
        "safetensors of a BERT or XLM-R. With `url`, the endpoint's name for its model.",
    )
    revision: str | None = Field(
        default=None,
        min_length=1,
        description="The Hugging Face revision. Unset, it is a pinned one for the default model and `main` for others.",
    )
    url: str | None = Field(
        default=None,
        pattern=r"^https?://\S+$",
        description="The base URL of an OpenAI-compatible endpoint, such as http://localhost:11434/v1. "
        "Unset, the model runs in this process.",
    )
    api_key_env: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z_][A-Za-z0-9_]*$",
        description="The name of the environment variable that holds the endpoint's key, if it needs one.",
    )
    cache: Path | None = Field(
        default=None, description="Where downloaded models are kept. Unset, `omoide` in the user's cache directory."
    )
    threads: int = Field(
        default=1,
        ge=1,
        le=64,
        description="How many processor threads a batch of texts may use. Two batches run at once.",
    )

    @property
    def is_default(self) -> bool:
        """Whether it is the model that the encoder was tuned from."""
        return (self.model, self.pinned_revision, self.url) == (DEFAULT_MODEL, DEFAULT_REVISION, None)

    @property
    def pinned_revision(self) -> str:
        return self.revision or (DEFAULT_REVISION if self.model == DEFAULT_MODEL else "main")

    @property
    def cache_folder(self) -> Path:
        return self.cache.expanduser() if self.cache else user_cache_path("omoide", appauthor=False, opinion=False)
