import pytest

from bot.language.answers import read_answer
from bot.language.intents import Choice

ANSWERS = {
    2: ["2", "２", "#2", "the second one please", "第二條", "la deuxième", "2番目でお願いします"],
    -1: ["the last one", "le dernier", "最后一个", "最後の"],
    Choice.YES: ["Yes!", "ok, go ahead", "oui merci", "好的", "はい、お願いします", "👍"],
    Choice.NO: ["no thanks", "cancel", "laisse tomber", "算了", "やめておきます"],
    Choice.REPLACE: ["replace", "yes, replace it", "remplace-le", "替換", "上書きして"],
    Choice.KEEP_BOTH: ["no, keep both", "garde les deux", "两条都保留", "両方残して"],
    Choice.ANYWAY: ["save it anyway", "enregistre quand même", "还是保存吧", "それでも保存して"],
    Choice.MORE: ["more", "next page", "la suite", "下一页", "もっと見せて", "more?", "还有吗"],
    None: ["2 people are coming", "yes but where is it", "replace the bulb", "which one?", "第二天下雨", "", "> yes"],
}


@pytest.mark.parametrize(("answer", "texts"), ANSWERS.items())
def test_only_a_whole_message_answers(answer, texts):
    assert {text: read_answer(text) for text in texts} == dict.fromkeys(texts, answer)
