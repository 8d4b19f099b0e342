"""Downloads and builds the default models: `python -m scripts.models`."""

from memory.embedding import EmbedderSettings, files
from memory.embedding.embedder import Progress
from memory.understanding import base_settings


def install(progress: Progress) -> None:
    for settings in EmbedderSettings(), base_settings(EmbedderSettings()):
        files.install(settings, progress)


if __name__ == "__main__":
    install(print)
