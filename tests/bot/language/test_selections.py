import pytest

from bot.language.answers import read_answer
from bot.language.intents import Selection

LISTED = tuple("abcd")


@pytest.mark.parametrize(
    ("picked", "answers"),
    [
        (
            "ac",
            "1 and 3|1, 3|1 3|1 & 3|the first and the third ones|le 1 et le 3|1和3|第一条和第三条|１、３|1と3|1番と3番です",
        ),
        (
            "bcd",
            "2-4|2 to 4|2, 3, and 4|de 2 à 4|2到4|第2到第4条|2〜4|2から4まで|all but the first|tous sauf le 1|除了1都要|1以外",
        ),
        ("ab", "the first two|les deux premiers|前两条|最初の2つ"),
        ("ad", "the first and the last|le premier et le dernier"),
        ("abcd", "all|all of them|yes, all four|tous|les quatre|全部|都要|四条都|すべて|4つとも"),
        ("", "both|les deux|两条都|両方|1 and 5|0-2 and 3|3-9"),
    ],
)
def test_several_are_picked_from_a_list(picked, answers):
    read = {text: read_answer(text, picking=True) for text in answers.split("|")}
    found = {text: "".join(answer.among(LISTED)) if answer else "" for text, answer in read.items()}

    assert found == dict.fromkeys(read, picked)


@pytest.mark.parametrize(
    "text", ["2", "第二条", "4-2", "keep both", "1 and then lunch", "all good", "都不是", "1 or 3"]
)
def test_other_answers_pick_no_several(text):
    assert not isinstance(read_answer(text, picking=True), Selection)
