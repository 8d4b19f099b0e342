"""Parsing TOML as people type it. A usual slip is named with its fix, and read past so that the rest is checked too."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

_MOST_SLIPS = 20
_LONGEST_LINE = 2_000
_MOST_KEY_PARTS = 16
_TOKEN = re.compile(  # Strings and comments are matched only to be passed over.
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*+"?'
    r"|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*|(?P<dot>\.)|(?P<end>[\n=,])",
    re.DOTALL,
)
_WITHIN_A_VALUE = "A list or a text begins above it: put each item in quotes with a comma after it, and close it"
_KEY = r"^(\s*[\w.-]+\s*=\s*)"
_END = r"(\s+#.*|\s*)$"


def _replacing(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Callable[[str], str]:
    return partial(re.sub, pattern, replacement)


def _quoted_items(found: re.Match[str]) -> str:
    return f"{found[1]}{[item.strip() for item in found[2].split(',') if item.strip()]}"


_SLIPS: dict[str, Callable[[str], str]] = {  # What to do, and the same done to a line. Each builds on those before it.
    "remove this line of backticks": _replacing(r"^\s*```\w*\s*$", ""),
    'use straight quotes, ", in place of curly ones': _replacing("[“”„«»‘’「」]", '"'),
    "retype its full-width marks and special spaces as plain ones": (
        lambda line: re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", line))
    ),
    "begin a comment with #": _replacing(r"(^\s*|\s+)(;|//)(?=[^\"']*$)|^\s*(;|//)", " #"),
    "write = in place of :": _replacing(r"^(\s*[\w.-]+)\s*:(?=\s*\S)", r"\1 ="),
    "write the section's name in brackets, as in [web]": _replacing(r"^\s*\[{0,2}([\w.]+):?\]?\s*$", r"[\1]"),
    "remove the mark at its end": _replacing(r"[,;]\s*$", ""),
    "write true or false, in lower case and without quotes": _replacing(
        rf"(?i){_KEY}(true|false|yes|no|on|off){_END}", r"\1true"
    ),
    "put a Windows path in single quotes, or write it with /": _replacing(r"\\", "/"),
    "close its quotes": _replacing(rf"{_KEY}([\"'])([^\"']*)[\"']?\s*$", r"\1\2\3\2"),
    "close its list with ]": _replacing(rf"{_KEY}(\[[^\]#]*)$", r"\1\2]"),
    'put each item in quotes, as in ["a", "b"]': _replacing(rf"{_KEY}\[([^\"'\[\]]*)\]{_END}", _quoted_items),
    'put commas between the items, as in ["a", "b"]': _replacing(r'"\s+"', '", "'),
    'put a list in brackets, as in ["a", "b"]': _replacing(rf'{_KEY}(".*",\s*".*"){_END}', r"\1[\2]"),
    'put the value in quotes, as in key = "value"': _replacing(rf"{_KEY}([^\s\"'\[{{#][^\"]*?){_END}", r'\1"\2"'),
    "give the key a value, or remove the line": _replacing(rf"{_KEY}(#.*)?$", ""),
}


def parse(text: str) -> tuple[dict[str, Any] | None, list[str]]:
    """Return the tables, or None if they cannot be made out, and a line for each fault. None repeats a value."""
    if line := _line_of_a_long_key(text):
        return None, [f"line {line} has a key of over {_MOST_KEY_PARTS} dotted parts"]
    lines = text.split("\n")
    faults: list[str] = []
    while len(faults) < _MOST_SLIPS:
        try:
            _check_numbers(tables := tomllib.loads("\n".join(lines) + "\n"))
            return tables, faults
        except tomllib.TOMLDecodeError as error:
            at = _line_at_fault(str(error), lines)
            if not _is_valid("\n".join(lines[:at])):
                return None, [*faults, f"not valid TOML: {error}. {_WITHIN_A_VALUE}"]
            lines[at], advice = _mend(lines[at])
            if not advice:
                return None, [*faults, f"not valid TOML: {error}{_if_repeated(str(error))}"]
            faults.append(f"line {at + 1}: {advice}")
        except RecursionError:
            return None, ["its arrays or tables are nested too deeply"]
        except ValueError:
            return None, ["a number has too many digits"]
    return None, faults


def _line_at_fault(error: str, lines: list[str]) -> int:
    """Return its index. The parser looks to the end of the file for a single quote's partner."""
    if found := re.search(r"\(at line (\d+), column \d+\)$", error):
        return min(int(found[1]), len(lines)) - 1
    mark = "'" if error.startswith("""Expected "'\"""") else ""
    return max((at for at, line in enumerate(lines) if line.strip() and mark in line), default=0)


def _mend(line: str) -> tuple[str, str]:
    """Return the line as it was meant, and what to do to it. There is no advice for a line that is right by itself."""
    advice: list[str] = []
    if len(line) <= _LONGEST_LINE and not _is_valid(line):
        for fix, apply in _SLIPS.items():
            if (changed := apply(line)) != line:
                advice.append(fix)
                if _is_valid(line := changed):
                    return line, "; ".join(advice)
    return line, ""


def _is_valid(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _if_repeated(error: str) -> str:
    if error.startswith("Cannot declare"):
        return ". Put all of a section's keys under one heading, and give each Slack workspace its own [[slack]]"
    return ". That key or section is there already; keep one" if error.startswith("Cannot overwrite") else ""


def _check_numbers(value: Any) -> None:
    """Raise ValueError for an integer past TOML's 64 bits, as the parser does only for one of thousands of digits."""
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _check_numbers(each)


def _line_of_a_long_key(text: str) -> int | None:
    """Find a key of very many parts, whose cost to the parser is the square of their number."""
    dots = 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "end":
            dots = 0
        elif token.lastgroup == "dot" and (dots := dots + 1) >= _MOST_KEY_PARTS:
            return text.count("\n", 0, token.start()) + 1
    return None
