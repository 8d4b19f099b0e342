"""Keeping a folder of Omoide's from other users and from Git, as far as its disk allows."""

import stat
from contextlib import suppress
from pathlib import Path


def close(path: Path) -> None:
    """Take away every right but the owner's. A folder that is shared by design, as /tmp is, stays as it is."""
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077 and not mode & stat.S_ISVTX:
            path.chmod(mode & ~0o077)


def keep_from_git(folder: Path) -> None:
    """Have Git ignore all that is in the folder. A .gitignore that says something else is left as it is."""
    file = folder / ".gitignore"
    with suppress(OSError):
        if not file.exists() or not file.stat().st_size:
            file.touch(0o600)
            file.write_text("*\n", encoding="utf-8")
