import pytest

from bot.language import grammar

CUES = {
    grammar.is_unmistakable: (
        [
            *("remember: tea at four", "記住：週報週四發", "Retiens : pas de café", "覚えて：朝会は10時"),
            *("*remember:* tea at four", "**Retiens** : pas de café", "**记住：**周报周四发", "記住　週報週四發"),
        ],
        [
            *("remember that day?", "remember:", "remember :) fun", "`remember: x`", "> remember: x"),
            *("I said remember: x", "**remember** that day?", "记住了 谢谢", "记住 :)", "remember tea"),
        ],
    ),
    grammar.is_filler: (
        ["hi there!", "ok thanks so much", "👍", "hahaha", "merci beaucoup", "好的，謝謝", "ありがとうございます", ""],
        ["hi, where is the printer?", "hire", "history", "你好，打印机在哪", "はい、猫です", "42", "bonjour Paris"],
    ),
    grammar.is_question: (
        ["where is it", "ok, is it done", "c'est quoi le wifi", "打印机在哪", "会議は何時ですか", "lunch?"],
        ["I live in Oslo.", "j'habite à Lyon", "我住在成都", "いつもありがとう", "what a day", "see `a?b`"],
    ),
    grammar.asks_about_members: (
        [
            "who should I ask about tax",
            "does anyone know Rust?",
            "qui s'occupe des achats",
            "誰負責報銷",
            "経理に詳しい人いる？",
        ],
        ["where is the printer?", "who invented radio?", "le vélo qui est rouge", "打印机在哪", "誰もいない"],
    ),
    grammar.is_follow_up: (
        ["and on staging?", "what about Friday", "et en prod ?", "那生产环境呢", "じゃあ本番は？", "since when?"],
        ["where does staging run?", "and I like tea very much", "打印机在哪呢", "本番はどこにありますか", "ok"],
    ),
}


@pytest.mark.parametrize("cue", CUES, ids=lambda cue: cue.__name__)
def test_a_cue_tells_its_messages_from_near_ones(cue):
    holds, fails = CUES[cue]
    assert [text for text in holds + fails if cue(text)] == holds
