"""A list's entries go where they were meant to, and the account names whatever did not."""

from datetime import date, time

import pytest

from bot.formats.documents import InputFile
from bot.formats.items import Unreadable
from bot.formats.platforms import platform_named
from bot.formats.readers import json_list, markdown, notes, table
from bot.formats.readers.outline import Outline
from bot.formats.values import BadValue, instant, time_of_day
from memory.model import Scope
from tests.bot.formats.exports import account, take, write

MINE, OURS = "I see a therapist", "The private key vault is in room 4"


def rows_of(path):
    if path.suffix == ".json":
        return json_list.read(InputFile.on_disk(path.name, path, None), "").rows
    if path.suffix == ".csv":
        return table.read(path.name, path.read_text("utf-8")).rows
    return {".md": markdown, ".txt": notes}[path.suffix].read(Outline(path.name), path.read_text("utf-8")).rows


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("json", [{"text": MINE, "Scope": "Personal"}, OURS]),
        ("json", [{"text": MINE, "isPrivate": True}, {"text": OURS, "isPrivate": False}]),
        ("json", [{"memory": MINE, "metadata": {"visibility": "managers"}}, {"memory": OURS, "visibility": "team"}]),
        ("json", [{"text": MINE, "labels": [{"name": "confidential"}]}, {"text": OURS, "labels": ["ops"]}]),
        ("csv", f"text,shared\n{MINE},no\n{OURS},yes"),
        ("csv", f"Texte;Privé\n{MINE};x\n{OURS};"),
        ("csv", f"内容,公開範囲\n{MINE},自分のみ\n{OURS},全員"),
        ("csv", f"text,remark\n{MINE},do not share\n{OURS},not private"),
        ("md", f"## Personal notes\n### Health\n- {MINE}\n## Office\n- {OURS}"),
        ("md", f"- Private\n  - {MINE}\n- {OURS}"),
        ("md", f"- {MINE} <!-- private -->\n- {OURS}"),
        ("md", f"**Private:**\n\n- {MINE}\n\n# Office\n{OURS}"),
        ("txt", f"[私密] {MINE}\n{OURS}"),
        ("txt", f"Private notes about Ana\n{MINE}\n\nTeam:\n{OURS}"),
        ("txt", f"Notes on Ana (confidential)\n\n{MINE}\n\nTeam:\n{OURS}"),
        ("txt", f"Notes personnelles sur Ana\n{MINE}\n# Bureau\n{OURS}"),
        ("txt", f"关于小安的私人笔记\n{MINE}\n团队:\n{OURS}"),
        ("md", f"Ana's private notes\n\n{MINE}\n\n# Private cloud\n- {OURS}"),
        ("md", f"# Private cloud (confidential)\n- {MINE}\n# プライベートクラウド\n- {OURS}"),
        ("txt", f"{MINE} #private\n{OURS}"),
        ("txt", f"Private:\n{MINE}\n\nTeam:\n{OURS}"),
    ],
)
def test_a_private_mark_is_seen_however_it_is_spelled(tmp_path, suffix, content):
    mine, ours = rows_of(write(tmp_path / f"list.{suffix}", content))
    assert MINE in mine.cells["text"]
    assert (mine.private, ours.private, ours.cells["text"]) == (True, False, OURS)


@pytest.mark.parametrize("flags", [{}, {"scope": "group"}])
async def test_no_flag_publishes_a_private_entry(chat, tmp_path, flags):
    entries = [
        {"text": MINE, "scope": "private", "owner": "ana"},
        {"text": "My bike is green", "private": True},
        {"text": "The office is closed", "from": "2027-08-14", "until": "2027-08-20", "colour": "red"},
    ]
    told = account(await take(chat, write(tmp_path / "l.json", entries), group="eng", **flags))
    mine, ours = await chat.memories()
    assert (mine.scope, ours.scope, ours.period.until) == (Scope.PRIVATE, Scope.GROUP, date(2027, 8, 20))
    for said in ("scope private of person ana on test", "scope group in group eng", "l.json, entry 2", "“colour”"):
        assert said in told


