import csv
import io
import json
import zipfile

import pytest
from markdown_it import MarkdownIt

from adapters.port import Undelivered
from bot.app.control import OperationError
from bot.commands import export
from bot.formats.items import Unreadable
from memory.model import State
from tests.bot.formats.exports import account, contents, exported, take, write
from tests.support.chat import open_chat


@pytest.fixture
async def lived(chat):
    """Ana has a memory of every scope and state, and has left #ops."""
    for where, text in [
        (None, "remember that I am allergic to kiwi"),
        (None, "/memory remember scope:public I prefer tabs"),
        (None, "/memory correct I prefer tabs => I prefer spaces"),
        (None, "/memory name I prefer spaces => Indentation : when writing code"),
        (None, "remember that I will be in Lisbon from 12 to 19 February"),
        (None, "/memory archive Lisbon"),
        (None, "let's start a new topic"),
        (None, "/memory set timezone Asia/Tokyo"),
        (None, "/memory persona companion"),
        (None, "remember that my cat is called Miso"),
        (None, "forget that"),
        ("ops", "/memory remember scope:local I run the pager rota"),
        ("eng", "remember that releases are on Tuesday"),
    ]:
        chat.clock.advance(minutes=1)
        response = await (chat.mention("ana", where, text) if where else chat.dm("ana", text))
        assert response.outcome not in ("refused", "not_found", "ambiguous"), text
    await chat.talk("ana", "eng", "I am vegetarian", thread="lunch")
    await chat.dm("ben", "remember that I am afraid of geese")
    await chat.talk("ben", "eng", "Ben's own remark")
    await chat.settle()
    await chat.after(chat.platform.leave("ops", "ana"))
    return chat


def delivered(chat):
    [sent] = [sent for sent in chat.platform.sent if sent.reply.files and sent.reply.files[0].name.startswith("omoide")]
    assert not sent.to.chat.is_group
    return sent.reply.files[0]


async def test_a_dm_export_holds_everything_of_ones_own_and_nothing_else(lived):
    response = await lived.dm("ana", "/memory export")
    assert not response.files
    content = delivered(lived).content
    found = json.loads(content)
    assert {(memory["scope"], memory["state"], memory["text"]) for memory in found["memories"]} == {
        ("private", "active", "I am allergic to kiwi"),
        ("public", "active", "I prefer spaces"),
        ("private", "archived", "I will be in Lisbon from 12 to 19 February"),
        ("private", "forgotten", "my cat is called Miso"),
        ("local", "active", "I run the pager rota"),
        ("public", "active", "I am vegetarian"),
    }
    spaces = found["memories"][1]
    assert (spaces["name"], spaces["history"][0]["text"]) == ("Indentation", "I prefer tabs")
    assert found["people"][0]["settings"] == {"timezone": "Asia/Tokyo", "persona": "companion"}
    assert {message["author"] for message in found["messages"]} == {"ana"}
    assert b"ben" not in content.lower()


async def test_a_group_export_holds_its_memories_and_names_no_other_place(lived):
    await lived.join("ops", "ana")
    [rota] = [memory for memory in await lived.memories() if "rota" in memory.text]
    await lived.dm("ana", f"/memory move #{rota.id} scope:public")
    await lived.dm("ana", f"/memory correct #{rota.id} => The pager rota is in the wiki")
    await lived.mention("ana", "eng", f"/memory move #{rota.id} scope:group")
    response = await lived.mention("ben", "eng", "/memory export")
    content = delivered(lived).content
    found = json.loads(content)
    assert [memory["text"] for memory in found["memories"]] == [
        "The pager rota is in the wiki",
        "releases are on Tuesday",
    ]
    assert found["messages"] == []
    assert found["people"] == [{"platform": "test", "id": "ana", "name": "Ana"}]
    assert not any(hidden in content for hidden in (b"ops", b"I run the", b"companion"))
    assert "Tuesday" not in response.text


@pytest.mark.parametrize("raises", [False, True])
async def test_an_export_that_cannot_be_sent_privately_is_not_sent(chat, monkeypatch, raises):
    async def refuse(user, reply):
        if raises:
            raise Undelivered("too large")
        return False

    monkeypatch.setattr(chat.platform, "send_private", refuse)
    response = await chat.mention("ana", "eng", "/memory export")
    assert (response.outcome, response.reason) == ("refused", "undelivered")
    assert not any(sent.reply.files for sent in chat.platform.sent)


@pytest.mark.parametrize("whose", [{}, {"person": "ana"}, {"group": "eng"}])
async def test_export_import_export_gives_the_same_content(lived, tmp_path, embedder, whose):
    path = (await exported(lived, tmp_path, **whose)).rename(tmp_path / "first.json")
    assert path.stat().st_mode & 0o077 == 0
    async with open_chat(tmp_path / "empty", embedder, lived.clock) as other:
        assert "Skipped" not in account(await take(other, path))
        assert (await exported(other, tmp_path, **whose)).read_text() == path.read_text()
        for store in (other, lived):
            again = await take(store, path)
            assert (again["memories"], again["messages"]) == (0, 0)


async def test_imported_memories_live_on_with_their_ids_and_sources(lived, tmp_path, embedder):
    path = await exported(lived, tmp_path)
    [diet] = [memory for memory in await lived.memories() if "vegetarian" in memory.text]
    async with open_chat(tmp_path / "empty", embedder, lived.clock) as other:
        await take(other, path)
        await other.settle()
        assert "kiwi" in (await other.dm("ana", "what am I allergic to?")).text
        assert "Miso" not in (await other.dm("ana", "what is my cat called?")).text
        assert (await other.dm("ana", "/memory restore my cat is called Miso")).outcome == "restored"
        assert (await other.dm("ana", f"/memory erase #{diet.id}")).outcome == "erased"
        assert other.files_holding("vegetarian") == []


