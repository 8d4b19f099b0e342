"""Gets one file of a model from Hugging Face, its cache or a mirror. A download that was interrupted is resumed."""

import hashlib
import os
import re
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from memory.embedding.embedder import Progress, VectorsDown

_CONNECT_SECONDS = 5
_ANNOUNCED_BYTES = 20_000_000


def fetch(model: str, revision: str, name: str, downloads: Path, progress: Progress) -> Path | None:
    """Return the file, or None if the model has none of that name."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    if hub.is_offline_mode():
        if not _cached(model, revision, "config.json") and not _cached(model, revision, "tokenizer.json"):
            raise VectorsDown(
                f"HF_HUB_OFFLINE is set, and {model} is not in {hub.constants.HF_HUB_CACHE}; "
                f"unset it, or put it there with `hf download {model} --revision {revision}`"
            )
        return _cached(model, revision, name)
    if re.fullmatch("[0-9a-f]{40}", revision) and (file := _cached(model, revision, name)):  # A branch may have moved.
        return file
    host = urlsplit(hub.constants.ENDPOINT).hostname
    try:
        return _download(model, hub.hf_hub_url(model, name, revision=revision), downloads, progress)
    except HfHubHTTPError as error:
        if error.response.status_code == HTTPStatus.NOT_FOUND:  # A mirror does not say what was not found.
            return None
        raise VectorsDown(f"{host} answered {error.response.status_code} for {name} of {model}") from error
    except Exception as error:  # The hub's client lets through whatever its HTTP library raises.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else f"{host} cannot be reached"
        raise VectorsDown(f"{model} could not be downloaded: {cause} ({type(error).__name__})") from error


def _cached(model: str, revision: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(model, name, revision=revision)
    return Path(found) if isinstance(found, str) else None


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _download(model: str, url: str, downloads: Path, progress: Progress) -> Path:
    """Download by hand, since `hf_hub_download` begins each attempt afresh."""
    from huggingface_hub import get_hf_file_metadata
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    # A download retries for a long time. This fails at once when there is no network.
    about = get_hf_file_metadata(url, timeout=_CONNECT_SECONDS)
    size, tag = about.size or 0, about.etag or ""
    downloads.mkdir(exist_ok=True)
    file = downloads / hashlib.sha256(f"{url} {tag}".encode()).hexdigest()
    can_check = re.fullmatch(
        "[0-9a-f]{64}", tag
    )  # A large file's tag is its digest. A small one is not worth resuming.
    have = file.stat().st_size if can_check and file.exists() and file.stat().st_size <= size else 0
    if size - have > _ANNOUNCED_BYTES:  # On a terminal the hub also draws a progress bar.
        progress(f"Downloading {model}: {(size - have) / 1e6:.0f} MB{' more' if have else ''}")
    with file.open("ab" if have else "wb") as part:
        headers = build_hf_headers() | {"Accept-Encoding": "identity"}
        http_get(url, part, resume_size=have, headers=headers, expected_size=about.size)
    if not have or _digest(file) == tag:
        return file
    file.unlink()  # The earlier part was spoiled, as by a power cut.
    return _download(model, url, downloads, progress)
