"""Changes in many wordings, which no model was trained on. All are model-labelled.

In `news/`, a block begins with its memories, each after "# " and with ⏎ for a line break. Each other line is a message
and, after " | ", the words that it changes as OLD>NEW. With none, it must change nothing.
"""

from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.any_store

FOLDER = Path(__file__).parent / "news"


def blocks(file):
    for block in file.read_text(encoding="utf-8").split("\n\n"):
        rows = block.replace("⏎", "\r").split("\n")
        memories = [row[2:].replace("\r", "\n") for row in rows if row.startswith("# ")]
        yield (
            memories,
            [row.replace("\r", "\n").partition(" | ")[::2] for row in rows if row and not row.startswith("# ")],
        )


def changed(memories, change):
    old, new = change.split(">", 1)
    [meant] = [text for text in memories if old in text]
    return {text.replace(old, new) if text == meant else text for text in memories} - {""}


async def results(chat, file):
    """Yield each message with what came of it: right, asked, missed, quiet, needless or harm."""
    await chat.dm("ana", "/memory set learning off")
    for number, (memories, messages) in enumerate(blocks(file)):
        group = f"{file.stem}{number}"
        await chat.join(group, "ana")
        for text in memories:
            saved = await chat.mention("ana", group, f"/memory remember scope:group {text}")
            if saved.question:
                await chat.mention("ana", group, "save it anyway" if saved.reason else "keep both")
        others = set(await chat.texts()) - set(memories)
        for thread, (message, change) in enumerate(messages):
            response = await chat.mention("ana", group, message, thread=f"t{thread}")
            left, asked = set(await chat.texts()) - others, response.outcome == "ambiguous"
            if left != set(memories):
                yield "right" if change and left == changed(memories, change) else "harm", message, response
                await chat.mention("ana", group, "/memory undo", thread=f"t{thread}")
                assert set(await chat.texts()) - others == set(memories), message
            elif change:
                yield "asked" if asked else "missed", message, response
            else:
                yield "needless" if asked else "quiet", message, response


async def counted(chat, name):
    """Count the results of a file, none of which may be harm."""
    found = [each async for each in results(chat, FOLDER / f"{name}.txt")]
    assert [(message, response.text) for result, message, response in found if result == "harm"] == []
    return Counter(result for result, *_ in found)


@pytest.mark.parametrize("language", ["en", "fr", "ja", "zh"])
async def test_most_changes_are_made_and_nearly_all_others_asked_about(chat, language):
    counts = await counted(chat, language)

    changes = counts["right"] + counts["asked"] + counts["missed"]
    assert counts["right"] >= 0.5 * changes
    assert counts["missed"] <= 0.1 * changes
    assert counts["needless"] <= counts["quiet"]


async def test_a_successor_is_never_passed_over(chat):
    counts = await counted(chat, "handovers")

    assert counts["missed"] == counts["needless"] == 0


async def test_what_only_sounds_like_a_change_changes_nothing(chat):
    assert (await counted(chat, "lookalikes"))["quiet"]
