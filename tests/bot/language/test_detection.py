from pathlib import Path

import pytest

from bot.language.detection import detect
from memory.text.latin import OTHER

LANGUAGES = {
    "en": ["where is it", "What does 周报 mean?", "who is Maëlys", "/remember scope:group the lift is slow"],
    "fr": [
        "c'est où",
        "bonjour",
        "/memory remember kind:rule pas de réunion",
        "livraison prochaine semaine chez nos clients",
    ],
    "ja": ["どこ？", "会議室予約", "Kubernetes の ingress はどこ", "/memory list 猫の名前"],
    "zh_Hans": ["打印机在几楼", "GitHub Actions 的 cache 怎么配"],
    "zh_Hant": ["記住:週報週四發", "請問在哪裡"],
    "zh": ["你好"],
    None: [
        "👍",
        "ok",
        "42",
        "/memory forget #a1",
        "/memory set language fr",
        "<@bob> https://example.com/the",
        "`the code`",
    ],
}


@pytest.mark.parametrize(("language", "texts"), LANGUAGES.items())
def test_the_language_of_a_message(language, texts):
    assert {text: detect(text) for text in texts} == dict.fromkeys(texts, language)


def messages(section):
    listed = Path(__file__).with_name("languages.txt").read_text(encoding="utf-8")
    return listed.partition(f"\n[{section}]\n")[2].partition("\n\n")[0].splitlines()


@pytest.mark.parametrize(
    ("section", "language", "untold", "mistaken"),
    [("terse", "en", 36, 2), ("other", OTHER, 1, 0), ("fr", "fr", 1, 0), ("en", "en", 1, 0)],
)
def test_short_messages_are_seldom_taken_for_another_language(section, language, untold, mistaken):
    found = {text: detect(text) for text in messages(section)}
    assert len(found) > 10
    assert list(found.values()).count(None) <= untold, found
    assert len([code for code in found.values() if code not in (None, language)]) <= mistaken, found


async def test_a_language_that_we_do_not_speak_gets_english_and_does_not_stick(chat):
    assert (await chat.dm("ana", "où est la salle de réunion ?")).language == "fr"
    assert (await chat.dm("ana", "¿dónde está la sala de reuniones?")).language == "en"
    assert (await chat.dm("ana", "ok")).language == "fr"


async def test_the_setting_answers_another_language_and_terse_english(chat):
    await chat.dm("ana", "/memory set language ja")
    for text in "la impresora de la oficina no funciona", "когда следующая встреча?", "lunch 1pm EST":
        assert (await chat.dm("ana", text)).language == "ja"


async def test_a_model_is_told_to_follow_a_message_in_another_language(chat):
    chat.app.conversation.shows_prompt = True
    prompt = str((await chat.dm("ana", "¿dónde está la sala de reuniones?")).prompt)
    assert "Reply in the language of the last message" in prompt
    assert "Reply in English" not in prompt
