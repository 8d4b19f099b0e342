import pytest

from bot.language.detection import detect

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
