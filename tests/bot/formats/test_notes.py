"""Notes as people keep them: under headings, in outlines, by the day, and in a folder."""

import shutil
from datetime import date

import pytest

from bot.formats.readers import markdown, notes, subjects
from bot.formats.readers.outline import Outline
from bot.formats.readers.phrasing import after
from memory.model import Kind
from tests.bot.formats.exports import account, exported, take, write
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store


def statements(text, reader=markdown):
    rows = reader.read(Outline("notes"), text).rows
    return [after(", ".join(row.lacks), row.cells["text"]) if row.lacks else row.cells["text"] for row in rows]


@pytest.mark.parametrize("reader", [markdown, notes])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Notes\n## Mira\n- Vegan\n- Mira cycles to work", ["Mira: Vegan", "Mira cycles to work"]),
        ("# Kite\n## Staging\n- Port: 81\n## Misc\n- Owned by Li", ["Kite, Staging: Port: 81", "Kite: Owned by Li"]),
        ("## Server A\n- A disk is full\n## Notes on Li\n- Vegan", ["Server A: A disk is full", "Li: Vegan"]),
        ("# Hobbies\n- chess\n- Li paints on Sundays", ["Hobbies: chess", "Li paints on Sundays"]),
        (
            "# À propos de Léa\n- Habite à Lyon\n# Divers\n- Le café est gratuit",
            ["Léa: Habite à Lyon", "Le café est gratuit"],
        ),
        ("# 團隊筆記\n## 小林\n- 对花生过敏\n- 小林住在杭州", ["小林：对花生过敏", "小林住在杭州"]),
        ("# メモ\n## 佐藤さんについて\n- 卵が苦手\n## その他\n- 鍵は受付", ["佐藤さん：卵が苦手", "鍵は受付"]),
        (
            "- Mira\n  - runs payroll\n  - Desk: 4\n- Tea is free",
            ["Mira: runs payroll", "Mira: Desk: 4", "Tea is free"],
        ),
        ("- Do not merge without:\n  - a review\n  - green tests", ["Do not merge without: a review, green tests"]),
        ("Ne jamais livrer le :\n- vendredi\n- samedi", ["Ne jamais livrer le: vendredi, samedi"]),
        ("- 值班人员包括：\n  - 小林\n  - 小周", ["值班人员包括：小林、小周"]),
        (
            "- The lab is in Leeds\n  - since May\n  - Parking is free on Sundays",
            ["The lab is in Leeds: since May", "Parking is free on Sundays"],
        ),
        ("Staging:\nHost: elm\nPort: 81\n\nTea is free", ["Staging: Host: elm", "Staging: Port: 81", "Tea is free"]),
        ("**Mira**\n\nVegan\n\nLi\n==\nRuns", ["Mira: Vegan", "Li: Runs"]),
        ("Staging\nPort: 81\n\nName: Li\nDesk: 4", ["Staging: Port: 81", "Li: Desk: 4"]),
        ("Q: Where is the key?\nA: At the desk.", ["Q: Where is the key? A: At the desk."]),
        ("# Acme handbook\n## Docs\n- https://docs.example.org", ["Docs: https://docs.example.org"]),
        ("- Why is tea free?\n- The lab is in Leeds", ["Why is tea free?", "The lab is in Leeds"]),
        ("- I keep hens\n  - My coop is red", ["I keep hens", "My coop is red"]),
        ("# Mira\n\nTitle: CTO", ["Mira: Title: CTO"]),
        ("Tea is free.\n§\nThe lab is in Leeds.", ["Tea is free.", "The lab is in Leeds."]),
        ("午饭十二点开始\n打印机在二楼", ["午饭十二点开始", "打印机在二楼"]),
        ("tea is free\nthe lab is in Leeds", ["tea is free", "the lab is in Leeds"]),
        ("- [x] Tea is free\n- [-] Cake is free\n  - on Mondays", ["Tea is free"]),
        ("# Kite sync on 2027-01-05\nLast updated: 2027-01-06\n- Port: 81", ["Kite sync: Port: 81"]),
        ("# Comité du 14/01/2027\nMise à jour : 15/01/2027\n- Salle : 4", ["Comité: Salle : 4"]),
        ("最終更新日：2027年1月6日\n\n※ 鍵は受付", ["鍵は受付"]),
        ("更新时间：2027-01-06\n\n更新：门禁换了", ["更新：门禁换了"]),
    ],
)
def test_no_line_is_stored_without_what_it_stands_under(reader, text, expected):
    assert statements(text, reader) == expected


