"""A chat transcript is refused, and a list that only looks like one is not."""

import pytest

from bot.formats.items import Unreadable
from bot.formats.readers import table
from bot.formats.readers.transcripts import is_transcript
from tests.bot.formats.exports import take, write

pytestmark = pytest.mark.any_store

TURNS = [("Mira Holt", "the van is booked"), ("小林", "鍵は受付"), ("Mira Holt", "parking is behind the hall")]


@pytest.mark.parametrize(
    "layout",
    [
        "4/18/27, 9:0{n}\u202fPM - {name}: {said}",
        "18/04/2027 à 21:0{n} - {name} : {said}",
        "18.04.27, 21.0{n} - {name}: {said}",
        "2027/4/18 晚上9:0{n} - {name}: {said}",
        "\u200e[18/04/2027, 21:0{n}:11] {name}: {said}",
        "[2027/04/18 21:0{n}:11] {name}: {said}\nand a second line\nand a third",
        "[9:0{n} p. m., 18/4/2027] {name}: {said}",
        "午後9:0{n}\t{name}\t{said}",
        "21:0{n} {name} {said}",
        "{name} 2027-04-18 21:0{n}:11\n{said}\n",
        "2027-04-18 21:0{n}:11 {name}\n{said}\n",
        "{name}\n2027年04月18日 21:0{n}\n{said}\n",
        "{name} 21:0{n}\n{said}",
        "[21:0{n}] <@nick{n}> {said}",
        "<nick{n}> {said}",
        "2027-04-18 21:0{n}:11\t{name}\t{said}",
        "{name}  9:0{n} PM\n{said}",
        "{name}\n  21 h 0{n}\n{said}",
        "{name} [9:0{n} PM]\n{said}",
        "**{name}** (21:0{n}): {said}",
        "{name} — Yesterday at 9:0{n} PM\n{said}",
        "{name}, [18.04.2027 21:0{n}]\n{said}\n",
        "[Apr 18, 2027 9:0{n} PM] {name}: {said}",
    ],
)
def test_a_transcript_in_each_layout(layout):
    assert is_transcript("\n".join(layout.format(n=n, name=name, said=said) for n, (name, said) in enumerate(TURNS)))


@pytest.mark.parametrize(
    "text",
    [
        "Mira: are you in today?\nLi: from ten\nMira: ok, thanks",
        "Léa : salut\nTom : tu viens ?\nLéa : oui",
        "小林：\n在吗\n\n小周：\n在的\n\n小林：\n明天开会吧",
        "## User\nname a bird\n## Assistant\nHeron.\n## User\nanother\n## Assistant\nWren.",
        "小林: 车订好了\n小周: 收到\n小吴: 谢谢",
        "21:00\t佐藤\t車は予約済み\n21:05\t田中\t鍵は受付",
        "小林 2027/4/18 21:07:01\n车已订\n小周 2027/4/18 21:10:00\n门禁已开",
        "00:00:01.000 --> 00:00:03.000\nthe van is booked",
        "18/04/2027 21:00 - Léa a créé le groupe\n18/04/2027 21:00 - Léa a ajouté Li\n18/04/2027 21:02 - Li a quitté",
        "User: name a bird\nAssistant: Heron.\nUser: another\nAssistant: Wren.",
    ],
)
def test_a_transcript_that_is_short_or_has_no_times(text):
    assert is_transcript(text)


@pytest.mark.parametrize(
    "text",
    [
        "Mira: vegan\nLi: runs payroll\nMira: sits by the window\nLi: away on Fridays",
        "小林：负责发布\n小周：负责账单\n小林：住在杭州",
        "Name: Mira\nRole: designer\nName: Li\nRole: accountant",
        "Music: I play the oboe\nFood: I am vegan",
        "Q: How do I get a badge?\nA: Ask at the desk.\nQ: Can I park?\nA: Yes.",
        "09:00 Standup\n12:30 Lunch\n16:00 Review",
        "09:00 - Standup: room 4\n12:30 - Lunch: canteen",
        "Standup  9:30\nLunch  12:00\nReview  16:00",
        "Monday: 9:00-17:00\nTuesday: 9:00-12:00\nMonday: closed in August",
        "2027-04-18 10:00 - Dentist: Dr Wu\n2027-04-19 11:00 - Audit: room 4",
        "[2027-01-04] Mira: vegan\n[2027-01-05] Li: runs payroll\n[2027-01-06] Mira: cycles",
        "[2027-01-04 10:00] The user keeps hens\n[2027-01-05 11:00] The user is vegan\n[2027-01-06 12:00] The user rows",
        "2027-01-04 10:00 I keep hens\n2027-01-05 11:00 Tea is free\n2027-01-06 12:00 I row",
        "Python 3.12\nfor the API\nNode 20.11\nfor the site\nPython 3.10\nfor the old jobs",
    ],
)
def test_a_list_that_looks_like_one(text):
    assert not is_transcript(text)


@pytest.mark.parametrize(
    ("head", "is_chat"),
    [
        ("timestamp;user;text\n1808082000.000200;U1;hello", True),
        ("送信者,送信日時,本文\n佐藤,2027/4/18 21:00,了解", True),
        ("Export\nDate\tHeure\tExpéditeur\tMessage\n18/04/2027\t21:00\tLéa\tsalut", True),
        ("text,author,date\nTea is free,Mira,2027-01-04", False),
        ("text,from,time\nFire drill,2027-03-05,10:00", False),
        ("memory,user_id,created_at\nIs vegan,mira,2027-01-04 10:00", False),
    ],
)
def test_a_table_of_messages(head, is_chat):
    assert table.is_transcript(head) == is_chat


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chat.md", "4/18/27, 21:00 - Li: I live in Leeds"),
        ("export/_chat.txt", "[4/18/27, 21:00:00] Li: I live in Leeds"),
        ("chat.csv", "Author,Date,Content\nli,2027-04-18T21:00:00Z,I live in Leeds"),
        ("chat.json", [{"role": "user", "content": "I live in Leeds"}]),
    ],
)
async def test_nothing_of_it_is_taken(chat, tmp_path, name, content):
    write(tmp_path / name, content)
    with pytest.raises(Unreadable, match="chat transcript"):
        await take(chat, tmp_path / name.partition("/")[0], group="eng")
    assert await chat.texts() == []
