"""What `omoide status` says of the language model."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from bot.llm.failures import ADVICE, Failure

_MOST_GROUPS = 5

Row = dict[str, Any]


def describe(model: dict[str, Any]) -> dict[str, str]:
    """Return lines by their labels. A line is empty if it has nothing to say."""
    rows, state = model["usage"], model["name"]
    if model["failure"]:
        state += " {}. {}".format(*ADVICE[Failure(model["failure"])])
    today = [row for row in rows if row["day"] == model["today"]]
    budget = f" of {model['daily_tokens']:,}" if model["daily_tokens"] else ""

    def total(count: str) -> int:
        return sum(row[count] for row in today)

    return {
        "Model": state,
        "Context": "{what}. {fix}".format(**model["truncation"]) if model["truncation"] else "",
        "Tokens": f"{total('input_tokens') + total('output_tokens'):,}{budget} today; in: {total('input_tokens'):,}"
        f" ({total('cached_tokens'):,} cached), out: {total('output_tokens'):,};"
        f" requests: {total('requests'):,} ({total('failures'):,} failed)",
        "By day": _listed(sorted(_tokens(rows, lambda row: row["day"]).items(), reverse=True)),
        "By use": _listed(_tokens(rows, lambda row: row["purpose"]).most_common()),
        "By group": _listed(_tokens(rows, _place).most_common(_MOST_GROUPS)),
    }


def _tokens(rows: Iterable[Row], key: Callable[[Row], str]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for row in rows:
        sums[key(row)] += row["input_tokens"] + row["output_tokens"]
    return sums


def _place(row: Row) -> str:
    name = "".join(filter(str.isprintable, row["group_name"] or ""))
    return f"{name} ({row['group']})" if name else row["group"] or "DMs"


def _listed(sums: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{what}: {count:,}" for what, count in sums if count)