@pytest.mark.parametrize(
    "label",
    [
        "About me",
        "📌 Useful info",
        "2. Meeting notes",
        "Untitled 3",
        "À propos de moi",
        "Infos pratiques",
        "关于我",
        "注意事項",
        "自己紹介",
    ],
)
def test_a_section_label_is_no_subject(label):
    assert subjects.read(label).subject == ""


@pytest.mark.parametrize("reader", [markdown, notes])
@pytest.mark.parametrize("title", ["Private notes about Li", "Li (confidential):"])
def test_a_private_title_covers_its_lines_and_shows_in_no_other(reader, title):
    rows = reader.read(Outline("notes"), f"{title}\nSees a therapist\n\nTeam:\nTea is free").rows
    assert [(row.private, bool(row.lacks)) for row in rows] == [(True, True), (False, False)]


@pytest.mark.parametrize("top", ["---\nshared: no\n---", "# Li\n\nPrivate: Yes", "public:: false", "#confidential"])
def test_a_private_property_covers_the_whole_note(top):
    rows = markdown.read(Outline("notes"), f"{top}\n\n# Health\n- Sees a therapist").rows
    assert [row.private for row in rows] == [True]


def test_a_wrapped_paragraph_is_one_statement():
    text = "The archive is kept in the basement of the old building next to\nElm Street, and the porter has the\nkey to it."
    assert statements(text) == [text.replace("\n", " ")]


async def test_each_subject_keeps_its_own_value(chat, tmp_path):
    await take(chat, write(tmp_path / "a.md", "## Staging\n- Port: 9001\n## Preview\n- Port: 9002"), group="eng")
    told = account(await take(chat, write(tmp_path / "b.txt", "Production:\n  Port: 9003"), group="eng"))
    assert f"in group eng on test\n    b.txt, line 2: #{(await chat.memories())[-1].id}, fact" in told
    ports = {"staging": "9001", "preview": "9002", "production": "9003"}
    for name, port in ports.items():
        answer = (await chat.mention("ana", "eng", f"what port does {name} use?")).text
        assert [each for each in ports.values() if each in answer] == [port]


async def test_a_tables_first_column_is_what_its_rows_are_about(chat, tmp_path):
    text = "| Person | Note |\n|-|-|\n| Li | vegan |\n\n| Day | Event |\n|-|-|\n| 2027-03-05 | Fire drill |"
    await take(chat, write(tmp_path / "a.md", text), group="eng")
    person, drill = await chat.memories()
    assert (person.text, drill.period.start) == ("Li: vegan", date(2027, 3, 5))


async def test_notes_that_say_the_same_of_two_subjects_are_both_taken(chat, tmp_path):
    for name in ("Elm", "Oak"):
        write(tmp_path / "hosts" / f"{name}.md", "Runs Debian")
    await take(chat, tmp_path / "hosts", group="eng")
    assert await chat.texts() == ["Elm: Runs Debian", "Oak: Runs Debian"]


async def test_a_line_under_a_heading_still_contradicts_a_stored_memory(chat, tmp_path):
    await chat.mention("ana", "eng", "remember that the standup is at 9:30")
    result = await take(chat, write(tmp_path / "a.md", "# Routine\n- The standup is at 10:00"), group="eng")
    assert "may contradict" in account(result)


async def test_ones_own_lines_need_no_heading(chat, tmp_path):
    await take(
        chat, write(tmp_path / "a.md", "# Music\n- I play the oboe\n# Boat\n- I bought it in Kiel"), person="ana"
    )
    assert await chat.texts() == ["I play the oboe", "Boat: I bought it in Kiel"]
    assert (await chat.memories())[0].kind is Kind.PROFILE


VAULT = {
    "People/Mira.md": "---\ndate created: 2027-01-05\n\naliases:\n- M\n---\nSits with [[Teams/Ops|the ops team]] ^a1b2c3\n"
    "![[mira.png]]\n\n> [!note]\n> ==Vegan== %% ask again %%\n\n- [ ] Order her a chair\n\n## Related\n- [[Li]]\n\n#people",
    "Hosts.md": "| Host | Port | Notes |\n|---|---|---|\n| elm | 81 | being retired |",
    "People/Li.md": "Sees a therapist\n\n#private",
    "Private/Pay.md": "Rises in May",
    "Templates/Person.md": "Name: {{title}}",
    "pages/Kite___Backups.md": "tags:: ops\n\n- Kept for a year\n  id:: 65a1b2c3-0000-4000-8000-000000000001\n- TODO test one\n"
    "  :LOGBOOK:\n  CLOCK: [2027-01-04 Mon 10:00]\n  :END:\n-\n- ## Offsite\n\t- Copied to [[Oslo]]",
    "logseq/bak/pages/Old.md": "- Kept for a week",
    f"Canteen {'0a' * 16}.md": "# Canteen\n\nCreated: January 4, 2027 9:15 AM\nFloor: 2\n\n<aside>\n💡 Cards only\n\n</aside>\n\n"
    f"[Menu](Canteen/Menu%20{'0b' * 16}.md)",
    "Broken.md": "<!-- never closed",
    "chat.txt": "[09:00] <li> morning\n[09:01] <mira> hi",
    "mira.png": "",
}


