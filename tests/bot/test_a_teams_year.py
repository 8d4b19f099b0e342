"""A year of one team, in four languages, with joins, leave, handovers and a departure."""

from datetime import UTC, datetime
from pathlib import Path

LINES = Path(__file__).with_name("year.txt").read_text("utf-8").splitlines()


async def test_each_reply_is_right_for_its_day(chat):
    await chat.core.prepare()
    wrong, reply, thread = [], "", ""
    for number, line in enumerate(LINES, 1):
        lead, _, rest = line.partition(" ")
        if lead == "@":
            await chat.settle()
            chat.clock.now = datetime.fromisoformat(rest).replace(hour=9, tzinfo=UTC)
            await chat.settle()
        elif lead == "+":
            await chat.after(chat.platform.join("studio", *rest.split(" ", 1)))
        elif lead == "-":
            await chat.after(chat.platform.leave("studio", rest))
        elif lead == "=":
            unmet = [each for each in rest.split(" | ") if (each.removeprefix("!") in reply) == each.startswith("!")]
            wrong += [f"line {number}, {unmet}:\n{reply}"] if unmet else []
        elif lead.endswith(":"):
            await chat.talk(lead[:-1], "studio", rest)
        elif lead.endswith(">"):
            thread = thread if lead.endswith(">>") else str(number)
            reply = (await chat.mention(lead.rstrip(">"), "studio", rest, thread)).text
        chat.clock.advance(minutes=1)
    assert not wrong, "\n\n".join(wrong)
