"""The map in the docs is true, and a class's name means one thing."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs/architecture.md").read_text()


def test_the_paths_in_the_architecture_page_exist():
    paths = re.findall(r"`((?:adapters|bot|memory|tests)/[^`]*)`", PAGE)

    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_package_is_on_the_map():
    packages = [
        file.parent.relative_to(ROOT) for top in ("bot", "memory") for file in ROOT.glob(f"{top}/*/__init__.py")
    ]

    assert [package for package in packages if f"`{package.as_posix()}/`" not in PAGE] == []


def test_no_public_class_name_is_defined_twice():
    files = [file for top in ("adapters", "bot", "memory") for file in (ROOT / top).rglob("*.py")]
    names = Counter(name for file in files for name in re.findall(r"^class ([A-Z]\w*)", file.read_text(), re.MULTILINE))

    assert [name for name, count in names.items() if count > 1] == []