async def test_an_earlier_export_brings_back_nothing_that_has_gone_since(lived, tmp_path):
    path = await exported(lived, tmp_path)
    lived.clock.advance(hours=1)
    await lived.dm("ana", "/memory erase I am allergic to kiwi")
    await lived.dm("ana", "/memory forget I prefer spaces")
    await take(lived, path)
    assert lived.files_holding("kiwi") == []
    assert "I prefer spaces" in await lived.texts(State.FORGOTTEN)
    assert "I prefer spaces" not in await lived.texts()


async def test_an_export_does_not_undo_a_setting_or_take_anothers_id(lived, tmp_path, embedder):
    found = await contents(lived, tmp_path, person="ana")
    async with open_chat(tmp_path / "other", embedder) as other:
        await other.dm("ana", "/memory set timezone Europe/Paris")
        [theirs] = (await other.dm("ben", "remember that I play the oboe")).shown
        found["memories"][0]["id"] = theirs.id
        await take(other, write(tmp_path / "edited.json", found))
        assert {"I play the oboe", "I am allergic to kiwi"} <= set(await other.texts())
        assert (await other.view("ana")).asker.preferences.timezone == "Europe/Paris"


async def test_an_edited_export_meets_the_same_refusals(lived, tmp_path, embedder):
    found = await contents(lived, tmp_path, person="ana")
    found["memories"][0]["text"] = "my password is Tr0ub4dor99"
    found["memories"][1]["history"][0]["text"] = "my password is Tr0ub4dor99"
    async with open_chat(tmp_path / "other", embedder, lived.clock, limits={"notes_characters": 5}) as other:
        told = account(await take(other, write(tmp_path / "edited.json", found)))
        assert "1 memory: holding a password" in told
        assert "no room left" in told
        assert other.files_holding("Tr0ub4dor99") == []


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda found: found.update(version=2), "version “2” of the format"),
        (lambda found: found["memories"][0].update(scope="group"), "entry 1 of memories: a group memory has no owner"),
        (lambda found: found["memories"][2]["period"].update(zone="Mars"), "“Mars” is not a time zone"),
        (
            lambda found: found["messages"][1].update(at="2027-02-01T09:00"),
            "entry 2 of messages: its at has no time zone",
        ),
        (lambda found: found["messages"][0].update(role="reply"), "role should be talk or command"),
        (lambda found: found["messages"][0].update(platform="Slak"), "people or groups is on the platform “Slak”"),
    ],
)
@pytest.mark.any_store
async def test_a_faulty_export_is_refused_with_the_place(lived, tmp_path, edit, cause):
    found = await contents(lived, tmp_path, person="ana")
    edit(found)
    with pytest.raises(Unreadable, match=cause):
        await take(lived, write(tmp_path / "edited.json", found))


async def test_a_large_export_is_zipped_and_can_be_imported_so(lived, tmp_path, embedder, monkeypatch):
    monkeypatch.setattr(export, "LARGEST_UNZIPPED", 100)
    await lived.dm("ana", "/memory export")
    file = delivered(lived)
    assert zipfile.is_zipfile(io.BytesIO(file.content))
    (tmp_path / file.name).write_bytes(file.content)
    async with open_chat(tmp_path / "empty", embedder, lived.clock) as other:
        assert (await take(other, tmp_path / file.name))["memories"] == 6


async def test_csv_cells_stay_text_and_come_back_as_they_were(chat, tmp_path, embedder):
    texts = [
        '=HYPERLINK("https://example.com","x")',
        "+33 is the code for France",
        "00123",
        '周报,周四 "发"\nsecond line',
    ]
    await take(chat, write(tmp_path / "list.json", texts), person="ana", keep_both=True)
    await chat.dm("ana", "remember that I will be in Lisbon from 12 to 19 February")
    path = await exported(chat, tmp_path, "csv")
    rows = list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows[:4]] == [*(f"'{text}" for text in texts[:3]), texts[3]]
    async with open_chat(tmp_path / "empty", embedder) as other:
        await take(other, path, keep_both=True)
        assert [memory.draft for memory in await other.memories()] == [memory.draft for memory in await chat.memories()]


async def test_markdown_shows_markup_as_text(chat, tmp_path):
    text = "1. <script>x</script> **b** [a](https://example.com)\n# not a heading\n- nor an item"
    await take(chat, write(tmp_path / "list.json", [text]), person="ana")
    await chat.dm("ana", "/memory export markdown")
    page = MarkdownIt().render(delivered(chat).content.decode())
    assert "1. &lt;script&gt;x&lt;/script&gt; **b** [a](https://example.com)" in page
    assert (page.count("<li>"), page.count("<h1>")) == (1, 1)
    with pytest.raises(Unreadable, match="is for reading"):
        await take(chat, await exported(chat, tmp_path, "markdown"), person="ana")


async def test_the_operator_is_told_of_an_unknown_id_or_an_unwritable_place(chat, tmp_path):
    with pytest.raises(OperationError, match="no person with the id zed on test"):
        await exported(chat, tmp_path, person="zed")
    with pytest.raises(OperationError, match="No such file or directory"):
        await exported(chat, tmp_path / "missing")
