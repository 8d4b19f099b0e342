"""Lists of memories, as people really save them."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.formats.cells import guarded, unguarded
from bot.formats.items import Unreadable
from bot.formats.values import BadValue, instant
from memory.model import Kind, Scope, State
from tests.bot.formats.exports import account, take, write
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store

TEXTS = ["I play the oboe", "The build server, old as it is, sits in room 4"]
TABLE = 'text,kind\nI play the oboe,profile\n"The build server, old as it is, sits in room 4",fact\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", TABLE),
        ("list.txt", TABLE),
        ("list.CSV", TABLE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("list.csv", TABLE.replace("\n", "\r").encode("utf-16")),
        ("list.csv", TABLE.encode("utf-16-be")),
        ("list.csv", f"Memories\nExported: today;\n\n Kind ; Text ;\nProfile.;{TEXTS[0]};\n;;\n\nFACT; {TEXTS[1]};\n"),
        ("list.csv", f"sep=\t\nid\tMemory\n1\t{TEXTS[0]}\n2\t{TEXTS[1]}"),
        ("list.txt", f"- {TEXTS[0]}  \n\n---\n2. {TEXTS[1]}"),
        (
            "list.md",
            f"---\ntitle: Notes\n---\n# Me\n- [x] I play the **oboe** ~~and flute~~\n\n{TEXTS[1].replace(' sits', chr(10) + 'sits')}",
        ),
        ("list.md", f"| Text | Kind |\n|---|---|\n| {TEXTS[0]} | profile |\n| {TEXTS[1]} | |\n"),
        ("list.csv", f'Memories\n\nMemory\n{TEXTS[0]}\n"{TEXTS[1]}"'),
        ("list.md", f"-\u00a0{TEXTS[0]}\0\n-\u3000\x1b[32m{TEXTS[1]}\x1b[0m"),
        ("list.json", TEXTS),
        ("mem0.json", {"results": [{"id": "1", "memory": text, "user_id": "alex"} for text in TEXTS]}),
        (
            "memories.json",
            {"user": {}, "memories": [*({"content": text} for text in TEXTS), {"content": "x", "state": "deleted"}]},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
async def test_every_spelling_of_a_list_gives_the_same_memories(chat, tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content) if isinstance(content, bytes) else write(path, content)
    await take(chat, path, person="ana")
    assert [(memory.text, memory.kind) for memory in await chat.memories()] == [
        (TEXTS[0], Kind.PROFILE),
        (TEXTS[1], Kind.FACT),
    ]
    assert (await take(chat, path, person="ana"))["memories"] == 0


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("周报每周四下午发给经理", "gbk"),
        ("週報每週四下午發給經理", "big5"),
        ("週報は毎週木曜日に送ります", "shift_jis"),
        ("Je préfère le thé à l’eau, même l’été", "cp1252"),
        ("周报每周四下午发给经理", "utf-16-le"),
    ],
)
async def test_older_encodings_are_recognised(chat, tmp_path, text, encoding):
    (tmp_path / "list.txt").write_bytes(f"{text}\r\n".encode(encoding))
    await take(chat, tmp_path / "list.txt", person="ana")
    assert await chat.texts() == [text]


async def test_an_encoding_that_cannot_be_told_is_asked_for(chat, tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes("plain\nОтчёт по четвергам\n".encode("cp866"))
    with pytest.raises(Unreadable, match=r"line 2: .* --encoding"):
        await take(chat, path, person="ana")
    with pytest.raises(Unreadable, match="line 2: it is not valid utf-8"):
        await take(chat, path, person="ana", encoding="utf8")
    await take(chat, path, person="ana", encoding="cp866")
    assert "Отчёт по четвергам" in await chat.texts()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("list.csv", "text,kind\nfine,fact\none, two,fact\n", "line 3: it has more cells than the header"),
        ("list.csv", 'text\nfine\n"never closed\nmore\n', "line 3: a quote is not closed"),
        ("list.csv", "text,kind\nfine,fact\nodd,wish\n", "line 3: the kind “wish” is not one of"),
        ("list.csv", "text,from\nfine,\ntrip,01/02/2027\n", r"line 3: .* --dates dmy or mdy"),
        ("list.csv", "text,from\ntrip,2027-02-30\n", "line 2: “2027-02-30” is not a date"),
        ("list.csv", "text,scope,group\nfine,group,4.0E+17\n", "a spreadsheet has rounded"),
        ("list.csv", "text,owner\nmine,a\nyours,b\n", "memories of 2 people"),
        ("list.csv", "a,b\n1,2\n", "names a text column"),
        ("list.csv", "kind,scope\nnote,private\nrule,private\n", "names a text column"),
        ("list.csv", "My bike is green\nNotes\nI play the oboe\n", "names a text column"),
        ("list.txt", "", "it is empty"),
        ("list.txt", "\x01\x02\x03\x04\x05" * 9, "not a text file"),
        ("list.xlsx", "PK", "save the spreadsheet as CSV"),
        ("list.json", '{"a": 1}', "it is JSON, but not"),
        ("list.json", '[\n"a",\n]', "line 3: not valid JSON"),
    ],
)
async def test_a_faulty_list_is_refused_whole_with_the_line(chat, tmp_path, name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        await take(chat, write(tmp_path / name, content), person="ana")
    assert await chat.texts() == []


@pytest.mark.parametrize(
    ("flags", "scope"),
    [
        ({"person": "ana"}, Scope.PRIVATE),
        ({"person": "ana", "scope": "public"}, Scope.PUBLIC),
        ({"group": "eng"}, Scope.GROUP),
        ({"person": "ana", "group": "eng"}, Scope.LOCAL),
    ],
)
async def test_flags_say_whose_and_where(chat, tmp_path, flags, scope):
    await take(chat, write(tmp_path / "list.txt", TEXTS[1]), **flags)
    assert [memory.scope for memory in await chat.memories()] == [scope]
    assert ("room 4" in (await chat.mention("ana", "eng", "where is the build server?")).text) == (scope != "private")


async def test_a_fault_in_json_does_not_repeat_the_file(chat, tmp_path):
    path = write(tmp_path / "list.json", f'["{"秘密" * 20}", oops, "{"秘密" * 20}"]')
    with pytest.raises(Unreadable, match=r"line 1: not valid JSON \(lexical error: [a-z ]+\)$"):
        await take(chat, path, person="ana")


async def test_a_list_that_says_neither_whose_nor_where_is_refused(chat, tmp_path, embedder):
    path = write(tmp_path / "list.txt", TEXTS[0])
    with pytest.raises(Unreadable, match="--person ID, --group ID or both"):
        await take(chat, path)
    async with open_chat(tmp_path / "empty", embedder) as other:
        await other.join("eng", "ana")
        await other.core.directory.person("another", "ana")
        with pytest.raises(Unreadable, match="--platform"):
            await take(other, path, person="ana")


async def test_mem0s_users_keep_their_own_memories(chat, tmp_path):
    path = write(tmp_path / "m.json", [{"memory": TEXTS[0], "user_id": "ana"}, {"memory": TEXTS[1], "user_id": "alex"}])
    await take(chat, path, only="ana")
    await take(chat, path, only="alex", person="ben")
    for person, text in zip(("ana", "ben"), TEXTS, strict=True):
        assert [memory.text for memory in await chat.core.reading.listing(await chat.view(person))] == [text]


async def test_one_plain_date_settles_the_order_of_the_others(chat, tmp_path):
    await take(chat, write(tmp_path / "l.csv", "text,start,end\nIn Kyoto,03/04/2027,15/04/2027\n"), person="ana")
    [memory] = await chat.memories()
    assert (memory.period.start, memory.period.until) == (date(2027, 4, 3), date(2027, 4, 15))


async def test_a_list_never_replaces_a_memory_or_contradicts_one_silently(chat, tmp_path):
    [stored] = (await chat.mention("ana", "eng", "remember that the standup is at 9:30")).shown
    path = write(
        tmp_path / "list.txt", "THE STANDUP IS AT 9:30\nThe standup is at 10:00\nThe root password is Tr0ub4dor99"
    )
    told = account(await take(chat, path, group="eng"))
    assert await chat.texts() == [stored.text]
    assert f"line 2, against #{stored.id}" in told
    assert "holding a password, key, code or card number.\n  list.txt, line 3" in told
    await take(chat, path, group="eng", keep_both=True)
    assert await chat.texts() == [stored.text, "The standup is at 10:00"]


async def test_limits_hold_in_a_dry_run_as_in_a_real_one(tmp_path, embedder):
    path = write(tmp_path / "list.txt", "\n".join([*TEXTS, TEXTS[0], "Invoices go to Mia"]))
    async with open_chat(tmp_path / "data", embedder, limits={"group_memories": 2}) as chat:
        for dry_run in (True, False):
            result = await take(chat, path, group="eng", dry_run=dry_run)
            assert (result["memories"], len(await chat.texts())) == (2, 0 if dry_run else 2)
            assert "1 memory: no room left" in account(result)


async def test_a_list_brings_back_nothing_forgotten_unpublished_or_erased(chat, tmp_path):
    path = write(tmp_path / "list.txt", "\n".join([*TEXTS, "My bike is green"]))
    await take(chat, path, person="ana", scope="public")
    oboe, server, bike = await chat.memories()
    for command in (f"forget #{oboe.id}", f"move #{server.id} scope:private", f"erase #{bike.id}"):
        await chat.dm("ana", f"/memory {command}")
    assert (await take(chat, path, person="ana", scope="public"))["memories"] == 0
    reordered = write(tmp_path / "other.txt", "\n".join(reversed(TEXTS)))
    assert "2 memories: saying what was forgotten" in account(await take(chat, reordered, person="ana", scope="public"))
    assert await chat.texts(State.FORGOTTEN) == [oboe.text]


@pytest.mark.parametrize(
    "spelling",
    [
        "2027-08-14",
        "2027/8/14",
        "20270814",
        "２０２７年８月１４日",
        "14/08/2027",
        "8/14/2027",
        "14.08.2027",
        "14 Aug 2027",
        "August 14th, 2027",
        "14 août 2027",
        "46613",
        "1818201600",
        "1818201600000",
        "2027-08-14 05:30+0530",
        "8/14/2027 12:00 AM",
        "2027-08-14T00:00:00.000Z",
    ],
)
def test_dates_are_read_however_they_are_spelled(spelling):
    assert instant(spelling) == datetime(2027, 8, 14, tzinfo=UTC)


@given(
    st.text()
    | st.from_regex(
        r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([T ][0-9]{1,2}:[0-9]{2}([+-][0-9]{4})?)?", fullmatch=True
    )
    | st.floats()
)
def test_any_value_is_a_time_with_a_zone_or_a_named_fault(value):
    try:
        moment = instant(value)
    except BadValue:
        return
    assert moment.tzinfo


@given(st.text("'=+-@ \t1.aé＝"))
def test_a_guarded_cell_is_no_formula_and_reads_back(text):
    assert not guarded(text).lstrip().startswith(("=", "+", "-", "@", "＝"))
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize("stored", [[], ["The kiln is fired on Mondays"]])
async def test_only_what_may_be_taken_is_embedded_and_only_once(chat, tmp_path, embedder, monkeypatch, stored):
    for text in stored:
        await take(chat, write(tmp_path / "first.txt", text), group="eng")
    lines = [f"Locker {number} belongs to crew {number}" for number in range(60 if not stored else 3)]
    embedded, embed = [], embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts, **how: embedded.extend(texts) or embed(texts, **how))

    listed = [*stored, "The wifi password is hunter2!x9", *lines, lines[0]]
    done = await take(chat, write(tmp_path / "list.txt", "\n".join(listed)), group="eng", keep_both=True)

    assert done["memories"] == len(lines)
    assert [text for text in embedded if text not in stored] == lines