@pytest.mark.parametrize("zipped", [False, True])
async def test_a_folder_of_notes(chat, tmp_path, zipped):
    for name, text in VAULT.items():
        write(tmp_path / "vault" / name, text)
    path = tmp_path / "vault"
    path = tmp_path / shutil.make_archive(str(path), "zip", path) if zipped else path
    told = account(await take(chat, path, group="eng"))
    assert {memory.text: memory.created_at.date() for memory in await chat.memories()} == {
        "Canteen: Floor: 2": date(2027, 1, 4),
        "Canteen: 💡 Cards only": date(2027, 1, 4),
        "Hosts, elm: Port: 81; being retired": date(2027, 2, 1),
        "Mira: Sits with the ops team": date(2027, 1, 5),
        "Mira: Vegan": date(2027, 1, 5),
        "Kite Backups: Kept for a year": date(2027, 2, 1),
        "Kite Backups, Offsite: Copied to Oslo": date(2027, 2, 1),
    }
    left_out = ("Li.md, line 1", "Pay.md, line 1", "Person.md", "Old.md", "Broken.md, line 1", "mira.png", "“aliases”")
    assert [
        each for each in (*left_out, "Mira.md, line 13", "chat.txt: it is a chat transcript") if each not in told
    ] == []
    assert (await take(chat, path, group="eng"))["memories"] == 0


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.txt", "[2027-01-28] - I fly to Oslo tomorrow", "I fly to Oslo tomorrow"),
        ("a.txt", "2027/1/28: 我明天去上海出差", "我明天去上海出差"),
        ("a.md", "## 28 janvier 2027\n- Je pars à Lyon demain", "Je pars à Lyon demain"),
        ("a.md", "---\ndate: 2027-01-28\n---\n明日は大阪に出張します", "明日は大阪に出張します"),
        ("vault/journals/2027_01_28.md", "- I fly to Oslo tomorrow", "I fly to Oslo tomorrow"),
        ("a.csv", "Note;Created\nI fly to Oslo tomorrow;28/01/2027", "I fly to Oslo tomorrow"),
        (
            "a.json",
            [{"memory": "I fly to Oslo tomorrow", "created_at": "2027-01-28T10:00:00Z"}],
            "I fly to Oslo tomorrow",
        ),
    ],
)
async def test_days_are_counted_from_when_they_were_stated(chat, tmp_path, name, content, text):
    write(tmp_path / name, content)
    told = account(await take(chat, tmp_path / name.partition("/")[0], person="ana"))
    [memory] = await chat.memories()
    assert (memory.text, memory.created_at.date(), memory.period.start) == (text, date(2027, 1, 28), date(2027, 1, 29))
    assert "dated 2027-01-29" in told


async def test_days_to_come_days_in_doubt_and_lasting_facts(chat, tmp_path):
    lines = [
        "2027-03-05: Fire drill",
        "The lab is closed next week",
        "The audit is on 03/04/2027",
        "The firm was founded on 2 May 2011",
    ]
    told = account(await take(chat, write(tmp_path / "a.txt", "\n".join(lines)), group="eng"))
    assert {memory.text: memory.period and memory.period.start for memory in await chat.memories()} == {
        lines[0]: date(2027, 3, 5),
        lines[1]: date(2027, 2, 8),
        lines[3]: None,
    }
    assert "--dates dmy or mdy.\n  a.txt, line 3" in told
    assert "counted from today in line 2." in told


async def test_an_exported_row_has_no_days_but_those_of_its_columns(chat, tmp_path, embedder):
    row = {"id": "bx7k2m", "kind": "fact", "created_at": "2027-01-28", "text": "The lab is closed next week"}
    await take(chat, write(tmp_path / "a.json", [row]), group="eng")
    async with open_chat(tmp_path / "other", embedder) as other:
        await take(other, await exported(chat, tmp_path, "csv"))
        assert [(memory.text, memory.period) for memory in await other.memories()] == [(row["text"], None)]


async def test_a_long_report_says_how_to_see_all_of_it(chat, tmp_path):
    path = write(tmp_path / "a.md", "# Notes\n" * 60)
    assert "and 10 more, which --verbose lists" in account(await take(chat, path, group="eng"))
    assert "a.md, line 60" in account(await take(chat, path, group="eng", verbose=True))