@pytest.mark.parametrize(
    ("column", "flags", "scope"),
    [("Owner", {"group": "eng"}, Scope.GROUP), ("channel", {"person": "ana"}, Scope.PRIVATE)],
)
async def test_flags_alone_choose_the_scope(chat, tmp_path, column, flags, scope):
    told = account(await take(chat, write(tmp_path / "l.csv", f"Note,{column}\n{OURS},Kim"), **flags))
    assert [memory.scope for memory in await chat.memories()] == [scope]
    assert f"Ignored columns or keys:\n  l.csv, “{column}”" in told


async def test_a_users_memories_are_not_given_to_a_group_unasked(chat, tmp_path):
    with pytest.raises(Unreadable, match="--scope group"):
        await take(chat, write(tmp_path / "l.json", [{"memory": MINE, "user_id": "alex"}]), group="eng")


def test_a_platform_is_understood_or_refused():
    known = {"slack:T1", "telegram"}
    names = {"Telegram": "telegram", "Slack": "slack:T1", "SLACK:t2": "slack:T2", "Discord": "discord"}
    assert {name: platform_named(name, known) for name in names} == names
    for name, here in (("slack", ()), ("slack", {"slack:T1", "slack:T2"}), ("teams", known)):
        with pytest.raises(BadValue, match="platform"):
            platform_named(name, here)


async def test_the_account_names_what_was_left_out_and_steers_no_terminal(chat, tmp_path):
    write(tmp_path / "in" / "list.json", [OURS])
    write(tmp_path / "in" / "more\x1b[2J\n.pdf", "text\nnever read")
    lines = (await take(chat, tmp_path / "in", group="eng"))["lines"]
    assert "  in/more\ufffd[2J\ufffd.pdf" in lines
    path = write(tmp_path / "l.csv", "Lunch is at noon,fact\n\nNotes\nWe hire in May, and in June")
    assert "lines above the header:\n  l.csv, line 1" in account(await take(chat, path, group="eng"))
    assert "We hire in May, and in June" in await chat.texts()


@pytest.mark.parametrize(
    "header", ["Sujet,Texte,Date de début,Date de fin", "主题,内容,开始日期,结束日期", "件名,内容,開始日,終了日"]
)
async def test_columns_in_other_languages(chat, tmp_path, header):
    await take(chat, write(tmp_path / "l.csv", f"{header}\nLab,closed,8/3/27,8/14/27"), group="eng")
    [memory] = await chat.memories()
    assert (memory.text, memory.period.start, memory.period.until) == (
        "Lab: closed",
        date(2027, 8, 3),
        date(2027, 8, 14),
    )


def test_markdown_loses_no_text():
    typed = ["2*3*4 nodes", "std::map is slow", "Edit __main__.py", r"Logs are in D:\var\_new\*.txt"]
    deep = [f"This is level {n}" for n in range(20)]
    text = "".join(f"{'  ' * n}- {item}\n" for n, item in enumerate(deep)) + "".join(f"- {item}\n" for item in typed)
    text += f"\n<!-- seen --> After a comment\n\n{'*' * 1000}Loud{'*' * 1000}"
    assert [row.cells["text"] for row in markdown.read(Outline("l.md"), text).rows] == [
        *deep,
        *typed,
        "After a comment",
        "Loud",
    ]


async def test_a_checklist_is_not_json_and_a_guessed_encoding_is_named(chat, tmp_path):
    texts = ["会議室の鍵は受付にあります", "来週の月曜日は休みです"]
    (tmp_path / "l.txt").write_bytes(f"[ ] {texts[0]}\n[x] {texts[1]}\n".encode("euc_jp"))
    assert "in euc_jp by a guess" in account(await take(chat, tmp_path / "l.txt", group="eng"))
    assert await chat.texts() == texts


def test_times_and_short_years():
    assert {time_of_day(text) for text in ("15h30", "15:30:00", "3:30 PM", "15時30分")} == {time(15, 30)}
    with pytest.raises(BadValue, match="“noonish” is not a time of day"):
        time_of_day("noonish")
    with pytest.raises(BadValue, match="year of two digits"):
        instant("27/08/14")


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize(
    ("above", "private"),
    [("What Ana told me privately", True), ("Personal notes are kept in the wiki.", False), ("Private cloud", False)],
)
def test_a_line_above_a_list_can_mark_it(tmp_path, suffix, above, private):
    rows = rows_of(write(tmp_path / f"list.{suffix}", f"{above}\n\n- {MINE}"))
    assert [row.private for row in rows if MINE in row.cells["text"]] == [private]
